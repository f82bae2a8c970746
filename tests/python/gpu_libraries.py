"""PyTorch and CuPy behind one interface. A long kernel keeps a stream busy, so that a wrong order shows."""

import numpy
import pytest
from frames import noise

from pixmill import convert

BUSY_CYCLES = 400_000_000
FRAME = noise(96, 128)
RGB = convert(FRAME, "nv12", "rgbp")


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")
        self.stream, self.on = self.module.cuda.Stream, self.module.cuda.stream
        self.synchronize = self.module.cuda.synchronize

    def upload(self, array):
        result = self.module.from_numpy(array).cuda()
        self.synchronize()
        return result

    def download(self, tensor):
        return tensor.cpu().numpy()

    def keep_busy(self):
        self.module.cuda._sleep(BUSY_CYCLES)

    def is_busy(self, stream):
        return not stream.query()

    def handle(self, stream):
        return stream.cuda_stream


class Cupy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.synchronize = self.module.cuda.runtime.deviceSynchronize
        code = 'extern "C" __global__ void spin(long long n) { long long t = clock64(); while (clock64() - t < n); }'
        self.spin = self.module.RawKernel(code, "spin")
        self.spin.compile()

    def stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def on(self, stream):
        return stream

    def upload(self, array):
        result = self.module.asarray(array)
        self.synchronize()
        return result

    def download(self, array):
        return array.get()

    def keep_busy(self):
        self.spin((1,), (1,), (numpy.int64(BUSY_CYCLES),))

    def is_busy(self, stream):
        return not stream.done

    def handle(self, stream):
        return stream.ptr


class Interface:
    """An array that offers `__cuda_array_interface__` and nothing else."""

    def __init__(self, array, **changes):
        self.array = array
        self.__cuda_array_interface__ = {**array.__cuda_array_interface__, "version": 3, "stream": None, **changes}


def warmed_up(made):
    # Loading a kernel may wait for every stream, which would hide a wrong order.
    frame = made.upload(FRAME)
    frame[...] = made.upload(FRAME)
    convert(frame, "nv12", "rgbp")[...] = 0
    made.keep_busy()
    made.synchronize()
    return made
