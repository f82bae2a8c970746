"""EXR files, against FFmpeg, ImageMagick and files that are made here."""

import struct

import pytest
from image_files import codes, decoded, ffmpeg, magick, need_support, y4m_header
from program import pack, read, refusal, run, unpack, write

# Higher than the bands in which it is read.
WIDTH, HEIGHT = 5, 37
SIZE = f"{WIDTH}x{HEIGHT}"


@pytest.fixture(autouse=True)
def with_openexr():
    need_support("exr")


def exr(channels, data=(0, 0, 0, 0), display=None, more=None):
    """Uncompressed floats. `channels` has each one's rows."""
    names = sorted(channels)
    attributes = {
        "channels": ("chlist", b"".join(name.encode() + b"\0" + pack("i", [2, 0, 1, 1]) for name in names) + b"\0"),
        "compression": ("compression", b"\0"),
        "dataWindow": ("box2i", pack("i", data)),
        "displayWindow": ("box2i", pack("i", display or data)),
        "lineOrder": ("lineOrder", b"\0"),
        "pixelAspectRatio": ("float", pack("f", [1])),
        "screenWindowCenter": ("v2f", bytes(8)),
        "screenWindowWidth": ("float", pack("f", [1])),
    } | (more or {})
    header = b"v/1\x01\x02\0\0\0"
    for name, (kind, value) in attributes.items():
        header += f"{name}\0{kind}\0".encode() + pack("i", [len(value)]) + value
    rows = [b"".join(pack("f", row) for row in line) for line in zip(*(channels[name] for name in names), strict=True)]
    blocks = [pack("i", [y, len(row)]) + row for y, row in enumerate(rows, data[1])]
    first = len(header) + 1 + 8 * len(blocks)
    return header + b"\0" + pack("Q", [first + y * len(blocks[0]) for y in range(len(blocks))]) + b"".join(blocks)


def pixel(**values):
    return {name: [[value]] for name, value in values.items()}


def test_against_ffmpeg_both_ways():
    counts = {"grayf32le": 1, "gbrpf32le": 3, "gbrapf32le": 4}
    cases = [(name, "float") for name in counts] + [("gbrpf32le", "half"), ("gbrapf32le", "half")]
    inputs, outputs, frames = [], [], []
    for index, (name, kind) in enumerate(cases):
        values = [code / 16 - 4 for code in codes(WIDTH * HEIGHT * counts[name], 10)]  # Halves hold these exactly.
        frames.append(write(f"{index}.raw", pack("f", values)))
        to = name.replace("32", "16") if kind == "half" else name
        run(f"convert {index}.raw ours{index}.exr --from {name} --size {SIZE} --to {to} --in-alpha premultiplied")
        inputs += [f"-f rawvideo -pix_fmt {name} -s {SIZE} -i {index}.raw", f"-i ours{index}.exr"]
        outputs += [f"-format {kind} -compression zip16 theirs{index}.exr", f"-f rawvideo {index}.out"]
    ffmpeg(" ".join(inputs + [f"-map {index} {output}" for index, output in enumerate(outputs)]))
    assert [read(f"{index}.out") for index in range(len(cases))] == frames
    assert [decoded(f"theirs{index}.exr", name) for index, (name, _) in enumerate(cases)] == frames
    assert b"R\0\x01\0\0\0" in read("ours3.exr")  # The channel's type is half.


@pytest.mark.parametrize("compression", ["Piz", "B44"])
def test_against_imagemagick_both_ways(compression):
    values = [0.25, 0.5, 0.75] * WIDTH * HEIGHT
    run(f"convert - ours.exr --from rgbf32le --size {SIZE}", pack("f", values))
    frame = magick(
        f"ours.exr -compress {compression} -write theirs.exr -set colorspace sRGB -depth 16 -endian LSB rgb:-"
    )
    assert unpack("H", frame) == pytest.approx([value * 65535 for value in values], abs=1)
    assert unpack("f", decoded("theirs.exr", "rgbf32le")) == values


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        ((-2, 4, 1, 7), [0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4, 0, 0, 0, 0, 0]),
        ((0, 6, 0, 6), [4]),
        ((0, 4, 1, 5), [0, 0, 2, 0]),
        ((9, 5, 9, 6), [0, 0]),
    ],
)
def test_the_picture_is_the_display_window(display, expected):
    # After a picture that leaves its pixels in the buffers.
    width, height = display[2] - display[0] + 1, display[3] - display[1] + 1
    full = exr({"Y": [[9] * width] * height}, display)
    stream = full * 40 + exr({"Y": [[1, 2], [3, 4]]}, (-1, 5, 0, 6), display)
    assert unpack("f", decoded("-", "grayf32le", data=stream)) == [9] * 40 * len(expected) + expected


