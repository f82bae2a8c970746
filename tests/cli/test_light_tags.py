"""Transfers, primaries, alpha and HDR metadata in PNG and Y4M files."""

import struct

import pytest
from pictures import RGB, RGBA, chunk, decode, png
from program import convert, need, noise, pack, refusal, run, shell, tags_of, unpack, write, y4m

PIXEL = pack("H", [500, 450, 600])
GREY = pack("H", [573, 512, 512])  # 203 nits in pq.
RAW = "--size 1x1 --from yuv444p10le"
HDR10 = "XCICP=9,16,9 XCLL=4000,400 XMDCV=12,1000,50"
P3 = [34000, 16000, 13250, 34500, 7500, 3000, 15635, 16450]
PQ = chunk(b"cICP", bytes([9, 16, 0, 1]))
IDENTITY = b"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"


def clip(tags: str, frame: bytes = PIXEL) -> bytes:
    return y4m(f"W1 H1 C444p10 {tags}", frame)


def light_tags(stream: bytes) -> str:
    return " ".join(tag for tag in tags_of(stream) if tag.startswith("X") and not tag.startswith("XCOLORRANGE"))


def levels(max_cll: int, max_fall: int, name: bytes = b"cLLI") -> bytes:
    return chunk(name, struct.pack(">II", max_cll, max_fall))


def display(chromaticities: list[int], peak: int, black: int, name: bytes = b"mDCV") -> bytes:
    return chunk(name, struct.pack(">8HII", *chromaticities, peak, black))


def picture(chunks: bytes) -> bytes:
    return png(1, 1, 16, RGB, [struct.pack(">3H", 38000, 30000, 20000)], chunks)


@pytest.mark.parametrize("tags", ["XCICP=9,16,2 XCLL=4000,400", "XCICP=9,1,2 XMDCV=9,1000,1", "XCICP=22,9,2"])
@pytest.mark.parametrize("to", ["rgb48le", "yuv420p", "yuv444p10le --out-matrix bt601", "gray"])
def test_a_files_tags_alone_change_no_sample(tags: str, to: str) -> None:
    assert convert(f"--to {to} --container raw", clip(tags)) == convert(f"{RAW} --to {to}", PIXEL)


def test_nor_do_a_pngs() -> None:
    tagged = picture(PQ + levels(40000000, 0))
    assert convert("--to yuv444p10le", tagged) == convert("--to yuv444p10le", picture(b""))


@pytest.mark.parametrize(
    ("tags", "flags", "meaning"),
    [
        ("XCICP=9,16,9", "", "--in-transfer pq"),
        ("XCICP=9,16,2", "", "--in-transfer pq"),
        ("XCICP=2,18,2", "", "--in-transfer hlg"),
        ("XCICP=12,16,1", "", "--in-transfer pq --in-primaries p3d65 --in-matrix bt709"),
        ("XCICP=9,14,9", "", "--in-primaries bt2020"),
        ("XCICP=5,6,2", "", "--in-primaries bt601-625"),
        ("XCICP=7,4,8", "", "--in-primaries bt601-525 --in-transfer gamma22 --in-matrix ycgco"),
        ("XCICP=11,8,0", "", "--in-primaries dci-p3 --in-transfer linear --in-matrix identity"),
        ("XCICP=10,17,0", "", "--in-transfer st428 --in-matrix identity"),
        (HDR10, "", "--in-transfer pq --in-peak 4000"),
        ("XCICP=9,16,9 xcll=0,400 xmdcv=9,600,1", "", "--in-transfer pq --in-peak 600"),
        ("XCICP=9,16,9 XCLL=65535,0", "", "--in-transfer pq --in-peak 10000"),
        ("XCICP=9,16,9 XCLL=1,0", "", "--in-transfer pq --in-peak 48"),
        ("XCICP=9,18,9 XCLL=200,0", "", "--in-transfer hlg --in-peak 400"),
        ("XCICP=1,1,1 XMDCV=1,1000,1", "", ""),
        (HDR10, "--in-peak 500", "--in-transfer pq --in-peak 500"),
        ("XCICP=9,16,9", "--in-transfer hlg", "--in-transfer hlg"),
        ("XCLL=4000,0", "--in-transfer pq", "--in-transfer pq --in-peak 4000"),
        ("XCICP=22,9,14", "--in-transfer pq --in-primaries 9 --in-matrix 9", "--in-transfer pq"),
    ],
)
def test_a_files_tags_count_once_a_destination_is_named(tags: str, flags: str, meaning: str) -> None:
    to = "--to rgb48le --out-transfer srgb"
    assert convert(f"{to} {flags}", clip(tags)) == convert(f"{RAW} {to} {meaning}", PIXEL)


