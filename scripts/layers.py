"""Check that includes point one way, as docs/architecture.md says.

Usage: layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A file may include its own row, and those before it.
LIBRARY = [
    ["include/foveal"],
    ["src/core"],
    ["src/gpu", "src/simd"],
    ["src/pointwise", "src/ops"],
    ["src/tools"],
]
MAY_INCLUDE = {
    layer: {other for below in LIBRARY[: rank + 1] for other in below}
    for rank, row in enumerate(LIBRARY)
    for layer in row
} | {
    "io/plane": {"include/foveal", "io/plane"},
    "io": {"include/foveal", "io/plane", "io"},
    "cli": {"include/foveal", "io/plane", "io", "cli"},
    "python/src": {"include/foveal", "io/plane", "python/src"},
}
SEARCHED = ["include", "src", "python/src", "."]
INCLUDE = re.compile(r'\s*#\s*include\s+(?:"([^"]+)"|<(foveal/[^>]+)>)')


def layer_of(path: Path) -> str | None:
    return next((layer for layer in MAY_INCLUDE if path.is_relative_to(layer)), None)


def part_of(path: Path, layer: str) -> str:
    """Each family of operations, and each tool, is a part of its own."""
    is_family = layer in ("src/ops", "src/tools") and path.parent != Path(layer)
    return f"{layer}/{path.parts[2]}" if is_family else layer


def includes_of(root: Path, path: Path) -> Iterator[tuple[int, Path]]:
    """The line and the file of each include that lies in the tree."""
    for number, line in enumerate((root / path).read_text("utf-8").splitlines(), 1):
        if found := INCLUDE.match(line):
            name = found[1] or found[2]
            places = (root / folder / name for folder in [str(path.parent), *SEARCHED])
            if header := next((place for place in places if place.is_file()), None):
                yield number, header.resolve().relative_to(root)


def find_faults(root: Path) -> Iterator[str]:
    parts: TopologicalSorter[str] = TopologicalSorter()
    for layer, allowed in MAY_INCLUDE.items():
        for file in sorted((root / layer).rglob("*")):
            if file.suffix not in (".c", ".h", ".kernel"):
                continue
            path = file.relative_to(root)
            for number, header in includes_of(root, path):
                other = layer_of(header)
                if other is None or other not in allowed:
                    yield f"{path}:{number}: {layer} may not include {header}"
                elif part_of(path, layer) != part_of(header, other):
                    parts.add(part_of(path, layer), part_of(header, other))
    try:
        parts.prepare()
    except CycleError as error:
        yield "includes go round in a circle: " + " -> ".join(reversed(error.args[1]))


if __name__ == "__main__":
    faults = list(find_faults(Path(sys.argv[1] if sys.argv[1:] else ".").resolve()))
    sys.exit("\n".join(faults) or None)
