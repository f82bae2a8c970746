"""Resizing, turning and placing. The library's own tests check the filters; these check the way to them."""

import pickle
from fractions import Fraction

import numpy
import pytest
from frames import flags, noise
from numpy.testing import assert_allclose, assert_array_equal

import pixmill
from pixmill import Converter, convert

RGB = noise(12, 20, 3)
RAMP = numpy.array([[0, 70, 140, 210]], numpy.uint8)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"to_size": (2, 1), "filter": "nearest"}, [[70, 210]]),
        ({"to_size": (2, 1), "filter": "bilinear"}, [[50, 160]]),
        ({"to_size": (2, 1), "filter": "bilinear", "antialias": True}, [[50, 160]]),
        ({"to_size": (2, 1), "filter": "BILINEAR", "antialias": False}, [[35, 175]]),
        ({"to_size": (2, 1), "filter": "lanczos"}, [[38, 172]]),
        ({"crop": (0.5, 0, 2, 1), "filter": "bilinear"}, [[35, 105]]),
        ({"crop": numpy.array([1, 0, 2, 1])}, [[70, 140]]),
        ({"mirror": True}, [[210, 140, 70, 0]]),
        ({"rotate": 90}, [[0], [70], [140], [210]]),
        ({"rotate": -90}, [[210], [140], [70], [0]]),
        ({"to_size": (4, 3), "fit": "contain", "border": "white"}, [[255] * 4, [0, 70, 140, 210], [255] * 4]),
        ({"to_size": (2, 1), "fit": "cover"}, [[70, 140]]),
        ({"to_size": (4, 1), "place": (-1, 0, 4, 1), "border": 114 / 255}, [[70, 140, 210, 114]]),
        ({"to_size": (5, 1), "place": (1, 0, 4, 1), "border": "#727272"}, [[114, 0, 70, 140, 210]]),
        ({"to_size": (None, 2), "filter": "nearest"}, [[0, 0, 70, 70, 140, 140, 210, 210]] * 2),
        ({"to_size": (None, 1), "filter": "nearest", "in_aspect": (1, 2)}, [[70, 210]]),
    ],
    ids=str,
)
def test_worked_cases(options, expected):
    converter = Converter("gray", "gray", (4, 1), **options)
    for _ in range(2):  # The second call is repeated from the cache.
        assert convert(RAMP, "gray", "gray", **options).tolist() == expected
        assert converter(RAMP).tolist() == expected
    assert pickle.loads(pickle.dumps(converter))(RAMP).tolist() == expected
    assert (converter.destination.height, converter.destination.width) == numpy.shape(expected)


@pytest.mark.parametrize(
    ("base", "option"),
    [
        ({}, {"to_size": (10, 6)}),
        ({}, {"to_size": (None, 6)}),
        ({}, {"crop": (1, 3, 9, 5)}),
        ({}, {"field": "bottom"}),
        ({}, {"chroma_filter": "lanczos"}),
        ({"to_size": (10, 6)}, {"filter": "bicubic:0,0.75"}),
        ({"to_size": (10, 6)}, {"antialias": False}),
        ({"to_size": (10, 6)}, {"alpha_weighting": False}),
        ({"to_size": (10, 6)}, {"place": (2, -1, 7, 5)}),
        ({"to_size": (10, 6), "fit": "contain"}, {"border": (1, 0.5, 0, 0.25)}),
        ({"to_size": (10, 6), "fit": "contain"}, {"in_aspect": "1:2"}),
        ({"to_size": (10, 6), "fit": "contain"}, {"out_aspect": "2:1"}),
    ],
    ids=str,
)
def test_each_option_does_what_its_flag_does(base, option, program, tmp_path):
    frame = noise(480)
    frame.tofile(tmp_path / "in")
    named = {"from_format": "yuva420p", "to_format": "rgba", "size": (16, 12), **base}
    program("convert", tmp_path / "in", tmp_path / "out", *flags(named | option))
    expected = (tmp_path / "out").read_bytes()
    assert convert(frame, **named, **option).tobytes() == expected
    assert convert(frame, **named).tobytes() != expected


