"""Time each pointwise operation and reduction beside opencv-python, on the same cores.

Each figure is cv2's time over ours: first into a given dst, then into a fresh result.
"""

import argparse
import re
from functools import partial
from statistics import geometric_mean
from typing import Any

import cv2
import numpy as np
from clips import parse_size
from operations import ROWS, Row, five_steps, make_input
from timing import microseconds

import foveal
import foveal.cv


def check_agreement(row: Row, inputs: list[Any]) -> Any:
    """Gives our result, to serve as dst."""
    theirs, ours = (row.call(cv, *(x.copy() for x in inputs), None) for cv in (cv2, foveal.cv))
    pairs = zip(theirs, ours, strict=True) if isinstance(ours, tuple) else [(theirs, ours)]
    for expected, got in pairs:
        rounding = 1 if np.asarray(got).dtype.kind in "ui" else 1e-3
        np.testing.assert_allclose(got, expected, 1e-4, rounding, err_msg=row.label)
    return ours


def time_row(row: Row, size: tuple[int, int], rounds: int) -> list[float]:
    """Microseconds for cv2 and for us with dst, and then without."""
    rng = np.random.default_rng(0)
    inputs = [make_input(kind, *size, rng) for kind in row.inputs.split()]
    dst = check_agreement(row, inputs)
    targets = [None] if row.reduces or row.reads_dst else [dst, None]
    calls = [[partial(row.call, cv, *inputs, to)] for to in targets for cv in (cv2, foveal.cv)]
    return microseconds(calls, seconds=0.01, rounds=rounds)


def time_chain(size: tuple[int, int], rounds: int) -> None:
    rng = np.random.default_rng(0)
    a, b = (make_input("u8c3", *size, rng) for _ in range(2))
    fused = foveal.fuse(lambda a, b: five_steps(foveal.cv, a, b))
    calls = [partial(five_steps, cv2), partial(five_steps, foveal.cv), fused]
    theirs, separate, ours = microseconds([[partial(call, a, b)] for call in calls], rounds=rounds)
    print(f"five steps: cv2 {theirs:.0f} us, separate {separate:.0f}, fused {ours:.0f}")
    print(f"fused is {theirs / ours:.1f}x cv2")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sizes", nargs="+", type=parse_size, default=[(64, 64), (1920, 1080), (3840, 2160)]
    )
    parser.add_argument("--only", default="", help="a regular expression for the rows' labels")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    cv2.setNumThreads(foveal.threads())
    cpu = foveal.device_info("cpu")["description"]
    print(f"{cpu}, {foveal.threads()} threads, cv2 {cv2.__version__}")

    print(f"{'':26}" + "".join(f"{f'{w}x{h} us':>14}   dst fresh" for w, h in options.sizes))
    ratios: dict[tuple[int, int], list[list[float]]] = {size: [] for size in options.sizes}
    for row in ROWS:
        if not re.search(options.only, row.label):
            continue
        line = f"{row.label:26}"
        for size in options.sizes:
            times = time_row(row, size, options.rounds)
            ratios[size].append([times[0] / times[1], times[-2] / times[-1]])
            line += f"{times[1]:14.1f}" + "".join(f"{ratio:6.2f}" for ratio in ratios[size][-1])
        print(line, flush=True)
    for name, summary in ("geometric mean", geometric_mean), ("least", min):
        columns = (
            [summary(column) for column in zip(*rows, strict=True)] for rows in ratios.values()
        )
        print(
            f"{name:26}" + "".join(f"{'':14}{given:6.2f}{fresh:6.2f}" for given, fresh in columns)
        )
    if re.search(options.only, "five steps"):
        time_chain(options.sizes[-1], options.rounds)


if __name__ == "__main__":
    main()
