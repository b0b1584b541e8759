"""Filters and pyramids."""

import typing as _typing

from foveal._core import GaussianBlur as GaussianBlur
from foveal._core import Laplacian as Laplacian
from foveal._core import Scharr as Scharr
from foveal._core import Sobel as Sobel
from foveal._core import blur as blur
from foveal._core import boxFilter as boxFilter
from foveal._core import dilate as dilate
from foveal._core import erode as erode
from foveal._core import filter2D as filter2D
from foveal._core import getDerivKernels as getDerivKernels
from foveal._core import getGaussianKernel as getGaussianKernel
from foveal._core import getStructuringElement as getStructuringElement
from foveal._core import medianBlur as medianBlur
from foveal._core import pyrDown as pyrDown
from foveal._core import pyrUp as pyrUp
from foveal._core import sepFilter2D as sepFilter2D

if _typing.TYPE_CHECKING:
    from foveal._stubs.kinds import _Kind

FILTER_SCHARR: _typing.Final = -1

MORPH_RECT: _typing.Final = 0
MORPH_CROSS: _typing.Final = 1
MORPH_ELLIPSE: _typing.Final = 2
MORPH_DIAMOND: _typing.Final = 3


def buildPyramid(src: "_Kind", maxlevel: int, borderType: int = 4) -> "list[_Kind]":
    """src itself, and then maxlevel images that are each pyrDown of the one before."""
    if not 0 <= maxlevel <= 32:
        raise ValueError(f"maxlevel: is {maxlevel}, but must be 0 to 32")
    levels = [src]
    for _ in range(maxlevel):
        levels.append(pyrDown(levels[-1], borderType=borderType))
    return levels
