"""Colour lookup tables, from .cube text or from arrays."""

from __future__ import annotations

import hashlib
import os
from functools import cached_property
from typing import Any, Literal

import numpy
from numpy.typing import ArrayLike

from . import _core

FilePath = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_MOST_1D, _MOST_3D, _MOST_CUBE_BYTES = _core.lut_limits()


def _real(value: ArrayLike, name: str) -> Any:
    array = numpy.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    return array


def _rows(table: Any, name: str) -> bytes:
    if table.dtype.kind != "f" and table.max() > 1:
        raise ValueError(f"{name} has 0 for black and 1 for white, but holds integers up to {table.max()}; divide them")
    with numpy.errstate(over="ignore"):  # The library refuses what is too large.
        return bytes(table.astype(numpy.float32, copy=False).tobytes())


def _rows_1d(value: ArrayLike) -> bytes:
    table = _real(value, "table_1d")
    if table.ndim == 0 or table.shape[1:] not in ((), (3,)) or not 2 <= len(table) <= _MOST_1D:
        raise ValueError(f"table_1d has shape {table.shape}, but must be (N, 3) or (N,) with N from 2 to {_MOST_1D}")
    return _rows(numpy.broadcast_to(table.reshape(len(table), -1), (len(table), 3)), "table_1d")


def _rows_3d(value: ArrayLike, axes: str) -> bytes:
    table = _real(value, "table_3d")
    if table.ndim != 4 or table.shape != (*[len(table)] * 3, 3) or not 2 <= len(table) <= _MOST_3D:
        raise ValueError(f"table_3d has shape {table.shape}, but must be (N, N, N, 3) with N from 2 to {_MOST_3D}")
    return _rows(table.transpose(2, 1, 0, 3) if axes == "rgb" else table, "table_3d")


def _domain(value: ArrayLike, name: str) -> list[float]:
    ends = _real(value, name)
    if ends.shape not in ((2,), (2, 3)) or not (ends[0] < ends[1]).all():
        raise ValueError(f"{name} is (low, high) with low below high, each a number or R, G, B, not {value!r}")
    return [float(end) for end in numpy.broadcast_to(ends.reshape(2, -1), (2, 3)).flat]


class Lut:
    """A LUT for the option `lut`. It never changes, can be pickled, and equals another of the same content."""

    def __init__(
        self,
        table_3d: ArrayLike | None = None,
        *,
        axes: Literal["rgb", "bgr"] = "rgb",
        table_1d: ArrayLike | None = None,
        domain_3d: ArrayLike = (0, 1),
        domain_1d: ArrayLike = (0, 1),
    ) -> None:
        """Copies one table or both; the 1D one is then applied first. Outputs are R, G, B with 1 for white.

        `table_3d` is (N, N, N, 3), and `table_3d[r, g, b]` is the output for that red, green and blue. With
        `axes="bgr"` it is `table_3d[b, g, r]`, as the rows of a .cube file are once reshaped. `table_1d` is (N, 3), or
        (N,) for all three. A domain is the inputs of its table's first and last points.
        """
        if axes not in ("rgb", "bgr"):
            raise ValueError(f"axes is 'rgb' or 'bgr', not {axes!r}")
        if (table_3d is None and table_1d is None) or isinstance(table_3d, (str, bytes, os.PathLike)):
            raise TypeError("a Lut needs table_3d, table_1d or both; Lut.from_file and Lut.from_cube read a .cube")
        tables = (
            b"" if table_1d is None else _rows_1d(table_1d),
            b"" if table_3d is None else _rows_3d(table_3d, axes),
            _domain(domain_1d, "domain_1d"),
            _domain(domain_3d, "domain_3d"),
        )
        self.__setstate__((tables, ""))
        self._checked()

    @staticmethod
    def from_cube(text: str | bytes) -> Lut:
        """From the text of a .cube file."""
        if not isinstance(text, (str, bytes)):
            raise TypeError(f"from_cube takes a .cube file's text, not {type(text).__name__}; from_file takes a path")
        return _unchecked(text.encode(errors="replace") if isinstance(text, str) else text, "")._checked()

    @staticmethod
    def from_file(path: FilePath) -> Lut:
        """Reads a .cube file."""
        return read_lut(path)._checked()

    @cached_property
    def _core(self) -> _core.Lut:
        """Made when first needed, since a copy whose converter is already in a cache needs none."""
        try:
            return (
                _core.Lut.parse(self._content) if isinstance(self._content, bytes) else _core.Lut.make(*self._content)
            )
        except ValueError as error:
            raise ValueError(f"{self._path}: {error}" if self._path else str(error)) from None

    def _checked(self) -> Lut:
        _ = self._core
        return self

    def __getstate__(self) -> tuple[Any, str]:
        return self._content, self._path

    def __setstate__(self, state: tuple[Any, str]) -> None:
        self._content, self._path = state
        *texts, domain_1d, domain_3d = (
            (self._content, None, None) if isinstance(self._content, bytes) else self._content
        )
        digest = hashlib.sha256(repr((len(texts[0]), domain_1d, domain_3d)).encode())
        for text in texts:
            digest.update(text)
        self._pixmill_digest = digest.hexdigest()  # The call cache knows a LUT by this attribute.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lut) and other._pixmill_digest == self._pixmill_digest

    def __hash__(self) -> int:
        return hash(self._pixmill_digest)

    def __repr__(self) -> str:
        return f"Lut.from_file({self._path!r})" if self._path else f"<Lut {self._pixmill_digest[:12]}>"


def _unchecked(text: bytes, path: str) -> Lut:
    lut = Lut.__new__(Lut)
    lut.__setstate__((text, path))
    return lut


def read_lut(path: FilePath) -> Lut:
    """The file's text is parsed when a converter is made with it."""
    name = os.fsdecode(path)
    if "\n" in name:
        raise ValueError("a LUT's path has several lines; Lut.from_cube takes the text of a .cube file")
    with open(name, "rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe.
        if size > _MOST_CUBE_BYTES:
            raise ValueError(f"{name} has {size} bytes, but a .cube file may have at most {_MOST_CUBE_BYTES >> 20} MiB")
        return _unchecked(file.read(size or _MOST_CUBE_BYTES + 1), name)
