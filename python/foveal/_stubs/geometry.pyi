from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from foveal._stubs.kinds import _Kind, _Numbers

_Matrix: TypeAlias = NDArray[Any] | Sequence[Sequence[float]]

def resize(
    src: _Kind,
    dsize: Sequence[int] | None,
    dst: _Kind | None = None,
    fx: float = 0.0,
    fy: float = 0.0,
    interpolation: int = 1,
) -> _Kind: ...
def remap(
    src: _Kind,
    map1: _Kind,
    map2: _Kind | None,
    interpolation: int,
    dst: _Kind | None = None,
    borderMode: int = 0,
    borderValue: _Numbers = 0,
    hint: int = 0,
) -> _Kind: ...
def convertMaps(
    map1: _Kind,
    map2: _Kind | None,
    dstmap1type: int,
    dstmap1: _Kind | None = None,
    dstmap2: _Kind | None = None,
    nninterpolation: bool = False,
) -> tuple[_Kind, _Kind | None]: ...
def warpAffine(
    src: _Kind,
    M: _Matrix,
    dsize: Sequence[int] | None,
    dst: _Kind | None = None,
    flags: int = 1,
    borderMode: int = 0,
    borderValue: _Numbers = 0,
    hint: int = 0,
) -> _Kind: ...
def warpPerspective(
    src: _Kind,
    M: _Matrix,
    dsize: Sequence[int] | None,
    dst: _Kind | None = None,
    flags: int = 1,
    borderMode: int = 0,
    borderValue: _Numbers = 0,
    hint: int = 0,
) -> _Kind: ...
def getRotationMatrix2D(
    center: Sequence[float] | NDArray[Any], angle: float, scale: float
) -> NDArray[np.float64]: ...
def invertAffineTransform(M: _Matrix, iM: NDArray[Any] | None = None) -> NDArray[Any]: ...
def getAffineTransform(src: _Matrix, dst: _Matrix) -> NDArray[np.float64]: ...
def getPerspectiveTransform(
    src: _Matrix, dst: _Matrix, solveMethod: int = 0
) -> NDArray[np.float64]: ...
