"""Each flag of convert reaches the pixels."""

import re

import pytest
from program import answer, convert, noise, pack, read, refusal, run, unpack, write

GRAY = "--from gray --to gray"


@pytest.mark.parametrize(
    ("flags", "source", "expected"),
    [
        ("--from uyvy422 --to yuyv422 --size 2x1", [0x80, 0x10, 0x80, 0xEB], [0x10, 0x80, 0xEB, 0x80]),
        ("--from UYVY --to YUY2 --size 2X1", [1, 2, 3, 4], [2, 1, 4, 3]),
        ("--from rgb24 --to yuv420p --size 3x3", [255, 0, 0] * 9, [63] * 9 + [102] * 4 + [240] * 4),
        ("--from rgb24 --to yuv444p --size 1x1 --out-matrix bt601", [191, 0, 0], [65, 100, 212]),
        ("--from rgb24 --to yuv444p --size 1x1 --out-matrix=BT.2020", [191, 0, 0], [59, 105, 212]),
        ("--from yuv444p --to rgb24 --size 1x1 --in-matrix 601", [51, 109, 212], [175, 0, 2]),
        ("--from yuv444p --to rgb24 --size 1x1 --in-range full", [100, 92, 200], [213, 73, 33]),
        ("--from yuvj444p --to rgb24 --size 1x1", [100, 92, 200], [213, 73, 33]),
        (f"{GRAY} --size 2x1 --out-range tv", [0, 255], [16, 235]),
        (f"{GRAY} --size 2x1 --clip sdi", [0, 255], [1, 254]),
        (f"{GRAY} --size 1x3 --flip", [10, 20, 30], [30, 20, 10]),
        (f"{GRAY} --size 3x3 --crop 1,0,2x2", range(9), [1, 2, 4, 5]),
        (f"{GRAY} --size 3x3 --crop 1,0,2x2 --flip", range(9), [4, 5, 1, 2]),
        ("--from bgra_4444_8u --to bgra --size 1x2 --crop 0,0,1x1", range(8), [4, 5, 6, 7]),
        (f"{GRAY} --size 1x1 --start 2 --frames 3", range(9), [2, 3, 4]),
        (f"{GRAY} --size 1x1 --frames 9", [7, 8], [7, 8]),
        (f"{GRAY} --size 9x9 --size 1x1", [7], [7]),
        (f"{GRAY} --size 1x2 --in-stride 2 --out-stride 3", [1, 9, 2, 9] * 40, [1, 0, 0, 2, 0, 0] * 40),
        ("--from yuv420p --to nv12 --size 2x2 --in-stride 4", [1, 2, 9, 9, 3, 4, 9, 9, 5, 9, 6, 9], range(1, 7)),
        ("--from nv12 --to yuv420p --size 2x2 --in-stride 3", [1, 2, 9, 3, 4, 9, 5, 6, 9], range(1, 7)),
        ("--from nv12 --to yuv420p --size 2x2 --out-stride 2,3,2", range(1, 7), [1, 2, 3, 4, 5, 0, 0, 6, 0]),
    ],
)
def test_bytes(flags, source, expected):
    assert list(convert(flags, bytes(source))) == list(expected)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", [200, 400, 600, 600]),
        ("--in-siting centre", [200, 300, 500, 600]),
        ("--chroma-up nearest", [200, 200, 600, 600]),
    ],
)
def test_upsampling(flags, expected):
    source = pack("H", [64] * 4 + [200, 600] * 2)
    assert unpack("H", convert(f"--from yuv422p10 --to yuv444p10 --size 4x1 {flags}", source))[4:8] == expected


def test_out_siting():
    source = bytes([16, 16, 40, 120, 40, 120])
    assert convert("--from yuv444p --to yuv422p --size 2x1", source)[2] == 60
    assert convert("--from yuv444p --to yuv422p --size 2x1 --out-siting center", source)[2] == 80


@pytest.mark.parametrize("flags", ["--size 2x4 --interlaced", "--size 2x4i"])
def test_interlaced_keeps_each_fields_chroma(flags):
    source = bytes([16] * 8 + [40, 200, 40, 200] * 2)
    assert list(convert(f"--from yuv422p --to yuv420p {flags}", source)[8:10]) == [40, 200]


def test_scale_and_bias():
    flags = "--from rgba --to rgbaf32le --size 1x1"
    white = bytes([255] * 4)
    assert unpack("f", convert(f"{flags} --scale 2,1/4,8 --bias -1,0,1", white)) == pytest.approx([1, 0.25, 9, 1])
    assert unpack("f", convert(f"{flags} --scale 255 --bias 0,0,0,2", white)) == pytest.approx([255, 255, 255, 3])


