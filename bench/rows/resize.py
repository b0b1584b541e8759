"""Resizing. The benchmark's size is that of the larger image, so a row that grows starts smaller.

Each interpolation meets each factor in u8 and in f32, and the channel counts take turns.
"""

import ctypes
from typing import Any

from rows import Row, noise

# cv2's constant, then the nearest kind in NPP, libvips and kornia-rs. NPP's and libvips's Lanczos
# have 6 taps to our 8, and libvips widens its kernels when it shrinks.
INTERPOLATIONS = {
    "nearest": (0, 1, "nearest", "nearest"),
    "exact": (6, 1, "nearest", "nearest"),
    "linear": (1, 2, "linear", "bilinear"),
    "cubic": (2, 4, "cubic", "bicubic"),
    "area": (3, 8, "linear", None),
    "lanczos": (4, 16, "lanczos3", "lanczos"),
}
FACTORS = {"/2": 1 / 2, "/2.7": 1 / 2.7, "x2": 2, "x1.5": 1.5}
CHANNELS = 3, 1, 4
NPP_LINEAR, NPP_SUPER = 2, 8


class Rect(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int) for name in ("x", "y", "width", "height"))


def scaled(width: int, height: int, factor: float) -> tuple[int, int]:
    return round(width * factor), round(height * factor)


def make_row(name: str, kind: str, factor: float, constant: int) -> Row:
    sizes: dict[str, tuple[int, int]] = {}  # A UMat cannot tell its own.

    def make(width: int, height: int) -> list[Any]:
        size = scaled(width, height, min(1, 1 / factor))
        sizes["dst"] = scaled(*size, factor)
        return [noise(kind, *size)]

    def call(cv: Any, a: Any, dst: Any) -> Any:
        return cv.resize(a, sizes["dst"], dst, 0, 0, constant)

    # cv2 hands these to IPP, which finds positions in another precision.
    return Row(name, kind, call, make=make, tolerance=0.01 if constant in (1, 2) else 0)


def in_npp(kind: str, mode: int) -> tuple[Any, ...]:
    def whole(image: Any) -> tuple[Rect]:
        return (Rect(0, 0, image.shape[1], image.shape[0]),)

    name = f"Resize_{'8u' if kind[0] == 'u' else '32f'}_C{kind[-1]}R"
    src = "a", "size", lambda inputs, _: whole(inputs[0])
    return name, *src, "d", "dsize", lambda _, dst: whole(dst), mode


def in_vips(factor: float, kernel: str, averages: bool) -> Any:
    if averages:
        return lambda a: a.shrink(1 / factor, 1 / factor)
    return lambda a: a.resize(factor, kernel=kernel)


def in_kornia(factor: float, name: str) -> Any:
    return lambda kornia, a: kornia.resize(a, scaled(*a.shape[:2], factor), name)


ROWS, NPP, VIPS, KORNIA = [], {}, {}, {}
for turn, (interpolation, (constant, npp, vips, kornia)) in enumerate(INTERPOLATIONS.items()):
    for step, (way, factor) in enumerate(FACTORS.items()):
        for shift, depth in enumerate(("u8", "f32")):
            kind = f"{depth}c{CHANNELS[(turn + step + shift) % len(CHANNELS)]}"
            row = make_row(f"{interpolation} {way}", kind, factor, constant)
            ROWS.append(row)
            # NPP averages only when it shrinks.
            NPP[row.label] = in_npp(kind, NPP_LINEAR if npp == NPP_SUPER and factor > 1 else npp)
            VIPS[row.label] = in_vips(factor, vips, npp == NPP_SUPER and factor < 1)
            if kornia and kind == "u8c3":
                KORNIA[row.label] = in_kornia(factor, kornia)
