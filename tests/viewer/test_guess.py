"""The viewer on dumps whose layout it is not told."""

from pathlib import Path

import pytest
from viewer import decoded, noise, pixmill, saved, y4m


@pytest.fixture
def frame(in_empty_folder):
    """Noise that is enlarged has rows that resemble each other."""
    flags = "--from gray --size 24x16 --to rgb24 --resize 96x64"
    grey = pixmill(f"convert - - {flags}", noise(24 * 16))
    tinted = bytes(value * (4 - at % 3) // 4 for at, value in enumerate(grey))
    Path("dump").write_bytes(b"".join(tinted[288 * y : 288 * (y + 1)] + bytes(32) for y in range(64)))
    return tinted


def test_a_dump_opens_on_the_best_guess(frame):
    picture, status = saved("dump")
    assert picture.rgb == frame
    assert "--from rgb24 --size 96x64 --in-stride 320\nguess 1 of " in status


def test_the_next_guess_has_the_colours_swapped(frame):
    assert saved("dump --keys g")[0].rgb == decoded(frame, "--from bgr24 --size 96x64")


@pytest.mark.parametrize(
    ("keys", "flags"),
    [
        ("wwwWEb", "--size 22x9 --offset 1"),
        ("xssWbbB", "--size 16x10 --in-stride 28 --offset 4"),
        ("sSSBe", "--size 20x11"),
        ("xxw", "--size 36x8"),
        ("xxwwWxxxW", "--size 35x8"),
        ("xxwW", "--size 20x10"),
    ],
)
def test_keys_change_the_layout_and_the_status_gives_its_flags(keys, flags):
    data = noise(300)
    Path("dump").write_bytes(data)
    picture, status = saved(f"dump --from gray --size 20x10 --keys {keys} --window {flags.split()[1]}")
    assert f"--from gray {flags}" in status.splitlines()
    assert picture.rgb == decoded(data, f"--from gray {flags} --frames 1")


def test_a_header_s_layout_stays():
    Path("clip.y4m").write_bytes(y4m("W8 H8 Cmono", [bytes(64)]))
    status = saved("clip.y4m --keys W")[1]
    assert "8x8 gray" in status
    assert "only a single raw file" in status
