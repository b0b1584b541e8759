"""Write GPU kernels, each with the headers that it includes, as one C file.

Usage: embed_kernels.py INCLUDE_ROOT OUTPUT DEPFILE KERNEL...
"""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r'#include "(.+)"')
# The host's own headers are behind #if !ON_GPU, and would only make the source longer.
HOST_ONLY = re.compile(r"^(core|simd)/|_(host|cpu)\.h$")
# Added here because a kernel without it would race with the one before: see gpu/dialect_cuda.h.
KERNEL_HEAD = re.compile(r"(?<!#define )\bKERNEL\([^{]*\{")
FIRST_STATEMENT = " await_earlier_kernel();"


def flatten(path: Path, root: Path, seen: set[Path]) -> list[str]:
    """The file's lines without comment lines, each header in place of its first #include."""
    seen.add(path)
    lines: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if include := INCLUDE.match(line):
            if not HOST_ONLY.search(include[1]) and root / include[1] not in seen:
                lines += flatten(root / include[1], root, seen)
        elif line.strip() and not line.lstrip().startswith("//"):
            lines.append(re.sub(r"\s+", " ", line))
    return lines


def c_string(line: str) -> str:
    return '"' + re.sub(r'(["\\?])', r"\\\1", line) + '\\n"'


def make_word(path: Path) -> str:
    return str(path).replace(" ", "\\ ")


def main() -> None:
    root, output, depfile, *kernels = (Path(argument) for argument in sys.argv[1:])
    code = ['#include "gpu/kernel.h"']
    inputs: set[Path] = set()
    for kernel in kernels:
        seen: set[Path] = set()
        source = KERNEL_HEAD.sub(r"\g<0>" + FIRST_STATEMENT, "\n".join(flatten(kernel, root, seen)))
        text = "\n".join(map(c_string, source.splitlines()))
        code.append(f'const gpu_source fov_{kernel.stem}_source = {{"{kernel.name}",\n{text}}};')
        inputs |= seen
    sources = "".join(f"&fov_{kernel.stem}_source, " for kernel in kernels)
    code.append(f"const gpu_source *const fov_{output.stem}[] = {{{sources}NULL}};")

    output.write_text("\n".join(code) + "\n", encoding="utf-8")
    needs = " ".join(make_word(path) for path in sorted(inputs))
    depfile.write_text(f"{make_word(output)}: {needs}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
