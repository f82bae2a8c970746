"""One call: finds the frames in the caller's arrays, makes the result, and keeps the streams in order."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

from . import _core, _cuda
from ._frameworks import Array, Memory, open_array, wrap
from ._info import Size
from ._shapes import BYTE, ShapeError, Shapes, infer_size, place, shapes_of


class Side:
    """The source or the destination: an array or a tuple of planes, or a list of those."""

    def __init__(self, value: Any, what: str) -> None:
        self.value = value
        self.what = what
        self._listed = isinstance(value, list)
        self._splits: list[int | None] = []  # For each item, the length of its tuple of planes.
        self.arrays: list[Array] = []
        for item in value if self._listed else (value,):
            split = isinstance(item, tuple)
            self._splits.append(len(item) if split else None)
            for part in item if split else (item,):
                self.arrays.append(wrap(part, what))
        if not self.arrays:
            raise ValueError(f"{what} is empty")
        self.gpu = self.arrays[0].gpu
        if len(self.arrays) > 1 and any(array.gpu != self.gpu for array in self.arrays):
            raise ValueError(f"the arrays of {what} are not all on one device")
        self.memories: list[Memory] = []
        self.frames = _core.Frames()
        self.count: int | None = None
        self.step: int | None = None  # The bytes from each frame to the next, if all planes agree on them.

    def open(self, stream: int | None) -> None:
        for index, array in enumerate(self.arrays):
            self.arrays[index], memory = open_array(array, stream)
            self.memories.append(memory)

    def infer_size(self, format: str, keyword: str = "size", item: int = 0, first_array: int = 0) -> Size:
        """`keyword` is the argument that would state the size."""
        shape, _, element, padded = self.memories[first_array].geometry
        split = self._splits[item] is not None
        return infer_size(format, (prod(shape),) if padded else shape, element, split, self.what, keyword)

    def locate_each(self, format: str, size: Size | None) -> list[Shapes]:
        """As `locate`, and gives each frame's shapes. Without `size`, the frames of a list may differ in theirs."""
        shapes, first_array = [], 0
        for item, split in enumerate(self._splits):
            shapes.append(shapes_of(format, size or self.infer_size(format, "size", item, first_array)))
            first_array += 1 if split is None else split
        self._locate(shapes)
        return shapes if self._listed or self.count is None else shapes * self.count

    def locate(self, shapes: Shapes) -> None:
        """Sets `frames`, and `count` and `step` if they are a batch."""
        self._locate([shapes] * len(self._splits))

    def _locate(self, shapes_of_items: list[Shapes]) -> None:
        memories = iter(self.memories)
        for split, shapes in zip(self._splits, shapes_of_items, strict=True):
            if split is not None and split != len(shapes.planes):
                raise ValueError(
                    f"{self.what} is a tuple of {split} planes, but {shapes.info.name} has {len(shapes.planes)}; "
                    "a batch of frames is a list"
                )
            planes, counts, steps = [], set(), set()
            for index in range(split) if split else (None,):
                memory = next(memories)
                self.count, step, found = place(shapes, memory.geometry, index, self.what)
                for offset, stride in found:
                    planes.append((memory.address + offset, stride, step))
                counts.add(self.count)
                steps.add(step)
            if len(counts) > 1:
                raise ValueError(f"the planes of {self.what} hold different numbers of frames")
            if self._listed and self.count is not None:
                raise ValueError(f"{self.what} is a list, so each of its items must be one frame, not a batch")
            self.frames.add(planes, 1 if self.count is None else self.count, self.gpu is not None)
        if self._listed:
            self.count = len(self._splits)
        elif len(steps) == 1:
            self.step = steps.pop()


def _span(memory: Memory) -> tuple[int, int]:
    shape, strides, element, _ = memory.geometry
    reaches = [(length - 1) * stride for length, stride in zip(shape, strides, strict=True)]
    low = memory.address + sum(reach for reach in reaches if reach < 0)
    return low, low + sum(map(abs, reaches)) + element.size


def _check_batches_apart(source: Side, out: Side) -> None:
    """The library checks each frame against its own source. This checks it against the other frames' sources."""
    spans = [sorted(map(_span, side.memories)) for side in (source, out)]
    while all(spans):
        (source_low, source_high), (out_low, out_high) = spans[0][-1], spans[1][-1]
        if source_low < out_high and out_low < source_high:
            break
        spans[0 if source_low > out_low else 1].pop()
    else:
        return
    places = [[(memory.address, memory.geometry.strides[:1]) for memory in side.memories] for side in (source, out)]
    if places[0] != places[1]:
        raise ValueError("out overlaps the source; a batch is converted either in place or to separate memory")


def _check_writable(out: Side) -> None:
    for array, memory in zip(out.arrays, out.memories, strict=True):
        if library := array.immutable_library():
            raise ValueError(f"out is read-only, as all {library} arrays are; leave it out to get a new array")
        if not memory.writable:
            raise ValueError("out is read-only")
        shape, strides = memory.geometry[:2]
        if 0 in strides and 0 not in shape and any(n > 1 and not step for n, step in zip(shape, strides, strict=True)):
            raise ValueError("out is a broadcast view, whose elements share memory")


