"""What differs between array libraries: how to reach an array's memory, make a new one, and find the current stream.

No library but NumPy is imported here: whoever holds one of its arrays has imported it already.
"""

from __future__ import annotations

import sys
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy

from . import _core
from ._cuda import LEGACY_STREAM
from ._shapes import Element, Geometry, Shape, dense_strides

_DLPACK_HOST = (1, 3)  # Pageable and pinned.
_DLPACK_CUDA = (2, 13)  # Device and managed.
_DLPACK_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_NUMPY_KINDS = {"i": "int", "u": "uint", "f": "float", "c": "complex", "b": "bool"}
_ALREADY_ORDERED = -1


class Memory(NamedTuple):
    """An array's elements, which stay where they are while `owner` lives."""

    address: int
    geometry: Geometry
    writable: bool
    owner: object


class Array:
    """Any DLPack tensor. `gpu` is the index of its CUDA device, or None on the host."""

    has_big_endian = False

    def __init__(self, value: Any) -> None:
        self.value = value
        self.gpu = self._find_gpu()
        self.current_stream = None if self.gpu is None else self._find_stream()

    def _find_gpu(self) -> int | None:
        kind, index = self.value.__dlpack_device__()
        if kind not in _DLPACK_HOST + _DLPACK_CUDA:
            raise TypeError(f"only host and CUDA memory can be converted, not DLPack device type {int(kind)}")
        return int(index) if kind in _DLPACK_CUDA else None

    def _find_stream(self) -> int | None:
        return None

    def _capsule(self, stream: int | None) -> Any:
        ordering = {} if self.gpu is None else {"stream": _ALREADY_ORDERED if stream == self.current_stream else stream}
        try:
            return self.value.__dlpack__(max_version=(1, 0), **ordering)
        except TypeError:  # Before version 1 there was no such argument.
            return self.value.__dlpack__(**ordering)

    def memory(self, stream: int | None) -> Memory:
        """On a GPU, this also makes `stream` wait for the work that the array's library has queued."""
        capsule = self._capsule(stream)
        address, shape, steps, (code, bits, lanes), writable = _core.read_dlpack(capsule)
        if lanes != 1 or bits % 8:
            raise TypeError(f"a tensor whose elements are {lanes} x {bits} bits cannot hold a frame")
        element = Element(_DLPACK_KINDS.get(code, "opaque"), bits // 8)
        strides = tuple([step * element.size for step in steps]) if steps else dense_strides(shape, element.size)
        return Memory(address, Geometry(shape, strides, element), writable, capsule)

    def allocate(self, shape: Shape, element: Element, zeroed: bool, stream: int | None) -> Any:
        """A new array of the same library on the same device, for use on `stream`."""
        if hasattr(self.value, "__array_namespace__"):
            library = self.value.__array_namespace__()
            make = library.zeros if zeroed else library.empty
            return make(shape, dtype=getattr(library, element.name), device=self.value.device)
        if self.gpu is not None:
            raise TypeError(f"there is no way to make a new {type(self.value).__name__} for the result; give out=")
        return (numpy.zeros if zeroed else numpy.empty)(shape, element.name)


class NumpyArray(Array):
    """Not read through DLPack, which has no big-endian types and, before NumPy 2.1, no read-only arrays."""

    has_big_endian = True

    def _find_gpu(self) -> None:
        return None

    def memory(self, stream: int | None) -> Memory:
        array, dtype = self.value, self.value.dtype
        address, read_only = array.__array_interface__["data"]
        element = Element(_NUMPY_KINDS.get(dtype.kind, "opaque"), dtype.itemsize, dtype.byteorder == ">")
        return Memory(address, Geometry(array.shape, array.strides, element), not read_only, array)

    def allocate(self, shape: Shape, element: Element, zeroed: bool, stream: int | None) -> Any:
        dtype = f"{'>' if element.big_endian else '<'}{element.kind[0]}{element.size}"
        return (numpy.zeros if zeroed else numpy.empty)(shape, dtype)


class TorchArray(Array):
    def _find_gpu(self) -> int | None:
        if self.value.is_cuda and not sys.modules["torch"].version.hip:
            return int(self.value.get_device())
        return None if self.value.is_cpu else super()._find_gpu()

    def _find_stream(self) -> int:
        return sys.modules["torch"].cuda.current_stream(self.gpu).cuda_stream or LEGACY_STREAM

    def _capsule(self, stream: int | None) -> Any:
        torch = sys.modules["torch"]
        if self.gpu is None or self.gpu == torch.cuda.current_device():
            return super()._capsule(stream)
        with torch.cuda.device(self.gpu):
            return super()._capsule(stream)

    def allocate(self, shape: Shape, element: Element, zeroed: bool, stream: int | None) -> Any:
        torch = sys.modules["torch"]
        scope = nullcontext()
        if self.gpu is not None and stream != self.current_stream:
            legacy = stream == LEGACY_STREAM
            own = torch.cuda.default_stream(self.gpu) if legacy else torch.cuda.ExternalStream(stream, self.gpu)
            scope = torch.cuda.stream(own)
        with scope:
            make = torch.zeros if zeroed else torch.empty
            return make(shape, dtype=getattr(torch, element.name), device=self.value.device)


class _ForeignStream(NamedTuple):
    handle: int | None

    def __cuda_stream__(self) -> tuple[int, int | None]:
        return 0, self.handle


class CupyArray(Array):
    def _find_stream(self) -> int:
        return sys.modules["cupy"].cuda.get_current_stream(self.gpu).ptr or LEGACY_STREAM

    def _capsule(self, stream: int | None) -> Any:
        with self.value.device:
            return super()._capsule(stream)

    def _stream_object(self, stream: int | None) -> Any:
        cuda = sys.modules["cupy"].cuda
        if stream == LEGACY_STREAM:
            return cuda.Stream.null
        if hasattr(cuda.Stream, "from_external"):
            return cuda.Stream.from_external(_ForeignStream(stream))
        return cuda.ExternalStream(stream)

    def allocate(self, shape: Shape, element: Element, zeroed: bool, stream: int | None) -> Any:
        cupy = sys.modules["cupy"]
        with self.value.device, nullcontext() if stream == self.current_stream else self._stream_object(stream):
            return (cupy.zeros if zeroed else cupy.empty)(shape, element.name)


def adopt(value: Any, what: str) -> Array:
    if isinstance(value, numpy.ndarray):
        return NumpyArray(value)
    if isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ())):
        return TorchArray(value)
    if isinstance(value, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return CupyArray(value)
    if hasattr(value, "__dlpack__"):
        return Array(value)
    try:
        return NumpyArray(numpy.asarray(memoryview(value)))
    except TypeError:
        raise TypeError(f"{what} must be an array, a DLPack tensor or bytes, not {type(value).__name__}") from None
