"""What a user does outside the checkout: runs commands, and copies code from the manual."""

import os
import re
import subprocess
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["PIXMILL_BUILD"]).resolve()
PRINTED = "Y 940, Cr 512\n"


def run(*command, cwd=None, **environment):
    settings = os.environ | {name: str(value) for name, value in environment.items()}
    result = subprocess.run(command, cwd=cwd, env=settings, capture_output=True, text=True, check=False)
    assert result.returncode == 0, f"{command}\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}"
    return result.stdout


def from_manual(page, title):
    """The code block whose first line is a comment that holds the title."""
    blocks = re.findall(r"^```\w+\n(.*?)^```", (PROJECT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)
    (block,) = [block for block in blocks if block.partition("\n")[0].strip("#/* ") == title]
    return block


def write_example(folder, cmake_title):
    for name in ("main.c", "main.cpp"):
        (folder / name).write_text(from_manual("library.md", name))
    (folder / "CMakeLists.txt").write_text(from_manual("library.md", cmake_title))


def build_example(folder, *settings):
    run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release", *settings)
    run("cmake", "--build", folder / "build")


def dynamic(path, tag):
    return re.findall(rf"\({tag}\).*\[(.*)\]", run("readelf", "-d", path, LC_ALL="C"))


def check_main_job(program, folder):
    size = ["--size", "1920x1080"]
    (folder / "white.raw").write_bytes(bytes.fromhex("00000000 00000000 0000803f 0000803f") * (1920 * 1080))
    run(
        program,
        "convert",
        "white.raw",
        "out.raw",
        "--from",
        "vuya_4444_32f_709",
        "--to",
        "yuv420p10le",
        *size,
        cwd=folder,
    )
    luma, chroma = (940).to_bytes(2, "little"), (512).to_bytes(2, "little")
    is_white = (folder / "out.raw").read_bytes() == luma * (1920 * 1080) + chroma * (1920 * 540)
    assert is_white
