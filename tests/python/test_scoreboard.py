"""The scoreboard's own workings. No test here looks at a time."""

import importlib
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

BENCH = Path(__file__).parents[2] / "bench"
VERSION_1 = """{"version": 1, "machine": "A & B, 2 threads. cv2 5.0.0."}
[["layout", "flip u8c1", "4K"], {"microseconds": 10, "ratios": {"cv2": 8, "libvips": 0.5}, \
"differing": ["libvips"], "limit": 0.9}]
[["layout", "flip u8c1", "224"], {"microseconds": 1, "ratios": {"cv2": 2}, "differing": [], \
"limit": null}]
"""


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.syspath_prepend(BENCH)
    return importlib.import_module


def test_a_run_is_split_and_resumed(tmp_path):
    def run(*more):
        rows = "pointwise", "--only=^(add|sumElems) u8c3", "--shapes=700x600", "--peers=cv2"
        command = sys.executable, BENCH / "scoreboard.py", *rows, "--rounds=1", "--out", tmp_path
        return subprocess.run([*command, *more], check=True, capture_output=True, text=True).stdout

    assert "sumElems" not in run("--part=1/2")
    assert "add u8c3" not in run("--resume", "--jobs=2")
    table = (tmp_path / "cpu/scoreboard.md").read_text()
    assert "| add u8c3 | 700x600 |" in table
    assert "| sumElems u8c3 | 700x600 |" in table


@pytest.mark.parametrize("label", ["add u8c3", "add f32c1", "accumulate u8c3"])
def test_one_wrong_element_stops_a_row(bench, label):
    _, family, row = next(bench("rows").select(["pointwise"], f"^{label}"))
    places, contest = bench("places").find_places("cpu"), bench("contest")

    def spoilt(*images):
        result = row.call(bench("foveal.cv"), *images)
        result[7, 9] = result[7, 9] // 2 - 2
        return result

    def compare(row):
        return contest.compare(bench("operations").contest_of(family, row, (31, 17), True, places))

    compare(row)
    with pytest.raises(contest.DisagreementError):
        compare(replace(row, ours=spoilt))


def test_results_of_version_1_give_a_table_and_a_chart(bench, tmp_path):
    (path := tmp_path / "results.jsonl").write_text(VERSION_1)
    with pytest.raises(SystemExit, match="another machine"):
        bench("board").Board(path, "C").resume()
    board = bench("board").Board(path, "A & B, 2 threads. cv2 5.0.0.")
    board.resume()
    table = bench("report").table(board)
    assert "| cv2 | 4.00 | 2.00 | 2 | 0 | 0 |" in table
    assert "| The best | 1.00 | 0.50 | 2 | 1 | |" in table
    assert "| flip u8c1 | libvips | 4K ~0.50 |" in table
    chart = ElementTree.fromstring(bench("chart").draw(board))
    assert "4.00x, the geometric mean of 2 rows" in chart[0].text
