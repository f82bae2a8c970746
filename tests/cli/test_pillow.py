"""The antialiased filters against Pillow's."""

import random

import pytest
from PIL import Image
from program import convert, noise, pack, unpack

FILTERS = {"bilinear": Image.BILINEAR, "bicubic": Image.BICUBIC, "lanczos": Image.LANCZOS}
SIZES = [((64, 48), (23, 17)), ((13, 9), (40, 31)), ((37, 5), (1, 12)), ((1, 2), (7, 1)), ((200, 8), (9, 8))]


def resized(picture, pixel_format, size, flags):
    formats = f"--from {pixel_format} --to {pixel_format} --size {picture.width}x{picture.height}"
    return convert(f"{formats} --resize {size[0]}x{size[1]} {flags}", picture.tobytes())


def float_noise(size):
    numbers = random.Random(1)
    return Image.frombytes("F", size, pack("f", [numbers.random() for _ in range(size[0] * size[1])]))


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize(("size", "new_size"), SIZES)
def test_floats_equal_mode_f_up_to_the_edges(name, size, new_size):
    picture = float_noise(size)
    ours = unpack("f", resized(picture, "grayf32le", new_size, f"--filter {name}"))
    assert ours == pytest.approx(unpack("f", picture.resize(new_size, FILTERS[name]).tobytes()), abs=2**-17)


def test_a_crop_is_pillows_crop_and_then_its_resize():
    picture = float_noise((40, 30))
    ours = unpack("f", resized(picture, "grayf32le", (11, 19), "--crop 3,5,29x14"))
    theirs = picture.crop((3, 5, 32, 19)).resize((11, 19), Image.BICUBIC)
    assert ours == pytest.approx(unpack("f", theirs.tobytes()), abs=2**-17)


@pytest.mark.parametrize(("size", "new_size"), SIZES)
def test_bytes_are_within_one_code_of_bilinear(size, new_size):
    picture = Image.frombytes("RGB", size, noise(3 * size[0] * size[1]))
    ours = resized(picture, "rgb24", new_size, "--filter bilinear")
    assert list(ours) == pytest.approx(list(picture.resize(new_size, Image.BILINEAR).tobytes()), abs=1)


@pytest.mark.parametrize(
    ("flags", "turn"),
    [
        ("--rotate 90", Image.ROTATE_270),
        ("--rotate 270", Image.ROTATE_90),
        ("--mirror --rotate 270", Image.TRANSPOSE),
        ("--flip --rotate 270", Image.TRANSVERSE),
    ],
)
def test_turns_equal_its_transpositions(flags, turn):
    picture = Image.frombytes("RGB", (7, 4), noise(84))
    assert resized(picture, "rgb24", (4, 7), flags) == picture.transpose(turn).tobytes()
