"""PNG files and numbered sequences."""

import os

import pytest
from pictures import GRAY, GRAY_ALPHA, PALETTE, RGB, RGBA, chunk, decode, png
from program import answer, convert, noise, read, refusal, run, write

TWO_COLOURS = chunk(b"PLTE", bytes([1, 2, 3, 4, 5, 6]))


def dot(level):
    return png(1, 1, 8, GRAY, [[level]])


@pytest.mark.parametrize(
    ("picture", "name", "expected"),
    [
        (png(2, 1, 8, GRAY, [[1, 2]]), "gray", [1, 2]),
        (png(2, 1, 1, GRAY, [[0x80]]), "gray", [255, 0]),
        (png(2, 1, 4, GRAY, [[0x1F]]), "gray", [17, 255]),
        (png(1, 1, 16, GRAY, [[1, 2]]), "gray16le", [2, 1]),
        (png(1, 2, 8, RGB, [[1, 2, 3], [4, 5, 6]]), "rgb24", range(1, 7)),
        (png(1, 1, 16, RGB, [range(6)]), "rgb48be", range(6)),
        (png(1, 1, 8, RGBA, [range(4)]), "rgba", range(4)),
        (png(1, 1, 16, RGBA, [range(8)]), "rgba64be", range(8)),
        (png(1, 1, 8, GRAY_ALPHA, [[7, 9]]), "rgba", [7, 7, 7, 9]),
        (png(1, 1, 16, GRAY_ALPHA, [[1, 2, 3, 4]]), "rgba64be", [1, 2] * 3 + [3, 4]),
        (png(2, 1, 2, PALETTE, [[0x40]], TWO_COLOURS), "rgb24", [4, 5, 6, 1, 2, 3]),
        (png(2, 1, 8, PALETTE, [[0, 1]], TWO_COLOURS + chunk(b"tRNS", b"\x09")), "rgba", [1, 2, 3, 9, 4, 5, 6, 255]),
        (png(2, 1, 8, GRAY, [[5, 6]], chunk(b"tRNS", b"\0\5")), "rgba", [5, 5, 5, 0, 6, 6, 6, 255]),
        (png(2, 2, 8, GRAY, [[1], [2], [3, 4]], interlace=1), "gray", [1, 2, 3, 4]),
        (png(1, 1, 8, GRAY, [[99]], chunk(b"gAMA", b"\0\1\x86\xa0")) + b"trailing", "gray", [99]),
        (dot(1) + dot(2) + dot(3), "gray", [1, 2, 3]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_reading(picture, name, expected):
    assert list(convert(f"--to {name}", picture)) == list(expected)


@pytest.mark.parametrize(
    ("name", "pixel", "depth", "kind"),
    [
        ("gray", 1, 8, GRAY),
        ("gray16be", 2, 16, GRAY),
        ("rgb24", 3, 8, RGB),
        ("rgb48be", 6, 16, RGB),
        ("rgba", 4, 8, RGBA),
        ("rgba64be", 8, 16, RGBA),
    ],
)
def test_writing(name, pixel, depth, kind):
    data = noise(5 * 3 * pixel)
    run(f"convert - out.png --from {name} --size 5x3", data)
    assert decode(read("out.png")) == (5, 3, depth, kind, data)


def test_any_frame_becomes_a_picture():
    for info in answer("formats --size 2x2")[::7]:
        picture = convert(f"--from {info['name']} --size 2x2 --container png", bytes(info["frame_bytes"]))
        kind = {1: GRAY, 3: RGB}.get(len(info["depths"]), RGBA)
        assert decode(picture)[:4] == (2, 2, 16 if info["depths"][0] > 8 else 8, kind), info["name"]


def test_to_picks_the_depth():
    flags, red = "--from yuv444p --size 1x1 --container png", bytes([63, 102, 240])
    assert decode(convert(flags, red))[2:] == (8, RGB, bytes([255, 1, 0]))
    assert decode(convert(f"{flags} --to rgb48le", red))[2:4] == (16, RGB)
    assert "PNG cannot hold nv12" in refusal(f"convert - out.png {flags} --to nv12", 2, red)


def test_one_file_takes_one_frame_and_says_so():
    flags = "--from gray --size 1x1 --quiet"
    assert "only the first frame" in run(f"convert - first.png {flags}", b"abc").stderr
    assert run(f"convert - second.png {flags} --start 1 --frames 1", b"abc").stderr == ""
    assert [decode(read(name))[4] for name in ("first.png", "second.png")] == [b"a", b"b"]
    assert "%04d" in refusal(f"convert - all.png {flags} --frames 3", 2, b"abc")


def test_sequence_round_trip():
    run("convert - 9%%_%04d.png --from gray --size 1x1", b"abc")
    assert sorted(os.listdir()) == ["9%_0001.png", "9%_0002.png", "9%_0003.png"]
    assert run("convert 9%%_%04d.png - --to gray --start 1").stdout == b"bc"


def test_sequence_starts_at_its_lowest_number_and_widens():
    write("f99.png", dot(7))
    write("f100.png", png(1, 1, 8, RGBA, [[1, 2, 3, 4]]))
    write("f101.png", png(1, 1, 16, GRAY, [[9, 9]]))
    write("f0102.png", dot(0))
    assert list(run("convert f%d.png - --to rgba").stdout) == [7, 7, 7, 255, 1, 2, 3, 4, 9, 9, 9, 255]


def test_sequence_faults():
    assert "no file matches" in refusal("convert f%d.png out.raw --to gray", 1)
    write("f1.png", dot(1))
    write("f3.png", dot(3))
    assert "f2.png is missing" in run("convert f%d.png gap.raw --to gray", status=1).stderr
    write("f2.png", png(2, 1, 8, GRAY, [[1, 2]]))
    assert "f2.png holds 2x1" in run("convert f%d.png size.raw --to gray", status=1).stderr
    assert read("gap.raw.partial") == read("size.raw.partial") == b"\1"


def test_sequence_replaces_nothing_unasked():
    write("f2.png", dot(2))
    assert "f2.png exists" in refusal("convert - f%d.png --from gray --size 1x1", 1, b"abc")
    write("f1.png", dot(1))
    assert "same file" in refusal("convert f%d.png ./f%d.png --force --flip", 2)
    assert read("f2.png") == dot(2)


def test_damaged_pictures():
    picture = png(8, 8, 8, GRAY, [noise(8, row) for row in range(8)])
    for length in (8, 20, 60, len(picture) - 1):
        assert "ends in the middle" in refusal("convert - out.raw --to gray", 1, picture[:length])
    assert "damaged PNG" in refusal("convert - out.raw --to gray", 1, picture[:60] + b"?" + picture[61:])
    write("named.png", b"not a picture")
    assert "does not start as a PNG" in refusal("convert named.png out.raw --to gray", 1)


def test_animation_is_not_dropped_silently():
    picture = png(1, 1, 8, GRAY, [[1]], chunk(b"acTL", bytes([0, 0, 0, 2, 0, 0, 0, 0])))
    assert "animated" in run("convert - - --to gray --quiet", picture).stderr
