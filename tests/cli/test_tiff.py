"""TIFF files, against FFmpeg, ImageMagick and files that are made here."""

import os
import struct

import pytest
from image_files import decoded, ffmpeg, magick, need_support, tool, y4m_header
from program import PIXMILL, noise, pack, read, refusal, run, unpack, write

# More than one tile of 16 each way, and no whole number of them.
WIDTH, HEIGHT = 21, 19
SIZE = f"{WIDTH}x{HEIGHT}"


@pytest.fixture(autouse=True)
def with_libtiff():
    need_support("tiff")


def tiff(pixels, tags):
    """One strip of 8-bit gray, unless the tags say otherwise."""
    tags = {256: 1, 257: 1, 258: 8, 262: 1, 273: 8, 279: len(pixels)} | tags
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in sorted(tags.items()))
    return b"II*\0" + pack("I", [8 + len(pixels)]) + pixels + pack("H", [len(tags)]) + entries + bytes(4)


def test_against_ffmpeg_both_ways():
    sizes = {"gray": 1, "gray16le": 2, "rgb24": 3, "rgba": 4, "rgb48le": 6, "rgba64le": 8}
    frames = {name: write(f"{name}.raw", noise(WIDTH * HEIGHT * size)) for name, size in sizes.items()}
    inputs, outputs = [], []
    for name in frames:
        run(f"convert {name}.raw ours-{name}.tif --from {name} --size {SIZE}")
        inputs += [f"-f rawvideo -pix_fmt {name} -s {SIZE} -i {name}.raw", f"-i ours-{name}.tif"]
        outputs += [f"theirs-{name}.tif", f"-f rawvideo {name}.out"]
    inputs.append("-f lavfi -i color=0xC86432:size=8x6:duration=0.04")
    outputs.append("-frames:v 1 -pix_fmt yuv420p ycbcr.tif")
    ffmpeg(" ".join(inputs + [f"-map {index} {output}" for index, output in enumerate(outputs)]))
    assert {name: read(f"{name}.out") for name in frames} == frames
    assert {name: decoded(f"theirs-{name}.tif", name) for name in frames} == frames
    assert list(decoded("ycbcr.tif", "rgb24")) == pytest.approx([200, 100, 50] * 48, abs=2)


