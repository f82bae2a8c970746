"""Y4M's colour tags, and the files of the first release, which had no XCICP."""

import pytest
from program import convert, noise, run, tags_of, y4m

FRAME = noise(12)
RAW = "--from yuv444p --size 2x2"


def cicp_of(stream):
    return [tag.removeprefix("XCICP=") for tag in tags_of(stream) if tag.startswith("XCICP")]


@pytest.mark.parametrize(
    ("tag", "flags"),
    [
        *[(f"XCOLORRANGE={word}", "--in-range full") for word in ("FULL", "full", "PC", "JPEG", "jpeg")],
        *[(f"XCOLORRANGE={word}", "--in-range limited") for word in ("LIMITED", "TV", "MPEG")],
        ("xColorRange=Full", "--in-range full"),
        ("XCICP=2,2,0", "--in-matrix identity"),
        ("XCICP=1,1,1", "--in-matrix bt709"),
        ("XCICP=2,2,4", "--in-matrix fcc"),
        ("XCICP=5,6,5", "--in-matrix bt601"),
        ("xcicp=6,6,6", "--in-matrix bt601"),
        ("XCICP=7,7,7", "--in-matrix smpte240m"),
        ("XCICP=9,16,9", "--in-matrix bt2020"),
        ("XCICP=9,16,2", ""),
    ],
)
def test_tags_are_read(tag, flags):
    done = run("convert - - --to rgb24 --quiet", y4m(f"W2 H2 C444 {tag}", FRAME))
    assert (done.stdout, done.stderr) == (convert(f"{RAW} --to rgb24 {flags}", FRAME), "")


@pytest.mark.parametrize(
    "tag",
    ["XCOLORRANGE=WIDE", "XCOLORRANGE=", "XCICP=9", "XCICP=1;1;9", "XCICP=1,1,256", "XCICP=1,1,-1", "XCICP=", "c420"],
)
def test_a_tag_that_is_not_understood_is_a_warning(tag):
    done = run("convert - - --to rgb24 --quiet", y4m(f"W2 H2 C444 {tag}", FRAME))
    assert f"warning: the Y4M header's tag {tag} is ignored" in done.stderr
    assert done.stdout == convert(f"{RAW} --to rgb24", FRAME)


def test_a_matrix_that_pixmill_lacks_is_a_warning_and_is_passed_on():
    done = run("convert - - --to yuv420p --quiet", y4m("W2 H2 C444 XCICP=9,16,14", FRAME))
    assert "matrix 14" in done.stderr
    assert cicp_of(done.stdout) == ["9,16,14"]


def test_a_flag_wins_over_the_tag():
    stream = y4m("W2 H2 C444 XCICP=2,2,9", FRAME)
    assert convert("--to rgb24 --in-matrix 601", stream) == convert(f"{RAW} --to rgb24 --in-matrix 601", FRAME)


@pytest.mark.parametrize(
    ("tag", "flags", "written"),
    [
        ("", "--to yuv420p", []),
        ("", "--to yuv420p --out-matrix bt2020", ["2,2,9"]),
        ("", "--to yuv420p --in-matrix bt601", ["2,2,6"]),
        ("", "--to yuv444p --in-matrix identity", ["2,2,0"]),
        ("", "--to yuv420p --in-matrix identity", []),
        ("XCICP=5,6,5", "--to yuv420p", ["5,6,5"]),
        ("XCICP=9,16,9", "--to yuv420p --out-matrix bt709", ["9,16,1"]),
        ("XCICP=9,16,9", "--to yuv420p --in-matrix bt601", ["9,16,6"]),
        ("XCICP=9,16,9", "--to gray", ["9,16,2"]),
        ("XCICP=2,2,2", "--to yuv420p", []),
    ],
)
def test_the_tag_is_written_only_for_what_was_given_or_read(tag, flags, written):
    assert cicp_of(convert(flags, y4m(f"W2 H2 C444 {tag}", FRAME))) == written


def test_a_matrix_from_a_formats_name_is_written_and_a_default_is_not():
    assert cicp_of(convert("--from UYVY_422_8u_601 --size 2x1 --to yuv422p --container y4m", bytes(4))) == ["2,2,6"]
    assert cicp_of(convert("--from rgb24 --size 2x2 --to yuv444p --container y4m", FRAME)) == []


@pytest.mark.parametrize("matrix", ["bt601", "bt2020", "identity"])
def test_colour_survives_a_round_trip(matrix):
    stream = run(f"generate '#c04020' - --container y4m --to yuv444p12le --size 1x1 --out-matrix {matrix}").stdout
    assert convert("--to rgb24", stream) == bytes([0xC0, 0x40, 0x20])


def test_other_tags_give_way_within_96_bytes():
    others = "XA=1 XLONG=01234567890123456789 XB=2"
    stream = convert("--to yuv420p --out-matrix bt2020", y4m(f"W2 H2 F30000:1001 A128:117 C444 {others}", FRAME))
    assert b" F30000:1001 Ip A128:117 C420mpeg2 XCOLORRANGE=LIMITED XCICP=2,2,9 XA=1 XB=2\n" in stream
    huge = "F2147483647:2147483646 A2147483647:2147483645 XCICP=255,255,9"
    stream = convert("--to yuv420p", y4m(f"W2 H2 C444 {huge}", FRAME))
    assert stream.index(b"\n") < 96
    assert cicp_of(stream) == ["255,255,9"]


# Headers as the first release wrote them, and how it read them.
@pytest.mark.parametrize(
    ("tags", "length", "flags"),
    [
        ("F25:1 Ip A1:1 C420mpeg2 XCOLORRANGE=LIMITED", 24, "yuv420p --in-range limited --in-siting left"),
        ("F30000:1001 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED", 24, "yuv420p --in-range limited --in-siting center"),
        ("F25:1 Ip A1:1 C420paldv XCOLORRANGE=FULL", 24, "yuv420p --in-range full --in-siting topleft"),
        ("F25:1 Ip A0:0 C420jpeg XCOLORRANGE=LIMITED XFOO=1", 24, "yuv420p --in-range limited --in-siting center"),
        ("F25:1 Ib A1:1 C422p10 XCOLORRANGE=LIMITED", 64, "yuv422p10le --in-range limited --interlaced"),
        ("F25:1 Ip A1:1 C444alpha XCOLORRANGE=LIMITED", 64, "yuva444p --in-range limited"),
        ("F25:1 Ip A1:1 Cmono12 XCOLORRANGE=FULL", 32, "gray12le --in-range full"),
        ("F25:1 Ip A1:1 C444ps", 192, "yuv444pf32le"),
    ],
)
def test_files_of_the_first_release_read_as_they_did(tags, length, flags):
    name = flags.split()[0]
    frame = run(f"generate noise - --size 4x4 --to {name}").stdout
    assert len(frame) == length
    stream = y4m(f"W4 H4 {tags}", frame)
    done = run("convert - - --to rgba64le --quiet", stream)
    assert done.stderr == ""
    assert done.stdout == convert(f"--size 4x4 --from {flags} --in-matrix bt709 --to rgba64le", frame)
    assert convert(f"--to {name}", stream) == stream
