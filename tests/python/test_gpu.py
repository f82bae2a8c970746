"""Tensors and streams of PyTorch, CuPy and JAX on a CUDA device."""

import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from frames import Foreign, noise
from gpu_libraries import FRAME, RGB, Cupy, Interface, Torch
from numpy.testing import assert_array_equal

import pixmill
from pixmill import convert


@pytest.fixture
def torch(gpu):
    return Torch()


@pytest.mark.parametrize("to_format", ["rgbpf16", "rgb24", "p010", "rgbaf32", "v210", "rgb48be"])
def test_results_stay_in_the_library_and_equal_the_cpus(library, to_format):
    batch = noise(3, 54, 80)
    source = library.upload(batch)
    result = convert(source[:, :, 2:70], "nv12", to_format)
    assert (type(result), result.device) == (type(source), source.device)
    assert library.download(result).tobytes() == convert(batch[:, :, 2:70], "nv12", to_format).tobytes()


def test_planes_lists_crops_rows_and_fills(library):
    frame = library.upload(FRAME)
    assert_array_equal(library.download(convert([frame, (frame[:64], frame[64:])], "nv12", "rgbp")), [RGB, RGB])
    options = {"crop": (2, 4, 20, 10), "flip": True}
    assert_array_equal(
        library.download(convert(frame, "nv12", "rgbp", **options)), convert(FRAME, "nv12", "rgbp", **options)
    )
    out = pixmill.fill(library.upload(RGB), "rgbp", 1)
    pixmill.Converter("nv12", "rgbp", (128, 64))(frame, out=out, rows=range(8))
    assert_array_equal(library.download(out)[:, :8], RGB[:, :8])
    assert (library.download(out)[:, 8:] == 255).all()


def test_the_current_stream_is_used_without_waiting(library):
    frame, source, stream = library.upload(FRAME), library.upload(0 * FRAME), library.stream()
    with library.on(stream):
        convert(source, "nv12", "rgbp")
        library.keep_busy()
        source[...] = frame
        result = convert(source, "nv12", "rgbp")
        assert library.is_busy(stream)
        assert_array_equal(library.download(result), RGB)


@pytest.mark.parametrize("as_handle", [False, True])
def test_a_given_stream_waits_for_the_current_one(library, as_handle):
    frame, source, out = library.upload(FRAME), library.upload(0 * FRAME), library.upload(0 * RGB)
    producer, consumer = library.stream(), library.stream()
    with library.on(producer):
        library.keep_busy()
        source[...] = frame
        convert(source, "nv12", "rgbp", out=out, stream=library.handle(consumer) if as_handle else consumer)
    assert library.is_busy(consumer)
    with library.on(consumer):
        assert_array_equal(library.download(out), RGB)


def test_a_dropped_source_is_not_reused_while_a_stream_reads_it(library):
    source, stream = library.upload(FRAME), library.stream()
    convert(source, "nv12", "rgbp", stream=stream)
    library.synchronize()
    with library.on(stream):
        library.keep_busy()
    result = convert(source, "nv12", "rgbp", stream=stream)
    like = library.module.empty_like(source)
    del source
    others = [library.module.empty_like(like) for _ in range(8)]
    for other in others:
        other[...] = 0
    assert library.is_busy(stream)
    library.synchronize()
    assert_array_equal(library.download(result), RGB)


def test_a_dropped_out_is_not_reused_while_a_stream_writes_it(library):
    source, out, like, stream = library.upload(FRAME), library.upload(RGB), library.upload(RGB), library.stream()
    with library.on(stream):
        library.keep_busy()
    convert(source, "nv12", "rgbp", out=out, stream=stream)
    del out
    others = [library.module.empty_like(like) for _ in range(8)]
    for other in others:
        other[...] = 0
    assert library.is_busy(stream)
    library.synchronize()
    assert not any(library.download(other).any() for other in others)


def test_a_source_is_let_go_once_the_stream_is_done(library):
    source, stream = library.upload(FRAME), library.stream()
    watch = weakref.ref(source)
    convert(source, "nv12", "rgbp", stream=stream)
    del source
    deadline = time.monotonic() + 10
    while watch() is not None and time.monotonic() < deadline:
        time.sleep(0.01)
    assert watch() is None


def test_a_caller_far_ahead_of_its_stream_waits(library, monkeypatch):
    source, stream = library.upload(FRAME), library.stream()
    monkeypatch.setattr(pixmill._cuda, "_MOST_HELD_BYTES", 3 * FRAME.nbytes)
    with library.on(stream):
        convert(source, "nv12", "rgbp")
        library.keep_busy()
        watches = []
        for _ in range(8):
            view = source[:]
            watches.append(weakref.ref(view))
            convert(view, "nv12", "rgbp")
    assert all(watch() is None for watch in watches[:4])


