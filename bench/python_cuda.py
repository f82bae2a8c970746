"""Times NV12 to a normalised CHW half tensor on a CUDA device, by pixmill and by plain PyTorch operations."""

import importlib
import statistics
import time
from collections.abc import Callable
from typing import Any

import pixmill

torch: Any = importlib.import_module("torch")
cupy: Any = importlib.import_module("cupy")

MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
SCALE = [1 / deviation for deviation in DEVIATION]
BIAS = [-mean / deviation for mean, deviation in zip(MEAN, DEVIATION, strict=True)]
CASES = [(1, 1920, 1080), (1, 3840, 2160), (32, 1920, 1080)]
RING_BYTES = 512 << 20  # Frames take turns, so that none is still in the GPU's cache.

Job = Callable[[Any], Any]


def plain_pytorch(dtype: Any) -> Job:
    """Limited-range BT.709 with repeated chroma, computed in `dtype`."""
    mean, deviation = (torch.tensor(values, device="cuda", dtype=dtype).view(3, 1, 1) for values in (MEAN, DEVIATION))

    def job(nv12: Any) -> Any:
        height = nv12.shape[1] * 2 // 3
        y = (nv12[:, :height].to(dtype) - 16) / 219
        chroma = (nv12[:, height:].unflatten(2, (-1, 2)).permute(0, 3, 1, 2).contiguous().to(dtype) - 128) / 224
        cb, cr = torch.nn.functional.interpolate(chroma, scale_factor=2).unbind(1)
        green = y.add(cb, alpha=-0.187324).add_(cr, alpha=-0.468124)
        rgb = torch.stack([y.add(cr, alpha=1.5748), green, y.add(cb, alpha=1.8556)], 1)
        return rgb.clamp_(0, 1).sub_(mean).div_(deviation).half()

    return job


def microseconds(run: Callable[[], object], calls: int) -> float:
    """For each of the calls that `run` makes, by the clock, until the GPU is done: the median of 7 rounds."""
    rounds = []
    for _ in range(8):
        torch.cuda.synchronize()
        start = time.perf_counter()
        run()
        torch.cuda.synchronize()
        rounds.append(time.perf_counter() - start)
    return statistics.median(rounds[1:]) / calls * 1e6


def measure(job: Job, ring: list[Any], as_graph: bool = False) -> float:
    results = [job(frames) for frames in ring]

    def run() -> None:
        for index, frames in enumerate(ring):
            results[index] = job(frames)

    if not as_graph:
        return microseconds(run, len(ring))
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        run()
    return microseconds(graph.replay, len(ring))


def measure_case(count: int, width: int, height: int) -> dict[str, str]:
    shape = (count, height * 3 // 2, width)
    length = max(4, RING_BYTES // (count * width * height * 15 // 2))
    ring = [torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda") for _ in range(length)]
    common: pixmill.Options = {"scale": SCALE, "bias": BIAS, "clip": "nominal"}
    linear = pixmill.Converter("nv12", "rgbpf16", (width, height), **common)
    common["chroma_up"] = "nearest"
    nearest = pixmill.Converter("nv12", "rgbpf16", (width, height), **common)
    single, half = plain_pytorch(torch.float32), plain_pytorch(torch.float16)
    times = {
        "PyTorch operations in float32": measure(single, ring),
        "PyTorch operations in half": measure(half, ring),
        "pixmill from PyTorch": measure(nearest, ring),
        "pixmill from CuPy": measure(nearest, [cupy.from_dlpack(frames) for frames in ring]),
        "pixmill from PyTorch, linear chroma": measure(linear, ring),
        "In a CUDA graph: PyTorch operations in half": measure(half, ring, as_graph=True),
        "In a CUDA graph: pixmill": measure(nearest, ring, as_graph=True),
    }
    cells = {name: f"{value:.1f} µs" for name, value in times.items()}
    for name, job, bound in (("float32", single, 2**-9), ("half", half, 2**-5)):
        difference = (nearest(ring[0]).float() - job(ring[0]).float()).abs().max().item()
        if not difference <= bound:
            raise SystemExit(f"pixmill and PyTorch in {name} differ by {difference}, so they do not do the same job")
        cells[f"Largest difference from PyTorch in {name}"] = f"{difference:.4f}"
    return cells


def main() -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, CuPy {cupy.__version__}\n")
    columns = [measure_case(*case) for case in CASES]
    print("| Each call |", " | ".join(f"{count} of {width}x{height}" for count, width, height in CASES), "|")
    print("|---|" + "--:|" * len(CASES))
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
