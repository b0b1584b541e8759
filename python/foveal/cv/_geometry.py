"""Resizing and warping."""

import typing as _typing

from foveal._core import resize as resize

INTER_NEAREST: _typing.Final = 0
INTER_LINEAR: _typing.Final = 1
INTER_CUBIC: _typing.Final = 2
INTER_AREA: _typing.Final = 3
INTER_LANCZOS4: _typing.Final = 4
INTER_NEAREST_EXACT: _typing.Final = 6
