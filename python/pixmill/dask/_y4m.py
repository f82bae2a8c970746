"""Y4M's header and frame lines, read and written as the pixmill program does."""

from __future__ import annotations

import os
import re
import warnings
from typing import BinaryIO

from .._info import Image, formats, layout
from ._footage import Footage, Ratio, Scan, describe

SIGNATURE = b"YUV4MPEG2"
FRAME_LINE = b"FRAME\n"
_MOST_READ_BYTES = 65536
_MOST_WRITTEN_BYTES = 96  # FFmpeg 5 reads no longer header, its line feed included.
_SCANS: dict[str, Scan] = {"p": "p", "t": "t", "b": "b", "m": "p", "?": "p"}


def _list_colourspaces() -> dict[str, tuple[str, str]]:
    """The format and siting of each C tag. The first that fits an image is the one that is written."""
    names = {"420mpeg2": "yuv420p", "420jpeg": "yuv420p", "420paldv": "yuv420p", "444alpha": "yuva444p"}
    names |= {"444ps": "yuv444pf32le", "mono": "gray", "mono8": "gray", "mono32": "grayf32le"}
    depths = (9, 10, 12, 14, 16)
    names |= {f"mono{depth}": f"gray{depth}le" for depth in depths}
    for sampling in ("420", "422", "444", "440", "411", "410"):
        names |= {sampling: f"yuv{sampling}p", f"{sampling}p8": f"yuv{sampling}p"}
        names |= {f"{sampling}p{depth}": f"yuv{sampling}p{depth}le" for depth in depths}
    names["422jpeg"] = "yuv422p"
    sitings = {"420jpeg": "center", "420": "center", "420paldv": "topleft"}
    known = set(formats())
    return {tag: (name, sitings.get(tag, "left")) for tag, name in names.items() if name in known}


_COLOURSPACES = _list_colourspaces()


def _ratio(text: str) -> Ratio:
    found = re.fullmatch(r"([0-9]+)(?::([0-9]+))?", text)
    if not found or max(ratio := (int(found[1]), int(found[2] or 1))) >= 2**31:
        raise ValueError(f"{text!r} in the Y4M header is not a ratio")
    return ratio if all(ratio) else (0, 0)


def read_header(file: BinaryIO) -> Footage:
    line = file.readline(_MOST_READ_BYTES).decode("latin-1")
    if not line.endswith("\n") or line.endswith("\r\n"):
        raise ValueError("the Y4M header does not end in a plain line feed")
    words = line[:-1].split(" ")[1:]
    tags = {word[:1]: word[1:] for word in words}
    named = {name: value.lower() for name, _, value in (word.partition("=") for word in words)}
    if not all(re.fullmatch("[0-9]+", tags.get(side, "")) for side in "WH"):
        raise ValueError("the Y4M header lacks a width (W) or a height (H)")
    colourspace = tags.get("C", named.get("XYSCSS", "420")).lower()
    if colourspace not in _COLOURSPACES:
        raise ValueError(f"the Y4M header names a pixel format that pixmill does not have: {colourspace!r}")
    scan = tags.get("I", "p")
    if scan not in _SCANS:
        raise ValueError(f"the Y4M header's tag I{scan} is not Ip, It, Ib, Im or I?")
    if scan != _SCANS[scan]:
        warnings.warn(f"the Y4M header says I{scan}, so frames are read as progressive", stacklevel=2)
    format, siting = _COLOURSPACES[colourspace]
    range = named.get("XCOLORRANGE")
    ours = ("XYSCSS=", "XCOLORRANGE=", "XLENGTH=")
    return Footage(
        Image(format, int(tags["W"]), int(tags["H"]), None, range if range in ("full", "limited") else None, siting),
        _ratio(tags.get("F", "0")),
        _ratio(tags.get("A", "0")),
        _SCANS[scan],
        tuple(word for word in words if word.startswith("X") and not word.startswith(ours)),
    )


def find_frames(file: BinaryIO, image: Image, most: int | None) -> list[int]:
    """Where the pixels of each frame start. Frame lines may differ in length, so each is read."""
    frame_bytes = layout(image.format, (image.width, image.height)).frame_bytes
    length = os.fstat(file.fileno()).st_size
    offsets: list[int] = []
    while (start := file.tell()) < length and len(offsets) != most:
        line = file.readline(_MOST_READ_BYTES)
        if not re.fullmatch(rb"FRAME( .*)?\n", line):
            raise ValueError(
                f"no FRAME line at byte {start}, after {len(offsets)} frames of {describe(image)}; "
                "the file is damaged or its header is wrong"
            )
        offsets.append(file.tell())
        if file.seek(frame_bytes, os.SEEK_CUR) > length:
            raise ValueError(f"it ends with a partial frame: {length - offsets[-1]} of {frame_bytes} bytes")
    return offsets


def header_line(footage: Footage) -> bytes:
    image = footage.image
    tags = [tag for tag, (format, _) in _COLOURSPACES.items() if format == image.format]
    if not tags:
        raise ValueError(f"Y4M cannot hold {image.format}, only planar YUV and gray; write raw frames")
    tag = next((tag for tag in tags if _COLOURSPACES[tag][1] == image.siting), tags[0])
    if image.siting not in (None, _COLOURSPACES[tag][1]):
        warnings.warn(
            f"Y4M cannot say that this {image.format} is sited {image.siting}, and readers take it as left; "
            "out_siting='left' makes it so",
            stacklevel=2,
        )
    rate = footage.rate if footage.rate[0] else (25, 1)
    start = f"{SIGNATURE.decode()} W{image.width} H{image.height} F{rate[0]}:{rate[1]} I{footage.scan}"
    end = f"C{tag} XCOLORRANGE={image.range.upper()}" if image.range else f"C{tag}"
    across, down = footage.aspect
    # Only terms of nine digits or so can crowd the aspect out, and halving those barely changes it.
    while len(line := f"{start} A{across}:{down} {end}") >= _MOST_WRITTEN_BYTES:
        across, down = across - across // 2, down - down // 2
    for extension in footage.extensions:
        if len(line) + 1 + len(extension) < _MOST_WRITTEN_BYTES:
            line += f" {extension}"
    return f"{line}\n".encode("latin-1")