def test_dither_keeps_the_mean():
    source = pack("f", [100.25 / 255] * 4096)
    assert set(convert("--from grayf32le --to gray --size 64x64", source)) == {100}
    dithered = convert("--from grayf32le --to gray --size 64x64 --dither ordered", source)
    assert sum(dithered) / 4096 == pytest.approx(100.25, abs=0.02)


def test_default_padding_is_zero():
    frame = convert("--from yuv422p10le --to v210 --size 8x1", pack("H", [940] * 8 + [512] * 8))
    assert unpack("I", frame) == [0x200EB200, 0x3AC803AC] * 2 + [0x200EB200, 0x3AC] + [0] * 26


@pytest.mark.parametrize("height", [2, 1100])
def test_files_and_pipes_agree(height):
    """The larger frames are mapped from the file and handed to the pipe without a copy."""
    frame = 1000 * height
    data = write("in.raw", noise(frame * 7))
    rows = [data[offset : offset + 1000] + bytes(24) for offset in range(2 * frame, len(data), 1000)]
    flags = f"{GRAY} --size 1000x{height} --out-stride 1024 --start 2"
    run(f"convert in.raw out.raw {flags}")
    assert read("out.raw") == run(f"convert in.raw - {flags}").stdout == convert(flags, data) == b"".join(rows)


def test_redirected_input_is_read_from_where_it_stands():
    data = write("in.raw", noise(5 + 2 * 600 * 600))
    with open("in.raw", "rb", buffering=0) as file:
        file.seek(5)
        assert run(f"convert - - {GRAY} --size 600x600", stdin=file).stdout == data[5:]


def test_every_device_writes_the_same_bytes():
    flags, data = "--from nv12 --to rgb24 --size 66x10", noise(990)
    expected = convert(f"{flags} --backend reference", data)
    for device in answer("devices"):
        if device["available"] and device["backend"] != "reference":
            which = f"--cpu-target {device['name']}" if device["backend"] == "cpu" else f"--device {device['index']}"
            assert convert(f"{flags} --backend {device['backend']} {which} --threads 2", data) == expected


def test_missing_back_end_is_a_failure():
    write("in.raw", b"x")
    for device in answer("devices"):
        if not device["available"]:
            line = f"convert in.raw out.raw {GRAY} --size 1x1 --backend {device['backend']}"
            assert device["reason"] in refusal(line, 1)
    assert "cuda" in refusal(f"convert in.raw out.raw {GRAY} --size 1x1 --backend cuda --device 999", 1).lower()


@pytest.mark.parametrize(
    ("flags", "assumed"),
    [
        ("--from nv12 --to rgb24", "--in-matrix bt709 --in-range limited --in-siting left"),
        ("--from nv12 --to rgb24 --in-matrix 601 --in-range tv --in-siting left", None),
        ("--from nv12 --to yuv420p10le --in-range full", None),
        ("--from rgb24 --to nv12", "--out-matrix bt709"),
        ("--from r210 --to rgb24", "--in-range limited"),
        ("--from yuvj444p --to rgb24", "--in-matrix bt709; JPEG and MJPEG use bt601"),
        ("--from rgb24 --to yuvj420p", "--out-matrix bt709; JPEG and MJPEG use bt601"),
        ("--from yuv420p --to nv12 --in-stride 8", "--in-stride 8,4,4"),
        ("--from yuv420p --to nv12 --in-stride 8,0,0 --out-stride 8", "--out-stride 8,8"),
    ],
)
def test_a_note_names_the_defaults_that_could_be_wrong(flags, assumed):
    notes = run(f"convert - - {flags} --size 2x2 --frames 1", bytes(512)).stderr
    assert re.findall("pixmill: assumed (.*)", notes) == ([assumed] if assumed else [])


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("--to yuv420p10le", "-f rawvideo -pix_fmt yuv420p10le -video_size 2x2"),
        ("--to nv21 --in-matrix 601", "-f rawvideo -pix_fmt nv21 -video_size 2x2 -colorspace smpte170m"),
        (
            "--to nv21 --in-range full --in-siting center",
            "-f rawvideo -pix_fmt nv21 -video_size 2x2 -color_range pc -chroma_sample_location center",
        ),
        ("--to yuv420p --container y4m", None),
        ("--to yuv420p --container y4m --in-matrix 2020", "-f yuv4mpegpipe -colorspace bt2020nc"),
        ("--to rgb24 --out-range limited", None),
        ("--to yuv444p --out-matrix identity --container y4m", None),
    ],
)
def test_the_advice_for_ffmpeg_states_no_guess(flags, advice):
    notes = run(f"convert - - --from nv12 --size 2x2 {flags}", bytes(6)).stderr
    assert re.findall("ffmpeg reads the output with (.*)", notes) == ([advice] if advice else [])


