"""Operations that move pixels and change none, and integral images."""

import typing as _typing

from foveal._core import copyMakeBorder as copyMakeBorder
from foveal._core import flip as flip
from foveal._core import integral as integral
from foveal._core import integral2 as integral2
from foveal._core import merge as merge
from foveal._core import repeat as repeat
from foveal._core import rotate as rotate
from foveal._core import split as split
from foveal._core import transpose as transpose

ROTATE_90_CLOCKWISE: _typing.Final = 0
ROTATE_180: _typing.Final = 1
ROTATE_90_COUNTERCLOCKWISE: _typing.Final = 2
