"""Time every operation and tool beside each peer that is installed, and write a table and a chart.

Each ratio is a peer's time over ours. docs/performance.md gives the method.
"""

import argparse
import multiprocessing
import os
import sys
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import chart
import job
import report
from board import Board, Key
from clips import parse_size
from contest import DisagreementError, Outcome
from rows import OPERATIONS, SHAPES, TOOLS, MissingMaterialError, select

import foveal

CLIP = Path("/usr/share/doc/opencv-doc/examples/data/vtest.avi")
MOST_JOBS = 8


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
    add("--jobs", type=int, help="processes that prepare rows: 1 on the CPU, up to 8 on a GPU")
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
    options.device = foveal.device_info(options.device)["name"]
    on_cpu = options.device == "cpu"
    if options.rounds is None:
        options.rounds = 5 if on_cpu else 3
    if not options.jobs:  # On a GPU, compiling kernels would take most of the time.
        options.jobs = 1 if on_cpu else min(MOST_JOBS, -(-len(os.sched_getaffinity(0)) // 2))
    return options


def list_keys(options: argparse.Namespace) -> list[Key]:
    """A shape at a time, so that rows share their inputs. A WxH applies to every row."""
    keys = []
    for name, _, row in select(options.families, options.only):
        shapes = [x for x in options.shapes if x in row.shapes or x not in SHAPES]
        keys += (Key(name, row.label, x) for x in (shapes if options.shapes else row.shapes))
    order = {shape: place for place, shape in enumerate(SHAPES)}
    keys.sort(key=lambda key: (key.family in TOOLS, order.get(key.shape, len(order))))
    return keys[options.index - 1 :: options.parts]


def start_jobs(options: argparse.Namespace) -> list[Executor]:
    if options.jobs == 1:
        return [ThreadPoolExecutor(1, initializer=job.start, initargs=(options,))]
    context = multiprocessing.get_context("spawn")
    return [ProcessPoolExecutor(1, context, job.start, (options,)) for _ in range(options.jobs)]


def ask(worker: Executor, method: str, *arguments: object) -> Future[Any]:
    return worker.submit(job.call, method, *arguments)


def run_batch(keys: list[Key], workers: list[Executor], board: Board, is_timed: bool) -> int:
    """The rows are prepared together, and each is timed alone. Gives the number that failed."""
    preparing = [ask(worker, "prepare", key) for worker, key in zip(workers, keys, strict=False)]
    wait(preparing)
    failures = 0
    for key, worker, prepared in zip(keys, workers, preparing, strict=False):
        try:
            cost = prepared.result()
            outcome: Outcome = ask(worker, "time").result()
        except MissingMaterialError as error:
            print(f"{key}: skipped, because {error}")
            continue
        except (DisagreementError, RuntimeError) as error:
            print(f"{key}: FAILED: {error}", file=sys.stderr)
            failures += 1
            continue
        if is_timed:
            if cost.bytes:
                least = ask(workers[0], "limit_seconds", cost).result()
                outcome.limit = 1e6 * least / outcome.microseconds
            board.add(key, outcome)
        print(report.line(key, outcome), flush=True)
    return failures


def main() -> int:
    deadline = time.monotonic()
    options = parse_options()
    deadline += options.seconds
    workers = start_jobs(options)
    folder = options.out / options.device.replace(":", "")
    machine, *_ = [each.result() for each in [ask(worker, "describe") for worker in workers]]
    board = Board(folder / "results.jsonl", machine)
    if options.resume and options.rounds:
        board.resume()
    keys = [key for key in list_keys(options) if key not in board.outcomes]

    print(machine)
    failures = 0
    for done in range(0, len(keys), options.jobs):
        if time.monotonic() > deadline:
            print(f"{len(keys) - done} rows are left for --resume")
            break
        failures += run_batch(keys[done : done + options.jobs], workers, board, options.rounds > 0)

    if options.rounds and board.outcomes:
        (folder / "scoreboard.md").write_text(report.table(board), "utf-8")
        (folder / "scoreboard.svg").write_text(chart.draw(board), "utf-8")
        print(f"\n{report.summary(board)}\nThe table and the chart are in {folder}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