@pytest.mark.parametrize(
    ("channels", "expected"),
    [
        (pixel(R=1, G=2, B=3, Z=9), [1, 2, 3, 1]),
        (pixel(R=1, G=2), [1, 2, 0, 1]),
        (pixel(Y=2, A=0.5), [2, 2, 2, 0.5]),
        (pixel(Z=7), [7, 7, 7, 1]),
        (pixel(**{"a.b.R": 1, "a.b.G": 2, "a.b.B": 3, "a.b.A": 0.5, "a.Z": 9}), [1, 2, 3, 0.5]),
    ],
)
def test_channels(channels, expected):
    assert unpack("f", decoded("-", "rgbaf32le", data=exr(channels))) == expected


def test_integers_get_an_ordinary_transfer_and_straight_alpha():
    write("in.exr", exr(pixel(R=0.2, G=0.09, B=2, A=0.5)))
    assert list(decoded("in.exr", "rgba")) == [170, 118, 255, 128]
    assert list(decoded("in.exr", "rgba", "--out-transfer linear")) == [51, 23, 255, 128]
    write("grey.exr", exr(pixel(Y=0.18)))
    assert list(decoded("grey.exr", "yuv444p")) == [round(16 + 219 * 0.18 ** (1 / 2.4)), 128, 128]


def test_integers_become_linear_and_premultiplied():
    run("convert - out.exr --from rgba --size 1x1", bytes([188, 118, 255, 51]))
    assert unpack("f", decoded("out.exr", "rgbaf32le")) == pytest.approx([0.1006, 0.0362, 0.2, 0.2], abs=2e-4)
    run("generate ramp ramp.exr --size 3x1 --to grayf32le")
    assert unpack("f", decoded("ramp.exr", "grayf32le")) == pytest.approx([0, 0.214, 1], abs=1e-3)


def test_untagged_floats_keep_their_light():
    done = run("convert - out.exr --from rgbaf32le --size 1x1", pack("f", [8, 0.5, -1, 0.5]))
    assert "--in-alpha premultiplied" in done.stderr
    assert unpack("f", decoded("out.exr", "rgbaf32le")) == [4, 0.25, -0.5, 0.5]


def test_chromaticities():
    aces = pack("f", [0.7347, 0.2653, 0, 1, 0.0001, -0.077, 0.32168, 0.33767])
    write("aces.exr", exr(pixel(R=1, G=0, B=0), more={"chromaticities": ("chromaticities", aces)}))
    red = unpack("f", decoded("aces.exr", "rgbf32le", "--out-primaries bt709"))
    assert red == pytest.approx([2.5217, -0.2765, -0.0154], abs=1e-3)
    run("convert aces.exr out.exr --resize 2x2")
    assert aces in read("out.exr")
    write("odd.exr", exr(pixel(Y=1), more={"chromaticities": ("chromaticities", pack("f", [0.3] * 8))}))
    assert "primaries that pixmill lacks" in run("convert odd.exr out.png").stderr
    assert "XCICP=1,1,1" in y4m_header("aces.exr")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (exr(pixel(Y=1), display=(0, 0, 69999, 0)), "too large: it is 70000x1"),
        (exr(pixel(Y=1), (0, 0, 0, 10**9), (0, 0, 0, 0)), "the data window of standard input is too large"),
        (exr(pixel(Y=1), (0, 0, 60000, 60000)), "the limit is 2 GiB"),
        (exr(pixel(Y=1), (0, 0, 20000, 20000)), "damaged EXR"),
        (exr(pixel(Y=1), more={"tiles": ("tiledesc", pack("I", [2**30] * 2) + b"\0")}), "a block of"),
        (exr(pixel(Y=1))[:8] + b"a\0string\0" + struct.pack("<i", 2**31 - 1), "it ends too soon, in its header"),
        (exr(pixel(U=1, V=1)), "among its channels (U V)"),
        (exr(pixel(Y=1, RY=1, BY=1)), "luminance and chroma"),
        (b"v/1\x01\x02\x08\0\0", "deep pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(file, cause):
    assert cause in refusal("convert - out.raw --to gray", 1, file)


def test_gray_halves_stay_gray_halves():
    values = [0, 0.25, -1, 1000]
    run("convert - ours.exr --from grayf16le --size 2x2", pack("e", values))
    assert b"Y\0\x01\0\0\0" in read("ours.exr")  # The channel's type is half.
    assert b"2x2 grayf16le" in run("probe ours.exr").stdout
    assert unpack("f", decoded("ours.exr", "grayf32le")) == values
    run("convert - asked.exr --from grayf32le --size 2x2 --to grayf16le", pack("f", values))
    assert read("asked.exr") == read("ours.exr")
