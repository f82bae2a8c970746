"""The CUDA back end's path through the program, with stand-ins for the driver that CTest names."""

import os
import re

import pytest
from program import noise, refusal, run, write


def with_driver(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} names no driver")
    return {**os.environ, "PIXMILL_CUDA_DRIVER": os.environ[variable]}


@pytest.mark.parametrize(
    "line",
    [
        "convert in.raw - --from rgbaf32le --size 256x64 --to nv12 --out-stride 300",
        "convert in.raw - --from rgba --size 256x256 --crop 2,2,16x4 --to v210",
        "generate bars - --size 16x4 --to v210 --frames 3",
        "generate red - --size 16x4 --to v210 --frames 3",
    ],
)
def test_frames_are_pinned_and_get_the_same_bytes(line):
    write("in.raw", noise(3 * 256 * 1024))
    done = run(f"{line} --backend cuda --device 1 --stats", env=with_driver("PIXMILL_STAND_IN"))
    assert done.stdout == run(f"{line} --backend reference").stdout
    assert re.search(r"back end cuda.* staging 0\.000 ms.* 3 frames on a GPU", done.stderr, re.S)


def test_missing_driver_is_named():
    environment = {**os.environ, "PIXMILL_CUDA_DRIVER": "./absent.so"}
    assert "driver" in refusal("generate red out.raw --size 2x2 --to nv12 --backend cuda", 1, env=environment)
    assert re.search(rb"cuda +unavailable: .*driver", run("devices", env=environment).stdout)


def test_check_passes_a_sound_gpu():
    done = run("check --backend cuda --device 1 --pairs 4", env=with_driver("PIXMILL_STAND_IN"))
    assert re.fullmatch(rb"cuda +1 .*: ok, 4 conversions equal the reference\n", done.stdout)


def test_check_catches_a_faulty_gpu():
    report = run("check --device 0 --pairs 4", status=1, env=with_driver("PIXMILL_IDLE_DRIVER")).stdout.decode()
    assert re.search(r"cpu .*: ok", report)
    flags = re.search(r"cuda .*FAILED 4 of 4 .* should be \d+\n  with (.*)", report)[1]
    run(f"explain {flags}")


def test_check_tries_light_and_names_its_flags() -> None:
    faulty = with_driver("PIXMILL_IDLE_DRIVER")
    reports = (
        run(f"check --backend cuda --device 0 --pairs 1 --seed {seed}", status=1, env=faulty) for seed in range(50)
    )
    flags = next(done.stdout.decode().split("with ")[1] for done in reports if b"--out-transfer" in done.stdout)
    assert "transfer" in run(f"explain {flags}").stdout.decode()
