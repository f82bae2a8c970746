"""Y4M as its writers spell it."""

import pytest
from program import convert, noise, pack, read, refusal, run, tags_of, unpack, write, y4m


@pytest.mark.parametrize(
    ("tags", "name", "length"),
    [
        ("W2 H2 F24000:1001 Ip A128:117 C420jpeg XYSCSS=420JPEG XCOLORRANGE=LIMITED", "yuv420p", 6),
        ("C420 W3 H3 Ip F30:1 A1:1", "yuv420p", 17),
        ("W2 H2 F25:1 Ip A0:0", "yuv420p", 6),
        ("H2  W2 Zunknown ", "yuv420p", 6),
        ("W2 H2 XYSCSS=422P10", "yuv422p10le", 16),
        ("W2 H2 XYSCSS=444 C444alpha", "yuva444p", 16),
        ("C420p9 W2 H2 F0:0 XLENGTH=7", "yuv420p9le", 12),
        ("W2 H2 C422p14", "yuv422p14le", 16),
        ("W2 H2 C444p16", "yuv444p16le", 24),
        ("W2 H2 C444ps", "yuv444pf32le", 48),
        ("W4 H4 C410", "yuv410p", 18),
        ("W4 H1 C411", "yuv411p", 6),
        ("W1 H2 C440p12", "yuv440p12le", 8),
        ("W2 H1 C422jpeg", "yuv422p", 4),
        ("W2 H1 Cmono", "gray", 2),
        ("W2 H1 Cmono14", "gray14le", 4),
        pytest.param("W2 H1 Cmono X" + "x" * 60000, "gray", 2, id="long"),
    ],
)
def test_headers(tags, name, length):
    frames = [bytes(byte & 1 for byte in noise(length, seed)) for seed in range(3)]
    assert convert(f"--from {name} --to {name} --container raw", y4m(tags, *frames)) == b"".join(frames)


def test_frame_tags():
    done = run("convert - - --to gray", b"YUV4MPEG2 W1 H1 Im Cmono\nFRAME Itii Xa=b\nAFRAME\nBFRAME \nC")
    assert done.stdout == y4m("W1 H1 F25:1 Ip A0:0 Cmono XCOLORRANGE=FULL", b"A", b"B", b"C")
    assert "read as progressive" in done.stderr


@pytest.mark.parametrize(
    ("tag", "flags", "expected"),
    [
        ("", "", [40, 60, 100, 120]),
        ("C420", "", [40, 60, 100, 120]),
        ("C420jpeg", "", [40, 60, 100, 120]),
        ("C420mpeg2", "", [40, 80, 120, 120]),
        ("C420paldv", "", [40, 80, 120, 120]),
        ("C420jpeg", "--in-siting left", [40, 80, 120, 120]),
    ],
)
def test_siting(tag, flags, expected):
    source = y4m(f"W4 H2 {tag}", bytes([16] * 8 + [40, 120] * 2))
    assert list(convert(f"--to yuv444p --container raw {flags}", source)[8:12]) == expected


@pytest.mark.parametrize(
    ("tag", "flags", "gray"),
    [
        ("", "", 0),
        ("XCOLORRANGE=FULL", "", 16),
        ("XCOLORRANGE=FULL", "--in-range limited", 0),
        ("XCOLORRANGE=LIMITED", "--from yuvj444p", 16),
    ],
)
def test_range(tag, flags, gray):
    assert list(convert(f"--to rgb24 {flags}", y4m(f"W1 H1 C444 {tag}", bytes([16, 128, 128])))) == [gray] * 3


def test_header_interlacing_reaches_the_chroma():
    source = y4m("W2 H4 Ib C422", bytes([16] * 8 + [40, 200, 40, 200] * 2))
    assert list(convert("--to nv12", source)[8::2]) == [40, 200]
    assert list(convert("--to nv12 --progressive", source)[8::2]) == [120, 120]


@pytest.mark.parametrize(
    ("tags", "flags", "expected"),
    [
        ("F30000:1001 A128:117 Xmine=1", "", "F30000:1001 A128:117 Ip C420jpeg XCOLORRANGE=LIMITED Xmine=1"),
        ("F30:1", "--fps 23.976", "F24000:1001"),
        ("F30:1", "--fps 12.5", "F25:2"),
        ("F30:1", "--fps 60000/1001", "F60000:1001"),
        ("XCOLORRANGE=FULL C420paldv", "", "XCOLORRANGE=FULL C420paldv"),
        ("", "--out-siting left --out-range full", "XCOLORRANGE=FULL C420mpeg2"),
        ("Ib", "", "Ib"),
        ("Ib", "--interlaced", "Ib"),
        ("Ib", "--flip", "It"),
        ("It C444", "--crop 0,1,2x2", "Ib"),
        ("Ib", "--field-order top", "It"),
        ("Ib", "--progressive", "Ip"),
        ("Ip", "--interlaced", "It"),
        ("I?", "--interlaced --field-order bottom", "Ib"),
    ],
)
def test_labels(tags, flags, expected):
    source = y4m(f"W2 H4 {tags}", bytes(24 if "C444" in tags else 12))
    assert set(expected.split()) <= set(tags_of(convert(f"--to yuv420p {flags}", source)))


