"""Words with bits that their format does not use, as when P010 is read as yuv420p10le."""

import struct

import pytest
from program import answer, convert, pack, run, unpack, write, y4m


def warning_for(name, data, flags="--size 2x2"):
    return run(f"convert - - --from {name} --to rgb24 {flags} --quiet", data).stderr


@pytest.mark.parametrize(
    ("really", "read_as", "likely"),
    [
        ("p010le", "yuv420p10le", "p010le"),
        ("p210le", "yuv422p10le", "p210le or y210le"),
        ("p012le", "yuv420p12le", "p012le"),
        ("yuv420p10be", "yuv420p10le", "yuv420p10be"),
        ("yuv444p10le", "yuv444p10be", "yuv444p10le"),
        ("yuv422p12le", "yuv422p10le", "yuv422p12le"),
        ("gray16le", "gray12le", "gray16le or gray16be"),
        ("gbrp10msble", "gbrp10le", "gbrp10msble"),
        ("yuv420p10le", "p010le", "yuv420p10le"),
        ("bgra64le", "bgra_4444_16u", "rgba64le"),
    ],
)
def test_the_likely_format_is_named(really, read_as, likely):
    data = run(f"generate noise - --to {really} --size 16x16 --frames 3").stdout
    assert warning_for(really, data, "--size 16x16") == ""
    (line,) = warning_for(read_as, data, "--size 16x16").splitlines()
    assert line.startswith("pixmill: warning: ")
    assert f"it may be {likely}" in line


def test_no_format_warns_of_its_own_frames():
    for info in answer("formats"):
        if info["depths"][0] > 8 and info["sample"] in ("integer", "16u") and info["name"][-2:] != "be":
            data = run(f"generate noise - --to {info['name']} --size 7x3").stdout
            assert warning_for(info["name"], data, "--size 7x3 --raw") == "", info["name"]


def test_one_word_in_a_late_frame_is_enough_and_the_bytes_stay():
    frames = [pack("H", [1] * 6)] * 40 + [pack("H", [1, 1, 1, 1, 1, 1025])]
    done = run("convert - - --to yuv420p10le --container raw --quiet", y4m("W2 H2 C420p10", *frames))
    assert "words above 1023" in done.stderr
    assert unpack("H", done.stdout) == [1] * 6 * 41


def test_padding_and_extra_precision_are_no_cause_for_a_warning():
    assert warning_for("gray10le", pack("H", [1, 0xFFFF]), "--size 1x1 --in-stride 4") == ""
    assert warning_for("p010le", convert("--from rgb24 --size 2x2 --to p016le", bytes(range(100, 112)))) == ""


@pytest.mark.parametrize(
    ("name", "code", "first", "second", "component", "values"),
    [
        ("yuv420p10le", "<3H", [5, 6, 7], [5, 6, 7 + 1024], "Cr", [7, 1031]),
        ("gbrp12be", ">3H", [0xF001, 2, 3], [0x1001, 2, 3], "G", [0xF001, 0x1001]),
        ("p010le", "<3H", [64, 512, 512], [80, 512, 512], "Y", [1, 1.25]),
        ("bgra_4444_16u", "<4H", [32768, 0, 0, 0], [40000, 0, 0, 0], "B", [32768, 40000]),
    ],
)
def test_compare_counts_them(name, code, first, second, component, values):
    write("a", struct.pack(code, *first))
    write("b", struct.pack(code, *second))
    (found,) = [each for each in answer(f"compare a b --from {name} --size 1x1", 1) if each["differing"]]
    assert [found["component"], found["first_a"], found["first_b"]] == [component, *values]
    assert "warning: b: " in run(f"compare b b --from {name} --size 1x1").stderr
