"""Resizing, turning and placing: the flags, the labels of the output, and the notes."""

import re
import struct

import pictures
import pytest
from program import convert, read, refusal, run, tags_of, write, y4m

GRAY = "--from gray --to gray"
RAMP = [0, 70, 140, 210]


def gray_clip(tags, size="8x4"):
    width, height = map(int, size.split("x"))
    return y4m(f"W{width} H{height} Cmono {tags}", bytes(width * height))


@pytest.mark.parametrize(
    ("flags", "given", "wanted"),
    [
        ("--size 4x1 --resize 2x1 --filter nearest", RAMP, [70, 210]),
        ("--size 4x1 --resize 2x1 --filter bilinear", RAMP, [50, 160]),
        ("--size 4x1 --resize 2x1 --filter Triangle --no-antialias", RAMP, [35, 175]),
        ("--size 4x1 --crop 0.5,0,2x1 --filter bilinear", RAMP, [35, 105]),
        ("--size 4x1 --crop 2x1+1+0", RAMP, [70, 140]),
        ("--size 2x1 --resize 4x1", [100, 200], [91, 121, 179, 209]),
        ("--size 1x4 --resize 1x2 --filter area --interlaced", [0, 200, 80, 120], [30, 150]),
        ("--size 2x2 --mirror --rotate 90", [1, 2, 3, 4], [4, 2, 3, 1]),
        ("--size 2x2 --turn -90", [1, 2, 3, 4], [2, 4, 1, 3]),
        ("--size 1x1 --resize 4x1 --fit contain", [9], [0, 9, 0, 0]),
        ("--size 1x1 --resize 4x1 --fit contain --border '#727272'", [9], [114, 9, 114, 114]),
        ("--size 1x1 --resize 4x1 --fit contain --in-aspect 2:1", [9], [0, 9, 9, 0]),
        ("--size 4x1 --resize 2x1 --fit cover", RAMP, [70, 140]),
        ("--size 4x1 --place -1,0,4x1 --border white", RAMP, [70, 140, 210, 255]),
        ("--size 1x4 --field bottom", [0, 70, 0, 210], [70, 70, 140, 210]),
    ],
)
def test_flags_reach_the_pixels(flags, given, wanted):
    assert list(convert(f"{GRAY} {flags}", bytes(given))) == wanted


def test_chroma_and_alpha_flags():
    assert convert("--from yuv422p --to yuv422p --size 4x1 --crop 1,0,2x1", bytes([0] * 4 + [40, 200] * 2))[2] == 120
    up = "--from yuv422p --to yuv444p --size 8x1"
    step = bytes([0] * 8 + [40, 40, 200, 200] * 2)
    assert min(convert(up, step)[8:]) == 40
    assert min(convert(f"{up} --chroma-filter bicubic", step)[8:]) < 40
    shrink = "--from rgba --to rgba --size 2x1 --resize 1x1 --filter area"
    pixels = bytes([200] * 3 + [255] + [40] * 3 + [85])
    assert list(convert(shrink, pixels)) == [160] * 3 + [170]
    assert list(convert(f"{shrink} --no-alpha-weighting", pixels)) == [120] * 3 + [170]


@pytest.mark.parametrize(
    ("flags", "size"),
    [
        ("--resize 720P", "1280x720"),
        ("--resize 500x", "500x282"),
        ("--resize ' X 480'", "854x480"),
        ("--resize -2:720", "1280x720"),
        ("--resize 640x-1 --rotate 90", "640x1138"),
        ("--resize x1080 --size 1440x1080 --in-aspect 4:3", "1920x1080"),
        ("--resize x1080 --out-aspect 4:3", "1440x1080"),
        ("--crop 0,0,720p", "1280x720"),
        ("--crop 2,2,64:48p --rotate ccw", "48x64"),
    ],
)
def test_sizes(flags, size):
    assert f"destination: nv12 {size}," in run(f"explain --from nv12 --to nv12 {flags}").stdout.decode()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        *[(f"--resize {typed}", "1280x or x720") for typed in ("1280", "x", "50%", "-1:-1", "1.5x", "4x4x4", "4xp")],
        ("--resize 0x4", "from 1 to 65535"),
        ("--resize 65536x", "from 1 to 65535"),
        ("--resize x65535", "131070"),
        ("--crop 0,0,1.5x1", "fractional size"),
        ("--crop -1,0,2x2", "within"),
        ("--place 0.5,0,2x2", "whole pixels"),
        ("--place 8,0,2x2", "outside"),
        ("--rotate 45", "multiple of 90"),
        ("--rotate 90 --interlaced", "--field top"),
        ("--bob --field top", "no --field"),
        ("--size 4x2", "--resize"),
    ],
)
def test_wrong_calls(flags, cause):
    write("in.y4m", gray_clip(""))
    assert cause in refusal(f"convert in.y4m out.y4m --to gray {flags}", 2)


