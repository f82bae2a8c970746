"""Messages name the real cause, lead to no wrong picture, and hold nothing that drives a terminal."""

import os
import re
import shlex

import pytest
from pictures import GRAY, png
from program import answer, convert, refusal, run, tags_of, write, y4m

COPY = "--from gray --to gray --size 4x1"
CONTROLS = "\x1b]0;x\x07\r\n\x7f\x9b"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--form", "--from"),
        ("--frame", "--frames"),
        ("--interlace", "--interlaced"),
        ("--in_matrix", "--in-matrix"),
        ("--FLIP", "--flip"),
        ("--vflip", "--flip"),
        ("--hflip", "--mirror"),
        ("--flop", "--mirror"),
        ("--rescale", "--resize"),
        ("--no_antialias", "--no-antialias"),
        *[(flag, None) for flag in ("--antialias", "--transpose", "--no-flip")],
    ],
)
def test_only_a_safe_flag_is_suggested(typed, meant):
    message = refusal(f"convert a b {COPY} {typed}", 2)
    assert re.findall(r"did you mean (\S+)\?", message) == ([meant] if meant else [])


@pytest.mark.parametrize(
    "line",
    [
        "convert NAME out.raw {copy}",
        "convert in.raw NAME/out.raw {copy}",
        "convert in.raw NAME.mp4 {copy}",
        "convert in.raw NAME%d.y4m {copy}",
        "convert in.raw NAME.png {copy}",
        "convert in.raw NAME.taken {copy}",
        "convert NAME.taken NAME.taken {copy} --force",
        "convert NAME.taken NAME.raw --from gray --to gray --size 5x1 --raw",
        "convert NAME.taken out.raw --to gray",
        "convert NAME%d.png out.raw --to gray",
        "convert NAME.taken - {copy} --raw --start 9",
        "convert in.raw - {copy} --from NAME",
        "convert in.raw - {copy} --cpu-target NAME",
        "convert in.raw - {copy} --dither NAME",
        "convert in.raw - {copy} --NAME",
        "compare NAME.taken in.raw --from gray --size 4x1 --raw",
        "generate NAME - --size 1x1",
        "NAME",
    ],
)
def test_control_characters_do_not_reach_the_terminal(line):
    write("in.raw", bytes(8))
    for name in ("plain", CONTROLS):
        write(f"{name}.taken", b"\0\0\0 ftypisom")
    plain, hostile = (
        run(line.format(copy=COPY).replace("NAME", shlex.quote(name)), status=None).stderr
        for name in ("plain", CONTROLS)
    )
    assert hostile
    assert all(part.isprintable() for part in hostile.split("\n"))
    assert hostile.count("\n") == plain.count("\n")


def test_names_in_other_scripts_stay_readable():
    assert "映像 é.raw" in refusal(f"convert '映像 é.raw' - {COPY}", 1)


def test_control_characters_do_not_reach_the_header():
    done = run("convert - - --to gray", y4m("W1 H1 Cmono XA=\x1b[2J XB=é XC=\r XD=\x9b XE=1", b"a"))
    assert tags_of(done.stdout)[-3:] == ["XCOLORRANGE=FULL", "XB=é", "XE=1"]
    assert done.stderr.count("control characters") == 3
    assert all(part.isprintable() for part in done.stderr.split("\n"))


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_another_name_for_standard_output_gets_raw_frames_and_a_warning(name):
    stream = y4m("W1 H1 Cmono", b"a")
    done = run(f"convert - {name} --to gray --quiet", stream)
    assert done.stdout == b"a"
    assert "--container y4m" in done.stderr
    assert run(f"convert - {name} --to gray --quiet --container raw", stream).stderr == ""


def test_ntsc_with_default_labels_gets_a_warning():
    line = "generate black - --container y4m --to gray --quiet"
    done = run(f"{line} --size 486i")
    assert {"F25:1", "It"} <= set(tags_of(done.stdout))
    assert "--fps 30000/1001 --field-order bottom" in done.stderr
    assert "--field-order" not in run(f"{line} --size ntsc").stderr
    assert run(f"{line} --size 486i --fps 29.97 --field-order top").stderr == ""
    assert run(f"{line} --size 576i").stderr == ""
    assert run("convert - - --to gray", done.stdout).stderr == ""


def test_explain_says_that_jpeg_is_bt601():
    assert "bt601" in run("explain --from yuvj420p --to rgb24").stderr
    assert run("explain --from yuvj420p --to rgb24 --in-matrix 709").stderr == ""


@pytest.mark.parametrize("to", ["rgb24", "yuv420p --out-range limited", "nv12"])
def test_convert_says_once_that_jpeg_is_bt601(to):
    line = f"convert - - --from yuvj420p --size 2x2 --to {to}"
    assert run(line, bytes(6)).stderr.count("bt601") == 1
    assert "JPEG" not in run(f"{line} --in-matrix 601", bytes(6)).stderr


def test_a_run_that_guesses_nothing_says_nothing():
    assert run("convert - - --to yuv444p10le", y4m("W1 H1 C444 XCOLORRANGE=FULL", b"abc")).stderr == ""
    assert run("convert - - --container png --to rgb24", png(1, 1, 8, GRAY, [[1]])).stderr == ""


@pytest.mark.parametrize(("name", "pixels"), [("8k", 8192 * 4320), ("8K UHD", 7680 * 4320), ("4k-uhd", 3840 * 2160)])
def test_size_names(name, pixels):
    assert answer(f"formats gray --size '{name}'")[0]["frame_bytes"] == pixels


def test_a_folder_that_cannot_be_written_is_blamed():
    os.mkdir("folder", 0o555)
    folder = "/sys" if os.geteuid() == 0 else "folder"  # Permissions do not stop root.
    assert f"cannot create a file in the folder {folder}/ " in refusal(f"convert - {folder}/out {COPY}", 1, b"abcd")


def test_strides_that_are_left_out():
    """In proportion by default, and without padding, as in the library, when given as 0."""
    frame = bytes(range(16))
    assert list(convert("--from yuv420p --to yuv420p --size 2x2 --in-stride 4", frame[:12])) == [0, 1, 4, 5, 8, 10]
    assert list(convert("--from yuv420p --to yuv420p --size 2x2 --in-stride 4,0", frame[:10])) == [0, 1, 4, 5, 8, 9]
