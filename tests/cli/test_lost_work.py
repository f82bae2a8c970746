"""Interrupts and failures part-way keep what cannot be made again, and say where it is."""

import os
import resource
import signal
from pathlib import Path
from subprocess import PIPE

import pytest
from pictures import GRAY, decode, png
from program import TIMEOUT, noise, read, run, start, wait_until, write, y4m

COPY = "--from gray --to gray --size 4x1 --quiet"
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGALRM, signal.SIGUSR1, signal.SIGUSR2]


def start_interruptible(line, **options):
    def heed_signals():
        for number in SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    return start(line, bufsize=0, preexec_fn=heed_signals, **options)


def interrupt(process, number=signal.SIGINT):
    """The message. The signal comes twice, as it does under `timeout`."""
    process.send_signal(number)
    process.send_signal(number)
    assert process.wait(TIMEOUT) == -number
    return process.stderr.read().decode()


def hidden_files():
    return list(Path().glob(".pixmill-*"))


@pytest.mark.parametrize("number", SIGNALS)
def test_an_interrupted_recording_keeps_its_whole_frames(number):
    write("out.raw", b"earlier")
    frames = noise(40000)
    with start_interruptible(f"convert - out.raw {COPY} --force", stdin=PIPE) as process:
        process.stdin.write(frames[:4])
        wait_until(hidden_files)
        process.stdin.write(frames[4:] + b"ab")  # These may still be in the pipe when the signal comes.
        message = interrupt(process, number)
    assert message == "pixmill: interrupted\nWrote 10000 whole frames to out.raw.partial.\n"
    assert sorted(os.listdir()) == ["out.raw", "out.raw.partial"]
    assert (read("out.raw"), read("out.raw.partial")) == (b"earlier", frames)


def test_an_interrupted_recording_from_a_named_pipe_is_valid_y4m():
    os.mkfifo("camera")
    stream = y4m("W4 H1 F25:1 Ip A0:0 Cmono XCOLORRANGE=FULL", b"abcd", b"efgh")
    with start_interruptible("convert camera out.y4m --to gray") as process, open("camera", "wb", 0) as camera:
        camera.write(stream + b"FRAME\nij")
        wait_until(hidden_files)
        assert "2 whole frames to out.y4m.partial" in interrupt(process)
    assert read("out.y4m.partial") == stream


def test_a_device_that_never_pauses_can_be_interrupted():
    with start_interruptible(f"convert /dev/zero out.raw {COPY}") as process:
        wait_until(lambda: any(path.stat().st_size for path in hidden_files()))
        assert "out.raw.partial" in interrupt(process)
    assert os.listdir() == ["out.raw.partial"]


def test_an_interrupted_job_that_can_be_run_again_leaves_nothing():
    with start_interruptible("generate red out.raw --to gray --size 4x1 --frames 9999999999 --quiet") as process:
        wait_until(hidden_files)
        assert "No file was written" in interrupt(process)
    assert os.listdir() == []


def test_a_full_pipe_does_not_delay_an_interrupt():
    with start_interruptible("generate red - --to gray --size uhd --frames 99 --quiet", stdout=PIPE) as process:
        process.stdout.read(1)
        assert interrupt(process) == ""


@pytest.mark.parametrize("attempt", range(12))
def test_interrupted_numbered_pictures_leave_no_hidden_file(attempt):
    with start_interruptible("generate noise %d.png --size 2x2 --frames 9999999") as process:
        wait_until(Path(f"{attempt + 2}.png").exists)
        message = interrupt(process, SIGNALS[attempt % len(SIGNALS)])
    count = len(os.listdir())
    assert f"Wrote {count} whole frames to %d.png" in message
    assert all(decode(read(f"{number + 1}.png")) for number in range(count))


def test_a_full_disk_keeps_a_recordings_whole_frames():
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

    message = run(f"convert - out.raw {COPY}", b"abcdefghijkl", 1, preexec_fn=little_room).stderr
    assert "File too large\nWrote 2 whole frames to out.raw.partial" in message
    assert read("out.raw.partial") == b"abcdefgh"
    write("in.raw", b"abcdefghijkl")
    run(f"convert in.raw again.raw {COPY}", status=1, preexec_fn=little_room)
    assert sorted(os.listdir()) == ["in.raw", "out.raw.partial"]


@pytest.mark.parametrize("name", ["x" * 250, "x" * 255, "\N{SNOWMAN}" * 85, "x" * 247 + ".partial"], ids=range(4))
def test_a_long_name_is_shortened_for_the_partial_file(name):
    for count in (1, 2):
        message = run(f"convert - {name} {COPY}", b"abcde", 1).stderr
        assert "partial frame" in message
        assert read(message.split()[-1].removesuffix(".")) == b"abcd"
        assert len(os.listdir()) == count
    assert not Path(name).exists()


SIDE = 256
FRAME = noise(SIDE * SIDE)
PICTURE = png(SIDE, SIDE, 8, GRAY, [FRAME[row * SIDE :][:SIDE] for row in range(SIDE)])


@pytest.mark.parametrize("frames_left", [0, 150])
@pytest.mark.parametrize(
    ("header", "frame", "flags"),
    [
        (b"", FRAME, f"--from gray --size {SIDE}x{SIDE}"),
        (y4m(f"W{SIDE} H{SIDE} Cmono"), b"FRAME\n" + FRAME, ""),
        (b"", PICTURE, ""),
    ],
    ids=["raw", "y4m", "png"],
)
def test_an_input_that_is_cut_between_frames_is_a_failure(header, frame, flags, frames_left):
    write("in", header + frame * 200)
    with start(f"convert in - --to gray --container raw {flags}", stdout=PIPE, bufsize=0) as process:
        first = process.stdout.read(1)  # The full pipe then holds the program back, well before frame 150.
        os.truncate("in", frames_left and len(header) + len(frame) * frames_left)
        output, message = process.communicate(timeout=TIMEOUT)
    assert process.returncode == 1
    assert b"cut short" in message or b"partial frame" in message
    assert (first + output) == FRAME * (frames_left or (len(output) + 1) // len(FRAME))
