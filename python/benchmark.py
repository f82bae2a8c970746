"""Times a call from Python, and webcam frames to BGR, beside cv2.cvtColor. Needs opencv-python-headless."""

import argparse
import importlib
import json
import statistics
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy

# This folder has the package's source, which would hide the built package.
sys.path = [folder for folder in sys.path if Path(folder).resolve() != Path(__file__).resolve().parent]
pixmill: Any = importlib.import_module("pixmill")
cv2: Any = importlib.import_module("cv2")

FORMATS = {"yuyv422": cv2.COLOR_YUV2BGR_YUYV, "nv12": cv2.COLOR_YUV2BGR_NV12}
SIZES = ["640x480", "1280x720", "1920x1080"]
RUN_SECONDS = 0.004

Jobs = dict[str, Callable[[], object]]


def microseconds(jobs: Jobs, arguments: argparse.Namespace) -> dict[str, float]:
    """The time of one call of each job. The jobs take turns in short runs, so that they meet the same disturbances."""
    timers = {name: timeit.Timer(job) for name, job in jobs.items()}
    calls = {name: max(3, round(RUN_SECONDS / min(timer.repeat(3, 1)))) for name, timer in timers.items()}
    runs: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(arguments.rounds):
        for name, timer in timers.items():
            jobs[name]()  # Brings its data into the cache and wakes its threads.
            runs[name].append(timer.timeit(calls[name]) / calls[name] * 1e6)
    summary = min if arguments.least else statistics.median
    return {name: summary(times) for name, times in runs.items()}


def camera_frame(format: str, width: int, height: int) -> Any:
    picture = numpy.random.default_rng(1).integers(0, 256, (height, width, 3), numpy.uint8)
    return pixmill.convert(picture, "bgr24", format, out_matrix="bt601")


def call_costs(arguments: argparse.Namespace) -> dict[str, float]:
    frame = camera_frame("nv12", 16, 16)
    converter = pixmill.Converter("nv12", "bgr24", (16, 16), in_matrix="bt601")
    out, planes, code = converter(frame), (frame[:16], frame[16:]), FORMATS["nv12"]
    jobs: Jobs = {
        "cv2.cvtColor(frame, code)": lambda: cv2.cvtColor(frame, code),
        "converter(frame)": lambda: converter(frame),
        "converter(frame, out=out)": lambda: converter(frame, out=out),
        "converter((y, uv))": lambda: converter(planes),
        "pixmill.convert(frame, ...)": lambda: pixmill.convert(frame, "nv12", "bgr24", in_matrix="bt601"),
    }
    return microseconds(jobs, arguments)


def webcam_case(format: str, size: str, threads: int, arguments: argparse.Namespace) -> dict[str, Any]:
    """Every call makes a new array. OpenCV has BT.601 and repeats chroma samples."""
    width, height = map(int, size.split("x"))
    frame, code = camera_frame(format, width, height), FORMATS[format]
    cv2.setNumThreads(threads or -1)

    def ours(chroma: str) -> Callable[[], Any]:
        return lambda: pixmill.convert(frame, format, "bgr24", in_matrix="bt601", chroma_up=chroma, threads=threads)

    difference = numpy.abs(ours("nearest")().astype(int) - cv2.cvtColor(frame, code)).max()
    if difference > 2:
        raise SystemExit(f"pixmill and OpenCV differ by {difference} codes on {format}, so they do not do the same job")
    jobs: Jobs = {"cv2": lambda: cv2.cvtColor(frame, code), "nearest": ours("nearest"), "linear": ours("linear")}
    return {"format": format, "size": size, "threads": threads or "default", **microseconds(jobs, arguments)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", nargs="+", default=SIZES, metavar="WxH")
    parser.add_argument("--rounds", type=int, default=41, help="short runs of each job")
    parser.add_argument("--least", action="store_true", help="the least time, not the median, for a busy machine")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()

    calls = call_costs(arguments)
    cases = [(format, size, threads) for threads in (1, 0) for format in FORMATS for size in arguments.size]
    rows = [webcam_case(*case, arguments) for case in cases]
    if arguments.json:
        print(json.dumps({"calls": calls, "webcam": rows}))
        return
    print(f"pixmill on {pixmill.devices('cpu')[0].name}, OpenCV {cv2.__version__}, {cv2.getNumberOfCPUs()} cores\n")
    print("| 16x16 NV12 to BGR | µs |\n|---|--:|")
    for name, time in calls.items():
        print(f"| `{name}` | {time:.2f} |")
    print("\n| To BGR | Size | Threads | cv2, µs | Nearest, µs | Ratio | Linear, µs | Ratio |")
    print("|---|---|---|" + "--:|" * 5)
    for row in rows:
        ours = " | ".join(f"{row[chroma]:.0f} | {row[chroma] / row['cv2']:.2f}" for chroma in ("nearest", "linear"))
        print(f"| {row['format']} | {row['size']} | {row['threads']} | {row['cv2']:.0f} | {ours} |")


if __name__ == "__main__":
    main()
