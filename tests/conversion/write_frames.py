"""Prints written_frames.txt: a small frame in each format of FFmpeg and GStreamer, as their own code lays it out.

Usage: python3 write_frames.py LIBAVUTIL LIBGSTREAMER LIBGSTVIDEO > written_frames.txt

A line is a name, a width, a height and each plane in hex, or a name alone where the library has no line writer.
"""

import ctypes
import sys
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_int, c_uint, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p

ALPHA = 3


def sample(component: int, x: int, y: int, depth: int) -> int:
    """As in layouts_test.cpp."""
    seed = 1 + component + 4 * x + 64 * y
    return (seed * seed * 0x9E3779B1) % 2**32 >> (32 - depth)


def size(in_blocks: bool, log_step_y: int) -> tuple[int, int]:
    return (12 if in_blocks else 3), (2 << log_step_y if log_step_y else 1)


class Planes:
    def __init__(self, strides: list[int], rows: list[int]) -> None:
        self.buffers = [(c_uint8 * (stride * count + 64))() for stride, count in zip(strides, rows, strict=True)]
        self.sizes = [stride * count for stride, count in zip(strides, rows, strict=True)]
        self.data = (c_void_p * 4)(*map(ctypes.addressof, self.buffers))
        self.strides = (c_int * 4)(*strides)

    def __str__(self) -> str:
        return " ".join(bytes(buffer)[:count].hex() for buffer, count in zip(self.buffers, self.sizes, strict=True))


class AVPixFmtDescriptor(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("nb_components", c_uint8),
        ("log2_chroma_w", c_uint8),
        ("log2_chroma_h", c_uint8),
        ("flags", c_uint64),
        ("comp", c_int * 5 * 4),  # plane, step, offset, shift, depth
    )


def ffmpeg_frames(avutil: ctypes.CDLL) -> Iterator[str]:
    palette, bitstream, hardware, bayer = 2, 4, 8, 256
    avutil.av_version_info.restype = c_char_p
    avutil.av_pix_fmt_desc_next.restype = POINTER(AVPixFmtDescriptor)
    yield f"# FFmpeg {avutil.av_version_info().decode()}, by av_write_image_line2"
    pointer = None
    while pointer := avutil.av_pix_fmt_desc_next(pointer):
        info = pointer.contents
        name = f"ffmpeg:{info.name.decode()}"
        if info.flags & hardware:
            continue
        # The descriptor of uyyvyy411 cannot say where its luma is.
        if info.flags & (palette | bayer) or info.name == b"uyyvyy411":
            yield name
            continue
        width, height = size(bool(info.log2_chroma_w or info.flags & bitstream), info.log2_chroma_h)
        format = avutil.av_pix_fmt_desc_get_id(pointer)
        strides = (c_int * 4)()
        avutil.av_image_fill_linesizes(strides, format, width)
        count = avutil.av_pix_fmt_count_planes(format)
        planes = Planes(strides[:count], [height >> info.log2_chroma_h * (at in (1, 2)) for at in range(count)])
        for index in range(info.nb_components):
            component = ALPHA if (info.nb_components, index) == (2, 1) else index
            chroma = component in (1, 2)
            columns = width >> info.log2_chroma_w * chroma
            for y in range(height >> info.log2_chroma_h * chroma):
                line = (c_uint32 * columns)(*(sample(component, x, y, info.comp[index][4]) for x in range(columns)))
                avutil.av_write_image_line2(line, planes.data, planes.strides, pointer, 0, y, index, columns, 4)
        yield f"{name} {width} {height} {planes}"


class GstVideoFormatInfo(ctypes.Structure):
    _fields_ = (
        ("format", c_int),
        ("name", c_char_p),
        ("description", c_char_p),
        ("flags", c_uint),
        ("bits", c_uint),
        ("n_components", c_uint),
        ("shift", c_uint * 4),
        ("depth", c_uint * 4),
        ("pixel_stride", c_int * 4),
        ("n_planes", c_uint),
        ("plane", c_uint * 4),
        ("poffset", c_uint * 4),
        ("w_sub", c_uint * 4),
        ("h_sub", c_uint * 4),
        ("unpack_format", c_int),
        ("unpack_func", c_void_p),
        ("pack_lines", c_int),
        ("pack_func", ctypes.CFUNCTYPE(None, c_void_p, c_int, c_void_p, c_int, c_void_p, c_void_p, *[c_int] * 3)),
    )


def unpacked_line(info: GstVideoFormatInfo, bits: int, width: int, y: int) -> list[int]:
    """Alpha first, and each sample in the high bits."""
    return [
        sample(at, x >> info.w_sub[at], y >> info.h_sub[at], info.depth[at]) << bits - info.depth[at]
        for x in range(width)
        for at in (ALPHA, 0, 1, 2)
    ]


def gstreamer_frames(core: ctypes.CDLL, video: ctypes.CDLL) -> Iterator[str]:
    palette, tiled = 32, 256
    core.gst_init(None, None)
    core.gst_version_string.restype = c_char_p
    video.gst_video_formats_raw.restype = POINTER(c_int)
    video.gst_video_format_get_info.restype = POINTER(GstVideoFormatInfo)
    yield f"# {core.gst_version_string().decode()}, by each format's pack_func"
    count = c_uint()
    formats = video.gst_video_formats_raw(ctypes.byref(count))
    for format in sorted(formats[: count.value]):
        pointer = video.gst_video_format_get_info(format)
        info = pointer.contents
        name = f"gst:{info.name.decode()}"
        if info.flags & (palette | tiled):
            yield name
            continue
        width, height = size(bool(info.w_sub[1]) or info.pixel_stride[0] == 0, info.h_sub[1])
        # No row of 12 pixels takes more than this.
        stride = width * max(info.pixel_stride[:4]) or 4 * width
        rows = [height >> info.h_sub[info.plane[:].index(at)] for at in range(info.n_planes)]
        planes = Planes([stride] * info.n_planes, rows)
        bits = video.gst_video_format_get_info(info.unpack_format).contents.bits
        for y in range(height):
            line = ((c_uint8 if bits == 8 else c_uint16) * (4 * width))(*unpacked_line(info, bits, width, y))
            info.pack_func(pointer, 0, line, 0, planes.data, planes.strides, 0, y, width)
        yield f"{name} {width} {height} {planes}"


if __name__ == "__main__":
    avutil, core, video = map(ctypes.CDLL, sys.argv[1:])
    print(*ffmpeg_frames(avutil), *gstreamer_frames(core, video), sep="\n")
