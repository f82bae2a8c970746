"""CUDA streams, and keeping arrays alive until a stream has finished with them.

The allocators of PyTorch and CuPy hand a freed block out again at once, whatever other streams are doing with it.
"""

from __future__ import annotations

import atexit
import ctypes
import sys
import threading
import time
from collections import deque
from collections.abc import Iterable
from ctypes import byref, c_int, c_uint64, c_void_p
from functools import cache
from typing import Any, NamedTuple

from ._info import devices

LEGACY_STREAM = 1
_PER_THREAD_STREAM = 2
_NOT_READY = 600
_EVENT_WITHOUT_TIMING = 2
_POINTER_CONTEXT = 1
_CAPTURE_RELAXED = 2

# A caller that runs further ahead of one stream than this waits, so that what it has dropped cannot fill the GPU.
_MOST_HELD_BYTES = 1 << 30
_SWEEP_SECONDS = 0.02


def stream_handle(stream: Any) -> int:
    """The number that DLPack and the driver have for a stream."""
    if hasattr(stream, "__cuda_stream__"):
        handle = stream.__cuda_stream__()[1]
    else:
        handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    if not isinstance(handle, int) or isinstance(handle, bool) or handle < 0:
        raise TypeError(f"stream must be a CUDA stream or its handle, not {stream!r}")
    return handle or LEGACY_STREAM


@cache
def _driver() -> ctypes.CDLL:
    devices("cuda")  # Starts the driver, or says why it cannot.
    return ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")


def _check(status: int) -> None:
    if status:
        text = ctypes.c_char_p()
        _driver().cuGetErrorString(status, byref(text))
        raise RuntimeError(f"CUDA failed: {text.value.decode() if text.value else status}")


@cache
def _primary_context(gpu: int) -> c_void_p:
    device, context = c_int(), c_void_p()
    _check(_driver().cuDeviceGet(byref(device), gpu))
    _check(_driver().cuDevicePrimaryCtxRetain(byref(context), device))
    return context


class Stream:
    """A stream, in the context where the library runs work on the memory at `address`. Entering makes that current."""

    def __init__(self, handle: int, gpu: int, address: int) -> None:
        self._handle = c_void_p(handle)
        self._context = c_void_p()
        if handle > _PER_THREAD_STREAM:
            _check(_driver().cuStreamGetCtx(self._handle, byref(self._context)))
        else:
            _driver().cuPointerGetAttribute(byref(self._context), _POINTER_CONTEXT, c_uint64(address))
        if not self._context:  # Memory from a pool has none.
            self._context = _primary_context(gpu)

    def __enter__(self) -> Stream:
        _check(_driver().cuCtxPushCurrent_v2(self._context))
        return self

    def __exit__(self, *_: object) -> None:
        _driver().cuCtxPopCurrent_v2(byref(c_void_p()))

    def wait(self) -> None:
        _check(_driver().cuStreamSynchronize(self._handle))

    def hold(self, owners: object, size: int, followers: Iterable[int]) -> None:
        """Keeps `owners`, of `size` bytes, until the work queued so far is done, and makes `followers` wait for it."""
        driver, capturing, event = _driver(), c_int(), c_void_p()
        _check(driver.cuStreamIsCapturing(self._handle, byref(capturing)))
        if capturing:  # Nothing runs yet, and a graph's memory is its owner's to keep.
            return
        _check(driver.cuEventCreate(byref(event), _EVENT_WITHOUT_TIMING))
        _check(driver.cuEventRecord(event, self._handle))
        for follower in followers:
            _check(driver.cuStreamWaitEvent(c_void_p(follower), event, 0))
        _keeper.add((self._context.value, self._handle.value), _Held(event, owners, size))


class _Held(NamedTuple):
    event: c_void_p
    owners: object
    size: int


class _Queue:
    """What one stream still uses, oldest first."""

    def __init__(self) -> None:
        self.entries: deque[_Held] = deque()
        self.size = 0

    def pop(self) -> _Held:
        self.size -= self.entries[0].size
        return self.entries.popleft()

    def pop_finished(self) -> list[_Held]:
        finished = []
        # After any other failure, nothing runs in that context any more.
        while self.entries and _driver().cuEventQuery(self.entries[0].event) != _NOT_READY:
            finished.append(self.pop())
        return finished


class _Keeper:
    """Lets go of arrays at their stream's next call or, failing that, from a thread that lives while any are held."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queues: dict[object, _Queue] = {}
        self._sweeper: threading.Thread | None = None
        self._closing = False

    def add(self, stream: object, held: _Held) -> None:
        with self._lock:
            queue = self._queues.get(stream) or self._queues.setdefault(stream, _Queue())
            finished = queue.pop_finished()
            queue.entries.append(held)
            queue.size += held.size
            overdue = queue.pop() if queue.size > _MOST_HELD_BYTES and len(queue.entries) > 2 else None
            if self._sweeper is None and not self._closing:
                self._sweeper = threading.Thread(target=self._sweep, name="pixmill-keeper", daemon=True)
                self._sweeper.start()
        if overdue:
            _driver().cuEventSynchronize(overdue.event)
            finished.append(overdue)
        self._release(finished)

    @staticmethod
    def _release(finished: list[_Held]) -> None:
        # Outside the lock, since freeing an array can run any code.
        while finished:
            _driver().cuEventDestroy_v2(finished.pop().event)

    def _sweep(self) -> None:
        # In the default mode, asking about an event would spoil a graph that another thread is capturing.
        _driver().cuThreadExchangeStreamCaptureMode(byref(c_int(_CAPTURE_RELAXED)))
        idle = False
        while not idle:
            time.sleep(_SWEEP_SECONDS)
            with self._lock:
                finished = [held for queue in self._queues.values() for held in queue.pop_finished()]
                self._queues = {stream: queue for stream, queue in self._queues.items() if queue.entries}
                idle = self._closing or not (self._queues or finished)
                if idle:
                    self._sweeper = None
            self._release(finished)

    def close(self) -> None:
        """A thread must not be freeing tensors while the interpreter shuts down."""
        self._closing = True
        if sweeper := self._sweeper:
            sweeper.join()


_keeper = _Keeper()
atexit.register(_keeper.close)
