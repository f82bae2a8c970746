"""Light's flags, LUT files and XYZ."""

import os
import subprocess

import pytest
from pictures import GRAY, RGB, RGBA, decode
from program import answer, convert, pack, refusal, run, tags_of, unpack, write, y4m

YUV = "--size 1x1 --from yuv444p10le --to yuv444p10le"
RGB8 = "--size 1x1 --from rgb24 --to rgb24"
RGBA8 = "--size 1x1 --from rgba --to rgba"
ONLY_WHITE = b"LUT_3D_SIZE 2\n" + b"0 0 0\n" * 7 + b"1 1 1\n"


def grey(luma: int) -> list[int]:
    return [luma, 512, 512]


@pytest.mark.parametrize(
    ("flags", "before", "after"),
    [
        ("--in-transfer pq", grey(573), grey(573)),
        ("--in-transfer pq --out-transfer bt709", grey(573), grey(802)),
        ("--in-transfer SMPTE2084 --out-transfer 1", [500, 450, 600], [408, 420, 845]),
        ("--in-transfer pq --out-transfer bt709 --in-peak 4000", grey(573), grey(696)),
        ("--in-transfer pq --out-transfer bt709 --tone-map none", grey(573), grey(940)),
        ("--in-transfer pq --out-peak 203", grey(723), grey(573)),
        ("--in-transfer arib-std-b67 --out-transfer pq", grey(721), grey(573)),
        ("--out-transfer hlg", grey(940), grey(721)),
        ("--out-transfer pq --white 1000", grey(940), grey(723)),
        ("--out-primaries bt2020", [250, 409, 960], [458, 384, 739]),
    ],
)
def test_light_is_converted(flags: str, before: list[int], after: list[int]) -> None:
    assert unpack("H", convert(f"{YUV} {flags}", pack("H", before))) == after


def test_alpha() -> None:
    assert list(convert(f"{RGBA8} --in-alpha premultiplied --out-alpha straight", bytes([100, 50, 0, 128]))) == [
        199, 100, 0, 128,
    ]  # fmt: skip
    assert list(convert(f"{RGBA8} --background white", bytes([255, 100, 0, 128]))) == [255, 177, 127, 255]


def test_scale_and_bias_on_either_side() -> None:
    tensor = convert("--size 1x1 --from rgb24 --to rgbf32le --out-scale 2 --out-bias -1", bytes([0, 51, 255]))
    assert unpack("f", tensor) == pytest.approx([-1, -0.6, 1])
    back = "--size 1x1 --from rgbf32le --in-scale 0.5 --in-bias 0.5"
    assert list(convert(f"{back} --to rgb24", tensor)) == [0, 51, 255]
    assert unpack("f", convert(f"{back} --to rgbf32le --in-clip", pack("f", [-3, 0, 3]))) == [0, 0.5, 1]


def test_a_change_of_light_needs_no_format() -> None:
    stream = convert("--out-transfer pq", y4m("W1 H1 C444p10", pack("H", grey(940))))
    assert "C444p10" in tags_of(stream)
    assert unpack("H", stream[-6:]) == grey(573)
    assert "--to FORMAT is needed" in refusal("convert - - --in-transfer pq", 2, stream)


def test_a_png_gets_the_kind_that_the_result_needs() -> None:
    write("look.cube", ONLY_WHITE)
    source = "--size 1x1 --container png --from"
    assert decode(convert(f"{source} rgb24 --out-transfer pq", bytes(3)))[2:4] == (16, RGB)
    assert decode(convert(f"{source} rgba --background red", bytes(4)))[2:] == (8, RGB, bytes([255, 0, 0]))
    assert decode(convert(f"{source} gray --lut look.cube", bytes(1)))[2:4] == (8, RGB)


@pytest.mark.parametrize(
    ("flags", "kind", "pixels"),
    [
        ("--fit contain --border transparent", RGBA, [9, 9, 9, 255, 0, 0, 0, 0]),
        ("--place 0,0,1x1 --border red", RGB, [9, 9, 9, 255, 0, 0]),
        ("--fit contain --border white", GRAY, [9, 255]),
        ("--border transparent", GRAY, [9, 9]),
    ],
)
def test_a_png_gets_the_kind_that_its_border_needs(flags: str, kind: int, pixels: list[int]) -> None:
    picture = convert(f"--size 1x1 --from gray --container png --resize 2x1 {flags}", bytes([9]))
    assert decode(picture)[3:] == (kind, bytes(pixels))


