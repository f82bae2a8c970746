"""Patterns and colours."""

import math

import pytest
from pictures import RGB, RGBA, decode
from program import read, refusal, run, tags_of, unpack


def generate(pattern, flags):
    return run(f"generate {pattern} - {flags}").stdout


# White, yellow, cyan, green, magenta, red, blue, black: eight Y, then eight Cb, then eight Cr.
@pytest.mark.parametrize(
    ("pattern", "flags", "code", "expected"),
    [
        ("bars", "--to yuv444p10le", "H",
         "940 674 581 534 251 204 111 64  512 176 589 253 771 435 848 512  512 543 176 207 817 848 481 512"),
        ("bars", "--to yuv444p", "B",
         "235 168 145 133 63 51 28 16  128 44 147 63 193 109 212 128  128 136 44 52 204 212 120 128"),
        ("bars", "--to yuv444p --out-matrix bt601", "B",
         "235 162 131 112 84 65 35 16  128 44 156 72 184 100 212 128  128 142 44 58 198 212 114 128"),
        ("bars100", "--to yuv444p10le", "H",
         "940 877 754 691 313 250 127 64  512 64 615 167 857 409 960 512  512 553 64 105 919 960 471 512"),
        ("bars", "--to rgbp10le --out-range limited", "H",
         "940 721 64 64 721 721 64 64  940 721 721 721 64 64 64 64  940 64 721 64 721 64 721 64"),
    ],
)  # fmt: skip
def test_bars_have_the_standard_codes(pattern, flags, code, expected):
    assert unpack(code, generate(pattern, f"{flags} --size 8x1")) == [int(value) for value in expected.split()]


def test_ramp_has_every_code():
    assert list(generate("ramp", "--to gray --size 256x2")) == list(range(256)) * 2
    assert unpack("H", generate("ramp", "--to gray10le --out-range limited --size 877x1")) == list(range(64, 941))


def test_zone_plate():
    expected = [0.5 + 0.5 * math.cos(math.pi * (x * x + y * y) / 32) for y in range(-8, 8) for x in range(-16, 16)]
    assert unpack("f", generate("zoneplate", "--to grayf32le --size 32x16")) == pytest.approx(expected, abs=1e-5)


def test_noise_is_even_and_seeded():
    frame = generate("noise", "--to rgb24 --size 128x128")
    assert len(set(frame)) == 256
    assert sum(frame) / len(frame) == pytest.approx(127.5, abs=1.5)
    assert frame != generate("noise", "--to rgb24 --size 128x128 --seed 1")


def test_mandelbrot_is_black_inside_and_symmetric():
    frame = generate("mandelbrot", "--to gray --size 65x49")
    rows = [frame[y * 65 : (y + 1) * 65] for y in range(49)]
    assert rows[24][46] == 0
    assert rows[0][0] > 0
    assert rows[:4] == rows[:-5:-1]


@pytest.mark.parametrize(
    ("pattern", "distinct"), [("bars", 1), ("red", 1), ("zoneplate", 20), ("noise", 20), ("mandelbrot", 20)]
)
def test_frames(pattern, distinct):
    clip = generate(pattern, "--to rgb24 --size 16x16 --frames 20 --threads 3")
    assert len(clip) == 20 * 768
    assert len({clip[offset : offset + 768] for offset in range(0, len(clip), 768)}) == distinct
    assert clip == generate(pattern, "--to rgb24 --size 16x16 --frames 20 --threads 1 --backend reference")


@pytest.mark.parametrize(
    ("colour", "flags", "expected"),
    [
        ("black", "--to yuv444p", [16, 128, 128]),
        ("Black", "--to yuv444p --out-range full", [0, 128, 128]),
        ("red", "--to yuv444p", [63, 102, 240]),
        ("red", "--to yuv444p --out-matrix bt601", [81, 90, 240]),
        ("'#ff8000'", "--to rgba", [255, 128, 0, 255]),
        ("0xFF800040", "--to rgba", [255, 128, 0, 64]),
        ("ff8000", "--to rgb24 --out-stride 5", [255, 128, 0, 0, 0]),
        ("'#f80'", "--to rgb24", [255, 136, 0]),
        ("1,0.2,0,128/255", "--to rgba", [255, 51, 0, 128]),
        ("1.05,1.05,1.05", "--to yuv444p --clip nominal", [235, 128, 128]),
    ],
)
def test_colours(colour, flags, expected):
    assert list(generate(colour, f"{flags} --size 1x1")) == expected


def test_containers():
    run("generate bars out.y4m --to yuv422p10le --size 16x4 --fps 29.97 --interlaced")
    assert tags_of(read("out.y4m")) == ["W16", "H4", "F30000:1001", "It", "A1:1", "C422p10", "XCOLORRANGE=LIMITED"]
    run("generate blue blue.png --size 1x1")
    run("generate transparent clear.png --size 1x1")
    assert decode(read("blue.png"))[2:] == (8, RGB, bytes([0, 0, 255]))
    assert decode(read("clear.png"))[2:] == (8, RGBA, bytes(4))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("barz out.raw --to nv12 --size 2x2", "bars"),
        ("255,0,0 out.raw --to nv12 --size 2x2", "1 for white"),
        ("'#12345' out.raw --to nv12 --size 2x2", "colour"),
        ("bars out.raw --to nv12", "needs --size"),
        ("bars out.raw --size 2x2", "--to"),
    ],
)
def test_wrong_calls(line, cause):
    assert cause in refusal(f"generate {line}", 2)
