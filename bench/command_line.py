#!/usr/bin/env python3
"""Times the whole processes of pixmill and ffmpeg on the same jobs, from a file to a pipe, and prints JSON."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

REPACKS = [("uyvy422", "yuyv422"), ("nv12", "yuv420p"), ("yuv420p10le", "p010le"), ("v210", "yuv422p10le")]
WITH_MATRIX = [("nv12", "rgb24"), ("bgra", "nv12"), ("p010le", "rgb48le"), ("rgb48le", "yuv444p12le")]


@dataclass
class Runner:
    program: str
    settings: str
    command: list[str]
    times_ms: list[float] = field(default_factory=list)

    def run(self, expected_bytes: int) -> None:
        """Reads all the output, as the next program in a pipe would."""
        buffer = bytearray(1 << 20)
        received = 0
        start = time.perf_counter()
        with subprocess.Popen(self.command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            with open(process.stdout.fileno(), "rb", buffering=0, closefd=False) as pipe:
                while count := pipe.readinto(buffer):
                    received += count
        self.times_ms.append(1000 * (time.perf_counter() - start))
        if process.returncode != 0 or received != expected_bytes:
            sys.exit(f"{' '.join(self.command)}: status {process.returncode}, {received} of {expected_bytes} bytes")


def output_of(*command: str) -> bytes:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def runners(arguments: argparse.Namespace, clip: Path, source: str, destination: str) -> list[Runner]:
    size = arguments.size
    pixmill = [arguments.pixmill, "convert", str(clip), "-", "--quiet"]
    pixmill += ["--from", source, "--size", size, "--to", destination]
    all_runners = [Runner("pixmill", "", pixmill)]

    reader = ["-f", "v210"] if source == "v210" else ["-f", "rawvideo", "-pixel_format", source]
    for flags in ["bicubic", "neighbor"]:
        ffmpeg = [arguments.ffmpeg, "-v", "error", *reader, "-video_size", size, "-i", str(clip)]
        ffmpeg += ["-vf", f"scale=flags={flags}:in_color_matrix=bt709:out_color_matrix=bt709"]
        all_runners.append(Runner("ffmpeg", flags, [*ffmpeg, "-pix_fmt", destination, "-f", "rawvideo", "-"]))
    return all_runners


def time_pair(arguments: argparse.Namespace, source: str, destination: str) -> list[Runner]:
    def one_frame(pixel_format: str) -> bytes:
        generate = [arguments.pixmill, "generate", "mandelbrot", "-", "--quiet"]
        return output_of(*generate, "--to", pixel_format, "--size", arguments.size)

    expected_bytes = arguments.frames * len(one_frame(destination))
    with tempfile.TemporaryDirectory(prefix="pixmill-bench-") as folder:
        clip = Path(folder) / "clip.raw"
        with clip.open("wb") as file:
            file.writelines([one_frame(source)] * arguments.frames)
        programs = runners(arguments, clip, source, destination)
        for _ in range(arguments.runs):
            for runner in programs:
                runner.run(expected_bytes)
    return programs


def measure(arguments: argparse.Namespace) -> list[dict[str, Any]]:
    probe = [arguments.pixmill, "bench", "--from", "gray", "--to", "gray", "--json", "--size", arguments.size]
    facts = json.loads(output_of(*probe, "--seconds", "0.001", "--rotate", "1"))[0]
    arguments.size = f"{facts['width']}x{facts['height']}"
    versions = {
        "pixmill": output_of(arguments.pixmill, "--version").decode().split()[-1],
        "ffmpeg": output_of(arguments.ffmpeg, "-version").decode().split()[2],
    }
    method = f"whole process, default threads, from a cached file to a pipe; median of {arguments.runs} runs in turns"
    rows = []
    for source, destination in REPACKS + WITH_MATRIX:
        print(f"  {source} to {destination}", file=sys.stderr)
        for runner in time_pair(arguments, source, destination):
            rows.append(
                {
                    "from": source,
                    "to": destination,
                    "width": facts["width"],
                    "height": facts["height"],
                    "frames": arguments.frames,
                    "matrix": (source, destination) in WITH_MATRIX,
                    "program": runner.program,
                    "version": versions[runner.program],
                    "settings": runner.settings,
                    "ms": statistics.median(runner.times_ms),
                    "machine": facts["machine"],
                    "method": method,
                }
            )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pixmill", default=str(Path(__file__).resolve().parents[1] / "build/bin/pixmill"))
    parser.add_argument("--ffmpeg", default="ffmpeg")
    parser.add_argument("--size", default="3840x2160")
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.frames < 1 or arguments.runs < 1:
        parser.error("--frames and --runs count from 1")
    for program in (arguments.pixmill, arguments.ffmpeg):
        if shutil.which(program) is None:
            parser.error(f"cannot run {program}")
    try:
        print(json.dumps(measure(arguments), indent=1))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
