"""What differs between array libraries: how to reach an array's memory, make a new one, and find the current stream.

No library but NumPy is imported here: whoever holds one of its arrays has imported it already.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy

from . import _core
from ._cuda import LEGACY_STREAM
from ._shapes import Element, Geometry, Shape, dense_strides

_DLPACK_HOST = (1, 3)  # Pageable and pinned.
_DLPACK_CUDA = (2, 13)  # Device and managed.
_DLPACK_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}


class Memory(NamedTuple):
    """An array's elements, which stay where they are while `owner` lives."""

    address: int
    geometry: Geometry
    writable: bool
    owner: object


@lru_cache(maxsize=1024)
def _geometry(shape: Shape, strides: Shape, dtype: Any, strides_in_bytes: bool) -> Geometry:
    """From the attributes that NumPy, PyTorch and CuPy have, which are many times quicker to read than DLPack."""
    kind = re.fullmatch(r"(?:torch\.)?([a-z]+)[0-9]*", getattr(dtype, "name", None) or str(dtype))
    element = Element(kind[1] if kind else "opaque", dtype.itemsize, getattr(dtype, "byteorder", "") == ">")
    return Geometry(tuple(shape), strides if strides_in_bytes else tuple(s * element.size for s in strides), element)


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
        ordering = {} if self.gpu is None else {"stream": stream}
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
        array = self.value
        address, read_only = array.__array_interface__["data"]
        return Memory(address, _geometry(array.shape, array.strides, array.dtype, True), not read_only, array)

    def allocate(self, shape: Shape, element: Element, zeroed: bool, stream: int | None) -> Any:
        dtype = f"{'>' if element.big_endian else '<'}{element.kind[0]}{element.size}"
        return (numpy.zeros if zeroed else numpy.empty)(shape, dtype)


@cache
def _torch_stream_finder() -> Callable[[int | None], int]:
    torch = sys.modules["torch"]
    # The public call takes longer than converting a frame. This is what PyTorch's compiler and Triton use.
    return getattr(torch._C, "_cuda_getCurrentRawStream", lambda gpu: torch.cuda.current_stream(gpu).cuda_stream)


class TorchArray(Array):
    def _find_gpu(self) -> int | None:
        if self.value.is_cuda and not sys.modules["torch"].version.hip:
            return int(self.value.get_device())
        return None if self.value.is_cpu else super()._find_gpu()

    def _find_stream(self) -> int:
        return _torch_stream_finder()(self.gpu) or LEGACY_STREAM

    def memory(self, stream: int | None) -> Memory:
        torch, tensor = sys.modules["torch"], self.value
        plain = type(tensor) is torch.Tensor and tensor.layout is torch.strided and not tensor.requires_grad
        if not plain or self.current_stream not in (None, stream):
            return super().memory(stream)
        return Memory(tensor.data_ptr(), _geometry(tensor.shape, tensor.stride(), tensor.dtype, False), True, tensor)

    def _capsule(self, stream: int | None) -> Any:
        torch = sys.modules["torch"]
        if self.gpu is None or self.gpu == torch.cuda.current_device():
            return super()._capsule(stream)
        with torch.cuda.device(self.gpu):
            return super()._capsule(stream)

    def allocate(self, shape: Shape, element: Element, zeroed: bool, stream: int | None) -> Any:
        torch = sys.modules["torch"]
        make, dtype = torch.zeros if zeroed else torch.empty, getattr(torch, element.name)
        if self.current_stream in (None, stream):
            return make(shape, dtype=dtype, device=self.value.device)
        legacy = stream == LEGACY_STREAM
        own = torch.cuda.default_stream(self.gpu) if legacy else torch.cuda.ExternalStream(stream, self.gpu)
        with torch.cuda.stream(own):
            return make(shape, dtype=dtype, device=self.value.device)


class _ForeignStream(NamedTuple):
    handle: int | None

    def __cuda_stream__(self) -> tuple[int, int | None]:
        return 0, self.handle


class CupyArray(Array):
    def _find_gpu(self) -> int:
        return int(self.value.device.id)

    def _find_stream(self) -> int:
        return sys.modules["cupy"].cuda.get_current_stream(self.gpu).ptr or LEGACY_STREAM

    def memory(self, stream: int | None) -> Memory:
        array = self.value
        if stream != self.current_stream:
            with array.device:
                return super().memory(stream)
        return Memory(array.data.ptr, _geometry(array.shape, array.strides, array.dtype, True), True, array)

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


@lru_cache(maxsize=64)
def _reader_of(kind: type) -> type[Array] | None:
    for library, name, reader in (
        ("numpy", "ndarray", NumpyArray),
        ("torch", "Tensor", TorchArray),
        ("cupy", "ndarray", CupyArray),
    ):
        if issubclass(kind, getattr(sys.modules.get(library), name, ())):
            return reader
    return None


def adopt(value: Any, what: str) -> Array:
    kind: type = type(value)
    if reader := _reader_of(kind):
        return reader(value)
    if hasattr(value, "__dlpack__"):
        return Array(value)
    try:
        return NumpyArray(numpy.asarray(memoryview(value)))
    except TypeError:
        raise TypeError(f"{what} must be an array, a DLPack tensor or bytes, not {type(value).__name__}") from None