def test_host_memory_on_one_side_follows_the_current_stream(library):
    frame, source, out = library.upload(FRAME), library.upload(0 * FRAME), library.upload(0 * RGB)
    with library.on(library.stream()):
        library.keep_busy()
        source[...] = frame
        assert_array_equal(convert(source, "nv12", "rgbp", out=0 * RGB), RGB)
        assert_array_equal(library.download(convert(FRAME, "nv12", "rgbp", out=out)), RGB)


def test_any_dlpack_tensor_on_the_device(library):
    frame, source, out = library.upload(FRAME), library.upload(0 * FRAME), library.upload(0 * RGB)
    with library.on(library.stream()):
        library.keep_busy()
        source[...] = frame
        convert(Foreign(source), "nv12", "rgbp", out=Foreign(out))
    with library.on(library.stream()):
        assert_array_equal(library.download(out), RGB)
    with pytest.raises(TypeError, match="give out="):
        convert(Foreign(source), "nv12", "rgbp")


class InterfaceWithoutDlpack(Interface):
    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, **_):
        raise BufferError


def test_the_cuda_array_interface(library):
    source, out = library.upload(FRAME), library.upload(0 * RGB)
    convert(Interface(source[:, 2:66]), "nv12", "rgbp", out=Interface(out[:, :, :64]))
    assert_array_equal(library.download(out)[:, :, :64], convert(FRAME[:, 2:66], "nv12", "rgbp"))
    assert_array_equal(convert(Interface(source), "nv12", "rgbp", out=0 * RGB), RGB)
    address = out.__cuda_array_interface__["data"][0]
    for changes, error, words in [
        ({"data": (address, True)}, ValueError, "out is read-only"),
        ({"data": (RGB.ctypes.data, False)}, ValueError, "does not know its address"),
        ({"mask": out}, TypeError, "masked"),
    ]:
        with pytest.raises(error, match=words):
            convert(source, "nv12", "rgbp", out=Interface(out, **changes))


@pytest.mark.parametrize("kind", [Interface, InterfaceWithoutDlpack])
def test_the_cuda_array_interfaces_streams_are_followed(library, kind):
    frame, source, out = library.upload(FRAME), library.upload(0 * FRAME), library.upload(0 * RGB)
    producer, consumer = library.stream(), library.stream()
    with library.on(producer):
        library.keep_busy()
        source[...] = frame
    reading, writing = kind(source, stream=library.handle(producer)), kind(out, stream=library.handle(consumer))
    convert(reading, "nv12", "rgbp", out=writing)
    assert library.is_busy(consumer)
    with library.on(consumer):
        assert_array_equal(library.download(out), RGB)


def test_two_libraries_on_streams_of_their_own(torch):
    cupy = Cupy()
    frame, source, out = cupy.upload(FRAME), cupy.upload(0 * FRAME), torch.upload(0 * RGB)
    with cupy.stream(), torch.on(torch.stream()):
        cupy.keep_busy()
        source[...] = frame
        torch.keep_busy()
        torch.keep_busy()
        convert(source, "nv12", "rgbp", out=out)
        source[...] = 0
        assert_array_equal(torch.download(out), RGB)


def test_a_cuda_graph(torch):
    converter, source = pixmill.Converter("nv12", "rgbp", (128, 64)), torch.upload(0 * FRAME)
    converter.prepare()
    converter(source)
    graph = torch.module.cuda.CUDAGraph()
    with torch.module.cuda.graph(graph):
        time.sleep(0.1)  # The first call's source is let go during the capture.
        result = converter(source)
    source[...] = torch.upload(FRAME)
    graph.replay()
    assert_array_equal(torch.download(result), RGB)


def test_calls_do_not_disturb_another_threads_capture(torch):
    converter, source, stream = pixmill.Converter("nv12", "rgbp", (128, 64)), torch.upload(FRAME), torch.stream()
    out, other = torch.upload(0 * RGB), torch.upload(0 * RGB)
    converter.prepare()

    def work():
        with torch.on(stream):
            for _ in range(3):
                converter(source, out=out)
            converter(source, out=Interface(other))

    graph = torch.module.cuda.CUDAGraph()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(work).result()
        with torch.module.cuda.graph(graph, capture_error_mode="global"):
            result = converter(source)
            thread.submit(work).result()
    graph.replay()
    torch.synchronize()
    assert_array_equal([torch.download(tensor) for tensor in (result, out, other)], [RGB] * 3)


