"""Nothing is lost, and a file that does not fit is explained."""

import fcntl
import os
import pty
import re
import resource
import stat
import time
from pathlib import Path
from subprocess import PIPE

import pytest
from program import TIMEOUT, noise, read, refusal, run, start, wait_until, write

COPY = "--from gray --to gray --size 4x1"
MIB = 1 << 20
LARGE_COPY = "--from gray --to gray --size 1024x1024 --quiet"


def temporary_files():
    return [path for path in Path().glob(".pixmill-*") if path.stat().st_size > 0]


def test_existing_file_needs_force_and_keeps_its_mode():
    write("out.raw", b"earlier")
    os.chmod("out.raw", 0o640)
    assert "--force" in refusal(f"convert - out.raw {COPY}", 1, b"abcd")
    assert read("out.raw") == b"earlier"
    run(f"convert - out.raw {COPY} --force", b"abcd")
    assert read("out.raw") == b"abcd"
    assert stat.S_IMODE(os.stat("out.raw").st_mode) == 0o640
    assert os.listdir() == ["out.raw"]


def test_link_is_written_through():
    os.mkdir("folder")
    os.symlink("../target.raw", "folder/link.raw")
    run(f"convert - folder/link.raw {COPY}", b"abcd")
    run(f"convert - folder/link.raw {COPY} --force", b"efgh")
    assert read("target.raw") == b"efgh"
    assert os.path.islink("folder/link.raw")


@pytest.mark.parametrize(
    "name", ["\N{SNOWMAN} with spaces.raw", "x" * 255, "50%done.yuv", "-dash"], ids=lambda name: name[:9]
)
def test_odd_names(name):
    run(f"convert {COPY} -- - '{name}'", b"abcd")
    assert run(f"convert {COPY} -- '{name}' -").stdout == b"abcd"


def test_same_file_is_refused():
    write("in.raw", b"abcd")
    os.symlink("in.raw", "soft.raw")
    os.link("in.raw", "hard.raw")
    for name in ("in.raw", "./in.raw", "soft.raw", "hard.raw"):
        assert "same file" in refusal(f"convert in.raw {name} {COPY} --force", 2)
    with open("in.raw", "rb") as file:
        assert "same file" in refusal(f"convert - in.raw {COPY} --force", 2, stdin=file)
    with open("in.raw", "ab") as file:
        assert "same file" in refusal(f"convert in.raw - {COPY}", 2, stdout=file)
    assert read("in.raw") == b"abcd"


def test_paths_that_cannot_work():
    write("in.raw", b"abcd")
    write("empty.raw", b"")
    os.mkdir("folder")
    assert "absent.raw: No such file" in refusal(f"convert absent.raw out.raw {COPY}", 1)
    assert "absent/out.raw: No such file" in refusal(f"convert in.raw absent/out.raw {COPY}", 1)
    assert "folder" in refusal(f"convert folder out.raw {COPY}", 1)
    assert "folder" in refusal(f"convert in.raw folder {COPY} --force", 1)
    assert "empty" in refusal(f"convert empty.raw out.raw {COPY}", 1)
    assert "empty" in refusal(f"convert in.raw '' {COPY}", 2)


def test_pipes_and_devices_are_written_directly():
    os.mkfifo("fifo")
    reader = os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)
    run(f"convert - fifo {COPY}", b"abcd")
    assert os.read(reader, 9) == b"abcd"
    assert stat.S_ISFIFO(os.stat("fifo").st_mode)

    controller, terminal = pty.openpty()
    run(f"convert - {os.ttyname(terminal)} {COPY}", b"abcd")
    assert os.read(controller, 9) == b"abcd"
    assert "terminal" in refusal(f"convert - - {COPY}", 2, b"abcd", stdout=terminal)

    write("log.raw", b"earlier ")
    with open("log.raw", "ab") as file:
        run(f"convert - /dev/fd/1 {COPY}", b"abcd", stdout=file)
    assert read("log.raw") == b"earlier abcd"


def test_force_spares_a_partial_file_that_was_not_named():
    write("in.raw", b"abcde")
    write("out.raw.partial", b"precious")
    run(f"convert in.raw out.raw {COPY} --force", status=1)
    assert (read("out.raw.partial"), read("out.raw.partial.1")) == (b"precious", b"abcd")


