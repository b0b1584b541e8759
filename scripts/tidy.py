"""Run clang-tidy, on every core, over the files of a Meson build that lie in the given folders.

Usage: tidy.py BUILD FOLDER...
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

# They steer GCC's optimiser, and clang refuses them.
GCC_ONLY = re.compile(r" -fno-(thread-jumps|tree-pre|split-paths)")


def copy_commands(build: Path, folder: Path) -> set[Path]:
    """Write the build's compile commands to the folder as clang takes them. Give their files."""
    text = GCC_ONLY.sub("", (build / "compile_commands.json").read_text(encoding="utf-8"))
    (folder / "compile_commands.json").write_text(text, encoding="utf-8")
    return {Path(command["directory"], command["file"]).resolve() for command in json.loads(text)}


def is_clean(commands: Path, file: Path) -> bool:
    command = ["clang-tidy", "--quiet", "-p", str(commands), str(file)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout or run.stderr, end="", flush=True)
    return run.returncode == 0


def main() -> int:
    build, *folders = (Path(argument).resolve() for argument in sys.argv[1:])
    with TemporaryDirectory() as commands, ThreadPoolExecutor(os.cpu_count()) as pool:
        compiled = copy_commands(build, Path(commands))
        files = sorted(file for file in compiled if any(map(file.is_relative_to, folders)))
        clean = sum(pool.map(partial(is_clean, Path(commands)), files))
    print(f"clang-tidy: {clean} of {len(files)} files are clean")
    return 0 if 0 < clean == len(files) else 1


if __name__ == "__main__":
    sys.exit(main())
