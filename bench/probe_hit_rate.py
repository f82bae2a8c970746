#!/usr/bin/env python3
"""Measures how often `pixmill probe` puts the right reading first, on dumps that FFmpeg makes from photographs."""

import argparse
import json
import random
import resource
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FORMATS = (
    "yuv420p nv12 nv21 yuv422p yuv444p yuyv422 uyvy422 p010le yuv420p10le yuv422p10le "
    "v210 rgb24 bgr24 rgba bgra argb rgb565le rgb48le gray gray16le"
)
USUAL_SIZES = [(352, 288), (640, 360), (640, 480), (720, 576), (1280, 720), (1366, 768), (1920, 1080)]


@dataclass
class Case:
    photograph: Path
    format: str
    width: int
    height: int
    frames: int
    padding: str  # "none", "zeros" or "noise"


def output_of(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout


def choose_case(photograph: Path, name: str, chance: random.Random) -> Case:
    width, height = chance.choice(USUAL_SIZES)
    if chance.random() < 0.5:
        width = 2 * chance.randrange(100, 800)
        height = 2 * round(width / chance.uniform(0.6, 2.4) / 2)
    padding = chance.choice(["none", "none", "none", "zeros", "zeros", "noise"])
    return Case(photograph, name, width, height, chance.choice([1, 1, 2, 3, 5]), padding)


def tight_frames(case: Case) -> bytes:
    """The camera pans by a few pixels a frame."""
    width, height = case.width, case.height
    filters = (
        f"scale={width + 16}:{height + 8}:force_original_aspect_ratio=increase,format=rgb48le,"
        f"loop={case.frames - 1}:1,crop={width}:{height}:(iw-ow)/2-8+3*n:(ih-oh)/2-4+n"
    )
    coding = ["-c:v", "v210"] if case.format == "v210" else ["-pix_fmt", case.format]
    return output_of("ffmpeg", "-v", "error", "-i", case.photograph, "-vf", filters, *coding, "-f", "rawvideo", "-")


def make_dump(pixmill: str, case: Case, chance: random.Random) -> tuple[bytes, list[int]]:
    """The bytes, and the planes' strides."""
    [layout] = json.loads(output_of(pixmill, "formats", case.format, "--size", f"{case.width}x{case.height}", "--json"))
    tight, strides = tight_frames(case), layout["strides"]
    if case.padding == "none":
        return tight, strides
    alignment = 256 if case.format == "v210" else chance.choice([64, 128, 256])
    stride = (strides[0] // alignment + 1) * alignment
    stored_rows = chance.choice([case.height, -(-case.height // 16) * 16])
    padded = [stride * each // strides[0] for each in strides]
    filler = chance.randbytes if case.padding == "noise" else bytes
    starts = [*layout["offsets"], layout["frame_bytes"]]
    pieces = []
    for frame in range(0, len(tight), layout["frame_bytes"]):
        for plane, (old, new) in enumerate(zip(strides, padded, strict=True)):
            rows = range(frame + starts[plane], frame + starts[plane + 1], old)
            pieces += [tight[row : row + old] + filler(new - old) for row in rows]
            pieces.append(filler(new * (len(rows) * stored_rows // case.height - len(rows))))
    return b"".join(pieces), padded


def is_right(reading: dict[str, Any], case: Case, strides: list[int]) -> bool:
    found = (reading["width"], reading["height"], reading["strides"], reading["frames"], reading["offset"])
    wanted = (case.width, case.height, strides, case.frames, 0)
    return found == wanted and case.format in [reading["format"], *reading["alike"]]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photographs", nargs="+", type=Path)
    parser.add_argument("--pixmill", default="build/bin/pixmill")
    parser.add_argument("--rounds", type=int, default=10, help="dumps of each format")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    tried: Counter[str] = Counter()
    right: Counter[str] = Counter()
    times = []
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "dump"
        for name in FORMATS.split() * arguments.rounds:
            case = choose_case(chance.choice(arguments.photographs), name, chance)
            data, strides = make_dump(arguments.pixmill, case, chance)
            dump.write_bytes(data)
            start = cpu_seconds()
            done = subprocess.run([arguments.pixmill, "probe", dump, "--json"], stdout=subprocess.PIPE, check=False)
            times.append(cpu_seconds() - start)
            first = json.loads(done.stdout)[:1]
            hit = any(is_right(reading, case, strides) for reading in first)
            size = "usual size" if (case.width, case.height) in USUAL_SIZES else "unusual size"
            sure = "said sure" if first and first[0]["sure"] else "said unsure"
            groups = ["all", size, f"padding: {case.padding}", sure, f"format: {name}"]
            tried.update(groups)
            right.update(groups if hit else [])
            if not hit:
                print(f"missed {case}, strides {strides}, {sure}:", *[each["flags"] for each in first], flush=True)
    for group in sorted(tried):
        print(f"{group:24} {right[group]:4} of {tried[group]}")
    print(f"CPU time: median {sorted(times)[len(times) // 2]:.2f} s, most {max(times):.2f} s")


if __name__ == "__main__":
    main()
