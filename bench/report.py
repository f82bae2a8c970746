#!/usr/bin/env python3
"""Prints Markdown tables of the JSON from `pixmill bench`, pixmill-peers and command_line.py, and draws a chart."""

import argparse
import json
import statistics
from pathlib import Path

import chart
from results import LONGEST_LISTING, Case, Row, cases, copy_share, device_title, frames_name, hardware, job_name, on_gpu


def table(head: list[str], lines: list[list[str]]) -> str:
    """A title that starts with > marks a column of numbers."""
    rule = ["--:" if title.startswith(">") else "---" for title in head]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [[title.lstrip(">") for title in head], rule, *lines])


def section(title: str, rows: list[Row], body: str) -> str:
    versions = sorted({f"{row['program']} {row['version']}" for row in rows if "+" not in row.get("program", "+")})
    methods = dict.fromkeys(row["method"][0].upper() + row["method"][1:] for row in rows)
    sentences = [hardware(rows[0]), *methods, ", ".join(versions)]
    return f"### {title}\n\n{'. '.join(filter(None, sentences))}.\n\n{body}\n"


def sized_name(row: Row) -> str:
    return f"{job_name(row)}, {frames_name(row)}"


def against_copy(row: Row) -> str:
    """A GPU's figure is a share of the copy's speed, and a CPU's a multiple of its time."""
    return f"{copy_share(row):.0f}%" if on_gpu(row) else f"{row['ms'] / row['copy_ms']:.2f}x"


def against_copy_title(row: Row) -> str:
    return ">Of copy speed" if on_gpu(row) else ">Times the copy"


def peer_lines(case: Case) -> list[list[str]]:
    lines = []
    for row in [*case.own_rows, *case.peers]:
        name = row["program"]
        if row in case.peers and row["ms"] < case.own["ms"]:
            name = f"**{name}**"
        name += f" ({row['settings']})" if row["settings"] else ""
        name += f" \\[{row['nearby']}\\]" if row["nearby"] else ""
        error = "" if row["largest_error"] is None else f"{row['largest_error']:.1f}"
        lines.append([sized_name(row) if row is case.own else "", name, f"{row['ms']:.3g}", against_copy(row), error])
    return lines


def peers_section(rows: list[Row]) -> str:
    head = ["Case", "Converter", ">ms", against_copy_title(rows[0]), ">Error in codes"]
    body = table(head, [line for case in cases(rows) for line in peer_lines(case)])
    key = "A peer in **bold** is ahead of pixmill on the same job. "
    key += "\\[Brackets\\] name the nearby job that a peer did instead."
    return section(f"{device_title(rows[0])}, beside other converters", rows, f"{body}\n\n{key}")


def ratio_line(title: str, group: list[Case]) -> list[str]:
    line = [title, str(len(group)), str(sum(case.ratio <= 1 for case in group))]
    for ratios in ([case.ratio for case in group], [case.default_ratio for case in group]):
        line += [f"{statistics.median(ratios):.2f}", f"{max(ratios):.2f}"]
    return line


def losses_table(timed: list[Case], columns: list[str]) -> str:
    """A line for each job that a peer wins at some size, the worst first."""
    lost: dict[str, dict[str, Case]] = {}
    for case in sorted(timed, key=lambda case: -case.ratio):
        if case.ratio > 1:
            lost.setdefault(job_name(case.own), {})[frames_name(case.own)] = case
    if not lost:
        return "No peer wins a case."
    lines = []
    for name, by_frames in lost.items():
        winners = sorted({case.peers[0]["program"] for case in by_frames.values()})
        ratios = [f"{by_frames[column].ratio:.2f}" if column in by_frames else "" for column in columns]
        lines.append([name, ", ".join(winners), *ratios])
    return "Every case that a peer wins:\n\n" + table(["Job", "Peer", *(f">{column}" for column in columns)], lines)


def pairs_section(rows: list[Row]) -> str:
    timed = [case for case in cases(rows) if case.peers]
    by_frames: dict[str, list[Case]] = {}
    for case in timed:
        by_frames.setdefault(frames_name(case.own), []).append(case)
    head = ["Frames", ">Cases", ">pixmill ahead", ">Median", ">Worst", ">Default chroma: median", ">Worst"]
    summary = table(head, [ratio_line(*group) for group in [*by_frames.items(), ("All", timed)]])
    body = f"pixmill's time over the quickest peer's:\n\n{summary}\n\n{losses_table(timed, list(by_frames))}"
    return section(f"{device_title(rows[0])}, beside other converters", rows, body)