def test_a_shorter_sequence_warns_of_the_old_tail():
    assert "from before" not in run("generate bars s%d.png --size 16x16 --frames 3").stderr
    assert "s3.png is from before" in run("generate red s%d.png --size 16x16 --frames 2 --force").stderr


def test_partial_last_frame():
    write("in.raw", b"abcdefghij")
    write("out.raw", b"earlier")
    message = run(f"convert in.raw out.raw {COPY} --force", status=1).stderr
    assert "2 of the 4 bytes" in message
    assert "2 whole frames to out.raw.partial" in message
    assert (read("out.raw"), read("out.raw.partial")) == (b"earlier", b"abcdefgh")
    assert run(f"convert - - {COPY}", b"abcdefghij", 1).stdout == b"abcdefgh"
    assert "3 of the 4 bytes" in refusal(f"convert - none.raw {COPY}", 1, b"abc")
    assert "warning" in run(f"convert in.raw first.raw {COPY} --frames 1").stderr


@pytest.mark.parametrize("flags", ["", "--force"])
def test_partial_file_replaces_neither_an_earlier_one_nor_the_input(flags):
    write("out.raw.partial", b"abcde")
    run(f"convert out.raw.partial out.raw {COPY} {flags}", status=1)
    assert (read("out.raw.partial"), read("out.raw.partial.1")) == (b"abcde", b"abcd")


@pytest.mark.parametrize("name", ["out.raw", "out.png"])
def test_failed_write_leaves_the_earlier_file(name):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    write(name, b"earlier")
    line = f"convert - {name} --from gray --to gray --size 64x64 --force"
    assert f"cannot write {name}" in refusal(line, 1, noise(4096), preexec_fn=little_room)
    assert read(name) == b"earlier"


def test_file_that_appears_meanwhile_is_not_replaced():
    with start(f"convert - out.raw {COPY}", stdin=PIPE, bufsize=0) as process:
        process.stdin.write(b"abcd")
        wait_until(temporary_files)
        write("out.raw", b"another's")
        process.stdin.close()
        assert process.wait(TIMEOUT) == 1
    assert (read("out.raw"), read("out.raw.partial")) == (b"another's", b"abcd")


@pytest.mark.parametrize(
    "line", [f"convert - - {COPY} --quiet", "generate red - --to nv12 --size 1080p --quiet", "formats"]
)
def test_closed_pipe_ends_quietly(line):
    """The input stays open, so the program must also stop waiting for it."""
    reader, writer = os.pipe()
    os.close(reader)
    frames, feeder = os.pipe()
    os.write(feeder, b"abcd")
    assert run(line, stdin=frames, stdout=writer).stderr == ""


def test_frames_flow_while_the_input_trickles():
    frames, feeder = os.pipe()
    os.set_blocking(frames, False)
    with start(f"convert - - {COPY}", stdin=frames, stdout=PIPE) as process:
        for frame in (b"abcd", b"efgh"):
            for byte in frame:
                os.write(feeder, bytes([byte]))
                time.sleep(0.002)
            assert process.stdout.read(4) == frame
        os.close(feeder)
        assert process.wait(TIMEOUT) == 0


def test_reader_that_holds_on_to_the_pipes_pages():
    """pv and others splice: they take references to our memory, and look at it much later."""
    data = write("in.raw", noise(6 * MIB))
    held = []
    with start(f"convert in.raw - {LARGE_COPY}", stdout=PIPE) as process:
        while not held or held[-1][1] > 0:
            reader, writer = os.pipe()
            fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, MIB // 4)
            held.append((reader, os.splice(process.stdout.fileno(), writer, MIB)))
            os.close(writer)
    assert process.returncode == 0
    assert b"".join(os.read(reader, count) for reader, count in held) == data


