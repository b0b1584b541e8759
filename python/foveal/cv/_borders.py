"""What an operation sees beyond the edge of its source."""

import typing as _typing

BORDER_CONSTANT: _typing.Final = 0
BORDER_REPLICATE: _typing.Final = 1
BORDER_REFLECT: _typing.Final = 2
BORDER_WRAP: _typing.Final = 3
BORDER_REFLECT_101: _typing.Final = 4
BORDER_TRANSPARENT: _typing.Final = 5
BORDER_REFLECT101: _typing.Final = 4
BORDER_DEFAULT: _typing.Final = 4
BORDER_ISOLATED: _typing.Final = 16
