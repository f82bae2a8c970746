"""Runs the built program. PIXMILL names it; the default is build/bin/pixmill."""

import json
import os
import random
import shlex
import shutil
import struct
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PIXMILL = Path(os.environ.get("PIXMILL", ROOT / "build/bin/pixmill")).resolve()
TIMEOUT = 120

# A sanitizer's own status would be 1, which many tests expect.
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    os.environ[variable] = os.environ.get(variable, "") + ":exitcode=99"


def command(line):
    return [str(PIXMILL), *shlex.split(line)]


def run(line, data=b"", status=0, **options):
    """The finished process, with its stderr as text. `data` arrives through a pipe. A status of None is any of ours."""
    if "stdin" not in options:
        options["input"] = data
    options.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run(command(line), stderr=subprocess.PIPE, timeout=TIMEOUT, **options)
    done.stderr = done.stderr.decode()
    assert done.returncode in ((0, 1, 2) if status is None else (status,)), done.stderr
    return done


def convert(flags, data):
    return run(f"convert - - {flags}", data).stdout


def refusal(line, status, data=b"", **options):
    """The message of a call that must fail and write nothing."""
    before = sorted(os.listdir())
    done = run(line, data, status, **options)
    assert not done.stdout
    assert sorted(os.listdir()) == before
    return done.stderr


def answer(line, status=0):
    return json.loads(run(f"{line} --json", status=status).stdout)


def start(line, **options):
    return subprocess.Popen(command(line), **{"stderr": subprocess.PIPE, **options})


def shell(script):
    """Standard output and error of a bash script that has pixmill on its PATH and must succeed throughout."""
    environment = {**os.environ, "PATH": f"{PIXMILL.parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=environment,
        timeout=TIMEOUT,
    )
    done.stderr = done.stderr.decode(errors="replace")
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    return done


def need(*tools):
    for tool in tools:
        if shutil.which(tool) is None:
            pytest.skip(f"{tool} is not installed")


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def noise(count, seed=1):
    return random.Random(seed).randbytes(count)


def pack(code, values):
    return struct.pack(f"<{len(values)}{code}", *values)


def unpack(code, data):
    return [value for (value,) in struct.iter_unpack(f"<{code}", data)]


def y4m(tags, *frames):
    return f"YUV4MPEG2 {tags}\n".encode() + b"".join(b"FRAME\n" + frame for frame in frames)


def tags_of(stream):
    return stream.split(b"\n")[0].decode().split()[1:]


def write(name, data):
    Path(name).write_bytes(data)
    return data


def read(name):
    return Path(name).read_bytes()
