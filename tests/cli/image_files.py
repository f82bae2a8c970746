"""What the tests of DPX, TIFF and EXR share: other programs, and planes of noise."""

import functools
import random
import shlex
import subprocess

import pytest
from program import TIMEOUT, need, pack, run


def tool(line, data=b""):
    words = shlex.split(line)
    need(words[0])
    done = subprocess.run(words, input=data, capture_output=True, timeout=TIMEOUT)
    assert done.returncode == 0, done.stderr
    return done.stdout


def ffmpeg(line, data=b""):
    return tool(f"ffmpeg -v error -y {line}", data)


def magick(line, data=b""):
    return tool(f"convert {line}", data)


@functools.cache
def lack_of(container):
    message = run(f"generate red - --size 1x1 --container {container}", status=None).stderr
    return message if "built without" in message else ""


def need_support(container):
    if lack_of(container):
        pytest.skip(lack_of(container))


def codes(count, bits, seed=1):
    generator = random.Random(seed)
    return [generator.getrandbits(bits) for _ in range(count)]


def samples(values, bits):
    return pack("B" if bits <= 8 else "H", values)


def decoded(name, to, flags="", data=b""):
    return run(f"convert {name} - --to {to} {flags}", data).stdout


def y4m_header(name, flags=""):
    """The tags that pixmill passes on from a file."""
    return run(f"convert {name} - --to yuv444p --container y4m {flags}").stdout.split(b"\n")[0].decode()
