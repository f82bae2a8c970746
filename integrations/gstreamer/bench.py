#!/usr/bin/env python3
"""Times pixmillconvert beside videoconvert. GST_PLUGIN_PATH must lead to the plug-in, unless it is installed."""

import argparse
import json
import os
import re
import statistics
import subprocess

PAIRS = [
    # Decoders and cameras to a screen or to a program.
    ("I420", "BGRx"),
    ("I420", "RGB"),
    ("NV12", "RGBA"),
    ("NV12", "BGR"),
    ("YUY2", "BGRx"),
    ("P010_10LE", "RGBA64_LE"),
    # Screens and cameras to an encoder.
    ("BGRx", "I420"),
    ("BGRx", "NV12"),
    ("RGB", "I420"),
    ("YUY2", "I420"),
    ("UYVY", "I420"),
    ("YUY2", "NV12"),
    ("v210", "P010_10LE"),
    ("I420_10LE", "I420"),
    # Repacks, for most of which videoconvert has a short cut.
    ("I420", "NV12"),
    ("NV12", "I420"),
    ("I420", "YV12"),
    ("YUY2", "UYVY"),
    ("UYVY", "Y42B"),
    ("Y42B", "YUY2"),
    ("BGRA", "RGBA"),
    ("RGB", "BGRx"),
    ("I420_10LE", "P010_10LE"),
    ("v210", "I422_10LE"),
    ("I422_10LE", "v210"),
]
SIZES = ["640x360", "1280x720", "1920x1080"]
ELEMENTS = ["videoconvert", "pixmillconvert"]


def frame_times(element: str, source: str, target: str, size: str, arguments: argparse.Namespace) -> list[float]:
    """The milliseconds that each buffer spends inside the element, as GStreamer's latency tracer sees them."""
    width, height = size.split("x")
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


def measure(source: str, target: str, size: str, arguments: argparse.Namespace) -> dict[str, float]:
    times: dict[str, list[float]] = {element: [] for element in ELEMENTS}
    for _ in range(arguments.rounds):
        for element in ELEMENTS:
            times[element] += frame_times(element, source, target, size, arguments)
    summary = min if arguments.least else statistics.median
    return {f"{element}_ms": summary(times[element]) for element in ELEMENTS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", nargs="+", default=SIZES, metavar="WxH")
    parser.add_argument("--pair", nargs=2, action="append", metavar=("FROM", "TO"), help="instead of the usual pairs")
    parser.add_argument("--least", action="store_true", help="the least time, not the median, for a busy machine")
    parser.add_argument("--frames", type=int, default=30, help="frames in one run of a pipeline")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each element, which take turns")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()

    pairs = arguments.pair or PAIRS
    results = {(*pair, size): measure(pair[0], pair[1], size, arguments) for pair in pairs for size in arguments.size}
    if arguments.json:
        keys = ("from", "to", "size")
        print(json.dumps([dict(zip(keys, case, strict=True)) | row for case, row in results.items()]))
        return
    ratios = {case: row["pixmillconvert_ms"] / row["videoconvert_ms"] for case, row in results.items()}
    print("Milliseconds of pixmillconvert / videoconvert, and their ratio.\n")
    print(f"| From | To | {' | '.join(arguments.size)} |\n|---|---|{'--:|' * len(arguments.size)}")
    for source, target in pairs:
        cases = [(source, target, size) for size in arguments.size]
        cell = "{pixmillconvert_ms:.3f} / {videoconvert_ms:.3f} = {:.2f}"
        print(f"| {source} | {target} |", " | ".join(cell.format(ratios[c], **results[c]) for c in cases), "|")
    worst = max(ratios, key=ratios.__getitem__)
    print(f"\nMedian ratio {statistics.median(ratios.values()):.2f}; worst {ratios[worst]:.2f} ({', '.join(worst)}).")


if __name__ == "__main__":
    main()
