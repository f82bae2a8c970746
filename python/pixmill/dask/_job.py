"""Plans a conversion, hands out its ranges, and publishes the result."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

try:
    import distributed
except ImportError as error:
    raise ImportError("pixmill.dask needs Dask's scheduler: pip install distributed") from error

from .._converter import Converter, cached_converter
from .._info import Size, checked_size, layout
from .._keywords import Options
from .._options import check_options
from . import _png, _y4m
from ._footage import Footage, Scan
from ._inputs import Frames, open_input, part
from ._outputs import FileOutput, Output, PngOutput, check_targets, publish

if TYPE_CHECKING:
    from typing_extensions import Unpack

_dask: Any = distributed  # Little of it is annotated.

_MOST_TASK_BYTES = 256 << 20  # What a lost worker costs.
_TASKS_PER_THREAD = 4  # So that faster workers can take more.


@dataclass(frozen=True)
class Report:
    """`workers` and `backends` give, by a worker's address, the frames that it converted and what it used."""

    frames: int
    workers: dict[str, int]
    backends: dict[str, str]


@dataclass(frozen=True)
class _Recipe:
    """What a worker makes its own converter from, to suit its own machine."""

    from_format: str
    to_format: str
    size: Size
    options: dict[str, Any]

    def converter(self, **changes: Any) -> Converter:
        # Kept between ranges, with what it has measured of this machine.
        return cached_converter(self.from_format, self.to_format, self.size, check_options({**self.options, **changes}))


def _convert_range(recipe: _Recipe, frames: Frames, output: Output, first: int) -> tuple[str, str, int]:
    converter = recipe.converter()

    def converted() -> Iterator[Any]:
        result = None
        for frame in frames:
            result = converter(frame, out=result)
            yield result

    try:
        output.write(first, converted())
    except FileNotFoundError as error:
        raise FileNotFoundError(f"{error}; every worker must see the input and output at the same paths") from None
    now = converter.stats()
    reason = converter.backend_reason if now.backend == converter.backend else now.reason
    return _dask.get_worker().address, f"{now.backend}: {reason}", len(frames.places)


def _run(
    client: Any,
    recipe: _Recipe,
    frames: Frames,
    output: Output,
    step: int,
    progress: Callable[[int, int], object] | None,
) -> Report:
    total = len(frames.places)
    firsts = range(0, total, step)
    parts = [part(frames, first, first + step) for first in firsts]
    futures = client.map(_convert_range, [recipe] * len(parts), parts, [output] * len(parts), firsts, pure=False)
    report = Report(total, {}, {})
    try:
        for future in _dask.as_completed(futures):
            worker, backend, count = future.result()
            future.release()  # Or the range would be converted again if its worker died later.
            report.workers[worker] = report.workers.get(worker, 0) + count
            report.backends[worker] = backend
            if progress:
                progress(sum(report.workers.values()), total)
    except BaseException:
        client.cancel(futures)
        raise
    return report


def _output_scan(stored: Footage, options: dict[str, Any]) -> Scan:
    """A header's field order is that of the stored rows, so it changes where the output starts on an odd one."""
    if not options["interlaced"]:
        return "p"
    if stored.scan == "p":
        return "t"
    _, top, _, height = options.get("crop", (0, 0, 0, stored.image.height))
    first_row = top + height - 1 if options.get("flip") else top
    return "t" if (stored.scan == "t") == (first_row % 2 == 0) else "b"


def _output_format(asked: str | None, is_png: bool, stored: Footage) -> str:
    if not is_png:
        if asked is None:
            raise ValueError("give to_format, which only PNG output does without")
        return asked
    kind = _png.Kind.holding(asked or stored.image.format)
    if asked and not kind.is_named(asked):
        raise ValueError(f"PNG cannot hold {asked}; give gray, gray16, rgb24, rgba, rgb48, rgba64, or no to_format")
    return kind.format


def _png_targets(target: Path, count: int) -> list[Path]:
    if pattern := _png.Pattern.parse(target):
        return [pattern.folder / pattern.name(number) for number in range(1, count + 1)]
    if count > 1:
        raise ValueError("a PNG file holds one frame; for more, number the name, as in frame%04d.png")
    return [target]