def test_the_options_that_match_opencv():
    cv2 = pytest.importorskip("cv2")
    picture = RGB.astype(numpy.float32)
    for filter, code in (("bilinear", cv2.INTER_LINEAR), ("bicubic:0,0.75", cv2.INTER_CUBIC)):
        ours = convert(picture, "rgbf32", "rgbf32", to_size=(7, 17), filter=filter, antialias=False)
        assert_allclose(ours, cv2.resize(picture, (7, 17), interpolation=code), atol=0.01)


def test_batches_planes_and_rows_are_resized():
    batch, converter = noise(3, 12, 20, 3), Converter("rgb24", "nv12", (20, 12), to_size=(8, 6))
    each = numpy.stack([converter(frame) for frame in batch])
    assert_array_equal(converter(batch), each)
    assert_array_equal(converter(list(batch), planes=True)[0], each[:, :6])
    out = converter(batch[0], out=numpy.zeros((9, 8), numpy.uint8), rows=range(2, 4))
    assert_array_equal(out[:6], each[0, :6] * numpy.array([[0], [0], [1], [1], [0], [0]]))


@pytest.mark.parametrize("option", [{"filter": "area"}, {"antialias": True}, {"fit": "cover"}, {"place": (1, 1, 4, 4)}])
def test_out_gives_the_size_only_in_a_call_that_speaks_of_resizing(option):
    for width in (7, 9, 7):
        out = numpy.zeros((3, 5, width), numpy.uint8)
        convert(RGB, "rgb24", "rgbp", out=out, **option)
        assert_array_equal(out, convert(RGB, "rgb24", "rgbp", to_size=(width, 5), **option))
    for other in ({}, {"filter": None}, {"mirror": True}, {"to_size": (5, 7), **option}):
        with pytest.raises(ValueError, match=r"out has shape \(3, 5, 7\).*to_size="):
            convert(RGB, "rgb24", "rgbp", out=out, **other)
    with pytest.raises(ValueError, match="give to_size="):
        convert(RGB, "rgb24", "rgbp", out=bytearray(105), **option)


def test_sources_share_a_frame_without_a_border():
    wall = noise(8, 16, 3)
    expected = wall.copy()
    for x in (0, 10):
        convert(RGB, "rgb24", "bgr24", out=wall, place=(x, 2, 6, 4), border="None")
        expected[2:6, x : x + 6] = convert(RGB, "rgb24", "bgr24", to_size=(6, 4))
    assert_array_equal(wall, expected)


def test_a_crop_is_described_by_its_own_size_and_may_share_the_frame_with_out():
    converter, frame = Converter("rgb24", "bgr24", (20, 12), crop=(2, 0, 8, 4)), RGB.copy()
    assert (converter.source.width, converter.source.height, converter.in_place) == (8, 4, False)
    assert repr(converter).endswith("crop=(2, 0, 8, 4))")
    for out in (frame[8:, :8], frame[:4, 2:10]):
        assert_array_equal(converter(frame, out=out), RGB[:4, 2:10, ::-1])


@pytest.mark.parametrize("aspect", [(64, 45), [128, 90], Fraction(64, 45), 64 / 45, "64:45"])
def test_aspects(aspect):
    square = Converter("yuv420p", "rgb24", (720, 576), in_aspect=aspect, to_size=(None, 576))
    assert (square.source.aspect, square.destination.aspect, square.destination.width) == ((64, 45), (1, 1), 1024)
    assert Converter("gray", "gray", (720, 576), in_aspect=aspect, to_size=(360, 576)).destination.aspect == (128, 45)


