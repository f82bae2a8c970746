"""The public ways to convert and to fill."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from . import _core
from ._call import Call, Side
from ._info import Image, Size, Stats, checked_size, integers
from ._options import Options, Settings, core_image, core_options, per_component, settle
from ._shapes import shapes_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Converter:
    """Converts frames of one format and (width, height). Many threads may use one converter at once."""

    source: Image
    destination: Image
    plan: str
    """The steps, and the defaults that mattered, in words."""
    backend: str
    """The back end that frames in host memory start on."""
    backend_reason: str
    repack: bool
    """Whether samples are only moved."""
    in_place: bool
    """Whether `out` may be the source itself."""

    def __init__(self, from_format: str, to_format: str, size: Size, **options: Unpack[Options]) -> None:
        size = checked_size(size)
        self._arguments = (from_format, to_format, size, settle(options))
        settings = dict(self._arguments[3])
        self._from = shapes_of(from_format, size)
        self._crop = None
        if area := settings.get("crop"):
            self._crop = (core_image(from_format, size, "in", settings), area, settings.get("interlaced", False))
            # Cropping reads no pixel, so any address shows at once whether the rectangle is allowed.
            anywhere = _core.Frames()
            anywhere.add([(1, 0, 0)] * len(self._from.planes), 1, False)
            anywhere.crop(*self._crop)
            size = area[2:]
        self._core = _core.Converter.make(
            core_image(from_format, size, "in", settings),
            core_image(to_format, size, "out", settings),
            core_options(settings),
        )
        self._to = shapes_of(to_format, size)
        source, destination, self.plan, self.backend, self.backend_reason, self.repack, in_place = self._core.describe()
        self.source, self.destination = Image(*source), Image(*destination)
        self.in_place = in_place and not self._crop

    def __call__(
        self, source: Any, *, out: Any = None, planes: bool = False, rows: range | None = None, stream: Any = None
    ) -> Any:
        """Converts a frame or a batch, as `pixmill.convert` does. `rows` limits the work to those rows of `out`."""
        row_range = None
        if rows is not None:
            if not isinstance(rows, range) or rows.step != 1 or out is None:
                raise ValueError("rows takes range(first, end), and needs out=")
            first, count = integers([rows.start, len(rows)], 2, "rows must lie within the frame")
            row_range = (first, count)
        return self._finish(Call(Side(source, "the source"), out, stream), planes, row_range)

    def _finish(self, call: Call, planes: bool, rows: tuple[int, int] | None) -> Any:
        assert call.source
        call.source.locate(self._from)
        if self._crop:
            call.source.frames.crop(*self._crop)
        out = call.locate_out(self._to, planes)
        call.run(
            self._core, out, rows, self._from.layout.frame_bytes + (self._to.layout.frame_bytes if call.out else 0)
        )
        return out.value

    def prepare(self) -> None:
        """Compiles and loads every CUDA kernel that this converter can need, as capturing a CUDA graph demands."""
        self._core.prepare()

    def stats(self) -> Stats:
        """What has been converted so far, and which back end `auto` has come to prefer."""
        return Stats(*self._core.stats())

    def ptx(self) -> str:
        """The text of the CUDA kernel. Needs no driver."""
        return self._core.ptx()

    def __reduce__(self) -> tuple[Any, ...]:
        return cached_converter, self._arguments

    def __repr__(self) -> str:
        *names, settings = self._arguments
        return f"Converter({', '.join([*map(repr, names), *(f'{name}={value!r}' for name, value in settings)])})"


@lru_cache(maxsize=64)
def cached_converter(from_format: str, to_format: str, size: Size, settings: Settings) -> Converter:
    return Converter(from_format, to_format, size, **dict(settings))


def convert(
    source: Any,
    from_format: str,
    to_format: str,
    size: Size | None = None,
    *,
    out: Any = None,
    planes: bool = False,
    stream: Any = None,
    **options: Unpack[Options],
) -> Any:
    """Converts a frame or a batch of frames, and returns the result.

    `source` is an array, a DLPack tensor or bytes; a tuple holds a frame's planes, and a list holds a batch.
    `size` is (width, height), and is needed only where the source's shape does not tell it.
    The result is `out` if that is given, and otherwise a new array of the source's library on the source's device,
    or a tuple of such arrays with `planes`. On a GPU the work is queued on `stream`, by default the current one.
    """
    frames = Side(source, "the source")
    call = Call(frames, out, stream)
    size = frames.infer_size(from_format) if size is None else checked_size(size)
    return cached_converter(from_format, to_format, size, settle(options))._finish(call, planes, None)


@lru_cache(maxsize=64)
def _cached_filler(format: str, size: Size, rgba: tuple[float, ...], settings: Settings) -> _core.Converter:
    named = dict(settings)
    if "crop" in named:
        raise TypeError("fill takes no crop; give it a slice of the array")
    return _core.Converter.filler(core_image(format, size, "out", named), rgba, core_options(named))


def fill(
    out: Any,
    format: str,
    colour: float | Sequence[float],
    size: Size | None = None,
    *,
    stream: Any = None,
    **options: Unpack[Options],
) -> Any:
    """Fills the frames in `out` with a gray or an (R, G, B[, A]) colour, where 1 is white, and returns `out`."""
    call = Call(None, out, stream)
    if call.out is None:
        raise TypeError("fill needs an array to fill, not None")
    size = call.out.infer_size(format) if size is None else checked_size(size)
    shapes = shapes_of(format, size)
    filler = _cached_filler(format, size, per_component(colour, "colour", 1), settle(options))
    call.run(filler, call.locate_out(shapes), None, shapes.layout.frame_bytes)
    return out
