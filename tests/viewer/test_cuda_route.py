"""The fractal's two routes on a GPU that both CUDA and Vulkan drive."""

import json
import os
import subprocess

import pytest
from viewer import command, run, saved

# The share of pixels that may differ: Vulkan may flush denormals, and CUDA does not.
TOLERANCE = 0.001


@pytest.fixture(autouse=True, scope="module")
def need_both_routes():
    done = subprocess.run(command("sweep --size 1x1 --iterations 1 --rounds 1 --json"), capture_output=True, text=True)
    if "cuda_kernel_ms" not in done.stdout:
        (pytest.fail if "PIXMILL_REQUIRE_GPU" in os.environ else pytest.skip)(done.stderr)


@pytest.mark.parametrize(
    ("width", "height", "view"), [(1, 1, ""), (1001, 563, ""), (333, 777, "--center=-0.7436,0.1318 --height 0.001")]
)
def test_both_routes_draw_one_picture(width, height, view):
    rows = json.loads(run(f"sweep --size {width}x{height} {view} --rounds 3 --json", env=os.environ)[0])
    assert len(rows) == 13
    for row in rows:
        assert row["differing_pixels"] <= TOLERANCE * width * height
        assert min(row["shader_ms"], row["cuda_kernel_ms"], row["hand_over_ms"]) > 0


def test_a_key_switches_routes_and_the_next_picture_is_fresh():
    by_cuda, status = saved("mandelbrot --window 203x101 --keys c+ci", os.environ)
    assert "CUDA kernel" in status
    assert "no hand-over" not in status
    by_shader, status = saved("mandelbrot --window 203x101 --route shader --keys +i", os.environ)
    assert "HLSL shader" in status
    assert len(set(by_shader.pixels())) > 50
    assert sum(a != b for a, b in zip(by_cuda.pixels(), by_shader.pixels(), strict=True)) <= TOLERANCE * 203 * 101
