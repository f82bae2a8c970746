"""Pictures with a photograph's statistics: detail at every scale, and less of it in colour than in brightness."""

import functools
import random

from program import convert

SIDE = 256


@functools.cache
def scene():
    """SIDE by SIDE pixels of rgb24. Each step doubles the size and adds weaker noise."""
    chance = random.Random(1)
    pixels, side = bytes([130, 120, 100]), 1
    while side < SIDE:
        larger = convert(f"--from rgb24 --size {side}x{side} --to rgb24 --resize {2 * side}x{2 * side}", pixels)
        side *= 2
        strength = 75 / side**0.5
        values = []
        for at in range(0, len(larger), 3):
            brightness = chance.uniform(-strength, strength)
            values += [value + brightness + chance.uniform(-strength, strength) / 3 for value in larger[at : at + 3]]
        pixels = bytes(min(max(round(value), 0), 255) for value in values)
    return pixels


def photograph(name, size, flags="", frames=1):
    """Raw frames of a slow pan."""
    source = f"--from rgb24 --size {SIDE}x{SIDE}"
    return b"".join(
        convert(f"{source} --crop {frame},0,240x200 --resize {size} --to {name} {flags}", scene())
        for frame in range(frames)
    )
