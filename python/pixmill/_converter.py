"""The public ways to convert and to fill."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy

from . import _core
from ._boxes import Crops, Flags, pack_boxes
from ._call import Call, Side
from ._info import Image, Size, Stats, checked_size, format_info, integers
from ._keywords import Options
from ._options import OPTIONS, Settings, check_options, core_settings, destination_size, per_component
from ._placement import Placement, Rect
from ._shapes import shapes_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


# With any of these, a call means to resize, so `out` can give the size without hiding a mistake.
_RESIZING = ("filter", "antialias", "fit", "place")


def _check_size_for_crops(settings: Settings) -> None:
    if 0 in destination_size(settings):
        raise ValueError("crops= needs to_size=(width, height), the size of every box's result")


class Converter:
    """Converts frames of one format and (width, height). Many threads may use one converter at once.

    With no size, it takes only calls with `crops`, from frames of any sizes.
    """

    source: Image
    """It has the size of the crop if there is one, and 0 by 0 in a converter with no size."""
    destination: Image
    plan: str
    """The steps, and the defaults that mattered, in words."""
    backend: str
    """The back end that frames in host memory start on."""
    backend_reason: str
    repack: bool
    """Whether samples are only moved."""
    converts_light: bool
    """Whether light goes from one transfer, primaries or peak to another."""
    in_place: bool
    """Whether `out` may be the source itself."""

    def __init__(self, from_format: str, to_format: str, size: Size | None = None, **options: Unpack[Options]) -> None:
        size = None if size is None else checked_size(size)
        settings = check_options(options)
        named = dict(settings)
        self._arguments = (from_format, to_format, size, settings)
        self._from = None if size is None else shapes_of(from_format, size)
        for format in (from_format, to_format):
            format_info(format)
        if size is None and 0 in destination_size(settings):
            raise TypeError("a Converter needs the source's size or, if it is only for crops=, to_size=(width, height)")
        self._core = self._make_core(size)
        self._calls = _core.CallCache()
        self._needs_out = str(named.get("border", "")).strip().lower() == "none"
        self._boxes_core = None if size else self._core
        source, destination, self.plan, self.backend, self.backend_reason, *flags = self._core.describe()
        self.repack, self.converts_light, in_place = flags
        width, height = map(ceil, named["crop"][2:]) if "crop" in named else size or (0, 0)
        self.source, self.destination = Image(source[0], width, height, *source[3:]), Image(*destination)
        self.in_place = in_place and "crop" not in named
        self._to = shapes_of(to_format, (self.destination.width, self.destination.height))

    def _make_core(self, size: Size | None) -> _core.Converter:
        from_format, to_format, _, settings = self._arguments
        return _core.Converter.make(core_settings(settings), from_format, to_format, size, destination_size(settings))

    def _for_boxes(self) -> _core.Converter:
        if self._boxes_core is None:
            _check_size_for_crops(self._arguments[3])
            self._boxes_core = self._make_core(None)
        return self._boxes_core

    def __call__(
        self,
        source: Any,
        *,
        out: Any = None,
        planes: bool = False,
        rows: range | None = None,
        stream: Any = None,
        crops: Crops | None = None,
        mirror: bool | Flags | None = None,
    ) -> Any:
        """Converts a frame or a batch, as `pixmill.convert` does. `rows` limits the work to those rows of `out`.

        `mirror` has a flag for each box of `crops`, or one for all.
        """
        if crops is not None:
            if rows is not None:
                raise ValueError("rows= cannot be given with crops=")
            call = Call(Side(source, "the source"), out, stream)
            return self._run_boxes(call, planes, crops, mirror, self._arguments[2])
        if mirror is not None:
            raise TypeError("a call takes mirror= only with crops=; to mirror whole frames, give it to the Converter")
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
        if self._from is None:
            raise ValueError("this Converter has no size, so it takes only calls with crops=")
        if self._needs_out and not call.out:
            raise ValueError('border="none" leaves all around the picture as it is, so it needs out=')
        source.locate(self._from)
        out = call.locate_out(self._to, planes)
        frame_bytes = self._from.layout.frame_bytes + (self._to.layout.frame_bytes if call.out else 0)
        call.run(self._core, out, rows, frame_bytes * (out.count or 1))
        if cache and call.is_repeatable:
            given = out.value if call.out else None
            allocate = numpy.zeros if self._to.padded else numpy.empty
            cache.record(arguments, source.value, given, out.value, self._core, source.frames, out.frames, allocate)
        return out.value

    def _run_boxes(self, call: Call, planes: bool, crops: Any, mirror: Any, size: Size | None) -> Any:
        core, source = self._for_boxes(), call.source
        assert source
        if call.out and call.out.gpu != source.gpu:
            raise ValueError("with crops=, the source and out must both be in host memory, or both on one GPU")
        frames = source.locate_each(self._arguments[0], size)
        packed = call.add_boxes(pack_boxes(crops, mirror, len(frames), source.gpu))
        out = call.locate_out(self._to, planes)
        sizes = [frame.size for frame in frames]
        boxes = _core.Boxes(packed.memories[0].address, packed.gpu is not None, sizes, out.step)
        written_bytes = self._to.layout.frame_bytes * (out.count or 1) if call.out else 0
        call.run(core, out, boxes, sum(frame.layout.frame_bytes for frame in frames) + written_bytes)
        return out.value

    def placement(self, box: Sequence[float] | None = None, *, mirror: bool = False) -> Placement:
        """Where the picture goes, or that of one box of `crops`, which is x0, y0, x1, y1, with its `mirror` flag."""
        if box is None:
            if self._from is None or mirror:
                raise ValueError("placement needs a box with mirror=, and in a Converter that has no size")
            window, picture, visible, *matrices = self._core.placement(None, False)
        else:
            edges = [float(edge) for edge in box]
            if len(edges) != 4:
                raise ValueError(f"a box is (x0, y0, x1, y1), not {box!r}")
            window, picture, visible, *matrices = self._for_boxes().placement(edges, bool(mirror))
        return Placement(Rect(*window), Rect(*picture), Rect(*visible), *matrices)

    def prepare(self) -> None:
        """Compiles and loads every CUDA kernel that this converter can need, as capturing a CUDA graph demands."""
        self._core.prepare()
        try:
            boxes_core = self._for_boxes()
        except ValueError:  # Its options rule out crops.
            return
        boxes_core.prepare()

    def stats(self) -> Stats:
        """What has been converted so far, and which back end `auto` has come to prefer."""
        *totals, slowest_ms, backend, reason = self._core.stats()
        if self._boxes_core not in (None, self._core):
            *more, slowest_of_boxes, _, _ = self._for_boxes().stats()
            totals = [sum(pair) for pair in zip(totals, more, strict=True)]
            slowest_ms = max(slowest_ms, slowest_of_boxes)
        return Stats(*[*totals, slowest_ms, backend, reason])

    def ptx(self) -> str:
        """The text of the CUDA kernel. Needs no driver."""
        return self._core.ptx()

    def __getstate__(self) -> tuple[str, str, Size | None, Settings]:
        return self._arguments

    def __setstate__(self, state: tuple[str, str, Size | None, Settings]) -> None:
        """A copy is a new converter, with totals and measurements of its own."""
        from_format, to_format, size, settings = state
        Converter.__init__(self, from_format, to_format, size, **dict(settings))

    def __repr__(self) -> str:
        *names, settings = self._arguments
        return f"Converter({', '.join([*map(repr, names), *(f'{name}={value!r}' for name, value in settings)])})"


_calls = _core.CallCache()


# Pickles from release 0.1.0 name this function.
@lru_cache(maxsize=64)
def cached_converter(from_format: str, to_format: str, size: Size | None, settings: Settings) -> Converter:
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
    crops: Crops | None = None,
    **options: Unpack[Options],
) -> Any:
    """Converts a frame or a batch of frames, and returns the result.

    `source` is an array, a DLPack tensor or bytes; a tuple holds a frame's planes, and a list holds a batch.
    `size` is (width, height), and is needed only where the source's shape does not tell it.
    The result is `out` if that is given, and otherwise a new array of the source's library on the source's device,
    or a tuple of such arrays with `planes`. On a GPU the work is queued on `stream`, by default the current one.

    `to_size` resizes. Beside `filter`, `antialias`, `fit`, `place` or `crops`, it defaults to the size of `out`.
    `crops` has K boxes, each x0, y0, x1, y1 with the frame's index in front if need be, and makes the result a batch of
    K. `mirror` may then have a flag for each box.
    """
    arguments = (from_format, to_format, size, planes, options)
    if stream is None and crops is None and (result := _calls.replay(arguments, source, out)) is not None:
        return result
    frames = Side(source, "the source")
    call = Call(frames, out, stream)
    size = None if size is None else checked_size(size)
    given: dict[str, Any] = dict(options)
    resizes = crops is not None or any(given.get(name) is not None for name in _RESIZING)
    if call.out and resizes and given.get("to_size") is None:
        given["to_size"] = call.out.infer_size(to_format, "to_size")
    if crops is None:
        converter = cached_converter(
            from_format, to_format, size or frames.infer_size(from_format), check_options(given)
        )
        names_a_file = isinstance(given.get("lut"), str)  # It may have changed by the next call.
        return converter._run(call, planes, None, None if names_a_file else _calls, arguments)
    has_flags = isinstance(given.get("mirror"), (list, tuple)) or getattr(given.get("mirror"), "ndim", 0) > 0
    flags = given.pop("mirror") if has_flags else None
    settings = check_options(given)
    _check_size_for_crops(settings)
    return cached_converter(from_format, to_format, None, settings)._run_boxes(call, planes, crops, flags, size)


@lru_cache(maxsize=64)
def _cached_filler(format: str, size: Size, rgba: tuple[float, ...], settings: Settings) -> _core.Converter:
    for name, _ in settings:
        if name == "to_size" or (name in OPTIONS and OPTIONS[name].group == "geometry"):
            raise TypeError(f"fill takes no {name}; to fill a part, give it a slice of the array")
        if name == "lut" or (OPTIONS[name].group == "light" and not name.startswith("out_")):
            raise TypeError(f"fill takes no {name}, since a fill's colour is never converted")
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
    filled = call.locate_out(shapes)
    call.run(filler, filled, None, shapes.layout.frame_bytes * (filled.count or 1))
    return out