@pytest.mark.parametrize("to", ["xyz12le", "BGRA_4444_32f_Linear", "rgb24 --out-peak 400", "rgb24 --out-primaries 1"])
def test_any_tag_or_a_formats_name_is_a_destination(to: str) -> None:
    assert convert(f"--to {to}", clip(HDR10)) == convert(f"{RAW} --to {to} --in-transfer pq --in-peak 4000", PIXEL)


@pytest.mark.parametrize(
    ("chunks", "peak"),
    [
        (b"", 1000),
        (display(P3, 6000000, 50) + levels(40005000, 0), 4000.5),
        (display(P3, 6000000, 50) + levels(0, 4000000), 600),
        (display(P3, 6000000, 50, b"mDCv"), 600),
        (levels(40000000, 0, b"cLLi"), 4000),
        (chunk(b"cLLI", b"\xff" * 7) + chunk(b"mDCV", b"\xff" * 25), 1000),
    ],
)
def test_a_pngs_peak(chunks: bytes, peak: float) -> None:
    to = "--to rgb48le --out-transfer srgb"
    assert convert(to, picture(PQ + chunks)) == convert(f"{to} --in-transfer pq --in-peak {peak}", picture(b""))


@pytest.mark.parametrize("flags", ["--out-transfer pq", "--in-peak 2000", "--out-primaries bt2020 --out-peak 4000"])
def test_naming_what_the_file_already_is_converts_nothing(flags: str) -> None:
    stream = convert(f"--to yuv444p10le {flags}", clip(HDR10))
    assert (light_tags(stream), stream[-6:]) == (HDR10, PIXEL)


@pytest.mark.parametrize(
    ("tags", "flags", "written"),
    [
        (HDR10, "--resize 2x2", HDR10),
        (HDR10, "--out-transfer bt709", "XCICP=1,1,1"),
        (HDR10, "--out-transfer hlg", "XCICP=9,18,9"),
        (HDR10, "--out-peak 600", "XCICP=9,16,9"),
        (HDR10, "--lut same.cube", HDR10),
        (HDR10, "--lut same.cube --out-transfer bt709", "XCICP=2,1,1"),
        (HDR10, "--lut same.cube --lut-transfer srgb", "XCICP=1,13,1"),
        ("XCICP=9,14,9", "--out-primaries bt709", "XCICP=1,14,1"),
        ("XCICP=22,9,1", "", "XCICP=22,9,1"),
        ("XCICP=22,9,1", "--lut same.cube", "XCICP=22,9,1"),
        ("XCICP=9,9,9", "--lut same.cube --out-transfer bt709", "XCICP=2,1,9"),
        ("XCICP=9,9,9", "--lut same.cube --out-transfer bt709 --out-primaries bt709", "XCICP=1,1,1"),
        ("XCICP=9,16,9", "--in-transfer hlg", "XCICP=9,18,9"),
        ("", "--in-transfer pq", "XCICP=2,16,2"),
        ("", "--in-primaries p3d65", "XCICP=12,2,2"),
        ("", "--out-transfer pq", "XCICP=9,16,9"),
        ("", "--lut same.cube", ""),
        ("", "--white 100 --background red", ""),
    ],
)
def test_what_is_written(tags: str, flags: str, written: str) -> None:
    write("same.cube", IDENTITY)
    assert light_tags(convert(f"--to yuv444p10le {flags}", clip(tags))) == written


def test_a_matrix_that_primaries_chose_is_written() -> None:
    colour = bytes([0xC0, 0x40, 0x20])
    stream = convert("--size 1x1 --from rgb24 --in-transfer pq --to yuv444p10le --container y4m", colour)
    assert light_tags(stream) == "XCICP=2,16,9"
    assert convert("--to rgb24", stream) == colour


