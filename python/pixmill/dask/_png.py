"""Numbered PNG files. imagecodecs does the coding, since it keeps 16-bit colour."""

from __future__ import annotations

import importlib
import os
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from .._info import Size, format_info

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_QUICK_LEVEL = 2  # Frames are large and noisy: trying harder takes much longer and saves little.


@dataclass(frozen=True)
class Pattern:
    """A name such as frame%04d.png."""

    folder: Path
    before: str
    digits: int
    after: str

    @staticmethod
    def parse(path: Path) -> Pattern | None:
        found = re.fullmatch(r"((?:[^%]|%%)*)%([0-9]?[0-9]?)d((?:[^%]|%%)*)", path.name)
        if not found or path.suffix.lower() != ".png":
            return None
        return Pattern(path.parent, found[1].replace("%%", "%"), int(found[2] or 1), found[3].replace("%%", "%"))

    def name(self, number: int) -> str:
        return f"{self.before}{number:0{self.digits}}{self.after}"

    def existing(self) -> list[int]:
        shape = re.compile(f"{re.escape(self.before)}([0-9]+){re.escape(self.after)}")
        matches = filter(None, map(shape.fullmatch, os.listdir(self.folder)))
        return sorted(int(found[1]) for found in matches if self.name(int(found[1])) == found[0])


class Kind(NamedTuple):
    colour: bool
    alpha: bool
    deep: bool

    @staticmethod
    def holding(format: str) -> Kind:
        info = format_info(format)
        return Kind(info.model != "gray", info.depths[3] > 0, info.depths[0] > 8)

    @property
    def format(self) -> str:
        if self.alpha:
            return "rgba64le" if self.deep else "rgba"
        if self.colour:
            return "rgb48le" if self.deep else "rgb24"
        return "gray16le" if self.deep else "gray"

    def is_named(self, format: str) -> bool:
        """PNG fixes the order of a sample's bytes, so a name may have either."""
        return format_info(format).name in (self.format, self.format.replace("le", "be"))


def read_header(path: str) -> tuple[Size, Kind]:
    with open(path, "rb") as file:
        start = file.read(33)
        if len(start) < 33 or not start.startswith(SIGNATURE):
            raise ValueError(f"{path} is not a PNG file")
        width, height, depth, colour_type = struct.unpack_from(">IIBB", start, 16)
        alpha = bool(colour_type & 4)
        while len(chunk := file.read(8)) == 8 and chunk[4:] != b"IDAT":
            alpha |= chunk[4:] == b"tRNS"
            file.seek(int.from_bytes(chunk[:4], "big") + 4, os.SEEK_CUR)
    return (width, height), Kind(alpha or bool(colour_type & 2), alpha, depth > 8)


def _codecs() -> Any:
    try:
        return importlib.import_module("imagecodecs")
    except ImportError as error:
        raise ImportError("PNG files need imagecodecs on every worker: pip install imagecodecs") from error


def read(path: str, kind: Kind) -> Any:
    """The picture as (H, W, C) of `kind`, which may be more than the file needed."""
    codecs = _codecs()
    try:
        pixels = numpy.atleast_3d(codecs.png_decode(Path(path).read_bytes()))
    except (codecs.PngError, ValueError) as error:
        raise ValueError(f"{path} is a damaged PNG: {error}") from None
    if kind.deep and pixels.dtype == numpy.uint8:
        pixels = pixels.astype(numpy.uint16) * 257
    if kind.colour and pixels.shape[2] < 3:
        pixels = pixels.take([0, 0, 0, 1][: pixels.shape[2] + 2], axis=2)
    if kind.alpha and pixels.shape[2] == 3:
        pixels = numpy.dstack([pixels, numpy.full(pixels.shape[:2], numpy.iinfo(pixels.dtype).max, pixels.dtype)])
    return numpy.ascontiguousarray(pixels)


def encode(pixels: Any) -> bytes:
    return bytes(_codecs().png_encode(pixels, level=_QUICK_LEVEL))
