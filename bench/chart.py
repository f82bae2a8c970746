"""Draws pixmill and each case's quickest peer as bars, against the speed of a copy."""

import math
from html import escape

from results import (
    LONGEST_LISTING,
    Case,
    Row,
    cases,
    copy_share,
    device_title,
    frames_name,
    hardware,
    job_name,
    pair_name,
)

WIDTH = 840
MARGIN = 16
BARS_LEFT = 236
BARS_WIDTH = 470
BAR = 12
CASE_GAP = 9
TICK = 25

# The chart brings its own background, so it reads well whichever theme the page around it has.
STYLE = """
svg { --paper: #ffffff; --ink: #1f2328; --faint: #59636e; --grid: #d1d9e0; --own: #0969da; --peer: #bc4c00; }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #f0f6fc; --faint: #9198a1; --grid: #3d444d; --own: #4493f8; --peer: #db6d28; }
}
text { font: 12px system-ui, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328; fill: var(--ink); }
.title { font-size: 15px; font-weight: 600; }
.faint { font-size: 11px; fill: #59636e; fill: var(--faint); }
.label { paint-order: stroke; stroke-width: 3px; stroke: #ffffff; stroke: var(--paper); }
.paper { fill: #ffffff; fill: var(--paper); }
.grid { stroke: #d1d9e0; stroke: var(--grid); }
.copy { stroke: #1f2328; stroke: var(--ink); stroke-dasharray: 4 3; }
.own, .default { fill: #0969da; fill: var(--own); }
.peer, .nearby { fill: #bc4c00; fill: var(--peer); }
.default, .nearby { opacity: 0.45; }
"""

COMMON_JOBS = [
    "yuv420p to bgra, bt709",
    "yuv420p to rgb24, bt709",
    "nv12 to bgra, bt709",
    "nv12 to bgr24, bt601",
    "yuyv422 to bgr24, bt601",
    "p010le to bgra, bt709",
    "bgra to yuv420p, bt601",
    "rgb24 to yuv420p, bt601",
    "yuv420p to nv12",
    "yuyv422 to yuv420p",
    "bgra to rgb24",
    "yuv420p10le to p010le",
    "yuv420p10le to yuv420p",
]

LEGEND = {
    "own": "pixmill",
    "default": "pixmill, default chroma",
    "peer": "quickest peer",
    "nearby": "quickest peer, on a nearby job",
}


def text(x: float, y: float, words: str, style: str = "", anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, style: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="2" class="{style}"/>'


def bars_of(case: Case) -> list[tuple[str, Row]]:
    bars = list(zip(["own", "default"], case.own_rows, strict=False))
    return bars + [("nearby" if peer["nearby"] else "peer", peer) for peer in case.peers[:1]]


def shown_cases(rows: list[Row]) -> tuple[list[Case], str]:
    """Also returns words on their frames. Of a long run, these are the common jobs at the size nearest to 1080p."""
    all_cases = cases(rows)
    if len(all_cases) <= LONGEST_LISTING:
        return all_cases, f"{rows[0]['cache']} frames"
    frames = frames_name(min(rows, key=lambda row: (row["cache"] != "warm", abs(row["height"] - 1080))))
    by_job = {job_name(case.own): case for case in all_cases if frames_name(case.own) == frames}
    return [by_job[job] for job in COMMON_JOBS if job in by_job], frames


def panel(rows: list[Row], top: float) -> tuple[list[str], float]:
    """Returns the elements and where they end."""
    all_cases, frames = shown_cases(rows)
    longest = max([100.0, *(copy_share(row) for case in all_cases for _, row in bars_of(case))])
    scale = BARS_WIDTH / longest
    elements = [
        text(MARGIN, top + 15, f"{device_title(rows[0])}, {frames}: speed against a copy of the same bytes", "title"),
        text(MARGIN, top + 32, hardware(rows[0]), "faint"),
    ]
    first = y = top + 60
    for case in all_cases:
        bars = bars_of(case)
        elements.append(text(BARS_LEFT - 8, y + len(bars) * BAR / 2 + 3.5, pair_name(case.own), anchor="end"))
        for style, row in bars:
            length = scale * copy_share(row)
            label = f"{copy_share(row):.0f}%" + ("" if row["program"] == "pixmill" else f" {row['program']}")
            elements.append(box(BARS_LEFT, y, length, BAR - 1, style))
            elements.append(text(BARS_LEFT + length + 5, y + BAR - 2.5, label, "faint label"))
            y += BAR
        y += CASE_GAP

    grid = []
    for share in range(0, math.floor(longest) + 1, TICK if longest < 10 * TICK else 100):
        x = BARS_LEFT + scale * share
        style = "copy" if share == 100 else "grid"
        grid.append(f'<path d="M{x:.1f} {first - 4:.1f}V{y - CASE_GAP + 3:.1f}" class="{style}"/>')
        grid.append(text(x, first - 9, "copy" if share == 100 else f"{share}%", "faint", "middle"))
    return grid + elements, y


def draw(runs: list[list[Row]]) -> str:
    elements: list[str] = []
    y = float(MARGIN)
    for rows in runs:
        drawn, y = panel(rows, y)
        elements += drawn
        y += MARGIN
    x = float(MARGIN)
    for style, words in LEGEND.items():
        elements += [box(x, y - 10, 18, BAR - 1, style), text(x + 24, y, words)]
        x += 56 + 6.3 * len(words)
    height = round(y + MARGIN)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" role="img">',
            "<title>The speed of pixmill and of other converters, against a copy of the same bytes</title>",
            f"<style>{STYLE}</style>",
            box(0, 0, WIDTH, height, "paper"),
            *elements,
            "</svg>\n",
        ]
    )
