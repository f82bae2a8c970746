"""The real window under Xvfb, driven with keys and the mouse."""

import os
import shutil
import struct
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from viewer import BACKGROUND, TIMEOUT, Picture, command, decoded, noise, on_lavapipe, saved, y4m

WHITE = (255, 255, 255)


class Screen:
    """With no window manager, the one window lies at the top left."""

    def __init__(self, display, dump):
        self.environment = on_lavapipe(DISPLAY=display)
        self.dump = dump

    def xdotool(self, line):
        call = ["xdotool", *line.split()]
        return subprocess.run(call, env=self.environment, capture_output=True, text=True, timeout=TIMEOUT).stdout

    def to_window(self, line):
        return self.xdotool(f"search --name pixmill-view {line}")

    def shot(self, width, height):
        """Xvfb keeps its pixels in an XWD file."""
        dump = self.dump.read_bytes()
        header = struct.unpack_from(">25I", dump)
        start, stride = header[0] + 12 * header[19], header[12]
        bgrx = b"".join(dump[start + y * stride :][: 4 * width] for y in range(height))
        rgb = bytearray(3 * width * height)
        rgb[0::3], rgb[1::3], rgb[2::3] = bgrx[2::4], bgrx[1::4], bgrx[0::4]
        return Picture(width, height, bytes(rgb))

    def until(self, condition):
        deadline = time.monotonic() + TIMEOUT / 4
        while not condition():
            assert self.process.poll() is None, Path("log").read_text()
            assert time.monotonic() < deadline, self.to_window("getwindowname")
            time.sleep(0.02)

    def says(self, words):
        self.until(lambda: words in self.to_window("getwindowname"))

    def shows(self, picture):
        self.until(lambda: self.shot(picture.width, picture.height) == picture)

    @contextmanager
    def viewing(self, line, first_words, stdin=subprocess.DEVNULL, status=0):
        with Path("log").open("w") as log:
            self.process = subprocess.Popen(command(line), env=self.environment, stdin=stdin, stdout=log, stderr=log)
        try:
            self.says(first_words)
            self.to_window("windowmove %1 0 0 windowfocus %1")
            self.xdotool("mousemove 1 1")
            yield
            self.xdotool("key q")
            assert self.process.wait(TIMEOUT) == status
            assert "Validation" not in Path("log").read_text()
        finally:
            self.process.kill()
            self.process.wait()


@pytest.fixture(scope="module")
def screen(tmp_path_factory):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is not installed")
    folder = tmp_path_factory.mktemp("screen")
    call = ["Xvfb", "-displayfd", "1", "-screen", "0", "480x320x24", "-fbdir", str(folder)]
    call += ["-nolisten", "tcp", "-nocursor", "-noreset"]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(":" + server.stdout.readline().strip(), folder / "Xvfb_screen0")
        finally:
            server.terminate()


