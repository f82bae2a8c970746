"""The commands of the README and the manual run as written."""

import os
import re
import shlex

import pytest
from program import ROOT, need, run, shell

# These build or install the project, which has happened by now.
BUILDING = re.compile(r"(sudo )?(make|cmake|git|cd)\b")


def commands_of(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    lines = re.split(r"(?<![\\|])\n", "".join(blocks))
    return [line for line in lines if line and not line.startswith("#") and not BUILDING.match(line)]


@pytest.mark.parametrize("page", ["README.md", "docs/cli.md", "docs/geometry.md"])
def test_commands_run(page, tmp_path):
    """A page's commands run in order in one folder, so each may use the files of those before it."""
    commands = commands_of(page)
    assert any("pixmill" in line for line in commands)
    need(*{tool for line in commands for tool in re.findall(r"\b(ffmpeg|x26[45]|gst-launch-1\.0) ", line)})
    (tmp_path / "build/bin").mkdir(parents=True)
    shell('ln -s "$(command -v pixmill)" build/bin/pixmill')
    for line in commands:
        shell(line)


def test_the_options_that_match_other_libraries_are_taken():
    table = (ROOT / "docs/geometry.md").read_text().split("| To match |")[1].split("\n\n")[0]
    options = re.findall(r"`(--[^`]+)`", table.replace("WxH", "64x48"))
    assert options
    for flags in options:
        run(f"explain --from rgb24 --to rgbpf32le {flags}")


def test_the_script_draws_the_pictures_that_the_page_shows(tmp_path):
    shell(f"PIXMILL=pixmill {shlex.quote(str(ROOT / 'scripts/draw-geometry-pictures'))} .")
    shown = sorted(re.findall(r"\(geometry/(\S+)\)", (ROOT / "docs/geometry.md").read_text()))
    assert sorted(os.listdir(tmp_path)) == sorted(os.listdir(ROOT / "docs/geometry")) == shown


@pytest.mark.parametrize("name", ["convert", "generate", "compare", "formats", "explain", "check"])
def test_manual_names_every_flag(name):
    manual = (ROOT / "docs/cli.md").read_text()
    for flag in re.findall(r"^  (--\S+)", run(f"{name} --help").stdout.decode(), re.M):
        assert re.search(rf"{flag}\b", manual), flag
