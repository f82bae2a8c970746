"""Light's keywords, and LUTs."""

import os
import pickle

import numpy
import pytest
from frames import flags, noise
from light_cases import CASES, SIZE, cube_text, frames_of, graded
from numpy.testing import assert_allclose, assert_array_equal

import pixmill
from pixmill import Lut, convert

PIXELS = noise(4, 6, 3)
SAME, NEGATIVE = "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n"


def through(lut, pixels=PIXELS):
    format = "rgb24" if pixels.dtype == numpy.uint8 else "rgbf32"
    return convert(pixels, format, format, lut=lut)


@pytest.mark.parametrize("case", [*CASES, "lut"])
def test_the_keywords_are_the_programs_flags(case, program, tmp_path):
    (tmp_path / "look.cube").write_text(cube_text(graded()))
    lut = {"in_transfer": "pq", "lut_transfer": "bt709", "lut_primaries": "p3d65", "lut": tmp_path / "look.cube"}
    from_format, to_format, options = CASES.get(case, ("p010", "nv12", lut))
    frame = frames_of(from_format)
    frame.tofile(tmp_path / "in.raw")
    words = flags({"from_format": from_format, "to_format": to_format, "size": SIZE, **options})
    program("convert", tmp_path / "in.raw", tmp_path / "out.raw", *words)
    assert convert(frame, from_format, to_format, **options).tobytes() == (tmp_path / "out.raw").read_bytes()


def test_known_values():
    pq = numpy.array([[[573]], [[512]], [[512]]], numpy.uint16)
    assert convert(pq, "yuv444p10", "yuv444p10", in_transfer="SMPTE2084", out_transfer="bt709")[0] == 802
    assert_allclose(convert(pq, "yuv444p10", "rgbf32", in_transfer="pq", out_transfer="linear"), 1.0035, atol=1e-4)
    orange = numpy.array([[[255, 100, 0, 128]]], numpy.uint8)
    for white in ("white", "#fff", 1, (1, 1, 1), numpy.ones(4)):
        assert convert(orange, "rgba", "rgb24", background=white).tolist() == [[[255, 177, 127]]]


@pytest.mark.parametrize(("format", "dtype"), [("xyz12le", "<u2"), ("xyz12be", ">u2")])
def test_xyz_is_three_words_to_a_pixel(format, dtype):
    xyz = convert(numpy.full((2, 5, 3), 255, numpy.uint8), "rgb24", format)
    assert (xyz.shape, xyz.dtype) == ((2, 5, 3), numpy.dtype(dtype))
    assert (xyz >> 4 == [3883, 3960, 4092]).all()
    assert (convert(xyz, format, "rgb24") == 255).all()


def test_a_converter_reports_its_tags():
    def light(image):
        return image.transfer, image.primaries, image.peak, image.alpha

    converter = pixmill.Converter("p010", "rgba", SIZE, in_transfer="pq", out_transfer="srgb", out_alpha="straight")
    assert converter.converts_light
    assert light(converter.source) == ("pq", "bt2020", 1000, None)
    assert light(converter.destination) == ("srgb", "bt709", 203, "straight")
    converter = pixmill.Converter("p010", "rgba", SIZE, in_transfer="pq")
    assert not converter.converts_light
    assert light(converter.source) == light(converter.destination) == ("pq", None, None, None)


def test_out_scale_and_out_bias_are_scale_and_bias():
    wanted = PIXELS / 255 * [2, 3, 4] - 1
    assert_allclose(convert(PIXELS, "rgb24", "rgbf32", out_scale=(2, 3, 4), out_bias=-1, bias=None), wanted, atol=1e-6)
    with pytest.raises(TypeError, match="out_bias is another name for bias"):
        convert(PIXELS, "rgb24", "rgbf32", bias=1, out_bias=1)


def test_a_table_is_indexed_by_red_green_and_blue(tmp_path):
    table, path = graded(), tmp_path / "look.cube"
    path.write_text(cube_text(table))
    points = numpy.stack(numpy.indices((5, 5, 5), numpy.float32) / 4, -1).reshape(25, 5, 3)
    rows = numpy.loadtxt(path, skiprows=1)
    for lut in [
        Lut(table),
        Lut(table.tolist()),
        Lut(numpy.asfortranarray(table, ">f8")),
        Lut(rows.reshape(5, 5, 5, 3), axes="bgr"),
        Lut.from_cube(path.read_text()),
        Lut.from_cube(path.read_bytes()),
        Lut.from_file(path),
        *(path, str(path), bytes(path)),
    ]:
        assert_allclose(through(lut, points), table.reshape(25, 5, 3), atol=1e-6)


def test_1d_tables_come_first_and_domains_are_each_tables_own():
    pixels = noise(4, 6, 3, dtype=numpy.float32)
    assert_allclose(through(Lut(table_1d=[1, 0]), pixels), 1 - pixels, atol=1e-6)
    lut = Lut(table_1d=[[0, 0, 0], [1.0, 2, 3]], domain_1d=(0, 2))
    assert_allclose(through(lut, pixels), pixels * [0.5, 1, 1.5], atol=1e-6)
    swap = numpy.stack(numpy.indices((2, 2, 2))[::-1], -1)
    lut = Lut(swap, table_1d=[[0, 0, 0], [1.0, 2, 3]], domain_3d=[(0, 0, -1), (2, 2, 3)])
    assert_allclose(through(lut, pixels), ((pixels * [1, 2, 3] + [0, 0, 1]) / [2, 2, 4])[..., ::-1], atol=1e-6)


