"""Converts one of Premiere's float frames to 10-bit 4:2:0, as an exporter would, and checks the values."""

import sys

import numpy

import pixmill

# The samples are V, U, Y, A, and the first row is the picture's bottom: white below BT.709's red.
frame = numpy.empty((1080, 1920, 4), numpy.float32)
frame[:540] = (0, 0, 1, 1)
frame[540:] = (0.5, -0.2126 / 1.8556, 0.2126, 1)

planes = pixmill.convert(frame, "vuya_4444_32f_709", "yuv420p10le", planes=True)

for name, plane, red, white in zip(("Y", "Cb", "Cr"), planes, (250, 409, 960), (940, 512, 512), strict=True):
    top, bottom = numpy.split(plane, 2)
    if (top != red).any() or (bottom != white).any():
        sys.exit(f"{name} should be {red} above {white}, but is {numpy.unique(top)} above {numpy.unique(bottom)}")
print(f"pixmill {pixmill.__version__} converted 1920x1080 vuya_4444_32f_709 to yuv420p10le, and the values are right")
