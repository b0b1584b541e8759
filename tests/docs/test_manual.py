"""Runs every code block of README.md and docs/, and checks the pages' links and names.

Each run starts in a new folder, with those files of samples.py that the code names.

```c       A whole program. It is compiled without warnings, and run.
```python  A page's blocks run in order as one script, in which `frame` and `frames` are given.
```sh      Run by bash, as is an indented block. The last C block above it is in program.c.
```text    Output, a synopsis or a file's format. Only its names are checked.

Two things are checked less:
- A shell line that matches UNRUN, since it builds, installs, tests or times the project. It must
  parse, and the files, make targets and script options that it names must exist.
- A block after the line `<!-- not run: REASON -->`. It must parse if it is Python or shell, and
  the names in it must exist. MOST_EXCUSES keeps these rare.
"""

import ast
import functools
import pkgutil
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from pages import PAGES, ROOT, Page

UNRUN = re.compile(
    r"^(\w+=\S* +)*(sudo|make|meson|apt|apt-get|(python3? -m )?(pip|pytest|venv))\b"
    r"|\b(bench|scripts|tests)/|\.ci/run"
)
MOST_EXCUSES = 6

GIVEN = (
    "import numpy; "
    "frames = list(numpy.random.default_rng(0).integers(0, 256, (5, 48, 64, 3), 'uint8')); "
    "frame = frames[0]; del numpy"
)

BLOCKS = [block for page in PAGES for block in page.blocks]
FOLDERS = "bench|cli|docs|examples|include|io|models|packaging|python|scripts|src|tests"


def runnable(language):
    return [block for page in PAGES for block in page.runnable(language)]


@functools.cache
def text_of(pattern):
    return "".join(path.read_text(encoding="utf-8") for path in ROOT.glob(pattern))


def each(name, values):
    return pytest.mark.parametrize(name, values, ids=str)


@each("block", runnable("c"))
def test_c_runs(block, run_c):
    run_c(f'#line {block.line} "{block.page}"\n{block.code}')


@each("page", [page for page in PAGES if page.runnable("python")])
def test_python_runs(page, shell):
    script = GIVEN
    for block in page.runnable("python"):  # At the page's own line numbers.
        script += "\n" * (block.line - 1 - script.count("\n")) + block.code
    Path("page.py").write_text(script)
    shell("python page.py", script)


@each("block", runnable("sh"))
def test_shell_runs(block, shell):
    page = next(page for page in PAGES if str(page) == block.page)
    for program in page.runnable("c"):
        if program.line < block.line:
            Path("program.c").write_text(program.code)
    lines = block.code.replace("\\\n", "").splitlines()
    shell("\n".join(line for line in lines if not UNRUN.search(line)))


@each("block", [block for block in BLOCKS if block.language == "sh"])
def test_shell_parses_and_gives_benchmarks_real_options(block):
    subprocess.run(["bash", "-n", "-c", block.code], check=True)
    for line in filter(UNRUN.search, block.code.replace("\\\n", "").splitlines()):
        words = shlex.split(line, comments=True)
        if any(word.startswith("bench/") for word in words):
            source = text_of("bench/**/*.py")
            assert [word for word in words if word[:2] == "--" and f'"{word}"' not in source] == []


def test_few_blocks_are_excused():
    excused = [block for block in BLOCKS if block.excuse]
    assert len(excused) <= MOST_EXCUSES, list(map(str, excused))
    for block in excused:
        if block.language == "python":
            ast.parse(block.code, str(block))
    unknown = [each for each in BLOCKS if each.language not in ("c", "python", "sh", "text")]
    assert [str(block) for block in unknown if not block.excuse] == []


def exists_in_python(name):
    try:
        pkgutil.resolve_name(re.sub(r"^cv\.", "foveal.cv.", name))
    except (AttributeError, ImportError):
        return False
    return True


@each("page", PAGES)
def test_names_exist(page):
    code = "\n".join([*page.quoted(), *(block.code for block in page.blocks)])
    declared = set(re.findall(r"\w+", text_of("include/*/*.h") + text_of("src/**/*.h")))
    excused = "\n".join(block.code for block in page.blocks if block.excuse)
    declared |= set(re.findall(r"FOV_API \w+ (\w+)", excused))

    in_c = re.findall(r"\b(?:fov|FOV)_\w*[^\W_]\b", code)
    in_python = re.findall(r"(?<![\w./-])(?:foveal|cv)(?:\.(?!h\b|pc\b)\w+)+", code)
    paths = re.findall(rf"(?<![\w./-])(?:{FOLDERS})/[\w./*-]*[\w*]", code)
    targets = re.findall(r"^make ([a-z][\w-]*)", code, re.MULTILINE)
    missing = [name for name in in_c if name not in declared]
    missing += [name for name in in_python if not exists_in_python(name)]
    missing += [path for path in paths if not any(ROOT.glob(path))]
    rules = " ".join(re.findall(r"^([\w -]+):", text_of("Makefile"), re.MULTILINE)).split()
    missing += [name for name in targets if name not in rules]
    assert [name for name in missing if "NAME" not in name] == []


@each("page", PAGES)
def test_links_lead_somewhere(page):
    for link in page.links():
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            target = page.path.parent / name if name else page.path
            assert target.exists(), link
            assert not anchor or anchor in Page(target).anchors(), link


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert {f"docs/{page}" for page in others} - {*readme.links()} == set()