def resizing_section(rows: list[Row]) -> str:
    timed = [case for case in cases(rows) if case.peers]
    by_kind: dict[str, list[Case]] = {}
    lines = []
    for case in timed:
        by_kind.setdefault(case.own["kind"], []).append(case)
        peer = case.peers[0]
        name = ", ".join(filter(None, [peer["program"], peer["settings"], peer["nearby"] and "planar"]))
        lines.append([sized_name(case.own), f"{case.own['ms']:.3g}", name, f"{case.ratio:.2f}"])
    summary = table(
        ["Kind", ">Cases", ">pixmill ahead", ">Median", ">Worst"], [ratio_line(*group)[:5] for group in by_kind.items()]
    )
    listing = table(["Case", ">ms", "Quickest peer with the same filter", ">Ratio"], lines)
    return section(f"{device_title(rows[0])}, resizing", rows, f"{summary}\n\n{listing}")


def command_line_section(rows: list[Row]) -> str:
    lines = []
    for case in cases(rows):
        own, ffmpeg = case.own, case.peers[0]
        times = [f"{own['ms']:.0f}", f"{ffmpeg['ms']:.0f}", f"{ffmpeg['ms'] / own['ms']:.1f}x"]
        lines.append([sized_name(own), "matrix" if own["matrix"] else "repack", *times])
    body = table(["Case", "Kind", ">pixmill ms", ">ffmpeg ms", ">pixmill's speed"], lines)
    return section(f"The command line, {rows[0]['frames']} frames", rows, body)


def own_section(rows: list[Row]) -> str:
    first = rows[0]
    title = device_title(first) + (", unaligned" if first["unaligned"] else "")
    title += f", batches of {first['batch']}" if first["batch"] > 1 else ""
    lead = ""
    listed = rows
    if len(rows) > LONGEST_LISTING:
        title += f", {len(rows)} pairs"
        median = {**first, "copy_ms": 1, "ms": statistics.median(row["ms"] / row["copy_ms"] for row in rows)}
        lead = f"The median is {against_copy(median)}. The slowest pairs:\n\n"
        listed = sorted(rows, key=copy_share)[:5]

    head = ["Case", ">ms", ">Copy ms", against_copy_title(first)]
    lines = []
    for row in listed:
        lines.append([sized_name(row), f"{row['ms']:.3g}", f"{row['copy_ms']:.3g}", against_copy(row)])
        if first["first_use_ms"] is not None:
            lines[-1].append(f"{row['first_use_ms']:.0f}")
    if first["first_use_ms"] is not None:
        head.append(">First use ms")
    wrong = [job_name(row) for row in rows if not row["correct"]]
    warning = f"\n\n**The output was wrong for {', '.join(wrong)}.**" if wrong else ""
    return section(title, rows, lead + table(head, lines) + warning)


def is_peer_run(rows: list[Row]) -> bool:
    return "nearby" in rows[0]


def markdown(rows: list[Row]) -> str:
    if is_peer_run(rows) and rows[0]["tags"].startswith("from "):
        return resizing_section(rows)
    if is_peer_run(rows):
        return pairs_section(rows) if len(cases(rows)) > LONGEST_LISTING else peers_section(rows)
    return command_line_section(rows) if "frames" in rows[0] else own_section(rows)


def read_run(path: str) -> list[Row]:
    """Files joined by commas are the slices of one run."""
    try:
        rows = [row for part in path.split(",") for row in json.loads(Path(part).read_text())]
    except (OSError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"cannot read {path}: {error}") from error
    if not rows or not all(isinstance(row, dict) and "ms" in row for row in rows):
        raise argparse.ArgumentTypeError(f"{path} holds no benchmark results")
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=read_run, metavar="JSON", help="a run's file, or its slices: A,B,C")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="where to draw the runs of pixmill-peers")
    arguments = parser.parse_args()
    if arguments.chart:
        peer_runs = [rows for rows in arguments.runs if is_peer_run(rows)]
        if not peer_runs:
            parser.error("--chart needs a run of pixmill-peers")
        arguments.chart.write_text(chart.draw(peer_runs))
    print("\n".join(markdown(rows) for rows in arguments.runs), end="")


if __name__ == "__main__":
    main()
