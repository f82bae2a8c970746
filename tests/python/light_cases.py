"""Conversions of light, for the tests on the host and on a GPU."""

import numpy
from frames import noise

import pixmill

SIZE = (66, 20)


def graded(size=5, seed=1):
    """A table of no symmetry, whose entries print exactly."""
    return noise(size, size, size, 3, seed=seed) / numpy.float32(256)


def cube_text(table):
    """`table` is indexed by red, green and blue."""
    points = range(len(table))
    rows = [" ".join(map(str, table[r, g, b].tolist())) for b in points for g in points for r in points]
    return "\n".join([f"LUT_3D_SIZE {len(table)}", *rows, ""])


def frames_of(format, *batch):
    return pixmill.convert(noise(*batch, SIZE[1], SIZE[0], 4), "rgba", format)


CASES = {
    "hdr10": ("p010", "nv12", {"in_transfer": "pq", "in_peak": 4000, "out_transfer": "bt709"}),
    "hlg": ("yuv420p10", "rgb24", {"in_transfer": "hlg", "out_transfer": "srgb", "white": 100, "tone_map": "none"}),
    "scrgb": ("rgbaf16", "p010", {"in_transfer": "scrgb", "in_scale": 8, "out_transfer": "pq", "out_peak": 400}),
    "primaries": ("nv12", "yuv420p10", {"in_primaries": "bt601-625", "out_primaries": "bt2020"}),
    "to xyz": ("gbrp12", "xyz12le", {"in_transfer": "gamma26"}),
    "from xyz": ("xyz12le", "yuv444p", {"out_matrix": "ycgco"}),
    "alpha": ("rgba", "bgra", {"in_alpha": "premultiplied", "out_alpha": "straight"}),
    "background": ("rgba", "nv12", {"background": (0.25, 0.5, 1)}),
    "tensor": ("rgbpf32", "rgb24", {"in_scale": (2, 3, 4), "in_bias": -0.5, "in_clip": True}),
    "resized": ("p010", "rgbpf16", {"in_transfer": "pq", "out_transfer": "srgb", "to_size": (24, 10), "out_scale": 2}),
}
