"""The rows of the benchmarks: each operation on typical depths, channels and masks.

A family is a module with ROWS. It may have tables of the same work in other libraries, by label:
  NPP      see npp_peer.py
  VIPS     functions of the inputs as pyvips images, which give one
  KORNIA   functions of kornia_rs and the inputs, each of which has an axis of channels
"""

import importlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

FAMILIES = "pointwise", "layout", "filter", "resize", "warp", "color"


@dataclass(frozen=True)
class Row:
    name: str
    inputs: str  # As "u8c3 u8c3 mask".
    call: Callable[..., Any]  # Takes cv2 or foveal.cv, the inputs, and dst, which may be None.
    reduces: bool = False
    reads_dst: bool = False
    make: Callable[[int, int], list[NDArray[Any]]] | None = None  # If noise will not do.
    tolerance: float = 0  # Beyond rounding, between our answer and cv2's.

    @property
    def label(self) -> str:
        return f"{self.name} {self.inputs.split()[0]}"

    def make_inputs(self, width: int, height: int) -> list[NDArray[Any]]:
        if self.make:
            return self.make(width, height)
        rng = np.random.default_rng(0)
        return [make_input(kind, width, height, rng) for kind in self.inputs.split()]


def make_input(kind: str, width: int, height: int, rng: np.random.Generator) -> NDArray[Any]:
    if kind == "mask":
        return rng.integers(0, 2, (height, width), np.uint8) * np.uint8(255)
    if kind == "table":
        return rng.integers(0, 256, (1, 256), np.uint8)
    depth, channels = kind.split("c")
    shape = (height, width) if channels == "1" else (height, width, int(channels))
    if depth[0] == "f":
        return (rng.random(shape, np.float32) * 4 + 0.1).astype(f"float{depth[1:]}")
    return rng.integers(1, 256, shape, np.uint8).astype(
        {"u8": "u1", "u16": "u2", "s16": "i2"}[depth]
    )


def select(families: Sequence[str], pattern: str) -> Iterator[tuple[ModuleType, Row]]:
    for name in families or FAMILIES:
        family = importlib.import_module(f"rows.{name}")
        yield from ((family, row) for row in family.ROWS if re.search(pattern, row.label))
