"""Limits are enforced before memory is taken, and memory does not grow with a clip's length."""

import os
import re
import resource
import zlib
from pathlib import Path
from subprocess import PIPE

import pytest
from pictures import GRAY, RGBA, chunk, png
from program import refusal, run, start, write, y4m


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (64 << 20, 64 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


@pytest.mark.parametrize("name", ["in.dat", "-"])
@pytest.mark.parametrize(
    ("data", "flags", "cause"),
    [
        (y4m("W65535 H65535 C444p16", b"x"), "", "limit is 2 GiB"),
        (y4m("W65536 H2", b"x"), "", "limit of 65535"),
        (y4m("W99999999999999999999999 H2", b"x"), "", "limit of 65535"),
        (y4m("W40000 H40000 Cmono", b"x"), "--to rgba", "limit is 2 GiB"),
        (y4m("W2 H2 X" + "x" * 70000), "", "limit of 65536 bytes"),
        (y4m("W2 H2") + b"FRAME " + b"x" * 70000, "", "limit of 65536 bytes"),
        (png(65536, 1, 8, GRAY, []), "", "limit is 65535"),
        (png(2**31 - 1, 2**31 - 1, 8, GRAY, []), "", "limit is 65535"),
        (png(65535, 65535, 16, RGBA, []), "", "limit is 2 GiB"),
        (b"raw", "--from rgba --size 65535x65535", "limit is 2 GiB"),
        (b"raw", "--from gray --size 1x9 --in-stride 2000000000", "limit is 2 GiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_past_a_limit(name, data, flags, cause):
    write("in.dat", data)
    assert cause in refusal(f"convert {name} out.raw --to gray {flags} --threads 1", 1, data, preexec_fn=capped)


@pytest.mark.parametrize(
    ("data", "flags", "cause"),
    [
        (y4m("W30000 H30000 Cmono", b"x"), "", "1 of the 900000000 bytes"),
        (png(30000, 30000, 8, GRAY, []), "", "too short"),
        (b"raw", "--from gray --size 30000x30000", "3 of the 900000000 bytes"),
    ],
    ids=["y4m", "png", "raw"],
)
def test_short_file_that_promises_a_large_frame(data, flags, cause):
    write("in.dat", data)
    assert cause in refusal(f"convert in.dat out.raw --to gray {flags} --threads 1", 1, preexec_fn=capped)


def test_text_in_a_png_is_not_inflated():
    text = chunk(b"zTXt", b"key\0\0" + zlib.compress(bytes(7_000_000)))
    picture = png(1, 1, 8, GRAY, [[42]], text * 200)
    assert run("convert - - --to gray --threads 1", picture, preexec_fn=capped).stdout == b"*"


def test_lack_of_memory_is_reported():
    assert "out of memory" in refusal(
        "generate red out.raw --to rgba --size 9000x9000 --threads 1", 1, preexec_fn=capped
    )


def peak_bytes(frames, frame_bytes):
    with open("in.raw", "wb") as file:
        file.truncate((frames + 8) * frame_bytes)
    no_gpu = {**os.environ, "PIXMILL_CUDA_DRIVER": "./absent.so"}
    with start("convert in.raw - --from gray --to gray --size 2048x1024", stdout=PIPE, env=no_gpu) as process:
        for _ in range(frames):
            assert len(process.stdout.read(frame_bytes)) == frame_bytes
        # The frames that are left keep it alive: the peak that wait4 reports would include this interpreter's.
        status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) * 1024


def test_peak_memory_is_the_same_for_30_frames_and_300():
    frame_bytes = 2048 * 1024
    short, long = peak_bytes(30, frame_bytes), peak_bytes(300, frame_bytes)
    assert abs(long - short) <= frame_bytes + (1 << 20)
    assert long < 5 * frame_bytes + (12 << 20)


def test_a_thread_that_cannot_start_is_named():
    def no_room_for_a_stack():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))

    line = "convert - out.raw --from gray --to gray --size 1x1"
    assert "cannot start a thread" in refusal(line, 1, b"a", preexec_fn=no_room_for_a_stack)


def test_out_of_memory_names_the_frames_that_were_kept():
    """The second output buffer is the first thing that there is no room for."""

    def room_for_one_output_frame():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))
        resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))

    line = "convert - out.raw --from gray --to gray --size 1x1 --out-stride 300000000 --backend cpu"
    done = run(line, b"ab", 1, preexec_fn=room_for_one_output_frame, env={**os.environ, "MALLOC_ARENA_MAX": "1"})
    os.remove("out.raw.partial")
    assert done.stderr.endswith("out of memory\nWrote 1 whole frame to out.raw.partial.\n")