def test_a_letterbox_reports_its_place_and_maps_both_ways():
    placement = Converter("nv12", "rgbp", (1920, 1080), to_size=(640, 640), fit="contain").placement()
    assert placement.window == (0, 0, 1920, 1080)
    assert placement.picture == placement.visible == pixmill.Rect(x=0, y=140, width=640, height=360)
    assert_allclose(placement.to_source, [[3, 0, 0], [0, 3, -420]])
    assert_allclose(placement.boxes_to_source([[10, 140, 20, 150.5]]), [[30, 0, 60, 31.5]], atol=1e-9)
    assert_allclose(placement.points_to_destination((960, 540)), [320, 320])
    assert placement.boxes_to_source([]).shape == (0, 4)
    halves = numpy.full((2, 3, 2), 633.5, numpy.float16)
    assert placement.points_to_source(halves).tolist() == [[[1900.5, 1480.5]] * 3] * 2
    with pytest.raises(ValueError, match=r"shape \(1, 6\), but their last axis must be x0, y0, x1, y1"):
        placement.boxes_to_source([[1, 2, 3, 4, 0.9, 0]])


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("mirror", [False, True])
def test_a_mapped_box_is_where_its_pixels_went(rotate, mirror):
    frame = numpy.zeros((12, 20), numpy.uint8)
    frame[3:5, 4:9] = 255
    options = {"to_size": (32, 32), "fit": "contain", "filter": "nearest", "rotate": rotate}
    window = Converter("gray", "gray", (20, 12), crop=(2, 1, 16, 8), mirror=mirror, **options)
    boxes, box = Converter("gray", "gray", **options), (2, 1, 18, 9)
    for result, placement in [
        (window(frame), window.placement()),
        (boxes(frame, crops=[box], mirror=[mirror])[0], boxes.placement(box, mirror=mirror)),
    ]:
        rows, columns = result.nonzero()
        found = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
        assert_allclose(placement.boxes_to_destination([4, 3, 9, 5]), found)
        assert_allclose(placement.boxes_to_source(found), [4, 3, 9, 5])
        assert_allclose(placement.points_to_source(placement.points_to_destination([[4, 3]])), [[4, 3]])


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"to_size": 224}, TypeError, r"to_size is \(width, height\)"),
        ({"to_size": (10.0, 6)}, TypeError, r"to_size is \(width, height\).*not \(10.0, 6\)"),
        ({"to_size": (10, 6, 3)}, ValueError, r"to_size is \(width, height\)"),
        ({"to_size": (0, 6)}, ValueError, "with None for a side"),
        ({"to_size": (None, None)}, ValueError, "with None for a side"),
        ({"to_size": (65536, 1)}, ValueError, "65535"),
        ({"filter": "sinc"}, ValueError, "filter: .*lanczos"),
        ({"filter": 3}, TypeError, "filter is a name"),
        ({"fit": "fill"}, ValueError, "the choices are stretch, contain, cover"),
        ({"rotate": 45}, ValueError, "rotate: .*multiple of 90"),
        ({"border": (114, 114, 114)}, ValueError, "divide 8-bit codes by 255"),
        ({"border": "none"}, ValueError, "needs out="),
        ({"crop": (0, 0, 0, 0)}, ValueError, "is empty"),
        ({"crop": (0, 0, float("nan"), 1)}, ValueError, r"crop is \(x, y, width, height\)"),
        ({"crop": "0,0,4x4"}, TypeError, r"crop is \(x, y, width, height\)"),
        ({"crop": (0, 0, 2.5, 1)}, ValueError, "fractional size"),
        ({"place": (0.5, 0, 2, 1)}, ValueError, "not in whole pixels"),
        ({"in_aspect": -1}, TypeError, "in_aspect is a pixel's width over its height"),
        ({"in_aspect": (4, 0)}, ValueError, "in_aspect: "),
        ({"mirror": [True]}, TypeError, "only in a call with crops="),
        ({"no_antialias": True}, TypeError, "unknown option.* antialias"),
        ({"rotate": 90, "interlaced": True}, ValueError, "quarter turn"),
    ],
    ids=str,
)
def test_refusals_name_the_cause(options, error, words):
    with pytest.raises(error, match=words):
        convert(RGB, "rgb24", "bgr24", **options)


@pytest.mark.parametrize("option", [{"crop": (0, 0, 1, 1)}, {"place": (0, 0, 1, 1)}, {"to_size": (1, 1)}])
def test_a_fill_has_no_geometry(option):
    with pytest.raises(TypeError, match=f"fill takes no {next(iter(option))}"):
        pixmill.fill(RGB.copy(), "rgb24", 1, **option)
