"""Options, values, threads and the package as a whole."""

import copy
import os
import pickle
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import pytest
from frames import flags, noise, raw_frames
from numpy.testing import assert_allclose, assert_array_equal

import pixmill


@pytest.mark.parametrize(
    ("to_format", "option"),
    [
        ("rgb24", {"in_matrix": "bt2020"}),
        ("rgb24", {"in_range": "full"}),
        ("rgb24", {"in_siting": "topleft"}),
        ("nv12", {"out_matrix": "bt601"}),
        ("nv12", {"out_range": "full"}),
        ("nv12", {"out_siting": "center"}),
        ("v210", {"crop": (2, 4, 10, 6)}),
        ("rgb24", {"flip": True}),
        ("rgb24", {"interlaced": True}),
        ("rgb24", {"chroma_up": "nearest"}),
        ("rgb24", {"dither": "ordered"}),
        ("nv12", {"clip": "nominal"}),
        ("rgbaf32", {"scale": (2, 3, 4)}),
        ("rgbaf32", {"bias": (1, 2, 3, 4)}),
    ],
    ids=str,
)
def test_each_option_does_what_its_flag_does(to_format, option, program, tmp_path):
    frame = noise(18, 16, dtype=numpy.uint16)
    frame.tofile(tmp_path / "in")
    named = {"from_format": "p010", "to_format": to_format, "size": (16, 12), **option}
    program("convert", tmp_path / "in", tmp_path / "out", *flags(named))
    expected = (tmp_path / "out").read_bytes()
    assert pixmill.convert(frame, **named).tobytes() == expected
    assert pixmill.Converter(**named)(frame).tobytes() == expected
    assert pixmill.convert(frame, "p010", to_format).tobytes() != expected


def test_normalised_values():
    frame = numpy.full((6, 4), 128, numpy.uint8)
    frame[:4] = [16, 235, 125, 255]
    result = pixmill.convert(frame, "nv12", "rgbpf32", scale=2, bias=numpy.array([-1, 0, 1]))
    gray = (numpy.array([16, 235, 125, 255]) - 16) / 219
    assert_allclose(result[:, 0], [2 * gray - 1, 2 * gray, 2 * gray + 1], atol=1e-5)


def test_the_back_end_is_chosen_and_reported():
    frame = noise(18, 16)
    reference = pixmill.Converter("nv12", "rgb24", (16, 12), backend="reference")
    assert reference.backend == "reference"
    for target in pixmill.devices("cpu"):
        converter = pixmill.Converter("nv12", "rgb24", (16, 12), cpu_target=target.name, threads=1)
        assert converter.backend == "cpu"
        assert target.name in converter.backend_reason
        assert_array_equal(converter(frame), reference(frame))


def test_a_missing_device_is_an_error_not_a_fallback():
    with pytest.raises((pixmill.UnavailableError, ValueError), match=r"CUDA|cuda"):
        pixmill.Converter("nv12", "rgb24", (16, 12), backend="cuda", device=99)


def test_a_converter_describes_itself():
    converter = pixmill.Converter("yuvj420p", "NV12", (16, 12), flip=True)
    assert converter.source == pixmill.Image("yuv420p", 16, 12, "bt709", "full", "left")
    assert converter.destination.format == "nv12"
    assert (converter.repack, converter.in_place) == (True, False)
    assert "nv12" in converter.plan
    assert ".entry" in converter.ptx()
    assert repr(converter) == "Converter('yuvj420p', 'NV12', (16, 12), flip=True)"
    assert repr(pickle.loads(pickle.dumps(converter))) == repr(converter)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_copies_share_nothing(duplicate):
    frame, options = noise(18, 16), {"timings": True, "crop": (2, 2, 8, 6), "scale": 2}
    original = pixmill.Converter("nv12", "rgbf32", (16, 12), **options)
    first, second = duplicate(original), duplicate(original)
    assert_array_equal(first(frame), pixmill.convert(frame, "nv12", "rgbf32", **options))
    assert [converter.stats().frames for converter in (original, first, second)] == [0, 1, 0]


def test_a_pickle_from_the_first_release_loads():
    old = b"cpixmill._converter\ncached_converter\n(Vgray\nVgrayf32\n(I1\nI1\nt((Vscale\n(F2\nF2\nF2\nF1\ntttt" + b"R."
    assert pickle.loads(old)(b"\xff") == 2


def test_tags_take_other_programs_spellings():
    converter = pixmill.Converter("nv12", "rgb24", (2, 2), in_matrix="SMPTE170M", in_range="pc")
    assert (converter.source.matrix, converter.source.range) == ("bt601", "full")


def test_timings_and_a_missed_budget(caplog):
    converter = pixmill.Converter("nv12", "rgb24", (16, 12), backend="reference", timings=True, budget_ms=1e-9)
    converter(noise(3, 18, 16))
    stats = converter.stats()
    assert (stats.frames, stats.gpu_frames, stats.backend) == (3, 0, "reference")
    assert stats.total_ms >= stats.slowest_ms > 0
    assert {(record.name, record.levelname) for record in caplog.records} == {("pixmill", "WARNING")}
    assert "budget" in caplog.text
    converter(noise(3, 18, 16))
    assert len(caplog.records) == 6


