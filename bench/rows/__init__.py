"""The scoreboard's rows. A family is a module with ROWS, each a Row or a Tool.

It may have tables of the same work in other libraries, by a Row's label:
  NPP      see npp_peer.py
  VIPS     functions of the inputs as pyvips images, which give one
  KORNIA   functions of kornia_rs and the inputs, each of which has an axis of channels
  NUMPY    functions of the inputs and dst
torch_peer.py has PyTorch's.
"""

import importlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from contest import Contest
from numpy.typing import NDArray
from places import Places

OPERATIONS = "pointwise", "layout", "filter", "resize", "warp", "color", "gemm"
TOOLS = "flow", "preprocess", "match", "detect", "superres"

# The last is a view that starts at an odd address, in every image that a call reads or writes.
SHAPES = {"4K": (3840, 2160), "1080p": (1920, 1080), "224": (224, 224), "view": (1917, 1079)}


@dataclass(frozen=True)
class Row:
    """An operation, on each of the shapes."""

    name: str
    inputs: str  # As "u8c3 u8c3 mask".
    call: Callable[..., Any]  # Takes cv2 or foveal.cv, the inputs, and dst, which may be None.
    reduces: bool = False
    reads_dst: bool = False  # Then dst is its last input.
    make: Callable[[int, int], list[NDArray[Any]]] | None = None  # If noise will not do.
    tolerance: float = 0  # Beyond rounding, between our answer and cv2's.
    share: float = 1  # Of the elements, which must be within it.
    ours: Callable[..., Any] | None = None  # Of the inputs and dst, if it is not cv2's call.
    in_cv2: bool = True  # If not, `call` is NumPy's way, and ignores its first argument.
    shapes: tuple[str, ...] = tuple(SHAPES)
    flops: Callable[[int], int] | None = None  # Of the width.

    @property
    def label(self) -> str:
        return f"{self.name} {self.inputs.split()[0]}"

    def make_inputs(self, width: int, height: int) -> list[NDArray[Any]]:
        if self.make:
            return self.make(width, height)
        return [noise(kind, width, height, i) for i, kind in enumerate(self.inputs.split())]


@dataclass(frozen=True)
class Materials:
    """What the tools work on."""

    clip: Path
    model: Path | None
    folder: Path  # Keeps what is made from files that another machine may lack.


class MissingMaterialError(Exception):
    pass


@dataclass(frozen=True)
class Tool:
    """Work that each library does in its own way."""

    label: str
    shapes: tuple[str, ...]
    contest: Callable[[tuple[int, int], Places, Materials], Contest]


@lru_cache(16)
def noise(kind: str, width: int, height: int, seed: int = 0) -> NDArray[Any]:
    rng = np.random.default_rng(seed)
    if kind == "mask":
        return rng.integers(0, 2, (height, width), np.uint8) * np.uint8(255)
    if kind == "table":
        return rng.integers(0, 256, (1, 256), np.uint8)
    depth, channels = kind.split("c")
    shape = (height, width) if channels == "1" else (height, width, int(channels))
    if depth[0] == "f":
        return (rng.random(shape, np.float32) * 4 + 0.1).astype(f"float{depth[1:]}", copy=False)
    dtype = {"u8": "u1", "u16": "u2", "s16": "i2"}[depth]
    return rng.integers(1, 256, shape, np.uint8).astype(dtype, copy=False)


def select(families: Sequence[str], pattern: str) -> Iterator[tuple[str, ModuleType, Row | Tool]]:
    for name in families or (*OPERATIONS, *TOOLS):
        module = importlib.import_module(f"rows.{name}")
        yield from ((name, module, row) for row in module.ROWS if re.search(pattern, row.label))