def _describe_count(count: int | None) -> str:
    return "one frame" if count is None else f"a batch of {count}"


class Call:
    """The two sides of a call, and its stream. A fill has no source; without `out`, `locate_out` makes the result."""

    def __init__(self, source: Side | None, out: Any, stream: Any) -> None:
        self.source = source
        self.out = None if out is None else Side(out, "out")
        self._given = [side for side in (self.out, source) if side]
        self._on_gpu = [side for side in self._given if side.gpu is not None]
        self._chosen = stream is not None
        self.boxes: Side | None = None
        self._stream: int | None = None
        if self._on_gpu:
            if self._on_gpu[0].gpu != self._on_gpu[-1].gpu:
                raise ValueError(f"out is on GPU {self._on_gpu[0].gpu}, but the source is on GPU {self._on_gpu[1].gpu}")
            usual = next(iter(self._current_streams()), _cuda.LEGACY_STREAM)
            self._stream = _cuda.stream_handle(stream) if self._chosen else usual
        elif self._chosen:
            raise ValueError("stream= is for arrays on a GPU, and these are in host memory")
        for side in self._given:
            side.open(self._stream)

    def add_boxes(self, packed: Any) -> Side:
        """From now on the destination has one frame for each box. `packed` is as from `pack_boxes`."""
        self.boxes = Side(packed, "crops")
        if self.boxes.gpu is not None:
            self._given.append(self.boxes)
            self._on_gpu.append(self.boxes)
        self.boxes.open(None if self.boxes.gpu is None else self._stream)
        self.boxes.count = self.boxes.memories[0].geometry.shape[0]
        return self.boxes

    def _current_streams(self) -> list[int]:
        return [array.current_stream for side in self._on_gpu for array in side.arrays if array.current_stream]

    @property
    def is_repeatable(self) -> bool:
        """Whether the checks hold at any address. That of a batch's overlap with `out` does not."""
        return not self._on_gpu and self.source is not None and (self.out is None or (self.source.count or 0) <= 1)

    def _allocate(self, like: Array, shapes: Shapes, count: int | None, planes: bool) -> Side:
        element, wanted = shapes.element, shapes.planes if planes else (shapes.whole,)
        if element.big_endian and not like.has_big_endian:
            rows = tuple(zip(shapes.layout.rows, shapes.layout.strides, strict=True))
            element, wanted = BYTE, rows if planes else ((shapes.layout.frame_bytes,),)
        batch = () if count is None else (count,)
        made = tuple([like.allocate(batch + shape, element, shapes.padded, self._stream) for shape in wanted])
        out = Side(made if planes else made[0], "the result")
        out.open(self._stream)
        return out

    def locate_out(self, shapes: Shapes, planes: bool = False) -> Side:
        """Finds or makes the destination, once the source is located."""
        source, out = self.source, self.out
        if out is None:
            assert source
            out = self._allocate(source.arrays[0], shapes, (self.boxes or source).count, planes)
        try:
            out.locate(shapes)
        except ShapeError as error:
            hint = "; to_size= sets the size of the result" if source else ""
            raise ValueError(f"{error}{hint}") from None
        if self.out:
            _check_writable(out)
        if self.boxes:
            if self.boxes.count != (1 if out.count is None else out.count):
                raise ValueError(f"crops has {self.boxes.count} boxes, but out is {_describe_count(out.count)}")
        elif self.out and source:
            if (1 if source.count is None else source.count) != (1 if out.count is None else out.count):
                raise ValueError(
                    f"the source is {_describe_count(source.count)}, but out is {_describe_count(out.count)}"
                )
            if (source.count or 0) > 1:
                _check_batches_apart(source, out)
        return out

    def run(
        self, converter: _core.Converter, out: Side, part: tuple[int, int] | _core.Boxes | None, held_bytes: int
    ) -> None:
        """`part` is the rows or the boxes. `held_bytes` is how much of the caller's memory the work keeps in use."""
        work: Callable[..., None] = converter.run_boxes if self.boxes else converter.run
        sources = self.source.frames if self.source else _core.Frames()
        if out.count == 0:
            return
        for array in self.out.arrays if self.out else ():
            array.mark_written()
        if self._stream is None:
            work(sources, out.frames, part, None)
            return
        anchor = self._on_gpu[0]
        assert anchor.gpu is not None
        stream = _core.Stream(self._stream, anchor.gpu, anchor.memories[0].address)
        if len(self._on_gpu) < len(self._given):  # With host memory on one side, the library uses its own stream.
            stream.wait()
            work(sources, out.frames, part, None)
            return
        work(sources, out.frames, part, self._stream)
        known = out.arrays[0].current_stream is not None
        if not known and not self._chosen:
            stream.wait()  # The result's library does not say on which stream it will read.
            return
        # PyTorch and CuPy reuse a result's memory only on the stream that it was made for, so it need not be held.
        owners = self._given if known else [*self._given, out]
        followers = [] if self._chosen else list(set(self._current_streams()) - {self._stream})
        _cuda.in_use.hold(stream, converter, owners, held_bytes, followers)
