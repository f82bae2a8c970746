"""The commands of the README and the manual run as written."""

import re

import pytest
from program import ROOT, need, run, shell

# These build or install the project, which has happened by now.
BUILDING = re.compile(r"(sudo )?(make|cmake|git|cd)\b")


def commands_of(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    lines = re.split(r"(?<![\\|])\n", "".join(blocks))
    return [line for line in lines if line and not line.startswith("#") and not BUILDING.match(line)]


@pytest.mark.parametrize("page", ["README.md", "docs/cli.md"])
def test_commands_run(page, tmp_path):
    """A page's commands run in order in one folder, so each may use the files of those before it."""
    commands = commands_of(page)
    assert any("pixmill" in line for line in commands)
    need(*{tool for line in commands for tool in re.findall(r"\b(ffmpeg|x26[45]|gst-launch-1\.0) ", line)})
    (tmp_path / "build/bin").mkdir(parents=True)
    shell('ln -s "$(command -v pixmill)" build/bin/pixmill')
    for line in commands:
        shell(line)


@pytest.mark.parametrize("name", ["convert", "generate", "compare", "formats", "explain", "check"])
def test_manual_names_every_flag(name):
    manual = (ROOT / "docs/cli.md").read_text()
    for flag in re.findall(r"^  (--\S+)", run(f"{name} --help").stdout.decode(), re.M):
        assert re.search(rf"{flag}\b", manual), flag
