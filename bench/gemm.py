"""Time products of square matrices beside cv2.gemm, and our own kernel beside the device's BLAS.

Each ratio is the other's time over ours. cv2 and NumPy, which bring their own OpenBLAS, are timed
only beside the CPU.
"""

import argparse
import time
from functools import partial

import cv2
import numpy as np
from report import Table
from timing import microseconds

import foveal

KINDS = {
    "f32": ("float32", ()),
    "f64": ("float64", ()),
    "c32": ("float32", (2,)),
    "c64": ("float64", (2,)),
}


def time_product(kind: str, side: int, device: str, table: Table) -> None:
    dtype, parts = KINDS[kind]
    a, b = np.random.default_rng(0).random((2, side, side, *parts)).astype(dtype)
    on_cpu = device == "cpu"
    x, y, dst = (each.copy() if on_cpu else foveal.upload(each, device) for each in (a, b, a))
    calls = {"ours": partial(foveal.cv.gemm, x, y, 1, None, 0, dst)}
    for engine in "own", "blas":
        try:
            got = (call := partial(foveal.matmul, x, y, 1, None, 0, dst, 0, engine))()
        except foveal.UnavailableError:
            continue
        calls[engine] = call
        column = cv2.gemm(a, np.ascontiguousarray(b[:, :1]), 1, None, 0)
        np.testing.assert_allclose((got if on_cpu else got.numpy())[:, :1], column, 0, 1e-5 * side)
    if on_cpu:
        calls["cv2"] = partial(cv2.gemm, a, b, 1, None, 0, a.copy())
        whole = (
            each.view(np.result_type(dtype, "c8"))[..., 0] if parts else each
            for each in (a, b, dst)
        )
        calls["NumPy"] = partial(np.matmul, *whole)

    # An OpenBLAS's threads spin on after a call, so each contender has its turn after a pause.
    times = {}
    for name, call in calls.items():
        time.sleep(0.15 * (on_cpu and side > 32))
        (times[name],) = microseconds([[call]], foveal.synchronize, 0.01, 5)
    ratios = (
        {"cv2": times["cv2"] / times["ours"], "own:NumPy": times["NumPy"] / times["own"]}
        if on_cpu
        else {}
    )
    if "blas" in times:
        ratios["own:BLAS"] = times["blas"] / times["own"]
    table.add(f"{kind} {side}x{side}", times["ours"], ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--sides", nargs="+", type=int, default=[1 << n for n in range(2, 12)])
    options = parser.parse_args()
    cv2.setNumThreads(foveal.threads())
    print(foveal.device_info(options.device)["description"])
    table = Table("", ["cv2", "own:BLAS", "own:NumPy"])
    for kind in options.kinds:
        for side in options.sides:
            time_product(kind, side, options.device, table)
    table.summarise()


if __name__ == "__main__":
    main()
