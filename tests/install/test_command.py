"""The installed command, its man page and its bash completion."""

import re

import footage
import pytest
from newcomer import SOURCE, attempt, run


@pytest.fixture(scope="module")
def accepted():
    """Every long option in the command's tables, which the help text is not made from."""
    code = "".join(path.read_text() for path in SOURCE.glob("cli/**/*.[ch]"))
    return {f"--{name}" for name in re.findall(r'\{"([\w-]+)", \w+_argument,', code)}


def complete(prefix, *words):
    script = """source "$1"; shift
        COMP_WORDS=(foveal "$@") COMP_CWORD=$#
        _foveal foveal "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
    """
    file = prefix / "share/bash-completion/completions/foveal"
    return run("bash", "-c", script, "bash", file, *words).split()


def test_the_command_works(prefix):
    footage.assert_command_works(prefix / "bin/foveal")


def test_the_man_page_has_every_option(prefix, accepted):
    shown = attempt("man", "--warnings=w", "foveal", MANPATH=prefix / "share/man", MANWIDTH=80)
    assert (shown.returncode, shown.stderr) == (0, b"")
    assert set(re.findall(r"--\w[\w-]*", shown.stdout.decode())) == accepted | {"--version"}
    assert b"FOVEAL_THREADS" in shown.stdout


def test_completion_has_every_option(prefix, accepted):
    commands = [word for word in complete(prefix, "") if not word.startswith("-")]
    assert {each for name in commands for each in complete(prefix, name, "--")} == accepted


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["de"], ["detect", "devices"]),
        (["superres", "in.mp4", "--pr"], ["--preset"]),
        (["superres", "--preset", "b"], ["balanced", "best"]),
        (["superres", "--align", ""], ["center", "corner"]),
        (["superres", "--scale", ""], ["2", "3", "4"]),
        (["detect", "--device", "c"], ["cpu", "cuda"]),
        (["detect", "--csv", "-"], []),
        (["detect", ""], []),
    ],
)
def test_completion_offers(prefix, words, offered):
    assert complete(prefix, *words) == offered
