"""cv2's names, arguments, constants and results, on NumPy arrays and on foveal.Image."""

import typing as _typing

from foveal._core import resize as resize
from foveal._core import sumElems as sumElems

INTER_NEAREST: _typing.Final = 0
INTER_LINEAR: _typing.Final = 1
INTER_CUBIC: _typing.Final = 2
INTER_AREA: _typing.Final = 3
INTER_LANCZOS4: _typing.Final = 4
INTER_NEAREST_EXACT: _typing.Final = 6

# Hidden from type checkers, which would take it to mean that every name exists.
if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> _typing.NoReturn:
        raise AttributeError(f"Foveal does not implement cv2.{name}, and never calls OpenCV")
