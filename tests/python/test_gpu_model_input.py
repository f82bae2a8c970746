"""Geometry, boxes and light on a CUDA device."""

import time

import numpy
import pytest
from frames import noise
from gpu_libraries import FRAME, Interface, Torch
from light_cases import CASES, SIZE, frames_of, graded
from numpy.testing import assert_allclose, assert_array_equal

import pixmill
from pixmill import convert

BATCH = noise(3, 96, 128)
BOXES = numpy.array([[2, 1.5, 2.25, 70, 40], [0, 100, -8, 140, 30], [1, 30, 20, 36, 25]], numpy.float32)
FLAGS = numpy.array([True, False, True])


@pytest.fixture
def torch(gpu):
    return Torch()


def cut(source, crops, to_format="rgbp", **options):
    return convert(source, "nv12", to_format, to_size=(24, 16), crops=crops, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"to_size": (50, 22), "filter": "lanczos"},
        {"to_size": (40, 40), "fit": "contain", "border": 0.5, "filter": "bilinear", "antialias": False},
        {"crop": (1, 3, 99, 41), "rotate": 90, "mirror": True},
    ],
    ids=str,
)
def test_geometry_equals_the_cpus(library, options):
    result = convert(library.upload(BATCH), "nv12", "rgbpf16", **options)
    assert library.download(result).tobytes() == convert(BATCH, "nv12", "rgbpf16", **options).tobytes()


@pytest.mark.parametrize(
    "form",
    [
        lambda put: put(BOXES),
        lambda put: put(BOXES)[:, 1:],
        lambda put: put(BOXES[:, 1:].T.copy()).T,
        lambda put: put(BOXES.astype("f2")),
        lambda put: put(BOXES.astype("i8")),
        lambda put: [put(BOXES)[:2, 1:], put(BOXES)[:0, 1:], put(BOXES)[2:, 1:]],
    ],
)
def test_boxes_in_either_memory_equal_the_cpus(library, form):
    source, expected = library.upload(BATCH), cut(BATCH, form(numpy.array), mirror=FLAGS)
    for put in (numpy.array, library.upload):
        result = cut(source, form(put), mirror=put(FLAGS))
        assert (type(result), result.device) == (type(source), source.device)
        assert_array_equal(library.download(result), expected)


def test_boxes_from_mixed_sizes_to_planes_and_no_boxes(library):
    frames = [noise(54, 80), FRAME, noise(48, 40)]
    source, boxes = [library.upload(frame) for frame in frames], library.upload(BOXES)
    results, expected = cut(source, boxes, "nv12", planes=True), cut(frames, BOXES, "nv12", planes=True)
    for result, plane in zip(results, expected, strict=True):
        assert_array_equal(library.download(result), plane)
    assert tuple(cut(source, boxes[:0]).shape) == (0, 3, 16, 24)


def test_a_bad_index_on_the_device_gives_border(library):
    boxes = numpy.array([[index, 0, 0, 8, 8] for index in (0.5, numpy.nan, -1, 3, 2.0**32)], numpy.float32)
    assert (library.download(cut(library.upload(BATCH), library.upload(boxes), border="white")) == 255).all()


@pytest.mark.parametrize("on_own_stream", [False, True])
def test_boxes_are_read_when_the_stream_gets_to_them(library, on_own_stream):
    source, real, flags = library.upload(BATCH), library.upload(BOXES), library.upload(FLAGS)
    boxes, current = library.upload(0 * BOXES), library.stream()
    used = library.stream() if on_own_stream else current
    options = {"mirror": flags, "stream": used if on_own_stream else None}
    with library.on(current):
        # Loading a kernel or growing a memory pool may wait, so the first round does both.
        boxes[...] = boxes + 0
        earlier = [cut(source, boxes, **options) for _ in range(2)]
        library.synchronize()
        time.sleep(0.1)
        del earlier
        library.keep_busy()
        boxes[...] = real
        result = cut(source, boxes, **options)
        assert library.is_busy(used)
    with library.on(used):
        assert_array_equal(library.download(result), cut(BATCH, BOXES, mirror=FLAGS))


def test_boxes_in_host_memory_are_read_during_the_call(library):
    source, boxes = library.upload(BATCH), BOXES.copy()
    with library.on(library.stream()):
        cut(source, boxes)
        library.keep_busy()
        result = cut(source, boxes)
        cut(source, 0 * boxes)
        assert_array_equal(library.download(result), cut(BATCH, BOXES))


def test_a_cuda_graph_follows_its_boxes(torch):
    converter = pixmill.Converter("nv12", "rgbp", (128, 64), to_size=(24, 16))
    source, boxes, flags = torch.upload(BATCH), torch.upload(0 * BOXES), torch.upload(~FLAGS)
    converter.prepare()
    cut(source, boxes, mirror=flags)  # Loads PyTorch's kernels, and none of this converter's.
    torch.synchronize()
    graph = torch.module.cuda.CUDAGraph()
    with torch.module.cuda.graph(graph):
        result = converter(source, crops=boxes, mirror=flags)
    boxes[...], flags[...] = torch.upload(BOXES), torch.upload(FLAGS)
    graph.replay()
    assert_array_equal(torch.download(result), cut(BATCH, BOXES, mirror=FLAGS))


def test_a_cuda_graph_outlives_its_converter(torch):
    def shrink(filter):
        return pixmill.Converter("nv12", "rgbp", (128, 64), to_size=(50, 22), filter=filter)

    converter, source, graph = shrink("lanczos"), torch.upload(FRAME), torch.module.cuda.CUDAGraph()
    converter.prepare()
    with torch.module.cuda.graph(graph):
        result = converter(source)
    del converter
    other = shrink("area")
    other(source)  # Its weights would take the freed memory.
    torch.synchronize()
    graph.replay()
    assert_array_equal(torch.download(result), shrink("lanczos")(FRAME))


