"""Finds the frames of an input. A slice of an input is small, and is what a worker gets to read from."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy

from .._info import Image, Size, format_info, layout
from . import _png, _y4m
from ._footage import Footage, describe


@dataclass(frozen=True)
class FileFrames:
    """Frames in a raw or Y4M file."""

    path: Path
    frame_bytes: int
    places: Sequence[int]

    @property
    def files(self) -> Sequence[str]:
        return [str(self.path)]

    def __iter__(self) -> Iterator[Any]:
        frame = numpy.empty(self.frame_bytes, numpy.uint8)
        with open(self.path, "rb") as file:
            for offset in self.places:
                file.seek(offset)
                if file.readinto(frame.data) != self.frame_bytes:
                    raise ValueError(f"{self.path} has become shorter, and ends in the frame at byte {offset}")
                yield frame


@dataclass(frozen=True)
class PngFrames:
    kind: _png.Kind
    places: Sequence[str]

    @property
    def files(self) -> Sequence[str]:
        return self.places

    def __iter__(self) -> Iterator[Any]:
        return (_png.read(path, self.kind) for path in self.places)


Frames = FileFrames | PngFrames


def part(frames: Frames, first: int, end: int | None) -> Frames:
    places: Any = frames.places[first:end]
    return replace(frames, places=places)


def _open_pictures(paths: list[str]) -> tuple[Footage, Frames]:
    # Optimisers store each picture in the least that it needs, so a black first frame may be gray.
    size, widest = _png.read_header(paths[0])
    for path in paths[1:]:
        own_size, kind = _png.read_header(path)
        if own_size != size:
            raise ValueError(f"{path} is {own_size[0]}x{own_size[1]}, but {paths[0]} is {size[0]}x{size[1]}")
        widest = _png.Kind(*map(max, widest, kind))
    return Footage(Image(widest.format, *size, None, None, None)), PngFrames(widest, paths)


def _open_sequence(pattern: _png.Pattern, most: int | None) -> tuple[Footage, Frames]:
    numbers = pattern.existing()[:most]
    if not numbers:
        raise FileNotFoundError(f"{pattern.folder} has no file such as {pattern.name(1)}")
    for expected, number in enumerate(numbers, numbers[0]):
        if number != expected:
            missing = pattern.folder / pattern.name(expected)
            raise FileNotFoundError(f"{missing} is missing, although the sequence goes on with {pattern.name(number)}")
    return _open_pictures([str(pattern.folder / pattern.name(number)) for number in numbers])


def _open_raw(path: Path, format: str | None, size: Size | None, most: int | None) -> tuple[Footage, Frames]:
    if format is None or size is None:
        raise ValueError(f"{path} is neither Y4M nor PNG; raw frames need from_format and size")
    image = Image(format, *size, None, None, None)
    frame_bytes, length = layout(format, size).frame_bytes, path.stat().st_size
    count, rest = divmod(length, frame_bytes)
    if rest and (most is None or most > count):
        raise ValueError(
            f"{path} ends with a partial frame: {rest} of the {frame_bytes} bytes that {describe(image)} takes, "
            f"after {count} whole ones"
        )
    return Footage(image), FileFrames(path, frame_bytes, range(0, count * frame_bytes, frame_bytes))


def _open_y4m(path: Path, most: int | None) -> tuple[Footage, Frames]:
    with open(path, "rb") as file:
        try:
            footage = _y4m.read_header(file)
            image = footage.image
            offsets = _y4m.find_frames(file, image, most)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{path}: {error}") from None
    return footage, FileFrames(path, layout(image.format, (image.width, image.height)).frame_bytes, offsets)


def _agree(path: Path, opened: tuple[Footage, Frames], format: str | None, size: Size | None) -> tuple[Footage, Frames]:
    footage, frames = opened
    image = footage.image
    same_format = format is None or (
        frames.kind.is_named(format) if isinstance(frames, PngFrames) else format_info(format).name == image.format
    )
    if not same_format or size not in (None, (image.width, image.height)):
        raise ValueError(f"{path} says that it holds {describe(image)}; leave out from_format and size")
    if format is not None and isinstance(frames, FileFrames):  # An alias such as yuvj420p carries tags of its own.
        same_range = format_info(format).range == format_info(image.format).range
        footage = replace(footage, image=replace(image, format=format, range=image.range if same_range else None))
    return footage, frames


def open_input(path: Path, format: str | None, size: Size | None, most: int | None) -> tuple[Footage, Frames]:
    """Nothing past the first `most` frames is checked."""
    pattern = _png.Pattern.parse(path)
    if pattern and not path.exists():
        return _agree(path, _open_sequence(pattern, most), format, size)
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise ValueError(f"{path} is not a regular file, so workers cannot read parts of it")
    with open(path, "rb") as file:
        start = file.read(16)
    if start.startswith(_y4m.SIGNATURE):
        return _agree(path, _open_y4m(path, most), format, size)
    if start.startswith(_png.SIGNATURE):
        return _agree(path, _open_pictures([str(path)]), format, size)
    return _open_raw(path, format, size, most)
