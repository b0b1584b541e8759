"""Compare the libraries' ABI with the baselines in abi/, or write those anew.

Usage: abi.py check|renew FOLDER, with the shared libraries anywhere under FOLDER

abidiff reads types from debugging information, which a release build lacks. So each library gets a
stand-in that has it: an empty function for each of its exports, as the headers declare it.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

SOURCE = Path(__file__).resolve().parents[1]
LIBRARIES = ["libfoveal.so", "libfoveal-xml.so"]
# Without these, a baseline would change with the machine, and with each line that a header gains.
PLAIN = [
    "--no-architecture",
    "--no-comp-dir-path",
    "--no-corpus-path",
    "--no-elf-needed",
    "--no-parameter-names",
    "--no-show-locs",
    *("--type-id-style", "hash"),
]


def run(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def describe(library: Path, headers: Path, scratch: Path) -> str:
    """The library's functions, and the types that they reach, as abidw writes them."""
    includes = "".join(f"#include <foveal/{each.name}>\n" for each in sorted(headers.glob("*.h")))
    compiler = ["gcc", "-std=gnu11", f"-I{headers.parent}", "-w"]
    stand_in = scratch / "foveal.c"
    stand_in.write_text(includes)
    run(*compiler, "-fsyntax-only", "-aux-info", "prototypes", stand_in.name, folder=scratch)
    found = re.findall(r"\*/ extern (.*?(\w+) \(.*);", (scratch / "prototypes").read_text())
    prototypes = {name: prototype for prototype, name in found}

    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    if undeclared := [name for name in exported if name not in prototypes]:
        sys.exit(f"{library.name} exports what no header declares: {', '.join(undeclared)}")
    stand_in.write_text(includes + "".join(f"{prototypes[name]} {{}}\n" for name in exported))
    (soname,) = re.findall(r"SONAME +(\S+)", run("objdump", "--private-headers", library))
    shared = ["-g", "-shared", "-fPIC", f"-Wl,-soname,{soname}", "-o", soname]
    run(*compiler, *shared, stand_in.name, folder=scratch)
    return run("abidw", *PLAIN, soname, folder=scratch)


def differences(baseline: Path, description: str, scratch: Path) -> str:
    """abidiff's report, which is empty if nothing differs."""
    current = scratch / "current.abi"
    current.write_text(description)
    # An added enumerator counts as harmless, but a baseline without it would not guard it.
    command: list[str | Path] = ["abidiff", "--harmless", baseline, current]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        return ""
    return result.stdout + result.stderr or f"abidiff ended with status {result.returncode}\n"


def main() -> int:
    action, folder = sys.argv[1:]
    stale = False
    for name in LIBRARIES:
        library = min(Path(folder).rglob(name), key=lambda path: len(path.parts))
        baseline = SOURCE / "packaging/abi" / f"{library.stem}.abi"
        with TemporaryDirectory() as scratch:
            description = describe(library, SOURCE / "include/foveal", Path(scratch))
            report = differences(baseline, description, Path(scratch))
        print(f"{library.name}: {report or 'the ABI is that of the baseline'}")
        if action == "renew":
            baseline.write_text(description)
        else:
            stale |= bool(report)
    if stale:
        print("If programs built against the baseline still work, run `make renew-abi`.")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
