"""Threads, fork, exit and unloading, each in processes of its own. CUDA is the stand-in unless a GPU is required."""

import functools
import json
import os
import subprocess
from pathlib import Path

import pytest

BIN = Path(os.environ["PIXMILL_BIN"])
REAL_GPU = "PIXMILL_REQUIRE_GPU" in os.environ
ENVIRONMENT = os.environ | ({} if REAL_GPU else {"PIXMILL_CUDA_DRIVER": os.environ["PIXMILL_STAND_IN"]})
NO_SHADER_CACHE = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0", "CUDA_CACHE_DISABLE": "1"}
SEEDS = 300 if "PIXMILL_LONG_TESTS" in os.environ else 6 if REAL_GPU else 24
SKIPPED = 77
CPU, VULKAN = 2, 4


def start(program, *arguments, **variables):
    command = [BIN / program, *map(str, arguments)]
    return subprocess.run(
        command, env=ENVIRONMENT | variables, capture_output=True, text=True, timeout=300, check=False
    )


def run(program, *arguments, **variables):
    result = start(program, *arguments, **variables)
    if result.returncode == SKIPPED and not REAL_GPU:
        pytest.skip(result.stderr)
    assert result.returncode == 0, result.stderr
    return result.stdout


@functools.cache
def has_vulkan():
    return REAL_GPU or start("exit_during_work", "vulkan", "main", 0).returncode != SKIPPED


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_life(seed):
    # A software Vulkan driver is slow to start, so it is in only some lives.
    vulkan = ["vulkan"] if seed % 3 == 0 and has_vulkan() else []
    run("random_life", seed, "auto", "reference", "cpu", "cuda", *vulkan)


@pytest.mark.parametrize("backend", ["cpu", "cuda", "vulkan"])
@pytest.mark.parametrize("who", ["main", "submitter", "stranger"])
def test_exit_waits_for_a_queues_first_jobs(backend, who):
    for microseconds in (0, 10_000):
        run("exit_during_work", backend, who, microseconds, **NO_SHADER_CACHE)


def test_a_log_callback_may_exit():
    run("exit_during_work", "cpu", "log", 0)


@pytest.mark.parametrize("library", ["PIXMILL_LIBRARY", "PIXMILL_PLUG_IN"])
@pytest.mark.parametrize("backend", [CPU, VULKAN])
def test_loading_and_unloading_leaks_nothing(library, backend):
    cycles, threads, heap_bytes = map(int, run("plug_in_scanner", os.environ[library], backend).split())
    assert threads <= 0
    # The allocator's own lists move a little, and Mesa's software driver keeps 5 KB for each shader that it compiles.
    assert heap_bytes / cycles < (256 if backend == CPU else 16384)


def test_a_vulkan_portability_driver_is_used(tmp_path):
    manifests = list(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"))
    if not manifests or not has_vulkan():
        pytest.skip("Mesa's software Vulkan driver is not installed")
    manifest = json.loads(manifests[0].read_text())
    manifest["file_format_version"] = "1.0.1"
    manifest["ICD"]["is_portability_driver"] = True
    path = tmp_path / "portability.json"
    path.write_text(json.dumps(manifest))
    result = start("exit_during_work", "vulkan", "main", 0, VK_ICD_FILENAMES=str(path), VK_DRIVER_FILES=str(path))
    assert result.returncode == 0, result.stderr
