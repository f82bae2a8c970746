"""The public ways to convert and to fill."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy

from . import _core
from ._call import Call, Side
from ._info import Image, Size, Stats, checked_size, integers
from ._keywords import Options
from ._options import Settings, check_options, core_settings, per_component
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
        settings = check_options(options)
        self._arguments = (from_format, to_format, size, settings)
        self._from = shapes_of(from_format, size)
        self._crop = None
        if area := dict(settings).get("crop"):
            self._crop = (from_format, size, area, dict(settings).get("interlaced", False))
            # Cropping reads no pixel, so a made-up address is enough to check the rectangle now.
            anywhere = _core.Frames()
            anywhere.add([(1, 0, 0)] * len(self._from.planes), 1, False)
            anywhere.crop(*self._crop)
            size = area[2:]
        self._to = shapes_of(to_format, size)
        self._core = _core.Converter.make(core_settings(settings), from_format, to_format, size)
        self._calls = _core.CallCache()
        source, destination, self.plan, self.backend, self.backend_reason, self.repack, in_place = self._core.describe()
        self.source, self.destination = Image(*source), Image(*destination)
        self.in_place = in_place and not self._crop

    def __call__(
        self, source: Any, *, out: Any = None, planes: bool = False, rows: range | None = None, stream: Any = None
    ) -> Any:
        """Converts a frame or a batch, as `pixmill.convert` does. `rows` limits the work to those rows of `out`."""
        if rows is None:
            if stream is None and (result := self._calls.replay(planes, source, out)) is not None:
                return result
            return self._run(Call(Side(source, "the source"), out, stream), planes, None, self._calls, planes)
        if not isinstance(rows, range) or rows.step != 1 or out is None:
            raise ValueError("rows takes range(first, end), and needs out=")
        first, count = integers([rows.start, len(rows)], 2, "rows must lie within the frame")
        return self._run(Call(Side(source, "the source"), out, stream), planes, (first, count))

    def _run(
        self,
        call: Call,
        planes: bool,
        rows: tuple[int, int] | None,
        cache: _core.CallCache | None = None,
        arguments: object = None,
    ) -> Any:
        """Checks and makes the call, and lets `cache` repeat it for the same `arguments`."""
        source = call.source
        assert source
        source.locate(self._from)
        if self._crop:
            source.frames.crop(*self._crop)
        out = call.locate_out(self._to, planes)
        call.run(
            self._core, out, rows, self._from.layout.frame_bytes + (self._to.layout.frame_bytes if call.out else 0)
        )
        if cache and call.is_repeatable:
            given = out.value if call.out else None
            allocate = numpy.zeros if self._to.padded else numpy.empty
            cache.record(arguments, source.value, given, out.value, self._core, source.frames, out.frames, allocate)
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

    def __getstate__(self) -> tuple[str, str, Size, Settings]:
        return self._arguments

    def __setstate__(self, state: tuple[str, str, Size, Settings]) -> None:
        """A copy is a new converter, with totals and measurements of its own."""
        from_format, to_format, size, settings = state
        Converter.__init__(self, from_format, to_format, size, **dict(settings))

    def __repr__(self) -> str:
        *names, settings = self._arguments
        return f"Converter({', '.join([*map(repr, names), *(f'{name}={value!r}' for name, value in settings)])})"


_calls = _core.CallCache()


# Pickles from release 0.1.0 name this function.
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
    arguments = (from_format, to_format, size, planes, options)
    if stream is None and (result := _calls.replay(arguments, source, out)) is not None:
        return result
    frames = Side(source, "the source")
    call = Call(frames, out, stream)
    size = frames.infer_size(from_format) if size is None else checked_size(size)
    converter = cached_converter(from_format, to_format, size, check_options(options))
    return converter._run(call, planes, None, _calls, arguments)


@lru_cache(maxsize=64)
def _cached_filler(format: str, size: Size, rgba: tuple[float, ...], settings: Settings) -> _core.Converter:
    if "crop" in dict(settings):
        raise TypeError("fill takes no crop; give it a slice of the array")
    return _core.Converter.filler(core_settings(settings), format, size, rgba)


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
    rgba = (*per_component(colour, "colour"), 1.0)[:4]
    filler = _cached_filler(format, size, rgba, check_options(options))
    if shapes.element.kind != "float" and max(rgba) >= 2:
        warnings.warn(
            f"a colour has 0 for black and 1 for white, so {max(rgba):g} is clipped; divide 8-bit codes by 255",
            stacklevel=2,
        )
    call.run(filler, call.locate_out(shapes), None, shapes.layout.frame_bytes)
    return out
