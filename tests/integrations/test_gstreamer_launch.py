"""pixmillconvert between GStreamer's own elements."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
TAGGED = "video/x-raw,format=I420,width=70,height=48,colorimetry=bt709,chroma-site=mpeg2"


def launch(pipeline, *flags):
    command = ["gst-launch-1.0", "-q", *flags, *pipeline.split()]
    return subprocess.run(command, capture_output=True, check=False, timeout=120)


def frames(pipeline):
    result = launch(f"{pipeline} ! fdsink")
    assert result.returncode == 0, result.stderr
    assert result.stdout
    return result.stdout


def test_a_repack_equals_videoconverts():
    pipeline = "videotestsrc num-buffers=3 ! video/x-raw,format=BGRA,width=72,height=47 ! {} ! video/x-raw,format=GBR"
    assert frames(pipeline.format("pixmillconvert")) == frames(pipeline.format("videoconvert"))


def test_colours_are_near_videoconverts():
    pipeline = f"videotestsrc num-buffers=1 pattern=solid-color foreground-color=0xffc06020 ! {TAGGED} ! "
    ours, theirs = (
        frames(f"{pipeline}{name} ! video/x-raw,format=RGBA") for name in ("pixmillconvert", "videoconvert")
    )
    assert len(ours) == len(theirs)
    assert max(abs(a - b) for a, b in zip(ours, theirs, strict=True)) <= 3


@pytest.mark.parametrize("format", ["I420", "NV12", "P010_10LE", "P016_LE"])
def test_the_last_of_486_interlaced_lines_stays_white_in_videoconverts_buffers(format):
    caps = "video/x-raw,format=UYVY,width=720,height=486,interlace-mode=interleaved"
    convert = f"pixmillconvert ! video/x-raw,format={format} ! videoconvert ! video/x-raw,format=RGB"
    assert min(frames(f"videotestsrc num-buffers=1 pattern=white ! {caps} ! {convert}")) >= 250


def test_a_decoders_padded_buffers_convert_like_tight_ones():
    decoded = f"videotestsrc num-buffers=3 ! {TAGGED} ! vp8enc deadline=1 ! vp8dec"
    convert = "pixmillconvert ! video/x-raw,format=BGRx"
    assert frames(f"{decoded} ! {convert}") == frames(f"{decoded} ! identity drop-allocation=true ! {convert}")


def test_the_manuals_pipelines_run(tmp_path):
    blocks = re.findall(r"```sh\n(gst-launch.*?)```", (PROJECT / "docs/gstreamer.md").read_text(), re.DOTALL)
    assert blocks
    for block in blocks:
        subprocess.run(["bash", "-ec", block], cwd=tmp_path, check=True, timeout=120)


def test_the_benchmark_times_both_elements():
    script = [sys.executable, PROJECT / "integrations/gstreamer/bench.py"]
    settings = ["--size", "96x16", "--frames", "3", "--rounds", "1", "--json"]
    rows = json.loads(subprocess.run([*script, *settings], stdout=subprocess.PIPE, check=True).stdout)
    assert rows
    assert all(row["videoconvert_ms"] > 0 and row["pixmillconvert_ms"] > 0 for row in rows)