def test_scaling_the_source_needs_no_format() -> None:
    assert convert("--size 1x1 --from gray --in-scale 2", bytes([9])) == bytes([18])


@pytest.mark.parametrize(
    ("tags", "flags", "note"),
    [
        ("", "--out-transfer bt709", "no light is converted"),
        ("", "--out-primaries bt709", "no light is converted"),
        ("", "--out-transfer bt709 --in-transfer pq", None),
        ("XCICP=1,1,1", "--out-transfer bt709", None),
        ("", "--out-transfer bt709 --lut look.cube", None),
        ("", "--in-transfer pq --tone-map bt2390 --to yuv420p", "still HDR"),
        ("XCICP=9,18,9", "--out-primaries bt709", "still HDR"),
        ("XCICP=9,16,9", "--out-matrix bt709 --to yuv420p10le", "still HDR"),
        ("XCICP=9,16,9", "--to p010le", None),
        ("", "--out-transfer hlg --to yuv420p", None),
        ("", "--background red", "has no alpha"),
    ],
)
def test_a_call_that_misses_its_aim_gets_a_note(tags: str, flags: str, note: str | None) -> None:
    write("look.cube", ONLY_WHITE)
    notes = run(f"convert - - {flags}", y4m(f"W1 H1 C444p10 {tags}", bytes(6))).stderr
    found = [words for words in ("no light is converted", "still HDR", "has no alpha") if words in notes]
    assert found == ([note] if note else [])


def test_defaults_that_shaped_the_light_are_named() -> None:
    notes = run(f"convert - - {YUV} --in-transfer pq --out-transfer bt709", bytes(6)).stderr
    assert "--in-matrix bt2020 --in-range limited --in-primaries bt2020 --in-peak 1000" in notes
    assert "-colorspace bt709 -color_primaries bt709 -color_trc bt709" in notes
    assert "--in-transfer bt709 --in-primaries bt709" in run(f"convert - - {YUV} --out-transfer pq", bytes(6)).stderr


@pytest.mark.parametrize(
    ("flags", "noted"),
    [
        ("--to rgb24", True),
        ("--to yuv444p --out-transfer pq", True),
        ("--to yuv444p", False),
        ("--to rgb24 --in-transfer hlg", False),
        ("--to rgb24 --in-primaries bt709", False),
    ],
)
def test_a_bt2020_matrix_without_primaries_gets_a_note(flags: str, noted: bool) -> None:
    notes = run(f"convert - - {flags}", y4m("W1 H1 C444 XCICP=2,2,9", b"abc")).stderr
    assert ("usually goes with --in-primaries bt2020" in notes) == noted


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (f"{RGB8} --out-transfer slog3", "--out-transfer: 'slog3' is not bt709, srgb"),
        (f"{RGB8} --in-peak 20", "--in-peak: '20' is not a number from 48 to 10000"),
        (f"{RGB8} --lut-transfer srgb", "there is no LUT"),
        (f"{RGB8} --lut -", "--lut: name a .cube file"),
        (f"{RGB8} --transfer pq", "did you mean --in-transfer or --out-transfer?"),
        (f"{RGB8} --tonemap none", "did you mean --tone-map?"),
        ("--size 1x1 --from rgbf32le --to rgb24 --out-transfer srgb", "no default transfer"),
    ],
)
def test_a_wrong_call_names_its_cause(flags: str, words: str) -> None:
    assert words in refusal(f"convert - out.raw {flags}", 2, bytes(12))


@pytest.mark.parametrize(
    "cube",
    [
        ONLY_WHITE,
        b"\xef\xbb\xbf" + ONLY_WHITE.replace(b"\n", b"\r\n\r\n").replace(b" ", b"\t"),
        b"# padding\n" * 20000 + ONLY_WHITE.rstrip(),
        ONLY_WHITE.rjust(65536, b"\n"),
    ],
    ids=["plain", "windows", "long", "one whole read"],
)
def test_a_lut_is_read_from_a_file_or_a_pipe(cube: bytes) -> None:
    write("look.cube", cube)
    write("pixel", bytes([200, 100, 50]))
    assert list(run(f"convert pixel - {RGB8} --lut look.cube").stdout) == [50, 50, 50]
    assert list(run(f"convert pixel - {RGB8} --lut /dev/stdin", cube).stdout) == [50, 50, 50]


