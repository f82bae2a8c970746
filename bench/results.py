"""The benchmarks' JSON, grouped into cases."""

from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]


@dataclass
class Case:
    """One job's rows: pixmill's, and of each peer the quickest, in order of their times."""

    own: Row
    own_nearest: Row | None
    peers: list[Row]

    def is_behind(self, peer: Row) -> bool:
        """libyuv can only repeat chroma, so it is held against pixmill doing the same."""
        own = self.own_nearest if self.own_nearest and peer["program"] == "libyuv" else self.own
        return bool(peer["ms"] < own["ms"])


def job_name(row: Row) -> str:
    return f"fill {row['to']}" if row["from"] == "fill" else f"{row['from']} to {row['to']}"


def cases(rows: list[Row]) -> list[Case]:
    jobs: dict[str, list[Row]] = {}
    for row in rows:
        jobs.setdefault(job_name(row), []).append(row)
    grouped = []
    for job in jobs.values():
        own = [row for row in job if row["program"] == "pixmill"]
        quickest: dict[str, Row] = {}
        for row in sorted(job, key=lambda row: row["ms"]):
            if row["program"] != "pixmill":
                quickest.setdefault(row["program"], row)
        grouped.append(Case(own[0], own[1] if len(own) > 1 else None, list(quickest.values())))
    return grouped


def copy_share(row: Row) -> float:
    """The speed in per cent of the copy's."""
    return float(100 * row["copy_ms"] / row["ms"])


def hardware(row: Row) -> str:
    return str(row.get("card") or row["machine"])


def on_gpu(row: Row) -> bool:
    return row["backend"] in ("cuda", "vulkan")


def device_title(row: Row) -> str:
    if on_gpu(row):
        return f"{'CUDA' if row['backend'] == 'cuda' else 'Vulkan'}, device to device"
    threads = row.get("threads", 1)
    title = "One CPU core" if threads == 1 else f"{threads} CPU threads"
    return f"{title}, {row['cpu_target']}" if row.get("cpu_target") else title
