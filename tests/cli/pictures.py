"""PNG files made and read without libpng."""

import struct
import zlib

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GRAY, RGB, PALETTE, GRAY_ALPHA, RGBA = 0, 2, 3, 4, 6


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(width, height, depth, kind, rows, extra=b"", interlace=0):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlace))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + bytes(row) for row in rows)))
    return SIGNATURE + header + extra + pixels + chunk(b"IEND", b"")


def decode(data):
    """(width, height, depth, kind, samples) of a picture that uses only the filters None, Sub and Up."""
    assert data.startswith(SIGNATURE)
    width, height, depth, kind = struct.unpack_from(">IIBB", data, 16)
    packed, offset = b"", len(SIGNATURE)
    while offset < len(data):
        length, name = struct.unpack_from(">I4s", data, offset)
        if name == b"IDAT":
            packed += data[offset + 8 : offset + 8 + length]
        offset += length + 12
    pixel = {GRAY: 1, RGB: 3, RGBA: 4}[kind] * depth // 8
    line = width * pixel + 1
    filtered = zlib.decompress(packed)
    samples, above = b"", bytes(line)
    for y in range(height):
        method, *row = filtered[y * line : (y + 1) * line]
        for x in range(len(row)):
            row[x] = (row[x] + [0, row[x - pixel] if x >= pixel else 0, above[x]][method]) % 256
        samples, above = samples + bytes(row), row
    return width, height, depth, kind, samples
