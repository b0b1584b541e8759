"""Resizing and warping."""

import typing as _typing

from foveal._core import convertMaps as convertMaps
from foveal._core import getAffineTransform as getAffineTransform
from foveal._core import getPerspectiveTransform as getPerspectiveTransform
from foveal._core import getRotationMatrix2D as getRotationMatrix2D
from foveal._core import invertAffineTransform as invertAffineTransform
from foveal._core import remap as remap
from foveal._core import resize as resize
from foveal._core import warpAffine as warpAffine
from foveal._core import warpPerspective as warpPerspective

INTER_NEAREST: _typing.Final = 0
INTER_LINEAR: _typing.Final = 1
INTER_CUBIC: _typing.Final = 2
INTER_AREA: _typing.Final = 3
INTER_LANCZOS4: _typing.Final = 4
INTER_NEAREST_EXACT: _typing.Final = 6
INTER_BITS: _typing.Final = 5
INTER_TAB_SIZE: _typing.Final = 32

WARP_FILL_OUTLIERS: _typing.Final = 8
WARP_INVERSE_MAP: _typing.Final = 16
WARP_RELATIVE_MAP: _typing.Final = 32

DECOMP_LU: _typing.Final = 0
DECOMP_SVD: _typing.Final = 1
DECOMP_QR: _typing.Final = 4
