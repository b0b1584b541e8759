"""Run clang-tidy, on every core, over the files of a Meson build that lie in the given folders.

Usage: tidy.py BUILD FOLDER...
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path


def compiled_files(build: Path) -> set[Path]:
    commands = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    return {Path(command["directory"], command["file"]).resolve() for command in commands}


def is_clean(build: Path, file: Path) -> bool:
    command = ["clang-tidy", "--quiet", "-p", str(build), str(file)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout or run.stderr, end="", flush=True)
    return run.returncode == 0


def main() -> int:
    build, *folders = (Path(argument).resolve() for argument in sys.argv[1:])
    files = sorted(file for file in compiled_files(build) if any(map(file.is_relative_to, folders)))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = sum(pool.map(partial(is_clean, build), files))
    print(f"clang-tidy: {clean} of {len(files)} files are clean")
    return 0 if 0 < clean == len(files) else 1


if __name__ == "__main__":
    sys.exit(main())