def test_boxes_are_mapped_on_the_device(library):
    placement = pixmill.Converter("nv12", "rgbp", (128, 64), to_size=(32, 32), fit="contain", rotate=90).placement()
    boxes = library.upload(BOXES)[:, 1:]
    mapped = placement.boxes_to_source(boxes)
    assert (type(mapped), mapped.device) == (type(boxes), boxes.device)
    assert_allclose(library.download(mapped), placement.boxes_to_source(BOXES[:, 1:]), atol=1e-3)


def test_boxes_that_would_need_a_wait_are_refused(library):
    source, boxes = library.upload(BATCH), library.upload(BOXES)
    for call, error, words in [
        (lambda: cut(BATCH, boxes), ValueError, "copy the boxes to the host"),
        (lambda: cut(source, boxes, mirror=FLAGS), ValueError, "mirror is in host memory, but the boxes are on GPU"),
        (lambda: cut(source, BOXES, out=noise(3, 3, 16, 24)), ValueError, "both be in host memory, or both on one"),
        (lambda: cut(source, Interface(boxes)), TypeError, "must be a PyTorch, CuPy or JAX array"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_jax_boxes(gpu, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    put = pytest.importorskip("jax.numpy").asarray
    assert_array_equal(cut(put(BATCH), put(BOXES), mirror=put(FLAGS)), cut(BATCH, BOXES, mirror=FLAGS))


def upload_words(library, frames):
    """As signed words, which every release of PyTorch takes."""
    return library.upload(frames.view(numpy.int16) if frames.dtype == numpy.uint16 else frames)


@pytest.mark.parametrize("case", CASES)
def test_light_equals_the_cpus(library, case):
    from_format, to_format, options = CASES[case]
    batch = frames_of(from_format, 2)
    result = convert(upload_words(library, batch), from_format, to_format, **options)
    wanted = convert(batch, from_format, to_format, backend="cpu", **options)
    assert library.download(result).tobytes() == wanted.tobytes()


@pytest.mark.parametrize("options", [{}, {"to_size": (24, 16), "crops": BOXES}], ids=["frames", "boxes"])
def test_luts_equal_the_cpus_and_are_told_apart(library, options):
    source, curve = library.upload(BATCH), numpy.linspace(0, 1, 1024) ** 2
    luts = [pixmill.Lut(graded(33)), pixmill.Lut(graded(33, 2)), pixmill.Lut(graded(), table_1d=curve)]
    for lut in [*luts, pixmill.Lut(table_1d=curve), luts[0]]:
        result = convert(source, "nv12", "rgbp", lut=lut, **options)
        assert_array_equal(library.download(result), convert(BATCH, "nv12", "rgbp", lut=lut, backend="cpu", **options))


@pytest.mark.parametrize("to_size", [None, (24, 10)], ids=str)
def test_a_cuda_graph_converts_light_and_outlives_its_lut(torch, to_size):
    def grade(seed, **more):
        light = {"in_transfer": "pq", "lut_transfer": "bt709", "lut": pixmill.Lut(graded(17, seed))}
        return pixmill.Converter("p010", "rgbp", SIZE, to_size=to_size, **light, **more)

    frame, converter, graph = frames_of("p010"), grade(1), torch.module.cuda.CUDAGraph()
    source = upload_words(torch, 0 * frame)
    converter.prepare()
    with torch.module.cuda.graph(graph):
        result = converter(source)
    del converter
    other = grade(2)
    other(source)  # Its tables would take the freed memory.
    source[...] = upload_words(torch, frame)
    torch.synchronize()
    graph.replay()
    assert_array_equal(torch.download(result), grade(1, backend="cpu")(frame))


def test_the_jobs_around_a_model_do_not_wait_even_for_new_sizes(library):
    options = {"to_size": (32, 32), "filter": "bilinear", "fit": "contain", "mean": 0.5, "std": 0.25}
    prepare = pixmill.Converter("nv12", "rgbpf32", **options)
    encode = pixmill.Converter("rgbpf32", "nv12", (32, 32), in_scale=0.25, in_bias=0.5, in_clip=True)
    placement = prepare.placement(size=(128, 64))
    prepare.prepare()

    def jobs(frames, boxes):
        batch, letterboxed = prepare(frames), prepare(frames[0])
        cut = prepare(frames, crops=boxes)
        return (
            batch,
            letterboxed,
            cut,
            encode(batch),
            encode(cut.swapaxes(2, 3)),
            placement.boxes_to_source(boxes[:, 1:]),
        )

    stream, boxes = library.stream(), library.upload(BOXES)
    frames = [FRAME, noise(30, 44), noise(90, 18)]
    earlier, later = ([library.upload(frame) for frame in each] for each in ([FRAME, noise(6, 8), noise(9, 4)], frames))
    first = library.upload(0 * FRAME)
    with library.on(stream):
        jobs(earlier, boxes)
        library.synchronize()
        library.keep_busy()
        first[...] = later[0]
        *results, mapped = jobs([first, *later[1:]], boxes)
        assert library.is_busy(stream)
        *expected, expected_boxes = jobs(frames, BOXES)
        for result, wanted in zip(results, expected, strict=True):
            assert_array_equal(library.download(result), wanted)
        assert_allclose(library.download(mapped), expected_boxes, atol=1e-4)
