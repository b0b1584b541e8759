"""Run clang-tidy, on every core, over the files of a Meson build that lie in the given folders.

Usage: tidy.py BUILD FOLDER...
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

# They steer GCC's optimiser, and clang refuses them.
GCC_ONLY = re.compile(r" -fno-(thread-jumps|tree-pre|split-paths)")


# The analyser takes nearly all the time, and most of that in loops whose paths never run out.
# So it has a budget for each function, and sees one instruction set. Other checks see them all.
ANALYSED = [
    f"--extra-arg={each}" for each in ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=30000")
]
NOT_ANALYSED = ["--checks=-clang-analyzer-*"]

Job = tuple[Path, list[str]]


def plan_jobs(build: Path, folders: list[Path], scratch: Path) -> list[Job]:
    """Each file with clang-tidy's options: once for its last command, and once for any others."""
    text = GCC_ONLY.sub("", (build / "compile_commands.json").read_text(encoding="utf-8"))
    commands = json.loads(text)
    files = [Path(command["directory"], command["file"]).resolve() for command in commands]
    last = dict(zip(files, commands, strict=True))
    others = [pair for pair in zip(files, commands, strict=True) if pair[1] is not last[pair[0]]]

    jobs = []
    for name, pairs, options in (
        ("last", list(last.items()), ANALYSED),
        ("others", others, NOT_ANALYSED),
    ):
        (scratch / name).mkdir()
        listed = json.dumps([command for _, command in pairs])
        (scratch / name / "compile_commands.json").write_text(listed, encoding="utf-8")
        wanted = {file for file, _ in pairs if any(map(file.is_relative_to, folders))}
        jobs += [(file, ["-p", str(scratch / name), *options]) for file in sorted(wanted)]
    return jobs


def is_clean(job: Job) -> bool:
    file, options = job
    command = ["clang-tidy", "--quiet", *options, str(file)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout or run.stderr, end="", flush=True)
    return run.returncode == 0


def main() -> int:
    build, *folders = (Path(argument).resolve() for argument in sys.argv[1:])
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = plan_jobs(build, folders, Path(scratch))
        clean = sum(pool.map(is_clean, jobs))
    print(f"clang-tidy: {clean} of {len(jobs)} runs are clean")
    return 0 if 0 < clean == len(jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