def test_written_header_is_short_and_true():
    tags = "W10000 H2 F2000000000:1000000001 A2000000000:1000000000 C420mpeg2 XLENGTH=9 X" + "x" * 50
    written = convert("--to yuv420p", y4m(tags, bytes(30000)))
    assert written.index(b"\n") < 96
    across, down = next(tag for tag in tags_of(written) if tag.startswith("A"))[1:].split(":")
    assert int(across) / int(down) == pytest.approx(2, rel=1e-5)
    assert b"XLENGTH" not in convert("--to gray", y4m("W1 H1 Cmono XLENGTH=9", b"x"))


def test_choice_of_container():
    source = write("in.dat", y4m("W2 H2 C420mpeg2", bytes([235] * 4 + [128] * 2)))
    assert convert("--to yuv420p10le", source).endswith(b"FRAME\n" + pack("H", [940] * 4 + [512] * 2))
    assert unpack("H", convert("--to p010le", source)) == [60160] * 4 + [32768] * 2
    run("convert in.dat out.yuv --to yuv420p")
    run("convert out.yuv OUT.Y4M --from yuv420p --size 2x2 --to yuvj420p")
    assert len(read("out.yuv")) == 6
    assert read("OUT.Y4M") == y4m("W2 H2 F25:1 Ip A0:0 C420mpeg2 XCOLORRANGE=FULL", bytes([255] * 4 + [128] * 2))
    assert "--to yuv420p10le" in refusal("convert in.dat out.y4m --to p010le", 2)
    assert "raw" in refusal("convert in.dat out.y4m --to yuv420p --out-stride 8", 2)


def test_lost_siting_is_named():
    assert "sited center" in run("convert - - --to yuv420p10le", y4m("W2 H2 C420jpeg", bytes(6))).stderr


def test_flags_may_not_contradict_the_header():
    data = write("in.y4m", y4m("W2 H2", bytes(6)))
    for flags in ("--from nv12", "--size 4x4", "--in-stride 4"):
        assert "2x2 yuv420p" in refusal(f"convert in.y4m out.raw --to nv12 {flags}", 2)
    assert convert("--raw --from gray --to gray --size 1x1", data) == data


def test_start_in_a_mapped_file():
    frames = [noise(600 * 600, seed) for seed in range(4)]
    write("in.y4m", y4m("W600 H600 Cmono", *frames))
    assert run("convert in.y4m - --to gray --container raw --start 1 --frames 2").stdout == frames[1] + frames[2]
    assert "4 frames" in refusal("convert in.y4m out.raw --to gray --start 4", 1)


@pytest.mark.parametrize("frames", [1, 3])
@pytest.mark.parametrize(
    ("tags", "length", "advice"),
    [
        ("W3 H3 C420p10", 30, "FFmpeg"),
        ("W3 H3 C422p10", 36, "FFmpeg"),
        ("C420 W6 H2", 24, "GStreamer"),
        ("C422 W6 H2", 32, "--in-stride 8,4,4"),
    ],
)
def test_known_writers_faults(tags, length, advice, frames):
    message = refusal("convert - out.raw --to nv12", 1, y4m(tags, *[bytes(length)] * frames))
    assert advice in message
    assert f"{length} bytes" in message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (y4m("H2"), "no width"),
        (y4m("W2"), "no height"),
        (y4m("W0 H2"), "W0"),
        (y4m("W-2 H2"), "W-2"),
        (y4m("W2 H2x"), "H2x"),
        (y4m("W2 H2 Fast"), "Fast"),
        (y4m("W2 H2 Ix"), "Ix"),
        (y4m("W2 H2 C420p11"), "C420p11"),
        (y4m("W2 H2 C\x1b[2J"), r"C\x1b[2J"),
        (y4m("W2 H2\r"), "CR LF"),
        (y4m("W2 H2"), "no frames"),
        (y4m("W2 H2") + bytes(6), "no FRAME marker"),
        (b"YUV4MPEG2 W2", "ends"),
        (y4m("W2 H2", bytes(6)).decode().encode("utf-16"), "saved as text"),
    ],
)
def test_bad_streams(data, cause):
    assert cause in refusal("convert - out.raw --to nv12", 1, data)


@pytest.mark.parametrize(
    ("tail", "cause"),
    [(b"FRAME\nx", "1 of the 2 bytes"), (b"FRA", "FRAME line"), (b"FRAMES\nxx", "marker"), (y4m("W2"), "second")],
)
def test_frames_before_damage_are_kept(tail, cause):
    assert cause in run("convert - out.raw --to gray", y4m("W2 H1 Cmono", b"ab", b"cd") + tail, 1).stderr
    assert read("out.raw.partial") == b"abcd"


def test_line_ends_of_old_macs_are_named():
    assert "ends in CR;" in refusal("convert - - --to gray", 1, y4m("W2 H1 Cmono", b"ab").replace(b"\n", b"\r"))


@pytest.mark.parametrize("end", [b"\n", b"\r\n\r\n", b"  \n"])
def test_blank_lines_may_follow_the_last_frame(end):
    stream = y4m("W2 H1 Cmono", b"ab") + end
    assert convert("--to gray --container raw", stream) == b"ab"
    assert "no FRAME marker" in run("convert - - --to gray", stream + b"FRAME\ncd", 1).stderr