def test_autograd_learns_of_a_write_on_the_device(torch):
    weight, out = torch.module.ones(1, device="cuda", requires_grad=True), torch.upload(RGB.astype("f4"))
    loss = (weight * out).sum()
    convert(torch.upload(FRAME), "nv12", "rgbpf32", out=out)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_python_exits_while_a_daemon_thread_uses_the_gpu(gpu):
    script = """
import threading, numpy, pixmill
frame, started = numpy.zeros((1620, 1920), "u1"), threading.Semaphore(0)
def work(out):
    while True:
        pixmill.convert(frame, "nv12", "rgb24", out=out, backend="cuda")
        started.release()
threading.Thread(target=work, args=[numpy.empty((1080, 1920, 3), "u1")], daemon=True).start()
started.acquire()
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120, check=False).returncode == 0


def test_torch_on_the_host(torch):
    frame = torch.module.from_numpy(FRAME)
    for source in (frame, frame.pin_memory()):
        result = convert(source, "nv12", "rgbp")
        assert result.is_cpu
        assert_array_equal(result.numpy(), RGB)
    with pytest.raises(TypeError, match="holds bfloat16"):
        convert(result.bfloat16(), "rgbpf16", "nv12")


def test_a_library_that_follows_the_array_api(gpu, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    source = pytest.importorskip("jax.numpy").asarray(FRAME)
    result, other = convert(source, "nv12", "rgbp"), convert(0 * source, "nv12", "rgbp")
    assert (type(result), result.device) == (type(source), source.device)
    assert_array_equal(result + 0, RGB)
    assert_array_equal(other, convert(0 * FRAME, "nv12", "rgbp"))
    with pytest.raises(ValueError, match="as all JAX arrays are"):
        convert(source, "nv12", "rgbp", out=other)


def test_pool_memory_from_a_thread_with_no_context(gpu):
    cupy = Cupy()
    with cupy.module.cuda.using_allocator(cupy.module.cuda.malloc_async):
        source, out = cupy.upload(FRAME), cupy.upload(0 * RGB)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(convert, source, "nv12", "rgbp", out=out).result()
    assert_array_equal(cupy.download(out), RGB)


def test_the_copy_of_a_view_is_ready_before_a_given_stream_reads_it(library):
    frame, source, stream = library.upload(RGB), library.upload(0 * RGB), library.stream()
    convert(source[..., ::2], "rgbp", "rgb24", stream=stream)
    library.synchronize()
    with library.on(library.stream()):
        library.keep_busy()
        source[...] = frame
        result = convert(source[..., ::2], "rgbp", "rgb24", stream=stream)
    with library.on(stream):
        assert_array_equal(library.download(result), RGB[..., ::2].transpose(1, 2, 0))


def test_mixed_sizes_from_the_host_into_a_batch_on_the_gpu(library):
    frames, options = [FRAME, noise(30, 44)], {"to_size": (16, 16), "filter": "bilinear"}
    expected = numpy.stack([convert(frame, "nv12", "rgbp", **options) for frame in frames])
    out = convert(frames, "nv12", "rgbp", out=library.upload(0 * expected), **options)
    assert_array_equal(library.download(out), expected)


def test_a_pyav_frame_on_the_gpu(torch):
    av = pytest.importorskip("av")
    planes = torch.upload(FRAME[:64]), torch.upload(FRAME[64:].reshape(32, 64, 2))
    frame = av.VideoFrame.from_dlpack(planes, "nv12", primary_ctx=False, current_ctx=True)
    assert frame.format.name == "cuda"
    assert_array_equal(torch.download(convert(frame, "rgbp", out=torch.upload(0 * RGB))), RGB)
    source, out, stream = torch.upload(255 - FRAME[:64]), torch.upload(0 * FRAME), torch.stream()
    convert(frame, "nv12", out=out)
    torch.keep_busy()
    planes[0][...] = source
    with torch.on(stream):
        convert(frame, "nv12", out=out)
        assert torch.is_busy(stream)
        assert_array_equal(torch.download(out)[:64], 255 - FRAME[:64])
    convert(torch.upload(RGB), "rgbp", out=frame)
    out = convert(frame, "nv12", out=torch.upload(0 * FRAME))
    assert_array_equal(torch.download(out), convert(RGB, "rgbp", "nv12"))
    with pytest.raises(TypeError, match="give out="):
        convert(frame, "rgbp")
