"""PNG's cICP, sBIT and tRNS chunks."""

import struct

import pytest
from pictures import GRAY, GRAY_ALPHA, PALETTE, RGB, RGBA, chunk, png
from program import convert, pack, refusal, run, tags_of, unpack, write, y4m

LIMITED = chunk(b"cICP", bytes([1, 1, 0, 0]))
FULL = chunk(b"cICP", bytes([9, 16, 0, 1]))


def deep(kind, samples, extra):
    channels = {GRAY: 1, GRAY_ALPHA: 2, RGB: 3, RGBA: 4}[kind]
    return png(len(samples) // channels, 1, 16, kind, [struct.pack(f">{len(samples)}H", *samples)], extra)


def sbit(*bits):
    return chunk(b"sBIT", bytes(bits))


def test_cicp_gives_the_range():
    greys = [4096] * 3 + [60160] * 3
    assert unpack("H", convert("--to yuv444p10le", deep(RGB, greys, LIMITED)))[:2] == [64, 940]
    assert unpack("H", convert("--to yuv444p10le", deep(RGB, greys, FULL)))[:2] == [119, 868]
    assert unpack("H", convert("--to yuv444p10le --in-range full", deep(RGB, greys, LIMITED)))[:2] == [119, 868]
    assert list(convert("--to gray", png(2, 1, 8, GRAY, [[16, 235]], LIMITED))) == [0, 255]
    palette = LIMITED + chunk(b"PLTE", bytes([16, 235, 16]))
    assert list(convert("--to rgb24", png(1, 1, 8, PALETTE, [[0]], palette))) == [0, 255, 0]


def test_limited_range_is_written_and_read_back():
    picture = run("generate white - --container png --size 1x1 --out-range limited").stdout
    assert chunk(b"cICP", bytes([2, 2, 0, 0])) in picture
    assert list(convert("--to rgb24", picture)) == [255] * 3
    assert b"cICP" not in run("generate white - --container png --size 1x1").stdout


def test_primaries_and_transfer_pass_between_png_and_y4m():
    assert "XCICP=9,16,9" in tags_of(convert("--to yuv444p --out-matrix 2020 --container y4m", deep(GRAY, [0], FULL)))
    assert FULL in convert("--container png", y4m("W1 H1 C444 XCICP=9,16,9", b"abc"))


def test_a_sequence_has_one_range_whatever_its_depths():
    write("1.png", png(1, 1, 8, GRAY, [[235]], LIMITED))
    write("2.png", deep(GRAY, [60160], LIMITED))
    assert unpack("H", run("convert %d.png - --to gray16le").stdout) == [65535, 65535]
    write("3.png", deep(GRAY, [60160], b""))
    assert "3.png has full range" in run("convert %d.png - --to gray16le", status=1).stderr
    assert unpack("H", run("convert %d.png - --to gray16le --in-range limited").stdout) == [65535] * 3


@pytest.mark.parametrize("bits", [9, 10, 12, 14])
@pytest.mark.parametrize("low_bits", ["zeros", "repeated"])
def test_sbit_gives_back_every_code(bits, low_bits):
    codes = list(range(1 << bits))
    words = [code << (16 - bits) | (code >> (2 * bits - 16) if low_bits == "repeated" else 0) for code in codes]
    picture = deep(GRAY, words, sbit(bits))
    assert unpack("H", convert(f"--to gray{bits}le", picture)) == codes


def test_sbit_acts_only_where_bits_are_dropped():
    picture = deep(GRAY, [1023 << 6, 1], sbit(10))
    assert unpack("H", convert("--to gray12le", picture)) == [4095, 0]
    assert unpack("H", convert("--to gray16le", picture)) == [1023 << 6, 1]
    assert unpack("f", convert("--to grayf32le", picture))[0] == pytest.approx((1023 << 6) / 65535)
    assert list(convert("--to gray", png(1, 1, 8, GRAY, [[31 << 3]], sbit(5)))) == [31 << 3]


def test_sbit_counts_for_each_channel():
    assert convert("--to rgb565le", png(1, 1, 8, RGB, [[248, 252, 248]], sbit(5, 6, 5))) == pack("H", [0xFFFF])
    assert unpack("H", convert("--to gbrap10le", deep(GRAY_ALPHA, [0xFFC0, 0xF000], sbit(10, 4)))) == [1023] * 4
    limited = deep(RGBA, [940 << 6 | 58] * 3 + [0xFFC0], LIMITED + sbit(10, 10, 10, 10))
    assert unpack("H", convert("--to yuva444p10le", limited)) == [940, 512, 512, 1023]


@pytest.mark.parametrize("bits", [[0], [17], [10] * 5, []])
def test_an_impossible_sbit_is_ignored(bits):
    assert unpack("H", convert("--to gray10le", deep(GRAY, [1023 << 6], sbit(*bits)))) == [1022]


@pytest.mark.parametrize("early", [False, True])
@pytest.mark.parametrize(
    ("kind", "row", "transparent"),
    [(PALETTE, [0, 1], bytes([0])), (RGB, [1, 2, 3, 4, 5, 6], bytes([0, 1, 0, 2, 0, 3]))],
)
def test_trns_may_come_before_the_palette(kind, row, transparent, early):
    chunks = [chunk(b"PLTE", bytes([1, 2, 3, 4, 5, 6])), chunk(b"tEXt", b"a\0b"), chunk(b"tRNS", transparent)]
    picture = png(2, 1, 8, kind, [row], b"".join(reversed(chunks) if early else chunks))
    assert list(convert("--to rgba", picture * 2)) == [1, 2, 3, 0, 4, 5, 6, 255] * 2


def test_a_picture_that_ends_in_trns():
    picture = png(1, 1, 8, GRAY, [[1]], chunk(b"tRNS", bytes(2)))
    assert "ends in the middle" in refusal("convert - - --to rgba", 1, picture[: picture.index(b"tRNS") + 5])