@pytest.mark.parametrize("codes", [[9, 16], [2, 18], [5, 1], [9, 1]])
def test_a_default_matrix_is_written_where_the_primaries_would_choose_another(codes: list[int]) -> None:
    source = picture(chunk(b"cICP", bytes([*codes, 0, 1])))
    stream = convert("--to yuv444p16le --container y4m", source)
    assert light_tags(stream) == f"XCICP={codes[0]},{codes[1]},1"
    direct, through_y4m = (convert("--out-transfer srgb --to rgb24", each) for each in (source, stream))
    assert through_y4m == direct


def test_metadata_passes_between_png_and_y4m() -> None:
    chunks = PQ + display(P3, 10000000, 50) + levels(40000000, 4000000)
    written = convert("--container png", clip(HDR10))
    assert written.index(chunks) < written.index(b"IDAT")
    assert light_tags(convert("--container y4m --to yuv444p10le --out-matrix bt2020", written)) == HDR10


def test_png_keeps_every_digit_until_light_is_converted() -> None:
    chunks = PQ + display([1, 2, 3, 4, 5, 6, 7, 8], 10000001, 70000) + levels(1234567, 7654)
    assert chunks in convert("--container png --resize 2x2", picture(chunks))
    ordinary = convert("--container png --out-transfer srgb", picture(chunks))
    assert chunk(b"cICP", bytes([1, 13, 0, 1])) in ordinary
    assert b"mDCV" not in ordinary
    assert b"cLLI" not in ordinary
    done = run("convert - - --container y4m --to gray --quiet", picture(chunks))
    assert light_tags(done.stdout) == "XCICP=9,16,2 XCLL=123,1 XMDCV=2,1000,65535"
    assert "no room for the mastering display's primaries" in done.stderr


def test_mdcv_comes_with_cicp() -> None:
    assert chunk(b"cICP", bytes([2, 2, 0, 1])) in convert("--container png", clip("XMDCV=12,1000,50"))


@pytest.mark.parametrize(
    ("tags", "words"),
    [
        ("XCICP=9,9,9", "transfer 9, which pixmill lacks"),
        ("XCICP=22,1,1", "primaries 22, which pixmill lacks"),
        ("XCICP=9,16,14", "matrix 14, which pixmill lacks"),
    ],
)
@pytest.mark.parametrize("flags", ["--out-transfer srgb", "--lut same.cube --lut-transfer srgb"])
def test_a_tag_that_pixmill_lacks_stops_a_conversion_of_light(tags: str, words: str, flags: str) -> None:
    write("same.cube", IDENTITY)
    assert words in refusal(f"convert - out.png {flags}", 2, clip(tags))


@pytest.mark.parametrize(
    "tag", ["XCLL=1000", "XCLL=1000;400", "XCLL=1000.5,400", "XCLL=65536,1", "XMDCV=12,1000", "XMDCV=", "XALPHA=1"]
)
def test_a_tag_that_is_not_understood_is_a_warning(tag: str) -> None:
    done = run("convert - - --to yuv444p10le --quiet", clip(tag))
    assert f"warning: the Y4M header's tag {tag} is ignored" in done.stderr
    assert light_tags(done.stdout) == ""


@pytest.mark.parametrize(("tag", "value"), [("transfer", "scrgb"), ("transfer", "gamma26"), ("primaries", "ap1")])
def test_a_tag_without_a_code_is_a_warning(tag: str, value: str) -> None:
    done = run(f"convert - - --quiet --out-{tag} {value}", clip("XCICP=1,1,1"))
    assert f"reading it back needs --in-{tag} {value}" in done.stderr
    assert light_tags(done.stdout).removeprefix("XCICP=").split(",")[tag == "transfer"] == "2"


@pytest.mark.parametrize(
    ("tags", "flags", "remedy"),
    [
        (HDR10, "", "--out-transfer srgb"),
        ("XCICP=9,18,9", "", "--out-transfer srgb"),
        ("", "--in-transfer pq", "--out-transfer srgb"),
        ("XCICP=9,14,9", "", "--out-primaries bt709"),
    ],
)
def test_a_png_that_will_look_wrong_gets_a_note_whose_flag_helps(tags: str, flags: str, remedy: str) -> None:
    assert f"{remedy} gives an ordinary picture" in run(f"convert - a.png {flags}", clip(tags)).stderr
    assert "ordinary" not in run(f"convert - b.png {flags} {remedy}", clip(tags)).stderr
    assert "ordinary" not in run(f"convert - c.y4m {flags} --to yuv420p", clip(tags)).stderr