def _relabel(footage: Footage, fps: int | str | Fraction | None, field_order: str | None) -> Footage:
    if fps is not None:
        rate = Fraction(fps)
        if rate <= 0 or max(rate.numerator, rate.denominator) >= 2**31:
            raise ValueError(f"fps is a rate such as 25 or '30000/1001', not {fps!r}")
        footage = replace(footage, rate=(rate.numerator, rate.denominator))
    if field_order not in (None, "top", "bottom"):
        raise ValueError(f"field_order is 'top' or 'bottom', not {field_order!r}")
    if field_order and footage.scan != "p":
        footage = replace(footage, scan="t" if field_order == "top" else "b")
    return footage


def convert(
    source: str | os.PathLike[str],
    destination: str | os.PathLike[str],
    *,
    to_format: str | None = None,
    from_format: str | None = None,
    size: Size | None = None,
    start: int = 0,
    frames: int | None = None,
    fps: int | str | Fraction | None = None,
    field_order: Literal["top", "bottom"] | None = None,
    force: bool = False,
    client: distributed.Client | None = None,
    frames_per_task: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    **options: Unpack[Options],
) -> Report:
    """Does what `pixmill convert` does, on the workers of `client` or of the current client, and waits.

    Every worker must see both paths. The destination appears only when it is whole, and replaces a file only with
    `force`. `progress` is called with the frames done and the frames in all.
    """
    if start < 0 or any(count is not None and count < 1 for count in (frames, frames_per_task)):
        raise ValueError("start must be at least 0, and frames and frames_per_task at least 1")
    end = None if frames is None else start + frames
    stored, found = open_input(Path(source).absolute(), from_format, size and checked_size(size), end)
    chosen = part(found, start, end)
    count = len(chosen.places)
    if count == 0:
        raise ValueError(f"{source} has {len(found.places)} frames, so there are none from frame {start} on")

    # Dask runs one task on each core, so each takes one thread.
    image, target = stored.image, Path(destination).absolute()
    implied = {"in_range": image.range, "in_siting": image.siting, "interlaced": stored.scan != "p", "threads": 1}
    settings = {**implied, **dict(check_options(options))}
    container = target.suffix.lower()
    to_format = _output_format(to_format, container == ".png", stored)
    recipe = _Recipe(image.format, to_format, (image.width, image.height), settings)
    # This machine checks the request, but need not have the workers' devices.
    written = recipe.converter(backend="reference", cpu_target=None, device=None).destination
    labels = _relabel(replace(stored, image=written, scan=_output_scan(stored, settings)), fps, field_order)
    lines = (_y4m.header_line(labels), _y4m.FRAME_LINE) if container == ".y4m" else (b"", b"")
    frame_bytes = layout(written.format, (written.width, written.height)).frame_bytes

    targets = _png_targets(target, count) if container == ".png" else [target.resolve()]
    check_targets(targets, found.files, force)
    client = client or _dask.get_client()
    if frames_per_task is None:
        threads = max(1, sum(client.nthreads().values()))
        larger = max(frame_bytes, layout(image.format, recipe.size).frame_bytes)
        frames_per_task = max(1, min(count // (threads * _TASKS_PER_THREAD), _MOST_TASK_BYTES // larger))

    folder = targets[0].parent / f".pixmill-{secrets.token_hex(8)}"
    folder.mkdir()
    try:
        output: Output
        if container == ".png":
            output = PngOutput(folder)
            staged = [output.staged(index) for index in range(count)]
        else:
            output = FileOutput(folder / targets[0].name, *lines, frame_bytes)
            output.create(count)
            staged = [output.staged]
        report = _run(client, recipe, chosen, output, frames_per_task, progress)
    except BaseException:
        _discard(folder)
        raise
    publish(list(zip(staged, targets, strict=True)), force)
    _discard(folder)
    return report


def _discard(folder: Path) -> None:
    # Renamed first, so that workers which are still busy can put nothing more in it.
    with suppress(OSError):
        folder = folder.rename(f"{folder}-done")
    shutil.rmtree(folder, ignore_errors=True)