def test_quiet_and_stats():
    line = f"convert - - {GRAY} --size 1x1 --quiet"
    assert run(line, b"abc").stderr == ""
    done = run(f"{line} --stats --backend reference", b"abc")
    assert done.stdout == b"abc"
    assert re.search(r"3 frames.*back end reference.*read [\d.]+ ms, convert [\d.]+ ms, write", done.stderr, re.S)
    assert re.search("upload .* download .* waiting .* 0 frames on a GPU", done.stderr)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--from nv12 --size 4x4", "--to"),
        ("--to nv12 --size 4x4", "--from"),
        ("--from nv12 --to nv12", "--size"),
        ("--from nv13 --to nv12 --size 4x4", "pixmill formats"),
        ("--from AYUV --to nv12 --size 4x4", "vuya"),
        (f"{GRAY} --size 0x4", "from 1 to 65535"),
        (f"{GRAY} --size 65536x4", "from 1 to 65535"),
        (f"{GRAY} --size 1920", "such as 1920x1080"),
        (f"{GRAY} --size", "--size needs"),
        (f"{GRAY} --size --flip", "--size needs"),
        (f"{GRAY} --size 4x4 --frames 0", "1 or more"),
        (f"{GRAY} --size 4x4 --start -1", "0 or more"),
        (f"{GRAY} --size 4x4 --in-range wide", "limited or full"),
        (f"{GRAY} --size 4x4 --in-stride 3", "stride"),
        (f"{GRAY} --size 4x4 --in-stride -4", "--flip"),
        (f"{GRAY} --size 4x4 --in-stride 4,4", "1 plane"),
        (f"{GRAY} --size 4x4 --crop 2,2,4x4", "within"),
        (f"{GRAY} --size 4x4 --fps 0", "frame rate"),
        (f"{GRAY} --size 4x4 --scale 1,nan,1", "--scale"),
        (f"{GRAY} --size 4x4 --scale 1280x720", "did you mean --resize?"),
        (f"{GRAY} --size 4x4 --force=no", "--force"),
        (f"{GRAY} --size 4x4 --interlaced --progressive", "contradict"),
        (f"{GRAY} --size 4x4 --flipp", "did you mean --flip?"),
        (f"{GRAY} -s 4x4", "did you mean --size?"),
        (f"{GRAY} --size 4x4 third", "'third' is one argument too many"),
        ("--from nv12 --to rgb24 --size 4x4 --interlaced --crop 0,2,2x2", "chroma sample"),
    ],
)
def test_wrong_calls(flags, cause):
    write("in.raw", bytes(48))
    assert cause in refusal(f"convert in.raw out.raw {flags}", 2).split("Usage:")[0]


@pytest.mark.parametrize(
    ("typed", "size"),
    [
        ("1920X1080", "1920x1080"),
        ("1080p", "1920x1080"),
        ("1920x1080p", "1920x1080"),
        ("UHD", "3840x2160"),
        ("'1280 x 720'", "1280x720"),
        ("640\N{MULTIPLICATION SIGN}480", "640x480"),
        ("64:48", "64x48"),
    ],
)
def test_sizes_as_people_type_them(typed, size):
    assert f"p010le {size}," in run(f"explain --from P010 --to nv12 --size {typed}").stdout.decode()


def test_stored_rows():
    padded = bytes([1, 2, 3, 4, 5, 6, 0, 0, 7, 8, 9, 10])
    assert list(convert("--from yuv420p --to yuv420p --size 2x3 --in-rows 4", padded)) == list(range(1, 11))
    assert convert("--from yuv420p --to yuv420p --size 2x3 --out-rows 4,2,2", bytes(range(1, 11))) == padded
    assert list(convert("--from nv12 --to nv12 --size 2x2 --in-rows 4 --flip", bytes(range(12)))) == [2, 3, 0, 1, 8, 9]
    assert "3 rows" in refusal("convert - - --from gray --to gray --size 1x3 --in-rows 2", 2, bytes(3))
    assert "--in-rows" in refusal("convert - - --to gray --in-rows 2", 2, b"YUV4MPEG2 W1 H1 Cmono\nFRAME\na")


def test_gstreamers_padding_is_offered():
    flags = "--to nv12 --size 8x5 --quiet"
    write("one.raw", bytes(72))
    assert "--in-rows 6,3,3 (1 frame" in run(f"convert one.raw - --from yuv420p {flags}", status=1).stderr
    write("eight.raw", bytes(8 * 72))  # Also nine frames without padding.
    for name in ("gst:I420", "I420"):
        assert re.search("warning.*--in-rows 6,3,3", run(f"convert eight.raw - --from {name} {flags}").stderr)
    assert run(f"convert eight.raw - --from yuv420p {flags}").stderr == ""
    assert "--out-rows 6,3,3" in run("generate red - --to gst:I420 --size 8x5 --quiet").stderr