def test_white_around_an_hdr_picture_is_sdrs_white() -> None:
    framed = convert("--to yuv444p10le --resize 2x1 --place 0,0,1x1 --border white", clip(HDR10))
    assert unpack("H", framed[-12:]) == [500, 573, 450, 512, 600, 512]
    clear = png(1, 1, 16, RGBA, [bytes(8)], PQ)
    assert convert("--to yuv444p10le --background white", clear) == GREY


def test_png_is_straight_and_y4m_says_if_it_is_not() -> None:
    straight = bytes([200, 200, 200, 51])
    flags = "--size 1x1 --from rgba --to yuva444p --out-range full --out-alpha premultiplied --container y4m"
    stream = convert(flags, straight)
    assert light_tags(stream) == "XALPHA=PREMUL"
    assert convert("--to yuva444p", stream) == stream
    assert list(convert("--to rgba", stream)) == [40, 40, 40, 51]
    assert decode(convert("--container png", stream))[4] == straight
    assert light_tags(convert("--out-alpha straight", stream)) == ""
    assert light_tags(convert("--to yuv444p", stream)) == ""
    assert decode(convert("--size 1x1 --from BGRP_4444_8u --container png", bytes([40, 40, 40, 51])))[4] == straight
    assert "PNG's alpha is straight" in run("convert - a.png --out-alpha premultiplied --quiet", stream).stderr


def test_hdr10_at_2160p_fits_the_header_that_ffmpeg_reads() -> None:
    need("ffmpeg")
    write("in.y4m", y4m(f"W2 H2 F24000:1001 A1:1 C420p10 {HDR10} XOTHER=1", pack("H", [573] * 4 + [512] * 2)))
    assert run("convert in.y4m big.y4m --resize 3840x2160 --out-aspect 1:1 --quiet").stderr == ""
    assert shell("head -n 1 big.y4m").stdout == f"YUV4MPEG2 W3840 H2160 F24000:1001 Ip A1:1 C420p10 {HDR10}\n".encode()
    corner = shell("ffmpeg -v error -i big.y4m -vf crop=2:2 -f rawvideo -").stdout
    assert unpack("H", corner) == [573] * 4 + [512] * 2


def test_metadata_that_does_not_fit_is_a_warning() -> None:
    done = run("convert - - --to yuv444p10le --quiet", clip(f"F24000:1001 XCOLORRANGE=FULL {HDR10}"))
    assert done.stdout.index(b"\n") < 96
    assert done.stdout.split(b"\n")[0].endswith(b"XCOLORRANGE=FULL XCICP=9,16,9 XCLL=4000,400")
    assert "warning: the Y4M header has no room for the mastering display" in done.stderr


def test_ffmpeg_reads_our_hdr_png_and_takes_the_offered_flags() -> None:
    need("ffmpeg", "ffprobe")
    written = write("hdr.png", convert("--container png", clip(HDR10)))
    assert shell("ffmpeg -v error -i hdr.png -f rawvideo -").stdout == decode(written)[4]
    notes = run("convert - hdr.y4m --out-transfer pq", y4m("W2 H2 C420", noise(6))).stderr
    flags = notes.split("ffmpeg reads the output with ")[1].strip()
    shell(f"ffmpeg -v error {flags} -i hdr.y4m -c:v ffv1 hdr.mkv")
    found = shell("ffprobe -v error -show_streams hdr.mkv").stdout.decode().split()
    assert {"color_space=bt2020nc", "color_transfer=smpte2084", "color_primaries=bt2020"} <= set(found)


def test_a_png_of_the_first_release_has_no_tags_and_gets_none() -> None:
    plain = convert("--container png", picture(b""))
    assert [name for name in (b"cICP", b"mDCV", b"cLLI") if name in plain] == []
    assert decode(plain)[4] == decode(picture(b""))[4]
