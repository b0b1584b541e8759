"""The rows of the pointwise benchmarks: each operation on typical depths, channels and masks.

A row's `call` takes cv2 or foveal.cv, its inputs, and dst, which may be None.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Row:
    name: str
    inputs: str  # As "u8c3 u8c3 mask".
    call: Callable[..., Any]
    reduces: bool = False
    reads_dst: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} {self.inputs.split()[0]}"


def make_input(kind: str, width: int, height: int, rng: np.random.Generator) -> NDArray[Any]:
    if kind == "mask":
        return rng.integers(0, 2, (height, width), np.uint8) * np.uint8(255)
    if kind == "table":
        return rng.integers(0, 256, (1, 256), np.uint8)
    depth, channels = kind.split("c")
    shape = (height, width) if channels == "1" else (height, width, int(channels))
    if depth[0] == "f":
        return (rng.random(shape, np.float32) * 4 + 0.1).astype(f"float{depth[1:]}")
    return rng.integers(1, 256, shape, np.uint8).astype(
        {"u8": "u1", "u16": "u2", "s16": "i2"}[depth]
    )


def five_steps(cv: Any, a: Any, b: Any) -> Any:
    """Motion against a brightened background, marked on the frame."""
    background = cv.addWeighted(a, 0.25, b, 0.75, 4)
    change = cv.threshold(cv.absdiff(a, background), 25, 255, cv.THRESH_BINARY)[1]
    return cv.add(cv.bitwise_and(a, change), b)


def binary(name: str, kind: str) -> Row:
    return Row(name, f"{kind} {kind}", lambda cv, a, b, dst: getattr(cv, name)(a, b, dst))


def unary(name: str, kind: str) -> Row:
    return Row(name, kind, lambda cv, a, dst: getattr(cv, name)(a, dst))


def accumulating(name: str, inputs: str, *numbers: float) -> Row:
    return Row(
        name, inputs, lambda cv, *images: getattr(cv, name)(*images[:-1], *numbers), reads_dst=True
    )


def reduction(name: str, inputs: str, call: Callable[..., Any]) -> Row:
    return Row(name, inputs, lambda cv, *images: call(cv, *images[:-1]), reduces=True)


ROWS = [
    *(binary("add", kind) for kind in ("u8c1", "u8c3", "s16c1", "f32c1")),
    Row("add mask", "u8c3 u8c3 mask", lambda cv, a, b, m, dst: cv.add(a, b, dst, m)),
    Row("add scalar", "u8c3", lambda cv, a, dst: cv.add(a, (10, 20, 30, 0), dst)),
    *(binary(name, "u8c3") for name in ("subtract", "absdiff", "min", "max")),
    *(binary(name, "u8c3") for name in ("bitwise_and", "bitwise_or", "bitwise_xor")),
    unary("bitwise_not", "u8c3"),
    *(binary(name, kind) for name in ("multiply", "divide") for kind in ("u8c3", "f32c1")),
    Row("copyTo mask", "u8c3 mask", lambda cv, a, m, dst: cv.copyTo(a, m, dst)),
    Row("copyTo mask", "f32c3 mask", lambda cv, a, m, dst: cv.copyTo(a, m, dst)),
    Row("convertScaleAbs", "u8c3", lambda cv, a, dst: cv.convertScaleAbs(a, dst, 1.2, -9)),
    Row("convertScaleAbs", "f32c1", lambda cv, a, dst: cv.convertScaleAbs(a, dst, 60, 0)),
    Row("LUT", "u8c3 table", lambda cv, a, table, dst: cv.LUT(a, table, dst)),
    Row("normalize", "u8c1", lambda cv, a, dst: cv.normalize(a, dst, 0, 200, cv.NORM_MINMAX)),
    Row("addWeighted", "u8c3 u8c3", lambda cv, a, b, dst: cv.addWeighted(a, 0.3, b, 0.7, 2, dst)),
    Row("scaleAdd", "f32c1 f32c1", lambda cv, a, b, dst: cv.scaleAdd(a, 0.3, b, dst)),
    Row("blendLinear", "u8c3 u8c3 f32c1 f32c1", lambda cv, *images: cv.blendLinear(*images)),
    Row("compare", "u8c1 u8c1", lambda cv, a, b, dst: cv.compare(a, b, cv.CMP_GT, dst)),
    Row("compare", "f32c1 f32c1", lambda cv, a, b, dst: cv.compare(a, b, cv.CMP_GT, dst)),
    Row("inRange", "u8c3", lambda cv, a, dst: cv.inRange(a, (9, 50, 70), (200, 220, 240), dst)),
    Row("threshold", "u8c1", lambda cv, a, dst: cv.threshold(a, 99, 255, cv.THRESH_BINARY, dst)[1]),
    Row("threshold", "f32c1", lambda cv, a, dst: cv.threshold(a, 2, 0, cv.THRESH_TOZERO, dst)[1]),
    Row("Otsu", "u8c1", lambda cv, a, dst: cv.threshold(a, 0, 255, cv.THRESH_OTSU, dst)[1]),
    accumulating("accumulate", "u8c3 f32c3"),
    accumulating("accumulateSquare", "u8c1 f32c1"),
    accumulating("accumulateProduct", "u8c1 u8c1 f32c1"),
    accumulating("accumulateWeighted", "u8c3 f32c3", 0.1),
    *(unary(name, kind) for name in ("exp", "log", "sqrt") for kind in ("f32c1", "f64c1")),
    Row("pow 2.2", "f32c1", lambda cv, a, dst: cv.pow(a, 2.2, dst)),
    binary("magnitude", "f32c1"),
    binary("phase", "f32c1"),
    Row("cartToPolar", "f32c1 f32c1", lambda cv, x, y, dst: cv.cartToPolar(x, y, *dst or ())),
    Row("polarToCart", "f32c1 f32c1", lambda cv, r, a, dst: cv.polarToCart(r, a, *dst or ())),
    reduction("sumElems", "u8c3", lambda cv, a: cv.sumElems(a)),
    reduction("sumElems", "f32c1", lambda cv, a: cv.sumElems(a)),
    reduction("mean mask", "u8c3 mask", lambda cv, a, m: cv.mean(a, m)),
    reduction("meanStdDev", "u8c3", lambda cv, a: cv.meanStdDev(a)),
    reduction("countNonZero", "u8c1", lambda cv, a: cv.countNonZero(a)),
    reduction("minMaxLoc", "u8c1", lambda cv, a: cv.minMaxLoc(a)),
    reduction("minMaxLoc", "f32c1", lambda cv, a: cv.minMaxLoc(a)),
    reduction("norm L2", "f32c1", lambda cv, a: cv.norm(a, cv.NORM_L2)),
    reduction("norm L1 a-b", "u8c3 u8c3", lambda cv, a, b: cv.norm(a, b, cv.NORM_L1)),
    reduction("norm INF", "u8c3", lambda cv, a: cv.norm(a, cv.NORM_INF)),
    reduction("norm Hamming", "u8c1 u8c1", lambda cv, a, b: cv.norm(a, b, cv.NORM_HAMMING)),
]
