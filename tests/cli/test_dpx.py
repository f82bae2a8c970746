"""DPX files, against FFmpeg, ImageMagick and files that are made here."""

import struct

import pytest
from image_files import codes, decoded, ffmpeg, magick, samples, tool, y4m_header
from program import pack, read, refusal, run, unpack, write

# With 7 pixels, no line fills its last word by itself.
WIDTH, HEIGHT = 7, 3
SIZE = f"{WIDTH}x{HEIGHT}"
FIELDS = {
    "offset": (4, "I", 2048),
    "version": (8, "8s", b"V2.0"),
    "length": (16, "I", 0),
    "key": (660, "I", 0xFFFFFFFF),
    "orientation": (768, "H", 0),
    "elements": (770, "H", 1),
    "width": (772, "I", 1),
    "height": (776, "I", 1),
    "signed": (780, "I", 0),
    "low": (784, "I", 0),
    "high": (792, "I", 0),
    "descriptor": (800, "B", 50),
    "transfer": (801, "B", 0),
    "colorimetric": (802, "B", 0),
    "bits": (803, "B", 10),
    "packing": (804, "H", 1),
    "encoding": (806, "H", 0),
    "padding": (812, "I", 0),
}


def dpx(pixels, order=">", **fields):
    header = bytearray((b"SDPX" if order == ">" else b"XPDS").ljust(2048, b"\0"))
    for name, (offset, code, default) in FIELDS.items():
        struct.pack_into(order + code, header, offset, fields.get(name, default))
    return bytes(header) + pixels


def test_against_ffmpeg_both_ways():
    # One call for all, since ffmpeg is slow to start.
    written = {"gray": 1, "rgb24": 3, "rgba": 4, "abgr": 4}
    written |= {f"{name}{order}": count for order in ("le", "be") for name, count in
                {"gray16": 1, "rgb48": 3, "rgba64": 4, "gbrp10": 3, "gbrp12": 3}.items()}  # fmt: skip
    frames = {}
    for name, count in (written | {"gbrap10le": 4, "gbrap12le": 4, "gray10le": 1, "gray12le": 1}).items():
        bits = 10 if "10" in name else 12 if "12" in name else 16 if name[-1] == "e" else 8
        values = codes(WIDTH * HEIGHT * count, bits)
        frames[name] = struct.pack(f">{len(values)}H", *values) if name.endswith("be") else samples(values, bits)
        write(f"{name}.raw", frames[name])
        run(f"convert {name}.raw ours-{name}.dpx --from {name} --size {SIZE} --to {name}")
        assert read(f"ours-{name}.dpx")[:4] == (b"XPDS" if name.endswith("le") and name != "gray10le" else b"SDPX")
    inputs = [f"-f rawvideo -pix_fmt {name} -s {SIZE} -i {name}.raw" for name in written]
    inputs += [f"-i ours-{name}.dpx" for name in frames]
    outputs = [f"theirs-{name}.dpx" for name in written] + [
        f"-f rawvideo -pix_fmt {name} {name}.out" for name in frames
    ]
    ffmpeg(" ".join(inputs + [f"-map {index} {output}" for index, output in enumerate(outputs)]))
    assert {name: read(f"{name}.out") for name in frames} == frames
    assert {name: decoded(f"theirs-{name}.dpx", name) for name in written} == {name: frames[name] for name in written}


# ImageMagick 6 breaks its own header's rules for 12-bit RGBA and gray, and pads no line of 12 or 16 bits.
@pytest.mark.parametrize(
    ("kind", "bits", "order", "own"),
    [
        ("rgb", 8, "MSB", "rgb24"),
        ("rgb", 10, "MSB", "gbrp10be"),
        ("rgb", 10, "LSB", "gbrp10le"),
        ("rgb", 12, "MSB", "gbrp12be"),
        ("rgb", 16, "LSB", "rgb48le"),
        ("rgba", 10, "MSB", "gbrap10be"),
        ("rgba", 16, "MSB", "rgba64be"),
        ("gray", 10, "MSB", "gray10le"),
    ],
)
def test_against_imagemagick_both_ways(kind, bits, order, own):
    wide = {"rgb": "rgb48le", "rgba": "rgba64le", "gray": "gray16le"}[kind]
    values = codes(18 * (1 if kind == "gray" else len(kind)), bits)
    frame = write("in.raw", pack("H", [round(value * 65535 / (2**bits - 1)) for value in values]))
    as_stored = f"-set colorspace sRGB -depth 16 -endian LSB {kind}:-"

    def narrowed(data):
        return [value >> (16 - bits) for value in unpack("H", data)]

    magick(f"-size 6x3 -depth 16 -endian LSB {kind}:- -depth {bits} -endian {order} theirs.dpx", frame)
    assert narrowed(decoded("theirs.dpx", wide)) == narrowed(magick(f"theirs.dpx {as_stored}"))
    run(f"convert in.raw ours.dpx --from {wide} --size 6x3 --to {own}")
    assert narrowed(magick(f"ours.dpx {as_stored}")) == values