def test_a_lut_is_a_copy_and_pickles_without_its_file(tmp_path):
    table, path = graded(), tmp_path / "look.cube"
    path.write_text(cube_text(table))
    luts, converter = [Lut(table), Lut.from_file(path)], pixmill.Converter("rgb24", "rgb24", (6, 4), lut=path)
    wanted = converter(PIXELS)
    table[...] = 0
    path.unlink()
    assert_array_equal(pickle.loads(pickle.dumps(converter))(PIXELS), wanted)
    for lut in luts:
        copy = pickle.loads(pickle.dumps(lut))
        assert (copy, hash(copy)) == (lut, hash(lut))
        assert_array_equal(pixmill.Converter("rgb24", "rgb24", (6, 4), lut=copy)(PIXELS), wanted)


def test_repeated_calls_tell_luts_apart_and_run_no_python(monkeypatch):
    makers = [lambda seed=seed: Lut(graded(seed=seed)) for seed in range(3)]
    makers += [lambda: Lut(graded(), domain_3d=(0, 2)), lambda: Lut(table_1d=graded(2).reshape(8, 3))]
    makers += [lambda: Lut(graded(2), axes="bgr"), lambda: Lut.from_cube(NEGATIVE), lambda: None]
    wanted = [pixmill.Converter("rgb24", "rgb24", (6, 4), lut=make())(PIXELS).tobytes() for make in makers]
    assert len(set(wanted)) == len(makers)
    for _ in range(2):
        assert [through(make()).tobytes() for make in makers] == wanted
        monkeypatch.setattr(pixmill._converter, "Call", None)


@pytest.mark.parametrize("form", [str, lambda path: path])
def test_a_file_that_changes_is_read_again(form, tmp_path):
    path = tmp_path / "look.cube"
    for text, wanted in [(SAME, PIXELS), (SAME, PIXELS), (NEGATIVE, 255 - PIXELS)]:
        path.write_text(text)
        os.utime(path, (0, 0))
        assert_array_equal(through(form(path)), wanted)


def test_bad_files_are_refused_by_name(tmp_path):
    path = tmp_path / "look.cube"
    with pytest.raises(FileNotFoundError, match=r"look\.cube"):
        through(path)
    path.write_text("LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n")
    for read in (through, Lut.from_file):
        with pytest.raises(ValueError, match=r"look\.cube: .*line 3"):
            read(path)
    os.truncate(path, (256 << 20) + 1)
    with pytest.raises(ValueError, match=r"look\.cube has 268435457 bytes, but .* at most 256 MiB"):
        through(path)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Lut(), TypeError, "needs table_3d, table_1d or both"),
        (lambda: Lut("look.cube"), TypeError, "Lut.from_file"),
        (lambda: Lut(graded().reshape(-1, 3)), ValueError, r"shape \(125, 3\), but must be \(N, N, N, 3\)"),
        (lambda: Lut(numpy.broadcast_to(0.0, (2000, 2000, 2000, 3))), ValueError, "from 2 to 129"),
        (lambda: Lut(table_1d=numpy.zeros((3, 16))), ValueError, r"must be \(N, 3\) or \(N,\)"),
        (lambda: Lut(table_1d=numpy.arange(256)), ValueError, "integers up to 255"),
        (lambda: Lut(table_1d=[0, 1e300]), ValueError, "row 1"),
        (lambda: Lut(table_1d=[0, 1j]), TypeError, "real numbers"),
        (lambda: Lut(graded(), axes="xyz"), ValueError, "'rgb' or 'bgr'"),
        (lambda: Lut(graded(), domain_3d=(0, 0)), ValueError, "domain_3d is"),
        (lambda: Lut.from_cube("LUT_3D_SIZE 2\n0 0 0\n"), ValueError, "line"),
        (lambda: through(NEGATIVE), ValueError, "Lut.from_cube takes the text"),
        (lambda: through(graded()), TypeError, "or a pixmill.Lut, not ndarray"),
        (lambda: convert(PIXELS, "rgb24", "nv12", out_transfer="slog3"), ValueError, "unknown out_transfer 'slog3'"),
        (lambda: convert(PIXELS, "rgb24", "nv12", in_peak=20), ValueError, "in_peak: "),
        (lambda: convert(PIXELS, "rgb24", "nv12", white="bright"), ValueError, "white is a number"),
        (lambda: convert(PIXELS, "rgb24", "nv12", background=(255, 0, 0)), ValueError, "divide 8-bit codes"),
        (lambda: pixmill.fill(PIXELS.copy(), "rgb24", 1, lut=Lut.from_cube(SAME)), TypeError, "fill takes no lut"),
        (lambda: pixmill.fill(PIXELS.copy(), "rgb24", 1, in_transfer="pq"), TypeError, "never converted"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call()
