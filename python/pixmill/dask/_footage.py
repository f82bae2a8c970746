"""What is known about a run of frames, apart from their bytes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from .._info import Image

Ratio = tuple[int, int]
Scan = Literal["p", "t", "b"]


@dataclass(frozen=True)
class Footage:
    """A ratio of 0:0 is unknown. `extensions` are Y4M's X tags that mean nothing here, to be passed along."""

    image: Image
    rate: Ratio = (0, 0)
    aspect: Ratio = (0, 0)
    scan: Scan = "p"
    extensions: tuple[str, ...] = ()


def describe(image: Image) -> str:
    return f"{image.width}x{image.height} {image.format}"