@pytest.mark.parametrize("length", [0, 4 * MIB - 1])
def test_input_cut_while_it_is_mapped(length):
    data = write("in.raw", noise(12 * MIB))
    with start(f"convert in.raw - {LARGE_COPY}", stdout=PIPE) as process:
        # With the pipe and both output buffers full, the fourth frame waits in its mapping.
        wait_until(lambda: re.search(r" 00300000 .*in\.raw", Path(f"/proc/{process.pid}/maps").read_text()))
        os.truncate("in.raw", length)
        output, message = process.communicate(timeout=TIMEOUT)
    assert process.returncode == 1
    assert b"cut short" in message or b"partial frame" in message
    assert len(output) % MIB == 0
    assert len(output) < 4 * MIB
    assert data.startswith(output)


def test_progress_only_on_a_terminal():
    write("in.raw", bytes(8 * MIB))
    controller, terminal = pty.openpty()
    line = "convert in.raw - --from gray --to gray --size 1024x1024"
    with start(line, stdout=PIPE, stderr=terminal) as shown, start(line, stdout=PIPE) as piped:
        for process in (shown, piped):
            process.stdout.read(1)
        time.sleep(0.3)
        shown.communicate(timeout=TIMEOUT)
        assert b"\r" not in piped.communicate(timeout=TIMEOUT)[1]
    assert re.search(rb"\r\[#+ *\] +\d+% +\d/8 frames +[\d.]+ fps +\d:\d\d left", os.read(controller, 65536))


@pytest.mark.parametrize(
    ("length", "flags", "status", "hint"),
    [
        (1920 * 1088 * 3 // 2, "--from nv12 --size 1080p", 1, "--size 1920x1088 (1 frame)"),
        (1280 * 720 * 3, "--from nv12 --size 1080p", 1, "--size 1280x720 (2 frames)"),
        (2048 * 1080 * 3 // 2, "--from nv12 --size 1080p", 1, "--in-stride 2048 (1 frame)"),
        (1920 * 1080 * 2, "--from nv12 --size 1080p", 1, "uyvy422"),
        (5120 * 1080, "--from yuv422p10le --size 1080p", 1, "--from v210 (1 frame)"),
        (331 * 203 * 3, "--from rgb24 --size 330x203", 1, "--size 331x203 (1 frame)"),
        ((52 + 28) * 50 * 7, "--from yuv420p --size 50x50", 1, "--in-stride 52,28,28 (7 frames)"),
        (1280 * 720 * 4, "--from bgra", 2, "--size 1280x720 (1 frame)"),
        (1280 * 720 * 4, "--size 720p", 2, "bgra"),
        (5120 * 1080, "", 2, "--size 1920x1080 --from v210"),
    ],
)
def test_layout_hints(length, flags, status, hint):
    write("in.raw", bytes(length))
    assert hint in run(f"convert in.raw out.raw --to gray {flags}", status=status).stderr


@pytest.mark.parametrize(
    ("signature", "kind"),
    [
        (b"\0\0\0 ftypisom", "MP4"),
        (b"\0\0\0\x14ftypqt  ", "MOV"),
        (b"\x1a\x45\xdf\xa3", "MKV"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
    ],
    ids=["mp4", "mov", "mkv", "jpeg"],
)
def test_other_kinds_of_file(signature, kind):
    data = write("my clip", signature.ljust(32, b"\0"))
    for flags in ("", "--from gray --size 5x1"):
        message = refusal(f"convert 'my clip' out.raw --to gray {flags}", 1)
        assert kind in message
        assert "ffmpeg -i 'my clip' " in message
    fitting = run(f"convert 'my clip' - {COPY}")
    assert fitting.stdout == data
    assert re.search(f"warning.*{kind}.*ffmpeg -i", fitting.stderr, re.S)
    assert run(f"convert 'my clip' - {COPY} --raw --quiet").stderr == ""


def test_misleading_output_name():
    for extension in ("mp4", "M4V", "ts", "h264", "ivf", "pgm", "avif"):
        assert "gets raw frames" in run(f"convert - out.{extension} {COPY} --quiet", b"abcd").stderr
    for name in ("out", "out.", "out.yuv", "out.rgb", "out.v210", "out.bin"):
        assert run(f"convert - {name} {COPY} --quiet", b"abcd").stderr == ""
    assert "one file" in run(f"convert - f%03d.y4m {COPY} --quiet", b"abcd").stderr
