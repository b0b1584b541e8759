"""Products of square matrices. Two channels are a complex number."""

from functools import partial
from typing import Any

import numpy as np

import foveal
from rows import Row, noise

SIDES = "4x4", "64x64", "256x256", "1024x1024"
COSTS = {"f32c1": 2, "f64c1": 4, "f32c2": 8, "f64c2": 16}  # Of a term, in f32's operations.


def product(cv: Any, a: Any, b: Any, dst: Any) -> Any:
    return cv.gemm(a, b, 1, None, 0, dst)


def without_blas(a: Any, b: Any, dst: Any) -> Any:
    return foveal.matmul(a, b, dst=dst, engine="own")


def in_numpy(a: Any, b: Any, dst: Any) -> Any:
    whole = np.result_type(a.dtype, "c8")
    np.matmul(*(x.view(whole)[..., 0] if x.ndim == 3 else x for x in (a, b, dst)))
    return dst


def count_flops(kind: str, side: int) -> int:
    return COSTS[kind] * side**3


def make_row(name: str, kind: str, shapes: tuple[str, ...], ours: Any = None) -> Row:
    flops = partial(count_flops, kind)
    # A complex product's real part is a small difference of large sums.
    tolerance = 0.05 if kind == "f32c2" else 0

    def make(side: int, _: int) -> list[Any]:
        return [noise(kind, side, side, seed) for seed in range(2)]

    return Row(
        name, kind, product, make=make, tolerance=tolerance, ours=ours, shapes=shapes, flops=flops
    )


ROWS = [
    *(make_row("gemm", kind, SIDES) for kind in COSTS),
    *(make_row("gemm without BLAS", kind, SIDES[-1:], without_blas) for kind in COSTS),
]
NUMPY = {row.label: in_numpy for row in ROWS}