def test_light_goes_to_what_the_lut_expects() -> None:
    write("invert.cube", b"LUT_1D_SIZE 2\n1 1 1\n0 0 0\n")
    flags = f"{YUV} --in-transfer pq --lut invert.cube"
    assert unpack("H", convert(f"{flags} --out-transfer bt709", pack("H", grey(573)))) == grey(1004 - 573)
    assert unpack("H", convert(f"{flags} --lut-transfer bt709", pack("H", grey(573)))) == grey(1004 - 802)


@pytest.mark.parametrize("name", ["convert - out.raw", "explain", "bench"])
def test_a_bad_lut_is_refused_with_its_file_and_line(name: str) -> None:
    write("bad.cube", ONLY_WHITE.replace(b"1 1 1", b"1 nan 1"))
    message = refusal(f"{name} {RGB8} --lut bad.cube", 1, bytes(3))
    assert "--lut: bad.cube: " in message
    assert "line 9" in message
    assert "gone.cube" in refusal(f"{name} {RGB8} --lut gone.cube", 1, bytes(3))


def test_a_lut_past_the_limit_is_refused() -> None:
    """The file is sparse, and far more than could be read."""
    write("huge.cube", ONLY_WHITE)
    os.truncate("huge.cube", 1 << 40)
    assert "huge.cube is larger than the limit of 256 MiB" in refusal(f"explain {RGB8} --lut huge.cube", 1)
    with subprocess.Popen(["yes", "# for ever"], stdout=subprocess.PIPE) as endless:
        assert "limit of 256 MiB" in refusal(f"explain {RGB8} --lut /dev/stdin", 1, stdin=endless.stdout)


def test_explain_shows_the_light() -> None:
    plan = run("explain --from p010le --to nv12 --in-transfer pq --out-transfer bt709").stdout.decode()
    assert "transfer pq, primaries bt2020 (assumed), peak 1000 nits (assumed)" in plan
    assert "tone map" in plan


@pytest.mark.parametrize("name", ["xyz12le", "xyz12be"])
def test_patterns_in_xyz_keep_their_colours(name: str) -> None:
    bars = run(f"generate bars100 - --size 8x1 --to {name}").stdout
    little = convert(f"--size 8x1 --from {name} --to xyz12le", bars)
    assert [word >> 4 for word in unpack("H", little)[:3]] == [3883, 3960, 4092]
    back = convert(f"--size 8x1 --from {name} --to rgb24", bars)
    assert list(back) == pytest.approx(list(run("generate bars100 - --size 8x1 --to rgb24").stdout), abs=3)


def test_compare_counts_the_codes_of_xyz_and_of_premultiplied_formats() -> None:
    write("a", pack("H", [16, 32, 48]))
    write("b", pack("H", [16, 32, 64]))
    (found,) = [each for each in answer("compare a b --from xyz12le --size 1x1", 1) if each["differing"]]
    assert [found["component"], found["first_a"], found["first_b"]] == ["Z", 3, 4]
    write("a", bytes([1, 2, 3, 100]))
    write("b", bytes([1, 2, 4, 100]))
    (found,) = [each for each in answer("compare a b --from BGRP_4444_8u --size 1x1", 1) if each["differing"]]
    assert [found["component"], found["first_a"], found["first_b"]] == ["R", 3, 4]


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("xyz12le", ["st428", "xyz", None]),
        ("BGRP_4444_32f_Linear", ["linear", None, "premultiplied"]),
        ("nv12", [None, None, None]),
    ],
)
def test_formats_gives_the_tags_of_a_name(name: str, tags: list[str | None]) -> None:
    (info,) = answer(f"formats {name}")
    assert [info["transfer"], info["primaries"], info["alpha"]] == tags
    details = run(f"formats {name}").stdout.decode().split()
    assert all(tag in details for tag in tags if tag)
