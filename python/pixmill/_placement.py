"""Where a converter puts the picture, and the way from points of one side to those of the other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from ._boxes import computable
from ._frameworks import NumpyArray, wrap_numbers

Matrix = tuple[tuple[float, float, float], tuple[float, float, float]]


class Rect(NamedTuple):
    """In the upright picture, where pixel x spans x to x + 1."""

    x: float
    y: float
    width: float
    height: float


def _mapped(matrix: Matrix, value: Any, corners: int) -> Any:
    what, names = ("points", "x, y") if corners == 1 else ("boxes", "x0, y0, x1, y1")
    array = wrap_numbers(value, what)
    if not array.computes() or isinstance(array, NumpyArray):
        array = computable(value, what)
    xp, given = array.library(), array.value
    if tuple(given.shape) == (0,):
        given = given.reshape(0, 2 * corners)
    if tuple(given.shape[-1:]) != (2 * corners,):
        raise ValueError(f"the {what} have shape {tuple(given.shape)}, but their last axis must be {names}")
    with array.on_its_device():
        given = array.cast(given, xp.promote_types(given.dtype, xp.float32))
        columns = []
        for corner in range(corners):
            for *factors, offset in matrix:
                axis = 0 if factors[0] else 1  # A turn is by quarters, so the other factor is 0.
                read = corner if factors[axis] > 0 else corners - 1 - corner
                columns.append(given[..., 2 * read + axis] * factors[axis] + offset)
        return xp.stack(columns, -1)


@dataclass(frozen=True)
class Placement:
    """Points are (..., 2) with x, y, and boxes (..., 4) with x0, y0, x1, y1, in pixel edges.

    They are mapped to new floats of their own library and device; lists give NumPy arrays. Nothing is clipped, and a
    box's lesser edges come first again after a turn.
    """

    window: Rect
    """What is read of the source."""
    picture: Rect
    """Where the window lands in the destination, which it may overhang."""
    visible: Rect
    """The part of that which is written."""
    to_destination: Matrix
    """A 2x3 matrix that multiplies (x, y, 1)."""
    to_source: Matrix

    def points_to_destination(self, points: Any) -> Any:
        return _mapped(self.to_destination, points, 1)

    def points_to_source(self, points: Any) -> Any:
        return _mapped(self.to_source, points, 1)

    def boxes_to_destination(self, boxes: Any) -> Any:
        return _mapped(self.to_destination, boxes, 2)

    def boxes_to_source(self, boxes: Any) -> Any:
        return _mapped(self.to_source, boxes, 2)
