"""What holds for DPX, TIFF and EXR alike."""

import os

import pytest
from image_files import decoded, ffmpeg, lack_of, need_support, y4m_header
from program import read, refusal, run, write

FORMATS = {"dpx": "gbrp10le", "tiff": "rgb48le", "exr": "rgbf16le"}


@pytest.fixture(params=FORMATS)
def kind(request):
    need_support(request.param)
    return request.param


def test_numbered_files_and_pipes(kind):
    name = FORMATS[kind]
    frames = write("in.raw", run(f"generate noise - --to {name} --size 5x3 --frames 3").stdout)
    raw = f"in.raw --from {name} --size 5x3"
    run(f"convert {raw} f%04d.{kind} --start-number 1001")
    assert sorted(os.listdir()) == [f"f{number}.{kind}" for number in (1001, 1002, 1003)] + ["in.raw"]
    run(f"compare f%04d.{kind} {raw}")
    assert decoded(f"f%04d.{kind}", name, "--start-number 1003") == frames[-len(frames) // 3 :]
    stream = run(f"convert {raw} - --container {kind}").stdout
    write("joined", stream)
    assert decoded("-", name, data=stream) == decoded("joined", name) == frames
    assert "the rest is not read" in run(f"convert - - --to {name}", stream + b"junk").stderr
    assert f"frame%04d.{kind}" in run(f"convert {raw} one.{kind}").stderr


def test_ffmpegs_image2pipe():
    kinds = [kind for kind in FORMATS if not lack_of(kind)]
    outputs = (f"-frames:v 3 -c:v {kind} -f image2pipe {kind} -frames:v 3 %d.{kind}" for kind in kinds)
    ffmpeg(f"-f lavfi -i testsrc=size=7x5 {' '.join(outputs)}")
    for kind in kinds:
        assert run(f"compare - %d.{kind}", read(kind)).stdout.startswith(b"3 frames")


def test_a_sequence_that_changes_keeps_its_first_frames(kind):
    run(f"generate red 1.{kind} --size 2x2")
    run(f"generate transparent 2.{kind} --size 2x2")
    assert "but the pictures before it are" in run(f"convert %d.{kind} out --to gray", status=1).stderr
    assert len(read("out.partial")) == 4


def test_a_cut_file_is_refused(kind):
    whole = run(f"generate noise - --size 16x16 --container {kind}").stdout
    for length in (4, 100, len(whole) // 2, len(whole) - 40):
        write("cut", whole[:length])
        for name in ("cut", "-"):
            assert f"damaged {kind.upper()}" in refusal(f"convert {name} out.png", 1, whole[:length]), length


def test_formats_that_do_not_fit(kind):
    for name in ("nv12", "rgb565le", "xyz12le", "gray14le"):
        assert f"{kind.upper()} cannot hold {name}" in refusal(f"generate red out.{kind} --size 2x2 --to {name}", 2)


def test_raw_frames_that_start_alike_stay_raw(kind):
    frame = run(f"generate red - --size 1x1 --container {kind}").stdout[:4]
    write("dump", frame)
    done = run("convert dump - --from gray --size 2x2 --to gray")
    assert done.stdout == frame
    assert f"{kind.upper()} file, but is read as raw frames" in done.stderr


@pytest.mark.parametrize("kind", ["dpx", "tiff"])
def test_hdr_and_limited_range_come_back(kind):
    need_support(kind)
    tags = "--in-transfer pq --in-primaries bt2020 --in-range limited --out-range limited"
    run(f"convert - hdr.{kind} --from rgb24 --size 1x1 {tags}", bytes([16, 235, 16]))
    assert decoded(f"hdr.{kind}", "rgb24") == bytes([0, 255, 0])
    assert "XCICP=9,16," in y4m_header(f"hdr.{kind}")


@pytest.mark.parametrize("kind", ["dpx", "exr"])
def test_rate_and_aspect_come_back(kind):
    need_support(kind)
    run(f"convert - out.{kind} --from rgb24 --size 1x1 --fps 23.976 --in-aspect 64:45", b"abc")
    assert {"F24000:1001", "A64:45"} <= set(y4m_header(f"out.{kind}").split())


@pytest.mark.parametrize(("kind", "transfer"), [("dpx", "gamma22"), ("exr", "pq")])
def test_a_tag_without_a_code_gets_a_warning(kind, transfer):
    need_support(kind)
    done = run(f"convert - out.{kind} --from rgb24 --size 1x1 --out-transfer {transfer}", b"abc")
    assert f"reading it back needs --in-transfer {transfer}" in done.stderr
