"""Raw frames with headers and gaps, and in numbered files."""

import os

import pytest
from program import read, refusal, run, write, y4m

GRAY = "--from gray --size 2x2"
COPY = f"{GRAY} --to gray"


@pytest.mark.parametrize(
    ("flags", "dump"),
    [
        ("--offset 3", b"...abcdefgh"),
        ("--offset 0x10", b"\0\0\0 ftypisom....abcdefgh"),
        ("--frame-bytes 6", b"abcd..efgh.."),
        ("--offset 2 --frame-bytes 6", b"..abcd..efgh"),
        ("--offset 1 --frame-bytes 7 --start 1", b".0000...abcd...efgh.."),
        ("--offset 1 --frame-bytes 10 --in-stride 3 --in-rows 3", b".ab.cd.....ef.gh...."),
    ],
)
def test_headers_and_gaps_are_skipped(flags, dump):
    write("dump", dump)
    for name in ("dump", "-"):
        done = run(f"convert {name} - {COPY} {flags} --quiet", dump)
        assert (done.stdout, done.stderr) == (b"abcdefgh", "")


def test_mapped_frames_at_odd_offsets():
    frames = [bytes([value, 1]) * 512 * 512 for value in (1, 2)]
    write("dump", b"".join(b"..." + frame for frame in frames))
    flags = f"--from gray16le --to gray16be --size 512x512 --offset 3 --frame-bytes {3 + len(frames[0])}"
    assert run(f"convert dump - {flags}").stdout == frames[0][::-1] + frames[1][::-1]


def test_a_partial_frame_after_a_gap():
    write("dump", b"..abcd..efg")
    message = run(f"convert dump out {COPY} --offset 2 --frame-bytes 6", status=1).stderr
    assert "3 of the 4 bytes that 2x2 gray takes, after 1 whole frame" in message
    assert read("out.partial") == b"abcd"


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("dump out --offset 8", 1, "--offset 8 leaves nothing of dump, which has 8 bytes"),
        ("dump out --offset 9223372036854775807", 1, "which has 8 bytes"),
        ("dump out --offset -1", 2, "0 or more bytes"),
        ("dump out --offset 4k", 2, "0 or more bytes"),
        ("dump out --frame-bytes 3", 2, "a frame of 2x2 gray takes 4"),
        ("clip.y4m out --offset 2", 2, "leave out --offset, or add --raw"),
        ("clip.y4m out --frame-bytes 9", 2, "leave out --frame-bytes"),
        ("none%d.raw out", 1, "no file matches none%d.raw"),
        ("f%d.raw out --start-number 2", 1, "f2.raw, which is missing; the files are numbered from 5 to 5"),
        ("f%d.raw f%d.raw --start-number 5 --force", 2, "the same file"),
        ("dump f%d.raw --start-number 4", 1, "f5.raw exists"),
    ],
)
def test_refusals(line, status, cause):
    write("dump", bytes(8))
    write("f5.raw", bytes(4))
    write("clip.y4m", y4m("W2 H2 Cmono", bytes(4)))
    assert cause in refusal(f"convert {line} {COPY}", status)


def test_numbered_input_has_a_header_in_each_file():
    for number, dump in {9: b".0000", 10: b".abcdefgh", 11: b".ijkl"}.items():
        write(f"f{number:02}.raw", dump)
    line = f"convert f%02d.raw - {COPY} --offset 1 --quiet"
    assert run(line).stdout == b"0000abcdefghijkl"
    assert run(f"{line} --start 2").stdout == b"efghijkl"
    done = run(f"{line} --start-number 10")
    assert (done.stdout, done.stderr) == (b"abcdefghijkl", "")


@pytest.mark.parametrize(
    ("name", "dump", "cause"),
    [("f2", b"ef", "f2 ends with a partial frame"), ("f2", b"", "f2 is empty"), ("f3", b"efgh", "f2 is missing")],
)
def test_frames_before_a_bad_file_are_kept(name, dump, cause):
    write("f1", b"abcd")
    write(name, dump)
    assert cause in run(f"convert f%d out {COPY}", status=1).stderr
    assert read("out.partial") == b"abcd"


@pytest.mark.parametrize("extension", ["raw", "png"])
def test_start_numbers(extension):
    assert not run(f"convert - a%d.{extension} {COPY} --start-number 0 --quiet", b"0000abcdefgh").stderr
    run(f"convert a%d.{extension} b%d.{extension} {COPY} --start-number 1")
    run(f"convert a%d.{extension} c%d.{extension} {COPY} --start-number 2 --out-start-number 1001")
    run(f"generate red d%d.{extension} --to gray --size 2x2 --start-number 7")
    stems = ["a0", "a1", "a2", "b1", "b2", "c1001", "d7"]
    assert sorted(os.listdir()) == [f"{stem}.{extension}" for stem in stems]
    assert run(f"convert c1001.{extension} - {COPY}").stdout == b"efgh"
    run(f"compare a%d.{extension} b%d.{extension} {GRAY} --start-number 1")


def test_a_start_number_with_nothing_to_number():
    assert "no use for a start number" in run(f"convert - out {COPY} --start-number 3", b"abcd").stderr


def test_a_percent_sign_in_a_word_numbers_nothing():
    run(f"convert - my%20dump.raw {COPY}", b"abcdefgh")
    assert read("my%20dump.raw") == b"abcdefgh"
