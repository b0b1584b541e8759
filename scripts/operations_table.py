"""Write the tables of docs/operations.md from the comments of the public headers.

Usage: operations_table.py

A comment describes the functions or constants that follow it, up to the next comment or empty line.
It may end in these fields, each of which runs on over indented lines:

    Python:   Their names in the module.
    Depths:   Clauses such as "u8, f32", "all to u8" or "all with NEAREST", between semicolons.
    OpenCV:   How closely they agree with it.
    Devices:  What may differ between them, if anything does.
    Differs:  One case in which we differ from OpenCV on purpose. There may be several.

Depths, OpenCV and Devices in a header's first comment serve all that do not give their own.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HEADERS = ROOT / "include/foveal"
PAGE = ROOT / "docs/operations.md"
MARK = "<!-- The rest is written by scripts/operations_table.py, from the headers' comments. -->\n"

SECTIONS = {
    "Pointwise": ["pointwise.h"],
    "Reductions": ["reduce.h"],
    "Layout": ["layout.h"],
    "Filters, pyramids and integrals": ["filter.h", "pyramid.h", "integral.h"],
    "Geometry": ["resize.h", "warp.h"],
    "Colour": ["color.h"],
    "Matrices and matching": ["gemm.h", "match.h"],
    "Flow and tools": ["flow.h", "btv.h", "superres.h", "detect.h", "preprocess.h"],
}

PARAGRAPH = re.compile(r"((?:^ *//.*\n)+)((?:^(?! *//).+\n)*)", re.MULTILINE)
FIELD = re.compile(
    r"^ *// (Python|Depths|OpenCV|Devices|Differs): (.*(?:\n *//  .*)*)", re.MULTILINE
)
FUNCTION = re.compile(r"^FOV_API [^(]*?(\w+)\(([^)]*)\)", re.MULTILINE)
CONSTANT = re.compile(r"^ +(FOV_\w+),", re.MULTILINE)


@dataclass
class Entry:
    """A row of the table."""

    names: list[str]
    python: list[str]
    depths: str  # Empty for a function that takes no image, and runs on the host.
    agreement: str
    devices: str
    differences: list[str]


def read_fields(comment: str) -> defaultdict[str, list[str]]:
    fields = defaultdict(list)
    for name, text in FIELD.findall(comment):
        fields[name].append(re.sub(r"\n *// +", " ", text))
    return fields


def read_header(name: str) -> list[Entry]:
    (opening, _), *paragraphs = PARAGRAPH.findall((HEADERS / name).read_text(encoding="utf-8"))
    defaults = read_fields(opening)
    entries = []
    for comment, code in paragraphs:
        if not (own := read_fields(comment)):
            continue
        text = defaultdict(str, {key: values[0] for key, values in (defaults | own).items()})
        functions = dict(FUNCTION.findall(code))
        takes_images = not functions or "fov_image" in code
        entries.append(
            Entry(
                names=[*functions] or CONSTANT.findall(code),
                python=re.findall(r"[\w.]*\w", text["Python"]),
                depths=text["Depths"].rstrip(".") if takes_images else "",
                agreement=text["OpenCV"],
                devices=text["Devices"] or "Same bits.",
                differences=own["Differs"],
            )
        )
    return entries


def all_headers() -> list[str]:
    return [header for headers in SECTIONS.values() for header in headers]


def quoted(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def table(titles: list[str], rows: list[list[str]]) -> str:
    cells = [titles, ["---"] * len(titles), *rows]
    return "".join(
        "| " + " | ".join(re.sub(r"([|*])", r"\\\1", cell) for cell in row) + " |\n"
        for row in cells
    )


def section(title: str, headers: list[str]) -> str:
    entries = [entry for header in headers for entry in read_header(header)]
    links = ", ".join(f"[`{header}`](../include/foveal/{header})" for header in headers)
    rows = [
        [
            quoted(entry.python),
            quoted(entry.names),
            entry.depths,
            f"All. {entry.devices}" if entry.depths else "The host.",
            entry.agreement,
        ]
        for entry in entries
    ]
    text = f"\n## {title}\n\nFrom {links}.\n\n"
    text += table(["Python", "C", "Depths", "Back ends", "Beside OpenCV"], rows)

    differences = []
    for header in headers:
        opening = PARAGRAPH.findall((HEADERS / header).read_text(encoding="utf-8"))[0][0]
        differences += [[f"All of `{header}`", case] for case in read_fields(opening)["Differs"]]
        for entry in read_header(header):
            differences += [[quoted(entry.python or entry.names), c] for c in entry.differences]
    if differences:
        text += "\n" + table(["Operation", "Where Foveal differs on purpose"], differences)
    return text


def page() -> str:
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + MARK + "".join(section(*each) for each in SECTIONS.items())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