def test_an_output_past_the_limit_is_refused():
    write("in.y4m", gray_clip(""))
    assert "too large" in refusal("convert in.y4m out.raw --to rgba --resize 60000x", 1)


@pytest.mark.parametrize(
    ("given", "flags", "wanted"),
    [
        ("A20:22", "--resize 4x2", "A20:22"),
        ("A1:1", "--resize 6x4", "A4:3"),
        ("A3:2", "--resize x4", "W12 A1:1"),
        ("A3:2", "--rotate 90", "W4 H8 A2:3"),
        ("A3:2", "--resize 8x8 --fit contain", "A1:1"),
        ("A3:2", "--resize 8x8 --fit cover --out-aspect 8:9", "A8:9"),
        ("A3:2", "--in-aspect 1:2", "A1:2"),
        ("A2147483647:1", "", "A2147483647:1"),
        ("A0:0", "--resize 6x4", "A0:0"),
        ("", "--resize 8x8 --fit contain", "A0:0"),
        ("", "--resize 6x4 --in-aspect 1", "A4:3"),
        ("", "--resize 6x4 --out-aspect 1:1", "A1:1"),
        ("It", "--resize 4x2", "It"),
        ("It", "--mirror", "It"),
        ("It", "--rotate 180", "Ib"),
        ("It", "--rotate 180 --flip", "It"),
        ("Ib", "--crop 0,1,8x2 --resize 8x8", "It"),
        ("Ib", "--crop 0,0,8x3 --rotate 180", "Ib"),
        ("It F25:1", "--field bottom", "Ip H4 F25:1"),
        ("It", "--field top --rotate 90", "Ip W4 H8"),
        ("It", "--progressive --rotate 90", "Ip"),
        ("It F30000:1001", "--bob", "Ip F60000:1001"),
        ("It F25:2", "--bob", "F25:1"),
        ("It", "--bob", "F50:1"),
        ("It", "--bob --fps 10", "F10:1"),
    ],
)
def test_labels(given, flags, wanted):
    assert set(wanted.split()) <= set(tags_of(convert(f"--to gray {flags}", gray_clip(given))))


@pytest.mark.parametrize("flags", ["--resize 2x16", "--rotate 180", "--crop 0,1,2x6 --flip", "--place 0,-2,2x12"])
def test_the_field_that_is_labelled_first_is_the_inputs_first(flags):
    stream = convert(f"--to gray {flags}", y4m("W2 H8 It Cmono", bytes([1, 1, 2, 2] * 4)))
    rows = stream.split(b"FRAME\n")[1][::2]
    assert set(rows["Ib" in tags_of(stream) :: 2]) == {1}


@pytest.mark.parametrize(
    ("order", "flags", "wanted"),
    [
        ("It", "", [1, 2, 3, 4]),
        ("Ib", "--flip", [2, 1, 4, 3]),
        ("Ip", "--field-order bottom", [2, 1, 4, 3]),
        ("It", "--start 1 --frames 1", [3, 4]),
    ],
)
def test_bob_gives_the_fields_in_their_order(order, flags, wanted):
    stream = convert(f"--to gray --bob {flags}", y4m(f"W1 H2 {order} Cmono", bytes([1, 2]), bytes([3, 4])))
    assert stream.split(b"FRAME\n")[1:] == [bytes([code] * 2) for code in wanted]


def test_a_picture_that_moves_keeps_its_format_unless_told():
    assert {"W4", "Cmono"} <= set(tags_of(convert("--resize x2", gray_clip(""))))
    for tags in ("", "--in-range limited"):
        assert convert(f"--from bgr24 --size 2x1 --mirror {tags}", b"abcdef") == b"defabc"
    assert "--to FORMAT is needed" in refusal("convert - - --from bgr24 --size 2x1 --fit cover", 2, b"abcdef")


