from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from foveal._stubs.kinds import _Kind, _Numbers

_Fit: TypeAlias = Literal["stretch", "center_crop", "letterbox"]
_Interpolation: TypeAlias = Literal[
    "linear", "area", "cubic", "lanczos4", "nearest", "nearest_exact"
]
_Crops: TypeAlias = Sequence[Sequence[int] | None] | NDArray[Any]

@overload
def preprocess(
    images: _Kind | Sequence[_Kind],
    size: Sequence[int],
    fit: _Fit = "stretch",
    interpolation: _Interpolation = "linear",
    crops: _Crops | None = None,
    shorter_side: int | None = None,
    padding: _Numbers = 0.0,
    swap_rb: bool = False,
    scale: float = 1.0,
    mean: _Numbers = 0.0,
    std: _Numbers = 1.0,
    channels: int | None = None,
    dtype: DTypeLike | None = None,
    dst: _Kind | None = None,
    *,
    return_mapping: Literal[True],
) -> tuple[_Kind, NDArray[np.float64], NDArray[np.float64]]: ...
@overload
def preprocess(
    images: _Kind | Sequence[_Kind],
    size: Sequence[int],
    fit: _Fit = "stretch",
    interpolation: _Interpolation = "linear",
    crops: _Crops | None = None,
    shorter_side: int | None = None,
    padding: _Numbers = 0.0,
    swap_rb: bool = False,
    scale: float = 1.0,
    mean: _Numbers = 0.0,
    std: _Numbers = 1.0,
    channels: int | None = None,
    dtype: DTypeLike | None = None,
    dst: _Kind | None = None,
    return_mapping: Literal[False] = False,
) -> _Kind: ...
