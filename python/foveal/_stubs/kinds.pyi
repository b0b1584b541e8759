from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from foveal._core import Image
from foveal._interop import Tensor

_Pixels: TypeAlias = NDArray[Any] | Image | Tensor
_Kind = TypeVar("_Kind", NDArray[Any], Image, Tensor)  # A result is of its inputs' kind.
_Scalar: TypeAlias = tuple[float, float, float, float]
_Numbers: TypeAlias = float | np.number[Any] | Sequence[float] | NDArray[Any]  # A scalar operand.
_Extremes: TypeAlias = tuple[float, float, tuple[int, int], tuple[int, int]]
