"""Warps as people use them: a turn, a keystone correction, and undoing a lens's distortion."""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rows import Row, noise

INTERPOLATIONS = {"nearest": 0, "linear": 1, "cubic": 2, "lanczos": 4}
NPP_INTERPOLATIONS = {"nearest": 1, "linear": 2, "cubic": 4}
VIPS_INTERPOLATIONS = {"nearest": "nearest", "linear": "bilinear", "cubic": "bicubic"}
REFLECT_101 = 4


@cache
def turn(size: tuple[int, int], degrees: float) -> NDArray[Any]:
    return cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, 1.05)


@cache
def keystone(size: tuple[int, int]) -> NDArray[Any]:
    page = np.float32([[0.11, 0.07], [0.93, 0.02], [0.99, 0.96], [0.03, 0.9]]) * np.float32(size)
    whole = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.float32(size)
    return cv2.getPerspectiveTransform(page, whole)


@cache
def lens(width: int, height: int, form: int) -> list[NDArray[Any]]:
    camera = np.array([[0.7 * width, 0, width / 2], [0, 0.7 * width, height / 2], [0, 0, 1]])
    barrel = np.array([-0.28, 0.09, 0.001, -0.0005])
    maps = cv2.initUndistortRectifyMap(camera, barrel, None, camera, (width, height), form)
    return [each for each in maps if each is not None]


class Sized:
    """Remembers the size of the inputs last made, which a cv2.UMat does not tell."""

    size = 0, 0

    @classmethod
    def make(cls, kind: str, form: int | None, width: int, height: int) -> list[NDArray[Any]]:
        cls.size = width, height
        image = noise(kind, width, height)
        return [image, *([] if form is None else lens(width, height, form))]


def affine(degrees: float, flags: int, border: int, cv: Any, src: Any, dst: Any) -> Any:
    return cv.warpAffine(src, turn(Sized.size, degrees), Sized.size, dst, flags, border)


def perspective(flags: int, cv: Any, src: Any, dst: Any) -> Any:
    return cv.warpPerspective(src, keystone(Sized.size), Sized.size, dst, flags)


def remap(flags: int, cv: Any, src: Any, map1: Any, map2: Any, dst: Any) -> Any:
    return cv.remap(src, map1, map2, flags, dst)


def to_fixed_point(cv: Any, map1: Any, map2: Any, dst: Any) -> Any:
    return cv.convertMaps(map1, map2, cv.CV_16SC2, *(dst or ()))


class Rect(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int) for name in ("x", "y", "width", "height"))


def npp_name(name: str, kind: str) -> str:
    depth, channels = kind.split("c")
    return f"{name}_{depth[1:]}{depth[0]}_C{channels}R"


def npp_source(inputs: list[Any], _: Any) -> tuple[Any, ...]:
    from npp_peer import Size  # Which needs PyTorch.

    src = inputs[0]
    return src, Size(*Sized.size), src.stride(0) * src.itemsize, Rect(0, 0, *Sized.size)


def in_npp(name: str, kind: str, how: str, matrix: Callable[..., Any]) -> tuple[Any, ...]:
    """NPP leaves dst alone beyond src, where the others write the border."""

    def rest(*_: Any) -> tuple[Any, ...]:
        numbers = matrix(Sized.size).ravel()
        return Rect(0, 0, *Sized.size), (ctypes.c_double * len(numbers))(*numbers)

    return npp_name(name, kind), npp_source, "d", rest, NPP_INTERPOLATIONS[how]


def vips_interpolation(how: str) -> Any:
    import pyvips

    return pyvips.Interpolate.new(VIPS_INTERPOLATIONS[how])


def affine_in_vips(degrees: float, how: str, src: Any) -> Any:
    (a, b, x), (c, d, y) = turn(Sized.size, degrees).tolist()
    area = [0, 0, *Sized.size]
    return src.affine([a, b, c, d], odx=x, ody=y, oarea=area, interpolate=vips_interpolation(how))


def remap_in_vips(how: str, src: Any, x: Any, y: Any) -> Any:
    return src.mapim(x.bandjoin(y), interpolate=vips_interpolation(how))


def in_kornia(name: str, matrix: Callable[..., Any], kornia: Any, src: Any) -> Any:
    numbers = matrix(Sized.size).ravel().tolist()
    return getattr(kornia.imgproc, name)(src, numbers, Sized.size[::-1], "bilinear")


ROWS: list[Row] = []
NPP: dict[str, tuple[Any, ...]] = {}
VIPS: dict[str, Callable[..., Any]] = {}
KORNIA: dict[str, Callable[..., Any]] = {}


def add(name: str, kind: str, call: Callable[..., Any], form: int | None = None) -> str:
    # Of millions of snapped positions a few go the other way, which shows on noise.
    tolerance = 8 if form is None and ("lanczos" in name or "s16" in kind) else 0
    if "f32" in kind:  # In a row's last few pixels, cv2 rounds positions in another way.
        tolerance = 0.01
    make = partial(Sized.make, kind, form)
    ROWS.append(Row(name, kind, call, make=make, tolerance=tolerance))
    return ROWS[-1].label


def add_affine(degrees: int, how: str, kind: str) -> None:
    matrix = partial(turn, degrees=degrees)
    label = add(f"turn {degrees} {how}", kind, partial(affine, degrees, INTERPOLATIONS[how], 0))
    if how in NPP_INTERPOLATIONS:
        VIPS[label] = partial(affine_in_vips, degrees, how)
        if kind != "s16c1":
            NPP[label] = in_npp("WarpAffine", kind, how, matrix)
    if (how, kind) == ("linear", "u8c3"):
        KORNIA[label] = partial(in_kornia, "warp_affine", matrix)


def add_perspective(how: str, kind: str) -> None:
    label = add(f"keystone {how}", kind, partial(perspective, INTERPOLATIONS[how]))
    NPP[label] = in_npp("WarpPerspective", kind, how, keystone)
    if (how, kind) == ("linear", "u8c3"):
        KORNIA[label] = partial(in_kornia, "warp_perspective", keystone)


def add_remap(how: str, kind: str) -> None:
    label = add(f"lens {how}", kind, partial(remap, INTERPOLATIONS[how]), cv2.CV_32FC1)
    if how in NPP_INTERPOLATIONS:
        VIPS[label] = partial(remap_in_vips, how)
        if kind != "f32c2":
            arguments = npp_source, "b", "m", "d", "dsize", NPP_INTERPOLATIONS[how]
            NPP[label] = npp_name("Remap", kind), *arguments


for each in "u8c1", "u8c3", "u8c4", "u16c1", "s16c1", "f32c1", "f32c3":
    add_affine(30, "linear", each)
for each in "u8c1", "u8c3":
    add_affine(3, "linear", each)
    add_affine(30, "nearest", each)
for each in "u8c3", "f32c1":
    add_affine(30, "cubic", each)
add_affine(30, "lanczos", "u8c3")
add("turn 30 reflected", "u8c3", partial(affine, 30, 1, REFLECT_101))

for each in "u8c1", "u8c3", "f32c3":
    add_perspective("linear", each)
add_perspective("nearest", "u8c3")
add_perspective("cubic", "u8c3")

for each in "u8c1", "u8c3", "u8c4", "f32c1", "f32c2", "f32c3":
    add_remap("linear", each)
add_remap("nearest", "u8c3")
add_remap("cubic", "u8c3")
for each in "u8c1", "u8c3":
    add("lens fixed-point", each, partial(remap, 1), cv2.CV_16SC2)
ROWS.append(Row("convertMaps", "f32c1", to_fixed_point, make=partial(lens, form=cv2.CV_32FC1)))
