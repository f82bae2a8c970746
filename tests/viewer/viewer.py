"""Runs the built viewer. PIXMILL_VIEW and PIXMILL name the programs; the defaults are in build/bin."""

import os
import random
import shlex
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

BUILT = Path(__file__).resolve().parents[2] / "build/bin"
PIXMILL = Path(os.environ.get("PIXMILL", BUILT / "pixmill")).resolve()
VIEWER = Path(os.environ.get("PIXMILL_VIEW", BUILT / "pixmill-view")).resolve()
TIMEOUT = 120
BACKGROUND = (32, 32, 32)


def on_lavapipe(**changes):
    """An environment with Mesa's software driver under the validation layers, which print to standard output."""
    drivers = sorted(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    if not drivers or not Path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json").exists():
        pytest.skip("lavapipe or the validation layers are not installed")
    return {
        **{name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")},
        "VK_ICD_FILENAMES": ":".join(map(str, drivers)),
        "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
        "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
        "PIXMILL_CUDA_DRIVER": "no-such-driver",
        "ASAN_OPTIONS": "detect_leaks=0:exitcode=99",
        "UBSAN_OPTIONS": "exitcode=99",
        **changes,
    }


def command(line):
    return [str(VIEWER), *shlex.split(line)]


def run(line, status=0, env=None):
    done = subprocess.run(
        command(line), env=env or on_lavapipe(), stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT
    )
    output, errors = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, output + errors
    assert "Validation" not in output + errors
    return output, errors


def pixmill(line, data=b""):
    call = [str(PIXMILL), *shlex.split(line)]
    return subprocess.run(call, input=data, capture_output=True, check=True, timeout=TIMEOUT).stdout


@dataclass
class Picture:
    width: int
    height: int
    rgb: bytes

    def at(self, x, y):
        start = 3 * (y * self.width + x)
        return tuple(self.rgb[start : start + 3])

    def pixels(self):
        return list(struct.iter_unpack("3B", self.rgb))


def saved(line, env=None):
    """The picture and the messages of a headless run."""
    _, errors = run(f"{line} --png shot.png --force", env=env)
    width, height = struct.unpack_from(">II", Path("shot.png").read_bytes(), 16)
    return Picture(width, height, pixmill("convert shot.png - --to rgb24")), errors


def decoded(frame, flags):
    return pixmill(f"convert - - --to rgb24 {flags}", frame)


def noise(count, seed=1):
    return random.Random(seed).randbytes(count)


def y4m(tags, frames):
    return f"YUV4MPEG2 {tags}\n".encode() + b"".join(b"FRAME\n" + frame for frame in frames)
