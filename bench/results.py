"""The benchmarks' JSON, grouped into cases."""

from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]

LONGEST_LISTING = 20  # A run of more cases is summed up.


@dataclass
class Case:
    """One job's rows at one size: pixmill's, and of each peer the quickest, in order of their times."""

    own: Row  # With the peers' siting and chroma filter.
    own_default: Row  # With pixmill's own, which may be the same row.
    peers: list[Row]

    @property
    def ratio(self) -> float:
        return float(self.own["ms"] / self.peers[0]["ms"])

    @property
    def default_ratio(self) -> float:
        return float(self.own_default["ms"] / self.peers[0]["ms"])

    @property
    def own_rows(self) -> list[Row]:
        return [self.own] if self.own is self.own_default else [self.own, self.own_default]


def pair_name(row: Row) -> str:
    return f"fill {row['to']}" if row["from"] == "fill" else f"{row['from']} to {row['to']}"


def job_name(row: Row) -> str:
    return ", ".join(filter(None, [pair_name(row), row.get("tags"), row.get("geometry"), row.get("light")]))


def frames_name(row: Row) -> str:
    return f"{row['width']}x{row['height']} {row.get('cache', '')}".strip()


def cases(rows: list[Row]) -> list[Case]:
    jobs: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        jobs.setdefault((job_name(row), frames_name(row)), []).append(row)
    grouped = []
    for job in jobs.values():
        own = [row for row in job if row["program"] == "pixmill"]
        quickest: dict[str, Row] = {}
        for row in sorted(job, key=lambda row: row["ms"]):
            if row["program"] != "pixmill":
                quickest.setdefault(row["program"], row)
        grouped.append(Case(own[0], own[-1], list(quickest.values())))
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
