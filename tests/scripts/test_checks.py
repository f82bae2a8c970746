"""The checks that CI runs find what they are for."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


def run(script, *arguments, **environment):
    settings = os.environ | {"PIXMILL_VECTORS": ""} | environment
    command = [sys.executable, SCRIPTS / script, *arguments]
    return subprocess.run(command, env=settings, capture_output=True, text=True, check=False)


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_the_project_keeps_to_its_layers():
    result = run("check_layers.py")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("source", "header", "spelling", "allowed"),
    [
        ("src/engine/a.cpp", "src/plan/b.hpp", '"plan/b.hpp"', True),
        ("src/plan/a.cpp", "src/engine/b.hpp", '"engine/b.hpp"', False),
        ("src/plan/a.cpp", "src/engine/b.hpp", '"../engine/b.hpp"', False),
        ("src/kernel/a.cpp", "src/drivers/b.hpp", "<drivers/b.hpp>", False),
        ("src/misc/a.cpp", "src/plan/b.hpp", '"plan/b.hpp"', False),
        ("src/backends/cpu/a.cpp", "src/backends/cuda/b.hpp", '"backends/cuda/b.hpp"', False),
        ("src/backends/registry.cpp", "src/backends/cuda/b.hpp", '"backends/cuda/b.hpp"', True),
        ("src/engine/a.cpp", "src/backends/cuda/b.hpp", '"backends/cuda/b.hpp"', False),
        ("src/transfer/a.cpp", "src/drivers/b.hpp", '"drivers/b.hpp"', False),
        ("src/api/a.cpp", "apps/shared/clips/b.hpp", '"clips/b.hpp"', False),
        ("include/pixmill/a.hpp", "src/common/b.hpp", '"common/b.hpp"', False),
        ("apps/viewer/a.cpp", "src/drivers/b.hpp", '"drivers/b.hpp"', True),
        ("apps/viewer/a.cpp", "apps/cli/commands/b.hpp", '"commands/b.hpp"', False),
        ("bench/a.cpp", "src/common/b.hpp", '"common/b.hpp"', False),
        ("apps/shared/clips/a.cpp", "apps/shared/flags/b.hpp", '"flags/b.hpp"', False),
        ("examples/a.c", "apps/shared/clips/b.hpp", '"clips/b.hpp"', False),
    ],
)
def test_the_direction_of_an_include(tmp_path, source, header, spelling, allowed):
    write(tmp_path / header)
    write(tmp_path / source, f"#include <vector>\n#include {spelling}\n")
    result = run("check_layers.py", tmp_path)
    assert result.returncode == (0 if allowed else 1)
    assert result.stderr.startswith(f"{source}:2: includes {header}, but") != allowed


def gtest_log(reason):
    return (
        "[ RUN      ] Suite.Passes\n[       OK ] Suite.Passes (0 ms)\n"
        f"[ RUN      ] Suite.Case\na_test.cpp:9: Skipped\n{reason}\n[  SKIPPED ] Suite.Case (0 ms)\n"
        "[  SKIPPED ] 1 test, listed below:\n[  SKIPPED ] Suite.Case\n"
    )


def pytest_log(reason):
    return f"SKIPPED [2] test_a.py:9: {reason}\n1 passed, 2 skipped in 0.1s\n"


@pytest.mark.parametrize(("log", "test"), [(gtest_log, "Suite.Case"), (pytest_log, "test_a.py:9")])
@pytest.mark.parametrize(
    ("reason", "vectors", "status"),
    [
        ("no CUDA driver was found", "", 0),
        ("ptxas is not installed", "", 1),
        ("PIXMILL_VECTORS names no folder", "", 0),
        ("PIXMILL_VECTORS names no folder", "/vectors", 1),
    ],
)
def test_a_skip_is_listed_and_judged(tmp_path, log, test, reason, vectors, status):
    result = run("check_skips.py", write(tmp_path / "log", log(reason)), PIXMILL_VECTORS=vectors)
    assert result.returncode == status
    assert result.stdout == f"{'WRONGLY SKIPPED' if status else 'Skipped'}: {reason}\n  {test}\n"


def test_a_skip_without_a_reason_fails(tmp_path):
    assert run("check_skips.py", write(tmp_path / "log", "1 passed, 2 skipped in 0.1s\n")).returncode == 1


def test_files_that_the_build_leaves_out_fail(tmp_path):
    names = ["a/built_test.cpp", "a/absent_test.cpp", "a/test_run.py", "a/test_absent.py", "windows/test_other.py"]
    built, _, registered, *_ = [write(tmp_path / "tests" / name) for name in names]
    write(tmp_path / "build/compile_commands.json", json.dumps([{"file": str(built)}]))
    write(tmp_path / "build/CTestTestfile.cmake", f'add_test(one "{sys.executable}" "{registered}")')
    result = run("check_skips.py", write(tmp_path / "log"), "--root", tmp_path, "--build", tmp_path / "build")
    assert result.returncode == 1
    assert result.stdout.split("\n  ")[1:] == ["tests/a/absent_test.cpp", "tests/a/test_absent.py\n"]
