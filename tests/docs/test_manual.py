"""Runs every code block of README.md and docs/, and checks the pages' links and names.

Each run starts in a new folder, with those files of samples.py that the code names.

```c       A whole program. It is compiled without warnings, and run.
```python  A page's blocks run in order as one script, in which `frame` and `frames` are given.
```sh      Run by bash, as is an indented block. The page's first C block is in program.c.
```text    Output, a synopsis or a file's format. Only its names are checked.

Two things are checked less:
- A shell line that matches UNRUN, since it builds, installs, tests or times the project. It must
  parse, and the files, make targets and script options that it names must exist.
- A block after the line `<!-- not run: REASON -->`. It must parse if it is Python or shell, and
  the names in it must exist. MOST_EXCUSES keeps these rare.
"""

import ast
import os
import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import samples
from pages import PAGES, ROOT, Page

UNRUN = re.compile(
    r"^(\w+=\S* +)*(sudo +)?(make|meson|apt|apt-get|(python3? -m )?(pip|pytest|venv))\b"
    r"|\b(bench|scripts|tests)/|\.ci/run"
)
MOST_EXCUSES = 6

GIVEN = (
    "import numpy; "
    "frames = list(numpy.random.default_rng(0).integers(0, 256, (5, 48, 64, 3), 'uint8')); "
    "frame = frames[0]; del numpy"
)

BLOCKS = [block for page in PAGES for block in page.blocks]
FOLDERS = "bench|cli|docs|examples|include|io|models|python|scripts|src|tests"


def runnable(language):
    return [block for page in PAGES for block in page.runnable(language)]


def each(name, values):
    return pytest.mark.parametrize(name, values, ids=str)


def succeeds(*arguments, **options):
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "errors": "replace"}
    done = subprocess.run(
        arguments, stdin=subprocess.DEVNULL, timeout=120, check=False, **output, **options
    )
    assert done.returncode == 0, done.stdout


@pytest.fixture(scope="session")
def environment():
    """What a user has after installing: the command, the library and the module."""
    if not os.environ.get("FOVEAL_COMMAND"):
        pytest.skip("FOVEAL_COMMAND does not name the foveal binary")
    build = Path(os.environ["FOVEAL_COMMAND"]).resolve().parents[1]
    first = {
        "PATH": f"{build}/cli:{Path(sys.executable).parent}",
        "PKG_CONFIG_PATH": f"{build}/meson-uninstalled",
        "LD_LIBRARY_PATH": f"{build}/src:{build}/io/xml",
        "PYTHONPATH": f"{build}/python",
    }
    paths = {name: f"{path}:{os.environ.get(name, '')}".rstrip(":") for name, path in first.items()}
    # ffplay needs no screen or speaker.
    return os.environ | paths | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    return tmp_path_factory.mktemp("samples")


@pytest.fixture
def shell(environment, store, tmp_path, monkeypatch):
    """Runs a script beside the samples that it, or the code that it starts, names."""
    monkeypatch.chdir(tmp_path)

    def run(script, code=""):
        samples.provide(script + "\n" + code, store)
        succeeds("bash", "-euxo", "pipefail", "-c", script, env=environment)

    return run


@each("block", runnable("c"))
def test_c_runs(block, shell):
    Path("program.c").write_text(f'#line {block.line} "{block.page}"\n{block.code}')
    flags = "-std=c11 -Wall -Wextra -Werror $(pkg-config --cflags --libs foveal) -lm"
    shell(f"cc program.c {flags}; ./a.out", block.code)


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
    for program in page.runnable("c")[:1]:
        Path("program.c").write_text(program.code)
    lines = block.code.replace("\\\n", "").splitlines()
    shell("\n".join(line for line in lines if not UNRUN.search(line)))


@each("block", [block for block in BLOCKS if block.language == "sh"])
def test_shell_parses_and_names_real_targets_and_options(block):
    succeeds("bash", "-n", "-c", block.code)
    for line in filter(UNRUN.search, block.code.replace("\\\n", "").splitlines()):
        words = shlex.split(line, comments=True)
        if words[:1] == ["make"]:
            targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
            assert {word for word in words[1:] if re.fullmatch(r"\w[\w-]*", word)} <= {*targets}
        for script in (ROOT / word for word in words if re.fullmatch(r"bench/\S+\.py", word)):
            source = "".join(path.read_text() for path in script.parent.glob("*.py"))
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
    source = "".join(
        path.read_text() for path in [*ROOT.glob("include/*/*.h"), *ROOT.glob("src/**/*.h")]
    )
    declared = set(re.findall(r"\w+", source))
    excused = "\n".join(block.code for block in page.blocks if block.excuse)
    declared |= set(re.findall(r"FOV_API \w+ (\w+)", excused))

    in_c = re.findall(r"\b(?:fov|FOV)_\w*[^\W_]\b", code)
    in_python = re.findall(r"(?<![\w./-])(?:foveal|cv)(?:\.(?!h\b|pc\b)\w+)+", code)
    paths = re.findall(rf"(?<![\w./-])(?:{FOLDERS})/[\w./*-]*[\w*]", code)
    missing = [name for name in in_c if name not in declared]
    missing += [name for name in in_python if not exists_in_python(name)]
    missing += [path for path in paths if "NAME" not in path and not any(ROOT.glob(path))]
    assert missing == []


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