def test_formats_describe_themselves():
    info = pixmill.format_info("I420")
    assert (info.name, info.model, info.depths, info.subsampling) == ("yuv420p", "yuv", (8, 8, 8, 0), (2, 2))
    assert "I420" in info.aliases
    assert pixmill.layout("v210", (1280, 720)) == pixmill.Layout(3456 * 720, (720,), (3424,), (3456,), (0,))


def test_a_range_of_rows():
    converter, frame = pixmill.Converter("nv12", "rgb24", (16, 12)), noise(18, 16)
    expected, out = numpy.zeros((2, 12, 16, 3), numpy.uint8)
    expected[4:8] = converter(frame)[4:8]
    assert_array_equal(converter(frame, out=out, rows=range(4, 8)), expected)
    with pytest.raises(ValueError, match="needs out="):
        converter(frame, rows=range(4, 8))


def test_fill():
    batch = numpy.zeros((2, 6, 4), numpy.uint16)
    assert pixmill.fill(batch, "yuv420p10", (1, 0, 0)) is batch
    assert_array_equal(batch.reshape(2, -1), [[250] * 16 + [409] * 4 + [960] * 4] * 2)
    assert pixmill.fill(bytearray(6), "nv12", 1, (2, 2), out_range="full") == bytes([255] * 4 + [128] * 2)


@pytest.mark.parametrize(
    ("format", "dtype", "colour"),
    [("rgb24", "u1", 114), ("rgb48", "u2", (0, 128, 255)), ("bgr24", "u1", (0, 0, 0, 255))],
)
def test_a_fill_warns_of_a_colour_in_codes(format, dtype, colour):
    with pytest.warns(UserWarning, match="divide 8-bit codes by 255") as caught:
        pixmill.fill(numpy.zeros((2, 2, 3), dtype), format, colour)
    assert caught[0].filename == __file__


def test_a_fill_takes_super_whites_and_large_floats_in_silence():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert pixmill.fill(numpy.zeros((3, 1, 1), "u1"), "yuv444p", 1.05)[0] == 246
        assert (pixmill.fill(numpy.zeros((1, 1, 3), "f4"), "rgbf32", 114) == 114).all()


def test_one_call_reuses_its_converter(monkeypatch):
    frame = raw_frames("nv12", (14, 2))
    expected = pixmill.convert(frame, "nv12", "rgbf32", (14, 2), scale=[1, 2, 3])
    monkeypatch.setattr(pixmill.Converter, "__init__", None)
    assert_array_equal(pixmill.convert(frame, "nv12", "rgbf32", (14, 2), scale=[1, 2, 3]), expected)


def test_threads_share_a_converter():
    converter, batch = pixmill.Converter("nv12", "rgb24", (64, 64)), noise(32, 96, 64)
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(converter, batch)), converter(batch))


def test_the_thread_limit_comes_from_the_environment_until_it_is_set():
    script = "import pixmill as p; print(p.thread_limit()); p.set_thread_limit(1); print(p.thread_limit())"
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PIXMILL_THREADS": "3"})
    assert printed.split() == [b"3", b"1"]
    with pytest.raises(ValueError, match="-1"):
        pixmill.set_thread_limit(-1)


def test_python_runs_while_a_frame_is_converted():
    converter = pixmill.Converter("gray", "gray16", (512, 512), backend="reference")
    source, out = numpy.full((8, 512, 512), 255, numpy.uint8), numpy.zeros((8, 512, 512), numpy.uint16)
    for _ in range(20):
        out[:] = 0
        worker = threading.Thread(target=converter, args=(source,), kwargs={"out": out})
        worker.start()
        half_done = False
        while worker.is_alive() and not half_done:
            half_done = bool(out[0, 0, 0] and not out[-1, -1, -1])
        worker.join()
        if half_done:
            return
    pytest.fail("the batch was never seen half converted")


@pytest.mark.parametrize(
    "call",
    [
        "converter(frame)",
        "converter([frame])",
        "pixmill.convert(frame, 'nv12', 'v210')",
        "pixmill.convert(frame, 'nv12', 'rgb24', threads=2, budget_ms=1e-9)",
        "pixmill.Converter('nv12', 'rgb24', (1280, 720)).ptx()",
        "pixmill.fill(frame, 'nv12', 0)",
    ],
)
def test_python_exits_while_daemon_threads_convert(call):
    script = f"""
import logging, threading, time, numpy, pixmill
logging.disable()
frame, converter = numpy.zeros((1080, 1280), "u1"), pixmill.Converter("nv12", "rgb24", (1280, 720))
started = threading.Semaphore(0)
def work():
    while True:
        {call}
        started.release()
for _ in range(2):
    threading.Thread(target=work, daemon=True).start()
started.acquire()
class SlowToGo:  # Lets the threads come back for the GIL after the exit has begun.
    def __del__(self, sleep=time.sleep):
        sleep(0.1)
time.slow = SlowToGo()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, check=False)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF files")
def test_no_module_has_a_search_path_that_would_hide_a_conda_environments():
    modules = list(Path(pixmill._core.__file__).parent.glob("*.so"))
    assert modules
    for module in modules:
        assert b"PATH)" not in subprocess.check_output(["readelf", "--dynamic", module]), module


def test_converting_loads_no_gpu_driver_and_no_framework():
    script = """
import sys, pixmill
pixmill.convert(bytes(6), "nv12", "rgb24", (2, 2))
assert not {"torch", "cupy", "distributed", "typing_extensions"} & set(sys.modules)
assert sys.platform != "linux" or "libcuda" not in open("/proc/self/maps").read()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