@pytest.mark.parametrize(
    "storage",
    [
        "-compress lzw -define tiff:endian=msb TIFF:",
        "-compress zip -define tiff:rows-per-strip=4 TIFF64:",
        "-interlace plane TIFF:",
        "-define tiff:tile-geometry=16x16 TIFF:",
    ],
)
@pytest.mark.parametrize(("kind", "bits", "name"), [("rgb", 8, "rgb24"), ("rgba", 16, "rgba64le")])
def test_storage(storage, kind, bits, name):
    frame = noise(WIDTH * HEIGHT * len(kind) * bits // 8)
    file = magick(f"-size {SIZE} -depth {bits} -endian LSB {kind}:- {storage}-", frame)
    write("in.tif", file)
    assert decoded("in.tif", name) == decoded("-", name, data=file) == frame


@pytest.mark.parametrize("bits", [1, 4, 10, 12])
def test_other_depths_keep_their_levels(bits):
    magick(f"-size {SIZE} -depth 16 gray:- -depth {bits} in.tif", noise(WIDTH * HEIGHT * 2))
    theirs = unpack("H", magick("in.tif -depth 16 -endian LSB gray:-"))
    assert unpack("H", decoded("in.tif", "gray16le")) == pytest.approx(theirs, abs=1)


@pytest.mark.parametrize("kind", ["Palette", "PaletteAlpha", "GrayscaleAlpha"])
def test_palettes_and_gray_with_alpha(kind):
    magick(f"-size 4x3 -depth 8 rgba:- -type {kind} in.tif", noise(48))
    theirs = unpack("H", magick("in.tif -depth 16 -endian LSB rgba:-"))
    assert list(decoded("in.tif", "rgba")) == [value >> 8 for value in theirs]


def test_libtiff_is_loaded_only_for_tiff():
    if b"libtiff" in tool(f"ldd {PIXMILL}"):
        pytest.skip("libtiff is linked, as it is not the system's")
    write("libtiff.so.6", b"")
    broken = {**os.environ, "LD_LIBRARY_PATH": "."}
    run("generate red out.dpx --size 1x1", env=broken)
    assert "libtiff, which cannot be loaded" in refusal("convert out.dpx out.tif", 1, env=broken)


def test_white_may_be_zero():
    assert decoded("-", "gray", data=tiff(bytes([0, 55]), {256: 2, 262: 0})) == bytes([255, 200])


@pytest.mark.parametrize(("code", "bits"), [("e", 16), ("f", 32)])
def test_floats_against_imagemagick_both_ways(code, bits):
    name, values = f"rgbf{bits}le", [0, 0.25, 1, 0.5, 0.75, 0.125]
    run(f"convert - ours.tif --from {name} --size 2x1", pack(code, values))
    magick(f"ours.tif -define quantum:format=floating-point -depth {bits} -compress zip theirs.tif")
    assert unpack("H", magick("ours.tif -define quantum:format=unsigned -depth 16 -endian LSB rgb:-")) == pytest.approx(
        [value * 65535 for value in values], abs=1
    )
    assert unpack(code, decoded("theirs.tif", name)) == pytest.approx(values, abs=1e-4)


def test_associated_alpha_against_imagemagick_both_ways():
    straight = bytes([200, 100, 50, 51])
    magick("-size 1x1 -depth 8 rgba:- -define tiff:alpha=associated theirs.tif", straight)
    assert decoded("theirs.tif", "rgba") == bytes([40, 20, 10, 51])
    assert decoded("theirs.tif", "rgba", "--out-alpha straight") == straight
    run("convert theirs.tif ours.tif")
    assert magick("ours.tif -depth 8 rgba:-") == straight


def test_chromaticities_against_imagemagick_both_ways():
    run("convert - ours.tif --from rgb24 --size 1x1 --in-primaries bt2020", b"abc")
    assert b"red primary: (0.708,0.292" in magick("ours.tif -verbose info:")
    magick("ours.tif +set comment theirs.tif")
    assert b"primaries=" not in read("theirs.tif")
    assert "XCICP=9,2," in y4m_header("theirs.tif")


@pytest.mark.parametrize("orientation", range(2, 9))
def test_the_advice_for_an_orientation_works(orientation):
    write("in.tif", tiff(b"abcdef", {256: 3, 257: 2, 274: orientation}))
    flags = run("convert in.tif - --to gray --quiet").stderr.split("asks for")[1]
    assert decoded("in.tif", "gray", flags) == magick("in.tif -auto-orient gray:-")


def test_more_pages_get_a_warning():
    magick("xc:red xc:blue in.tif")
    done = run("convert in.tif - --to rgb24")
    assert done.stdout == bytes([255, 0, 0])
    assert "only the first is read" in done.stderr


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({256: 70000}, "too large: it is 70000x1"),
        ({256: 65535, 257: 65535}, "the limit is 2 GiB"),
        ({256: 30000, 257: 30000}, "damaged TIFF"),
        ({256: 30000, 257: 30000, 259: 5}, "damaged TIFF"),
        ({322: 65520, 323: 65520}, "a tile of 65520x65520"),
        ({258: 32}, "32-bit integers"),
        ({339: 2}, "signed"),
        ({259: 12345}, "compression 12345"),
        ({262: 32803}, "such colours"),
    ],
)
def test_refusals(tags, cause):
    write("in.tif", tiff(b"abcd", tags))
    assert cause in refusal("convert in.tif out.raw --to gray", 1)


def test_gray_halves_stay_gray_halves():
    frame = pack("e", [0, 0.25, 1])
    write("in.tif", tiff(frame, {256: 3, 258: 16, 339: 3}))
    assert b"3x1 grayf16le" in run("probe in.tif").stdout
    run("convert in.tif ours.tif --to grayf16le")
    assert decoded("ours.tif", "grayf16le") == frame
    theirs = magick("ours.tif -define quantum:format=unsigned -depth 16 -endian LSB gray:-")
    assert unpack("H", theirs) == pytest.approx([0, 16384, 65535], abs=1)


@pytest.mark.parametrize(("photometric", "samples"), [(5, 4), (6, 3)], ids=["CMYK", "YCbCr"])
def test_colours_that_libtiff_cannot_render_are_not_called_damaged(photometric, samples):
    write("in.tif", tiff(bytes(32), {256: 2, 257: 2, 258: 16, 262: photometric, 277: samples}))
    for line in ("convert in.tif out.png", "probe in.tif"):
        assert "such colours at 16 bits" in refusal(line, 1)


def test_channels_that_are_left_out_get_a_note():
    done = run("convert - - --to rgba", tiff(b"abcd", {277: 4}))
    assert done.stdout == b"aaab"
    assert "2 more channels that pixmill leaves out" in done.stderr
    assert "leaves out" not in run("convert - - --to rgba", tiff(b"ab", {277: 2})).stderr