def test_no_border_leaves_zeros_in_every_frame():
    done = run(f"convert - - {GRAY} --size 1x1 --resize 3x1 --fit contain --border none", bytes(range(1, 41)))
    assert done.stdout == b"".join(bytes([0, code, 0]) for code in range(1, 41))
    assert "are zero" in done.stderr


def test_png_has_square_pixels():
    run("generate gray in.png --size 8x4")
    assert "A4:3" in tags_of(run("convert in.png - --container y4m --to gray --resize 6x4").stdout)
    picture = read("in.png")
    for down, noted in ((72, False), (36, True)):
        density = pictures.chunk(b"pHYs", struct.pack(">IIB", 72, down, 0))
        done = run("convert - - --container y4m --to gray", picture[:33] + density + picture[33:])
        assert "A0:0" in tags_of(done.stdout)
        assert ("pHYs" in done.stderr) == noted


@pytest.mark.parametrize(
    ("size", "tags", "flags", "note"),
    [
        ("8x4", "A1:1", "o.y4m --resize 4x2", None),
        ("8x4", "A3:2", "o.y4m --resize 4x2", None),
        ("8x4", "A3:2", "o.y4m --resize x4", None),
        ("8x4", "A3:2", "o.raw --rotate 90", None),
        ("8x4", "A1:1", "o.y4m --resize 8x8 --fit cover", None),
        ("8x4", "A1:1", "o.y4m --resize 6x4 --out-aspect 4:3 --quiet", "shape of one pixel"),
        ("8x4", "A3:2 It", "o.y4m --resize 12x4", None),
        ("8x4", "It", "o.y4m --resize 4x2", "each field is resized alone"),
        ("8x4", "A1:1", "o.y4m --resize 4x2i", "output is progressive"),
        ("8x4", "A1:1", "o.y4m --resize 6x4", "labelled with the pixel aspect 4:3"),
        ("8x4", "A1:1", "o.raw --resize 6x4", "^the picture becomes 25% narrower"),
        ("8x4", "", "o.y4m --resize 12x4", "^if the input's pixels are square, the picture becomes 50% wider"),
        ("8x4", "A3:2", "o.y4m --out-aspect 1:1", "33% narrower"),
        ("8x4", "A3:2", "o.png", "--resize x4 makes them so"),
        ("720x576", "", "o.y4m --resize x36", "--in-aspect 16:15 for 4:3, or 64:45"),
        ("720x576", "", "o.y4m --in-aspect 16:9", "give 64:45"),
        ("1440x1080", "", "o.y4m --in-aspect 4:3", None),
        ("8x4", "", "o.y4m --filter lanczos", "--filter does nothing"),
        ("8x4", "", "o.y4m --resize 4x2 --border red", "--border does nothing"),
    ],
)
def test_notes(size, tags, flags, note):
    write("in.y4m", gray_clip(f"{tags} XCOLORRANGE=FULL", size))
    lines = run(f"convert in.y4m {flags} --to gray").stderr.replace("pixmill: ", "").splitlines()
    lines = [line for line in lines if not line.startswith("ffmpeg reads")]
    assert [bool(note and re.search(note, line)) for line in lines] == ([True] if note else []), lines


@pytest.mark.parametrize(
    ("size", "flags", "remedy"),
    [
        ("720x480", "--resize 720p", "--in-matrix bt601 --out-matrix bt709"),
        ("1280x720", "--resize pal", "--in-matrix bt709 --out-matrix bt601"),
        ("720x480", "--resize 720p --in-matrix bt601 --out-matrix bt709", None),
        ("720x480", "--resize 640x480", None),
    ],
)
def test_an_unknown_matrix_between_sd_and_hd_gets_a_note(size: str, flags: str, remedy: str | None) -> None:
    run(f"generate red in.raw --to nv12 --size {size}")
    notes = run(f"convert in.raw out.raw --from nv12 --size {size} {flags}").stderr
    assert re.findall("players take SD .*; (.*) converts it", notes) == ([remedy] if remedy else [])


def test_bench_turns_with_turn_and_keeps_its_rotate():
    flags = re.findall(r"^  (--rotate \S+|--turn \S+|--resize \S+)", run("bench --help").stdout.decode(), re.M)
    assert sorted(flags) == ["--resize WxH", "--rotate MIB", "--turn 90|180|270"]
