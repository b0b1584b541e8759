"""cv2's names, arguments, constants and results, on NumPy arrays and on foveal.Image."""

import typing as _typing

from foveal.cv._borders import *
from foveal.cv._color import *
from foveal.cv._filter import *
from foveal.cv._flow import *
from foveal.cv._gemm import *
from foveal.cv._geometry import *
from foveal.cv._layout import *
from foveal.cv._match import *
from foveal.cv._pointwise import *

# Hidden from type checkers, which would take it to mean that every name exists.
if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> _typing.NoReturn:
        raise AttributeError(f"Foveal does not implement cv2.{name}, and never calls OpenCV")
