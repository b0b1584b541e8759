import numpy as np
from numpy.typing import NDArray

from foveal._stubs.kinds import _Extremes, _Kind, _Numbers, _Pixels, _Scalar

def add(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
    dtype: int = -1,
) -> _Kind: ...
def subtract(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
    dtype: int = -1,
) -> _Kind: ...
def multiply(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    scale: float = 1.0,
    dtype: int = -1,
) -> _Kind: ...
def divide(
    src1: _Kind | _Numbers | None = None,
    src2: _Kind | _Numbers | None = None,
    dst: _Kind | None = None,
    scale: float = 1.0,
    dtype: int = -1,
) -> _Kind: ...
def absdiff(src1: _Kind | _Numbers, src2: _Kind | _Numbers, dst: _Kind | None = None) -> _Kind: ...
def min(src1: _Kind | _Numbers, src2: _Kind | _Numbers, dst: _Kind | None = None) -> _Kind: ...
def max(src1: _Kind | _Numbers, src2: _Kind | _Numbers, dst: _Kind | None = None) -> _Kind: ...
def addWeighted(
    src1: _Kind | _Numbers,
    alpha: float,
    src2: _Kind | _Numbers,
    beta: float,
    gamma: float,
    dst: _Kind | None = None,
    dtype: int = -1,
) -> _Kind: ...
def scaleAdd(src1: _Kind, alpha: float, src2: _Kind, dst: _Kind | None = None) -> _Kind: ...
def blendLinear(
    src1: _Kind, src2: _Kind, weights1: _Kind, weights2: _Kind, dst: _Kind | None = None
) -> _Kind: ...
def convertScaleAbs(
    src: _Kind, dst: _Kind | None = None, alpha: float = 1.0, beta: float = 0.0
) -> _Kind: ...
def accumulate(src: _Kind, dst: _Kind, mask: _Kind | None = None) -> _Kind: ...
def accumulateSquare(src: _Kind, dst: _Kind, mask: _Kind | None = None) -> _Kind: ...
def accumulateProduct(src1: _Kind, src2: _Kind, dst: _Kind, mask: _Kind | None = None) -> _Kind: ...
def accumulateWeighted(
    src: _Kind, dst: _Kind, alpha: float, mask: _Kind | None = None
) -> _Kind: ...
def copyTo(src: _Kind, mask: _Kind | None, dst: _Kind | None = None) -> _Kind: ...
def LUT(src: _Kind, lut: _Kind, dst: _Kind | None = None) -> _Kind: ...
def bitwise_not(src: _Kind, dst: _Kind | None = None, mask: _Kind | None = None) -> _Kind: ...
def bitwise_and(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
) -> _Kind: ...
def bitwise_or(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
) -> _Kind: ...
def bitwise_xor(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
) -> _Kind: ...
def compare(
    src1: _Kind | _Numbers, src2: _Kind | _Numbers, cmpop: int, dst: _Kind | None = None
) -> _Kind: ...
def inRange(
    src: _Kind, lowerb: _Kind | _Numbers, upperb: _Kind | _Numbers, dst: _Kind | None = None
) -> _Kind: ...
def threshold(
    src: _Kind, thresh: float, maxval: float, type: int, dst: _Kind | None = None
) -> tuple[float, _Kind]: ...
def normalize(
    src: _Kind,
    dst: _Kind | None = None,
    alpha: float = 1.0,
    beta: float = 0.0,
    norm_type: int = 4,
    dtype: int = -1,
    mask: _Kind | None = None,
) -> _Kind: ...
def exp(src: _Kind, dst: _Kind | None = None) -> _Kind: ...
def log(src: _Kind, dst: _Kind | None = None) -> _Kind: ...
def sqrt(src: _Kind, dst: _Kind | None = None) -> _Kind: ...
def pow(src: _Kind, power: float, dst: _Kind | None = None) -> _Kind: ...
def magnitude(x: _Kind, y: _Kind, magnitude: _Kind | None = None) -> _Kind: ...
def phase(
    x: _Kind, y: _Kind, angle: _Kind | None = None, angleInDegrees: bool = False
) -> _Kind: ...
def cartToPolar(
    x: _Kind,
    y: _Kind,
    magnitude: _Kind | None = None,
    angle: _Kind | None = None,
    angleInDegrees: bool = False,
) -> tuple[_Kind, _Kind]: ...
def polarToCart(
    magnitude: _Kind | None,
    angle: _Kind,
    x: _Kind | None = None,
    y: _Kind | None = None,
    angleInDegrees: bool = False,
) -> tuple[_Kind, _Kind]: ...
def mean(src: _Kind, mask: _Kind | None = None) -> _Scalar: ...
def meanStdDev(
    src: _Kind,
    mean: NDArray[np.float64] | None = None,
    stddev: NDArray[np.float64] | None = None,
    mask: _Kind | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
def countNonZero(src: _Pixels) -> int: ...
def minMaxLoc(src: _Kind, mask: _Kind | None = None) -> _Extremes: ...
def minMaxIdx(src: _Kind, mask: _Kind | None = None) -> _Extremes: ...
def norm(
    src1: _Kind,
    src2: _Kind | int | None = None,
    normType: int | _Kind = 4,
    mask: _Kind | None = None,
) -> float: ...
def sumElems(src: _Pixels) -> _Scalar: ...
