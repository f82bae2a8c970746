#!/usr/bin/env python3
"""Times pixmillconvert beside videoconvert. GST_PLUGIN_PATH must lead to the plug-in, unless it is installed."""

import argparse
import json
import os
import re
import statistics
import subprocess

CASES = [
    ("NV12", "RGBA"),
    ("I420", "BGRx"),
    ("BGRx", "NV12"),
    ("UYVY", "I420"),
    ("v210", "P010_10LE"),
    ("v210", "I422_10LE"),
    ("I422_10LE", "v210"),
    ("P010_10LE", "RGBA64_LE"),
]
ELEMENTS = ["videoconvert", "pixmillconvert"]


def frame_times(element: str, source: str, target: str, arguments: argparse.Namespace) -> list[float]:
    """The milliseconds that each buffer spends inside the element, as GStreamer's latency tracer sees them."""
    width, height = arguments.size.split("x")
    pipeline = (
        f"videotestsrc num-buffers=1 ! video/x-raw,format={source},width={width},height={height} "
        f"! imagefreeze num-buffers={arguments.frames} ! {element} name=timed n-threads={arguments.threads} "
        f"! video/x-raw,format={target} ! fakesink"
    )
    tracing = {"GST_TRACERS": "latency(flags=element)", "GST_DEBUG": "GST_TRACER:7", "GST_DEBUG_NO_COLOR": "1"}
    command = ["gst-launch-1.0", "-q", *pipeline.split()]
    result = subprocess.run(command, env=os.environ | tracing, capture_output=True, text=True, check=False)
    times = re.findall(r"element=\(string\)timed,.*? time=\(guint64\)(\d+)", result.stderr)
    if result.returncode != 0 or not times:
        raise SystemExit(f"This pipeline failed: {pipeline}\n{result.stderr[-500:]}")
    return [int(nanoseconds) / 1e6 for nanoseconds in times]


def measure(source: str, target: str, arguments: argparse.Namespace) -> dict[str, float]:
    times: dict[str, list[float]] = {element: [] for element in ELEMENTS}
    for _ in range(arguments.rounds):
        for element in ELEMENTS:
            times[element] += frame_times(element, source, target, arguments)
    return {f"{element}_ms": statistics.median(times[element]) for element in ELEMENTS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=30, help="frames in one run of a pipeline")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each element, which take turns")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()

    results = {case: measure(*case, arguments) for case in CASES}
    if arguments.json:
        print(json.dumps([{"from": source, "to": target, **row} for (source, target), row in results.items()]))
        return
    print("| From | To | videoconvert, ms | pixmillconvert, ms | Ratio |\n|---|---|--:|--:|--:|")
    for (source, target), row in results.items():
        theirs, ours = row.values()
        print(f"| {source} | {target} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
