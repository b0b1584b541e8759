"""Pointwise operations and reductions."""

from collections.abc import Callable
from typing import Any

import numpy as np

import foveal
import foveal.cv
from rows import Row


def five_steps(cv: Any, a: Any, b: Any, dst: Any = None) -> Any:
    """Motion against a brightened background, marked on the frame."""
    background = cv.addWeighted(a, 0.25, b, 0.75, 4)
    change = cv.threshold(cv.absdiff(a, background), 25, 255, cv.THRESH_BINARY)[1]
    return cv.add(cv.bitwise_and(a, change), b, dst)


FUSED = foveal.fuse(lambda a, b: five_steps(foveal.cv, a, b))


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
    *(binary("add", kind) for kind in ("u8c1", "u8c3", "s16c1", "f32c1", "f32c3")),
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
    Row("five steps", "u8c3 u8c3", five_steps),
    Row("five steps fused", "u8c3 u8c3", five_steps, ours=lambda a, b, dst: FUSED(a, b, dst=dst)),
    Row(
        "convert to f32",
        "u8c3",
        lambda _, a, dst: np.multiply(a, np.float32(1 / 255), dst),
        ours=lambda a, dst: foveal.convert(a, "float32", 1 / 255, 0, dst),
        in_cv2=False,
    ),
    Row(
        "dot",
        "f32c1 f32c1",
        lambda _, a, b, dst: np.einsum("ij,ij->i", a, b).sum(dtype="f8"),
        reduces=True,
        ours=lambda a, b, dst: foveal.dot(a, b),
        in_cv2=False,
    ),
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

NPP: dict[str, tuple[Any, ...]] = {
    "add u8c1": ("Add_8u_C1RSfs", "a", "b", "d", "size", 0),
    "add u8c3": ("Add_8u_C3RSfs", "a", "b", "d", "size", 0),
    "add s16c1": ("Add_16s_C1RSfs", "a", "b", "d", "size", 0),
    "add f32c1": ("Add_32f_C1R", "a", "b", "d", "size"),
    "add f32c3": ("Add_32f_C3R", "a", "b", "d", "size"),
    "add scalar u8c3": ("AddC_8u_C3RSfs", "a", bytes([10, 20, 30]), "d", "size", 0),
    "subtract u8c3": ("Sub_8u_C3RSfs", "b", "a", "d", "size", 0),
    "absdiff u8c3": ("AbsDiff_8u_C3R", "a", "b", "d", "size"),
    "bitwise_and u8c3": ("And_8u_C3R", "a", "b", "d", "size"),
    "bitwise_or u8c3": ("Or_8u_C3R", "a", "b", "d", "size"),
    "bitwise_xor u8c3": ("Xor_8u_C3R", "a", "b", "d", "size"),
    "bitwise_not u8c3": ("Not_8u_C3R", "a", "d", "size"),
    "multiply u8c3": ("Mul_8u_C3RSfs", "a", "b", "d", "size", 0),
    "multiply f32c1": ("Mul_32f_C1R", "a", "b", "d", "size"),
    "divide u8c3": ("Div_8u_C3RSfs", "b", "a", "d", "size", 0),
    "divide f32c1": ("Div_32f_C1R", "b", "a", "d", "size"),
    "copyTo mask u8c3": ("Copy_8u_C3MR", "a", "d", "size", "m"),
    "copyTo mask f32c3": ("Copy_32f_C3MR", "a", "d", "size", "m"),
    "compare u8c1": ("Compare_8u_C1R", "a", "b", "d", "size", 4),
    "compare f32c1": ("Compare_32f_C1R", "a", "b", "d", "size", 4),
    "threshold u8c1": ("CompareC_8u_C1R", "a", 99, "d", "size", 4),
    "accumulateSquare u8c1": ("AddSquare_8u32f_C1IR", "a", "m", "size"),
    "accumulateProduct u8c1": ("AddProduct_8u32f_C1IR", "a", "b", "m", "size"),
    "exp f32c1": ("Exp_32f_C1R", "a", "d", "size"),
    "log f32c1": ("Ln_32f_C1R", "a", "d", "size"),
    "sqrt f32c1": ("Sqrt_32f_C1R", "a", "d", "size"),
    "sumElems u8c3": ("Sum_8u_C3R", "a", "size", "t", "r"),
    "sumElems f32c1": ("Sum_32f_C1R", "a", "size", "t", "r"),
    "norm L2 f32c1": ("Norm_L2_32f_C1R", "a", "size", "r", "t"),
    "norm L1 a-b u8c3": ("NormDiff_L1_8u_C3R", "a", "b", "size", "r", "t"),
    "norm INF u8c3": ("Norm_Inf_8u_C3R", "a", "size", "r", "t"),
}
