"""Time every operation and tool beside each peer that is installed, and write a table and a chart.

Each ratio is a peer's time over ours. docs/performance.md gives the method.
"""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import chart
import report
from board import Board, Key
from clips import parse_size
from contest import OURS, OURS_NEW, Contest, DisagreementError, Outcome, hold
from limits import limit_seconds
from operations import contest_of
from places import Places, find_places, installed
from rows import OPERATIONS, SHAPES, TOOLS, Materials, MissingMaterialError, Row, Tool, select

import foveal

CLIP = Path("/usr/share/doc/opencv-doc/examples/data/vtest.avi")
MODULES = "cv2", "numpy", "torch", "faiss", "pyvips", "kornia_rs"
MOST_JOBS = 8


class Cell(NamedTuple):
    key: Key
    family: ModuleType
    row: Row | Tool


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("families", nargs="*", help=", ".join((*OPERATIONS, *TOOLS)))
    add("--device", default="cpu")
    add("--threads", type=int, default=0)
    add("--only", default="", help="a regular expression for the rows' labels")
    add("--shapes", nargs="+", default=[], help=f"of {', '.join(SHAPES)}, or any WxH")
    add("--peers", nargs="*", choices=report.PEERS, default=report.PEERS)
    add("--rounds", type=int, help="5 on the CPU and 3 on a GPU; 0 only compares the results")
    add("--out", type=Path, default=Path("build/scoreboard"), help="gets a folder for each device")
    add("--resume", action="store_true", help="keep the rows that an earlier run finished")
    add("--seconds", type=float, default=float("inf"), help="start no row after this long")
    add("--part", default="1/1", help="as 2/3: the second of every three rows")
    add("--clip", type=Path, default=CLIP, help="footage for the tools")
    add("--model", type=Path, help="for the detector")
    options = parser.parse_args()
    if unknown := set(options.families) - {*OPERATIONS, *TOOLS}:
        parser.error(f"no family is called {min(unknown)}")
    try:
        options.sizes = {name: SHAPES.get(name) or parse_size(name) for name in options.shapes}
        options.index, options.parts = map(int, options.part.split("/"))
    except ValueError:
        parser.error("a shape is a name or WxH, and a part is like 2/3")
    return options


def list_cells(options: argparse.Namespace) -> list[Cell]:
    """A shape at a time, so that rows share their inputs. A WxH applies to every row."""
    cells = []
    for name, family, row in select(options.families, options.only):
        shapes = [x for x in options.shapes if x in row.shapes or x not in SHAPES]
        for shape in shapes if options.shapes else row.shapes:
            cells.append(Cell(Key(name, row.label, shape), family, row))
    order = {shape: place for place, shape in enumerate(SHAPES)}
    cells.sort(key=lambda cell: (cell.key.family in TOOLS, order.get(cell.key.shape, len(order))))
    return cells[options.index - 1 :: options.parts]


def describe(places: Places) -> str:
    versions = (f"{name} {each.__version__}" for name in MODULES if (each := installed(name)))
    device = foveal.device_info(places.device)["description"]
    return f"{device}, {foveal.threads()} threads. {', '.join(versions)}."


def make_contest(cell: Cell, places: Places, options: argparse.Namespace) -> Contest:
    shape = cell.key.shape
    size = SHAPES.get(shape) or parse_size(shape)
    if isinstance(cell.row, Tool):
        materials = Materials(options.clip, options.model, options.out)
        contest = cell.row.contest(size, places, materials)
    else:
        contest = contest_of(cell.family, cell.row, size, shape == "view", places)
    wanted = {name: each for name, each in contest.contenders.items() if name in options.peers}
    ours = [OURS, OURS_NEW] if any(each.allocates for each in wanted.values()) else [OURS]
    wanted |= {x: each for x, each in contest.contenders.items() if x in (*ours, contest.reference)}
    return replace(contest, contenders=wanted)


def run_cell(cell: Cell, places: Places, options: argparse.Namespace) -> Outcome:
    contest = make_contest(cell, places, options)
    outcome = hold(contest, places.wait, options.rounds, places.on_cpu)
    if options.rounds and contest.bytes:
        outcome.limit = 1e6 * limit_seconds(contest, places) / outcome.microseconds
    return outcome


def rehearse() -> None:
    """Fills each library's disk cache of kernels on many cores, since one would take minutes."""
    jobs = min(MOST_JOBS, len(os.sched_getaffinity(0)) // 2)
    command = [sys.executable, *sys.argv, "--rounds=0", "--threads=2"]
    parts = [f"--part={i + 1}/{jobs}" for i in range(jobs)] if jobs > 1 else []
    for process in [subprocess.Popen([*command, x], stdout=subprocess.DEVNULL) for x in parts]:
        process.wait()


def main() -> int:
    deadline = time.monotonic()
    options = parse_options()
    deadline += options.seconds
    foveal.set_threads(options.threads)
    places = find_places(foveal.device_info(options.device)["name"])
    if options.rounds is None:
        options.rounds = 5 if places.on_cpu else 3
    folder = options.out / places.device.replace(":", "")
    board = Board(folder / "results.jsonl", describe(places))
    if options.resume and options.rounds:
        board.resume()
    cells = [cell for cell in list_cells(options) if cell.key not in board.outcomes]
    if cells and options.rounds and options.parts == 1 and not places.on_cpu:
        rehearse()

    print(board.machine)
    failures = 0
    for done, cell in enumerate(cells):
        if time.monotonic() > deadline:
            print(f"{len(cells) - done} rows are left for --resume")
            break
        try:
            outcome = run_cell(cell, places, options)
        except MissingMaterialError as error:
            print(f"{cell.key}: skipped, because {error}")
        except (DisagreementError, RuntimeError, installed("cv2").error) as error:
            print(f"{cell.key}: FAILED: {error}", file=sys.stderr)
            failures += 1
        else:
            print(report.line(cell.key, outcome), flush=True)
            if options.rounds:
                board.add(cell.key, outcome)

    if options.rounds and board.outcomes:
        (folder / "scoreboard.md").write_text(report.table(board), "utf-8")
        (folder / "scoreboard.svg").write_text(chart.draw(board), "utf-8")
        print(f"\n{report.summary(board)}\nThe table and the chart are in {folder}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
