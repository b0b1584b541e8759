"""Tables of boxes as spreadsheets save them, seen through `foveal eval`."""

from pathlib import Path

import pytest

# The boxes are so small that a lost fraction would turn a hit into a miss.
CLEAN = """image,x,y,width,height,ignore
né.png,1200.75,-0.5,0.5,1.25,0
b.png,3,4,41,100,1
c.png,,,,,
"""
FOUND = "image,x,y,width,height,score\nné.png,1200.75,-0.5,0.5,1.25,1\nb.png,3,4,41,100,2\n"
LINE = ["eval", "--truth", "t.csv", "--found", "found.csv"]


def cells(change, separator=","):
    rows = (change(line.split(",")) for line in CLEAN.splitlines())
    return "".join(separator.join(row) + "\n" for row in rows)


def with_commas(row):
    return row[:1] + [cell.replace(".", ",") for cell in row[1:]]


GERMAN = cells(with_commas, ";")
FORMS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16le": ("\ufeff" + cells(list, "\t")).encode("utf-16le"),
    "utf-16be": ("\ufeff" + CLEAN).encode("utf-16be"),
    "semicolons": cells(list, ";"),
    "decimal commas": GERMAN,
    "quoted decimal commas": cells(lambda row: [f'"{cell}"' for cell in with_commas(row)]),
    "thousands": CLEAN.replace("1200.75", '"1,200.75"'),
    "german thousands": GERMAN.replace("1200,75", "1.200,75"),
    "french thousands": GERMAN.replace("1200,75", "1\u202f200,75"),
    "three decimals": GERMAN.replace("1,25", "1,250"),
    "exponent": CLEAN.replace("1200.75", "1.20075E+03"),
    "minus sign": CLEAN.replace("-", "\u2212"),
    "padding": cells(lambda row: [f" {cell}\u00a0" for cell in row]),
    "letter case": CLEAN.replace("image,x", "Image,X"),
    "order": cells(lambda row: row[::-1]),
    "more columns": cells(lambda row: ["", *row, '"a ""note"",\nlong"', ""]),
    "short rows": CLEAN.replace(",,,,,", "").replace(",0\n", "\n"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,\n"),
    "title": '"Boxes, 5" tall; x\n\n' + CLEAN,
    "sep line": "sep=:\n" + cells(list, ":"),
    "joined files": CLEAN.replace("b.png", "\ufeff" + CLEAN.split()[0] + "\nb.png"),
    "booleans": CLEAN.replace(",0\n", ",FALSE\n").replace(",1\n", ",TRUE\n"),
}


def write(table):
    Path("t.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    Path("found.csv").write_bytes(FOUND.encode())


@pytest.mark.parametrize("form", FORMS)
def test_gives_the_clean_files_result(command, form):
    write(FORMS[form])
    assert b"3 images, 1 objects, 1 found, 0 false positives" in command.succeeds(*LINE)


FAULTS = {
    "t.csv: is empty": "",
    "has no header": CLEAN.split("\n", 1)[1],
    "t.csv:2: the header lacks the column 'width'": "Title\n" + CLEAN.replace("width", "w"),
    "t.csv:1: the header has two columns named 'x'": CLEAN.replace("ignore", "X"),
    "t.csv:2: has 10 fields, but the header has 6": cells(with_commas),
    "t.csv:2: x '1,200' may have decimals or thousands": "image;x;y;width;height\na;1,200;0;4;9",
    "t.csv:2: x '1.200' may have decimals or thousands": "image;x;y;width;height\na;1.200;0;4;9",
    "t.csv:3: x '0x3' is not a finite number": CLEAN.replace(",3,", ",0x3,"),
    "t.csv:3: y 'nan' is not a finite number": CLEAN.replace(",4,", ",nan,"),
    "t.csv:3: y '1e999' is not a finite number": CLEAN.replace(",4,", ",1e999,"),
    "t.csv:3: y '1e9' is over a million": CLEAN.replace(",4,", ",1e9,"),
    "t.csv:3: height '0' must be more than 0": CLEAN.replace(",100,", ",0,"),
    "t.csv:3: width is missing": CLEAN.replace(",41,", ",,"),
    "t.csv:3: image is missing": CLEAN.replace("b.png", ""),
    "t.csv:3: ignore 'maybe' must be 0 or 1": CLEAN.replace(",1\n", ",maybe\n"),
    "t.csv:3: a quote is not closed": CLEAN.replace("b.png", '"b.png'),
    "t.csv:3: text follows a closing quote": CLEAN.replace("b.png", '"b".png'),
    "t.csv:6: x is missing": CLEAN.replace("c.png", '"c\r\n.png"') + "d.png,,1,1,1",
    "t.csv:5: 'Total' lacks the extension": CLEAN + "Total,1203.75,3.5,41.5,101.25,1",
    "t.csv:5: 'From a survey' lacks the extension": CLEAN + "From a survey\nd.png,,,,",
    "t.csv:5: the row is over 64 KB": CLEAN + "x" * 70000,
    "t.csv:5: the row has over 1024 fields": CLEAN + "," * 2000,
    "is not text": b"PK\3\4\0\0",
    "damaged UTF-16": CLEAN.encode("utf-16")[:-1],
    "accents must be in one Unicode form": CLEAN.replace("é", "e\u0301"),
    "is not in t.csv; line 2 there is not UTF-8": CLEAN.encode("cp1252"),
}


@pytest.mark.parametrize("saying", FAULTS)
def test_names_the_fault(command, saying):
    write(FAULTS[saying])
    command.refuses(*LINE, saying=saying)


def test_refuses_an_endless_table(command):
    write(CLEAN)
    command.refuses(*LINE, "--truth", "/dev/zero", saying="is over 128 MB")


def test_reads_standard_input(command):
    write(CLEAN)
    assert b"1 found" in command.succeeds(*LINE, "--found", "-", input=FOUND.encode())
