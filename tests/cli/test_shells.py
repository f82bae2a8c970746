"""The manual page and the completion scripts, in the programs that read them."""

import re
import shlex

import pytest
from program import need, run, shell, write

CASES = [
    ("pixmill con", "convert"),
    ("pixmill convert a b --in-mat", "--in-matrix"),
    ("pixmill convert a b --in-range fu", "full"),
    ("pixmill convert --flip a b --to v21", "v210"),
    ("pixmill generate --force --size 2x2 zone", "zoneplate"),
    ("pixmill formats p010l", "p010le"),
]


def test_manual_page_has_every_flag():
    need("groff")
    page = shell("pixmill manual | groff -man -ww -Tascii -P-cbou")
    assert page.stderr == ""
    for name in ("convert", "generate", "compare", "bench"):
        for flag in re.findall(r"^  (--\S+)", run(f"{name} --help").stdout.decode(), re.M):
            assert flag in page.stdout.decode()


@pytest.mark.parametrize(("line", "word"), CASES)
def test_bash(line, word):
    script = f"""source <(pixmill completion bash); set +e
        COMP_WORDS=({line}); COMP_CWORD={len(line.split()) - 1}; _pixmill; echo "${{COMPREPLY[@]}}" """
    assert word in shell(script).stdout.decode().split()


@pytest.mark.parametrize(("line", "word"), CASES)
def test_fish(line, word):
    need("fish")
    script = shlex.quote(f"pixmill completion fish | source; complete -C '{line}'")
    assert word in shell(f"HOME=$PWD fish -c {script}").stdout.decode().split()


def test_zsh():
    """Its completion runs only in the line editor, so each line is typed, with a tab, into a second shell."""
    need("zsh")
    write("_pixmill", run("completion zsh").stdout)
    script = """zmodload zsh/zpty; zpty inner zsh -f -i
        zpty -w inner 'fpath=($PWD $fpath); autoload compinit; compinit -u -D; pixmill() { print -r -- $@ >>typed }'
        zpty -w inner 'setopt menu_complete; print ready$((1+1))'; zpty -r inner seen '*ready2*'
        for line; zpty -w inner $line$'\\t'
        zpty -w inner 'print done$((1+1))'; zpty -r inner seen '*done2*'; cat typed"""
    typed = shell(shlex.join(["zsh", "-f", "-c", script, "zsh", *[line for line, _ in CASES]])).stdout.decode()
    assert [line.split()[-1].rstrip("=") for line in typed.splitlines()] == [word for _, word in CASES]
