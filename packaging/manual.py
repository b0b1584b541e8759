"""Write the command's man page and bash completion from its own --help, so they cannot go stale.

Usage: manual.py COMMAND VARIABLES MAN_PAGE COMPLETION

VARIABLES is the Markdown page with the table of environment variables.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

# "  -o, --output FILE the model", and the lines that continue it.
OPTION = re.compile(
    r"^  (?P<names>(?:-\w, )?--?[\w-]+)(?: (?P<value>[A-Z]\S*))?"
    r"(?![ ]\S+(?:  --|$))(?P<text>(?: +\S.*|\n {4,}\S.*)(?:\n {4,}\S.*)*)$",
    re.MULTILINE,
)
# Options without a text stand several to a line, each with its default: "  --tau 1.3  --x (off)".
PACKED = re.compile(r"  (?P<names>--[\w-]+) (?P<default>\S+)(?=  --|$)", re.MULTILINE)
VARIABLE = re.compile(r"^\| `(FOVEAL_\w+)` \| (.*) \|$", re.MULTILINE)
PATHS = {"CSV", "DIR", "FILE", "MASK", "MODEL", "OUT", "SVG"}


class Command(NamedTuple):
    name: str
    summary: str
    usage: str
    help: str  # What follows the usage.


def ask(program: Path, *arguments: str) -> str:
    return subprocess.run([program, *arguments], capture_output=True, text=True, check=True).stdout


def read_commands(program: Path, overview: str) -> Iterator[Command]:
    for name, summary in re.findall(r"^  (\w+) +(.*)$", overview, re.MULTILINE):
        usage, text = ask(program, name, "--help").split("\n\n", 1)
        yield Command(name, summary, usage.removeprefix("Usage: "), text)


def roff(text: str) -> str:
    for plain, escape in {
        "\\": r"\e",
        "-": r"\-",
        "'": r"\(aq",
        "^": r"\(ha",
        "~": r"\(ti",
    }.items():
        text = text.replace(plain, escape)
    return re.sub(r"^\.", r"\\&.", text, flags=re.MULTILINE)


def man_prose(text: str) -> Iterator[str]:
    for paragraph in text.strip("\n").split("\n\n"):
        for indented, lines in groupby(paragraph.splitlines(), lambda line: line.startswith(" ")):
            start, between = (".IP\n", "\n.br\n") if indented else (".PP\n", "\n")
            yield start + between.join(roff(line.strip()) for line in lines)


def man_command(command: Command) -> Iterator[str]:
    yield f".SH FOVEAL {command.name.upper()}\n.B {roff(command.usage)}"
    done = 0
    for option in OPTION.finditer(command.help):
        yield from man_prose(command.help[done : option.start()])
        value = rf" \fI{roff(option['value'])}\fR" if option["value"] else ""
        text = roff(" ".join(option["text"].split()))
        yield f".TP\n\\fB{roff(option['names'])}\\fR{value}\n{text}"
        done = option.end()
    yield from man_prose(command.help[done:])


def man_page(version: str, overview: str, commands: list[Command], variables: str) -> Iterator[str]:
    yield f'.TH FOVEAL 1 "" "{version}" "User Commands"\n.nh\n.ad l'
    yield ".SH NAME\nfoveal \\- video super\\-resolution, object detection and image arithmetic"
    yield '.SH SYNOPSIS\n.B foveal\n.IR COMMAND " [" ARGUMENTS ]\n.SH COMMANDS'
    for command in commands:
        yield f".TP 10\n.B {command.name}\n{roff(command.summary)}"
    yield from man_prose(overview.split("\n\n")[-1])
    for command in commands:
        yield from man_command(command)
    yield ".SH ENVIRONMENT"
    for name, meaning in VARIABLE.findall(variables):
        plain = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", meaning).replace("`", "")
        yield f".TP\n.B {name}\n{roff(plain)}"


def choices(text: str) -> list[str]:
    """The words that a text such as "fast, balanced (default) or best" offers."""
    bare = re.sub(r" \(.*?\)|\[.*?\]", "", " ".join(text.split())).split(": ")[-1]
    words = [part for part in re.split(r", or |, | or |; ", bare) if re.fullmatch(r"\w+", part)]
    return words if len(words) > 1 else []


def complete_command(command: Command) -> Iterator[str]:
    yield f"    {command.name})\n        case $previous in"
    names: list[str] = []
    for option in OPTION.finditer(command.help):
        own = option["names"].split(", ")
        names += own
        if option["value"] in PATHS:
            yield f"        {' | '.join(own)}) return ;;"
        elif option["value"]:
            words = " ".join(choices(option["text"]))
            yield f"        {' | '.join(own)}) words='{words}' ;;"
    for option in PACKED.finditer(command.help):
        names.append(option["names"])
        if option["default"] != "(off)":
            yield f"        {option['names']}) words='{option['default']}' ;;"
    yield f"        *) [[ $current == -* ]] || return; words='{' '.join(names)}' ;;"
    yield "        esac ;;"


def completion(commands: list[Command]) -> Iterator[str]:
    names = " ".join(command.name for command in commands)
    yield "# Bash completion for foveal. Where this offers nothing, bash offers file names."
    yield "_foveal() {\n    local current=$2 previous=$3 command=${COMP_WORDS[1]} words"
    yield "    ((COMP_CWORD > 1)) || command=\n    case $command in"
    yield f"    '') words='{names} --help --version' ;;"
    for command in commands:
        yield from complete_command(command)
    yield "    esac\n    compopt +o default 2>/dev/null"
    yield '    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")\n}'
    yield "complete -o default -F _foveal foveal"


def main() -> None:
    program, variables, man_file, completion_file = (Path(each).absolute() for each in sys.argv[1:])
    overview = ask(program, "--help")
    commands = list(read_commands(program, overview))
    version = ask(program, "--version").strip()
    page = man_page(version, overview, commands, variables.read_text(encoding="utf-8"))
    man_file.write_text("\n".join(page) + "\n", encoding="utf-8")
    completion_file.write_text("\n".join(completion(commands)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