def test_playing_a_clip(screen):
    frames = [noise(322 * 202 * 3 // 2, seed) for seed in range(3)]
    Path("clip.y4m").write_bytes(y4m("W322 H202 C420mpeg2 F5:1", frames))

    def frame(index, flags=""):
        return Picture(322, 202, decoded(frames[index], f"--from yuv420p --size 322x202 {flags}"))

    with screen.viewing("clip.y4m --window 322x202 --paused", "322x202 yuv420p bt709 limited | frame 0 of 0-2, paused"):
        first = frame(0)
        screen.until(lambda: screen.shot(322, 202).at(0, 0) == tuple(value // 4 for value in first.at(0, 0)))
        assert screen.shot(322, 30).pixels().count(WHITE) > first.pixels()[: 322 * 30].count(WHITE) + 300
        screen.xdotool("key o")
        screen.shows(first)
        screen.xdotool("key End Left m r")
        screen.shows(frame(1, "--in-matrix bt2020 --in-range full"))

        screen.xdotool("mousemove 101 51")
        y, cb, cr = (frames[1][at] for at in (51 * 322 + 101, 65044 + 25 * 161 + 50, 81305 + 25 * 161 + 50))
        screen.says(f"at 101,51: Y {y}  Cb {cb}  Cr {cr}")
        screen.xdotool("click --repeat 4 --delay 1 4")
        screen.says("zoom 200% | at 101,51:")
        screen.xdotool("key p")
        screen.until(lambda: screen.shot(322, 202).at(101, 51) == (y, y, y))
        screen.xdotool("mousedown 1 mousemove 141 71 mouseup 1 mousemove 143 71")
        screen.says("at 102,51:")

        screen.xdotool("key 0")
        screen.to_window("windowsize %1 401 202")
        screen.until(lambda: screen.shot(401, 202).at(400, 201) == BACKGROUND)
        screen.until(lambda: screen.shot(401, 202).at(39, 0) == (frames[1][0],) * 3)
        screen.xdotool("key space")
        screen.says("frame 2 of 0-2, 5 fps")
        screen.says("frame 0 of 0-2, 5 fps")


def test_a_stalled_pipe_leaves_the_window_alive(screen):
    reading, writing = os.pipe()
    os.write(writing, bytes([10] * 16))
    with screen.viewing("- --from gray --size 4x4 --window 64x64 --keys o", "frame 0, 25 fps", reading):
        os.write(writing, bytes([90] * 16))
        screen.shows(Picture(64, 64, bytes([90] * 3 * 64 * 64)))
        screen.xdotool("key Left")
        screen.says("a pipe only goes forward")
    os.close(reading)
    os.close(writing)


def test_a_file_that_is_replaced_by_smaller_frames_ends_the_viewer_with_the_reason(screen):
    Path("clip.y4m").write_bytes(y4m("W8 H8 Cmono", [bytes(64)] * 2))
    with screen.viewing("clip.y4m --window 64x64 --start 1 --paused", "frame 1 of 0-1", status=1):
        Path("clip.y4m").write_bytes(y4m("W2 H2 Cmono", [bytes(4)] * 2))
        screen.xdotool("key Home")
    assert "clip.y4m has changed, and now holds 2x2 gray" in Path("log").read_text()


def test_exploring_the_fractal(screen):
    with screen.viewing("mandelbrot --window 301x211 --iterations 16", "no CUDA: the NVIDIA CUDA driver"):
        screen.xdotool("key o c i plus plus")
        zoomed = saved("mandelbrot --window 301x211 --iterations 32 --keys ++")[0]
        screen.shows(zoomed)
        screen.xdotool("key h")
        screen.until(lambda: screen.shot(301, 211).pixels().count(WHITE) > 1000)
        screen.xdotool("key Escape")
        screen.shows(zoomed)

        screen.to_window("windowunmap --sync %1 windowsize %1 1 1 windowmap --sync %1")
        screen.says("1x1, 32 iterations")
        screen.to_window("windowsize %1 417 299 windowfocus %1")
        screen.xdotool("key 0")
        screen.shows(saved("mandelbrot --window 417x299 --iterations 32")[0])
        screen.xdotool("key Up")
        screen.says("center -0.6500000,0.3125000")


@pytest.mark.parametrize(("scan", "colour_row"), [("Ip", 61), ("It", 60)])
def test_the_nits_under_the_pointer(screen: Screen, scan: str, colour_row: int) -> None:
    """The frame's odd size leaves a part of a chroma sample in the corner."""
    width, height, across, down = 161, 121, 81, 61
    luma, cb, cr = [64] * (width * height), [512] * (across * down), [512] * (across * down)
    luma[50 * width + 31], luma[-1], luma[colour_row * width + 91] = 573, 723, 500
    cb[30 * across + 45], cr[30 * across + 45] = 450, 600
    frame = struct.pack(f"<{len(luma + cb + cr)}H", *luma, *cb, *cr)
    Path("hdr.y4m").write_bytes(y4m(f"W{width} H{height} {scan} C420p10 XCICP=9,16,9", [frame]))
    with screen.viewing("hdr.y4m --window 161x121 --paused --white 100", "tone-mapped from 1000 nits"):
        for place, words in [
            ("31 50", "Y 573  Cb 512  Cr 512  204 nits"),
            ("30 50", "Y 64  Cb 512  Cr 512  0.000 nits"),
            ("160 120", "Y 723  Cb 512  Cr 512  1004 nits"),
            (f"91 {colour_row}", "Y 500  Cb 450  Cr 600  136 nits"),
        ]:
            screen.xdotool(f"mousemove {place}")
            screen.says(words)
