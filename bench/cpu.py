"""Time operations beside opencv-python, and libvips and kornia-rs if installed, on the same cores.

Each figure is the peer's time over ours. "dst" is cv2's into a given array; all the others make a
new one.
"""

import argparse
import importlib
import os
import re
from functools import cache, partial
from types import ModuleType
from typing import Any

import cv2
import numpy as np
from clips import parse_size
from report import Table
from rows import FAMILIES, Row, make_input, select
from rows.pointwise import five_steps
from timing import Call, microseconds

import foveal
import foveal.cv


@cache
def find_peer(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except (ImportError, OSError):
        return None


def check_agreement(row: Row, inputs: list[Any]) -> Any:
    """Gives our result, to serve as dst."""
    theirs, ours = (row.call(cv, *(x.copy() for x in inputs), None) for cv in (cv2, foveal.cv))
    pairs = zip(theirs, ours, strict=True) if isinstance(ours, tuple) else [(theirs, ours)]
    for expected, got in pairs:
        allowed = row.tolerance + (1 if np.asarray(got).dtype.kind in "ui" else 1e-3)
        if not np.array_equal(got, expected):
            np.testing.assert_allclose(got, expected, 1e-4, allowed, err_msg=row.label)
    return ours


def other_peers(family: ModuleType, row: Row, inputs: list[Any]) -> dict[str, Call]:
    calls: dict[str, Call] = {}
    if (in_vips := getattr(family, "VIPS", {}).get(row.label)) and (vips := find_peer("pyvips")):
        vips.cache_set_max(0)
        images = [vips.Image.new_from_array(x) for x in inputs]
        calls["vips"] = lambda: in_vips(*images).write_to_memory()
    in_kornia = getattr(family, "KORNIA", {}).get(row.label)
    if in_kornia and (kornia := find_peer("kornia_rs")):
        calls["kornia"] = partial(in_kornia, kornia, *map(np.atleast_3d, inputs))
    return calls


def time_row(family: ModuleType, row: Row, size: tuple[int, int], options: Any, to: Table) -> None:
    inputs = row.make_inputs(*size)
    dst = check_agreement(row, inputs)
    calls = {"ours": partial(row.call, foveal.cv, *inputs, None)}
    calls["cv2"] = partial(row.call, cv2, *inputs, None)
    if not row.reduces and not row.reads_dst:
        calls["ours dst"] = partial(row.call, foveal.cv, *inputs, dst)
        calls["dst"] = partial(row.call, cv2, *inputs, dst)
    if not options.cv2_only:
        calls |= other_peers(family, row, inputs)
    each = microseconds([[call] for call in calls.values()], seconds=0.01, rounds=options.rounds)
    times = dict(zip(calls, each, strict=True))
    ours = times.pop("ours")
    ours_dst = times.pop("ours dst", ours)
    ratios = {peer: time / ours for peer, time in times.items()}
    to.add(row.label, ours_dst, ratios | {"dst": times.get("dst", times["cv2"]) / ours_dst})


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
    parser.add_argument("families", nargs="*", help=", ".join(FAMILIES))
    parser.add_argument("--sizes", nargs="+", type=parse_size, default=[(1920, 1080), (3840, 2160)])
    parser.add_argument("--only", default="", help="a regular expression for the rows' labels")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--cv2-only", action="store_true")
    options = parser.parse_args()
    cv2.setNumThreads(foveal.threads())
    os.environ["VIPS_CONCURRENCY"] = os.environ["RAYON_NUM_THREADS"] = str(foveal.threads())
    cpu = foveal.device_info("cpu")["description"]
    print(f"{cpu}, {foveal.threads()} threads, cv2 {cv2.__version__}")

    for size in options.sizes:
        table = Table("{}x{}".format(*size), ["dst", "cv2", "vips", "kornia"])
        for family, row in select(options.families, options.only):
            time_row(family, row, size, options, table)
        table.summarise()
    if "pointwise" in (options.families or FAMILIES) and re.search(options.only, "five steps"):
        time_chain(options.sizes[-1], options.rounds)


if __name__ == "__main__":
    main()