def test_ycbcr():
    magick("-size 6x2 xc:rgb(200,100,50) -colorspace Rec709YCbCr -depth 16 444.dpx")
    assert read("444.dpx")[800] == 102
    assert list(decoded("444.dpx", "rgb24", "--in-range full")) == [200, 100, 50] * 12
    write(
        "422.dpx", dpx(struct.pack(">II", 1 << 22 | 2 << 12 | 3 << 2, 4 << 22), descriptor=100, width=2, colorimetric=7)
    )
    assert unpack("H", decoded("422.dpx", "yuv422p10le")) == [2, 4, 1, 3]
    assert "XCICP=5,2,5" in y4m_header("422.dpx")


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("fields", "code", "words", "expected"),
    [
        ({"packing": 2}, "I", [1 << 20 | 2 << 10 | 3], [1, 2, 3]),
        (
            {"packing": 0, "width": 2},
            "I",
            [1 | 2 << 10 | 3 << 20 | 3 << 30, 255 | 5 << 8 | 6 << 18],
            [1, 1023, 2, 5, 3, 6],
        ),
        ({"bits": 12, "packing": 2}, "H", [1, 2, 4095, 0], [1, 2, 4095]),
        ({"bits": 12, "packing": 0}, "I", [0xBC456123, 0xA], [0x123, 0x456, 0xABC]),
    ],
)
def test_other_packings(order, fields, code, words, expected):
    write("in.dpx", dpx(struct.pack(f"{order}{len(words)}{code}", *words), order, **fields))
    assert unpack("H", decoded("in.dpx", f"rgbp{fields.get('bits', 10)}le")) == expected


@pytest.mark.parametrize(
    ("fields", "pixels", "expected"),
    [
        ({"orientation": 1}, b"ab..cd..", b"badc"),
        ({"orientation": 2}, b"ab..cd..", b"cdab"),
        ({"padding": 4}, b"ab......cd......", b"abcd"),
        ({"padding": 2}, b"ab..cd..", b"abcd"),
        ({"padding": 0xFFFFFFFF}, b"ab..cd..more", b"abcd"),
        ({}, b"abcd", b"abcd"),
    ],
)
def test_lines(fields, pixels, expected):
    file = write("in.dpx", dpx(pixels, descriptor=6, bits=8, width=2, height=2, **fields))
    assert decoded("in.dpx", "gray") == decoded("-", "gray", data=file) == expected


def test_unpadded_pictures_in_a_pipe():
    assert decoded("-", "gray", data=dpx(b"abcd", descriptor=6, bits=8, width=2, height=2) * 2) == b"abcd" * 2


def test_a_trailer_hides_no_picture_of_a_pipe():
    stream = b"".join(dpx(pixel + bytes(15), descriptor=6, bits=8, length=2064) for pixel in (b"a", b"b"))
    assert decoded("-", "gray", data=stream) == b"ab"


def test_tags_reach_ffmpeg():
    flags = "--out-transfer bt709 --out-primaries bt601-625 --out-range limited --out-aspect 64:45"
    run(f"convert - out.dpx --from gbrp10le --size 8x8 {flags}", bytes(384))
    entries = "color_range,color_transfer,color_primaries,sample_aspect_ratio"
    said = tool(f"ffprobe -v error -of csv=p=0 -show_entries stream={entries} out.dpx")
    assert said.split()[0] == b"64:45,tv,bt709,bt470bg"


def test_tags_are_read():
    write(
        "in.dpx", dpx(struct.pack(">I", 64 << 22 | 940 << 12 | 64 << 2), transfer=17, colorimetric=14, low=64, high=940)
    )
    assert decoded("in.dpx", "rgb24") == bytes([0, 255, 0])
    assert "XCICP=9,16," in y4m_header("in.dpx")


def test_ffmpegs_claim_of_linear_light_is_ignored():
    write("theirs.dpx", dpx(bytes(4), transfer=2, colorimetric=2))
    assert "XCICP" not in y4m_header("theirs.dpx")
    write("true.dpx", dpx(bytes(4), transfer=2))
    assert "XCICP=2,8," in y4m_header("true.dpx")


def test_log_passes_but_is_not_converted():
    write("log.dpx", dpx(bytes(4), transfer=3))
    assert "logarithmic" in refusal("convert log.dpx out.png --out-transfer srgb", 2)
    run("convert log.dpx out.dpx --resize 2x2")
    assert read("out.dpx")[801] == 3
    assert "no code for the input's transfer" in run("convert log.dpx out.png").stderr
    assert b"cICP" not in read("out.png")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"width": 0}, "its size is 0x1"),
        ({"width": 70000}, "too large: it is 70000x1"),
        ({"width": 65535, "height": 65535}, "the limit is 2 GiB"),
        ({"width": 9000, "height": 9000}, "it has 2052 bytes, but 9000x9000 pixels need 324002048"),
        ({"offset": 100}, "within its header"),
        ({"offset": 9000}, "need 9004"),
        ({"version": b"V2.0HDR"}, "ST 268-2"),
        ({"key": 5}, "encryption"),
        ({"orientation": 4}, "orientation 4"),
        ({"elements": 3}, "3 image elements"),
        ({"signed": 1}, "signed samples"),
        ({"descriptor": 8}, "descriptor 8"),
        ({"descriptor": 100}, "odd width"),
        ({"bits": 32}, "32-bit samples"),
        ({"packing": 5}, "packing method 5"),
        ({"encoding": 1}, "run-length"),
    ],
)
def test_refusals(fields, cause):
    assert cause in refusal("convert - out.png", 1, dpx(bytes(4), **fields))
