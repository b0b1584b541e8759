"""Filters and pyramids."""

import ctypes
import re
import sys
from typing import Any

import cv2
import numpy as np

from rows import Row, noise

WEIGHTS = {
    side: np.random.default_rng(side).random((side, side), np.float32) * 2 / side**2
    for side in (3, 5, 9)
}
SEVEN = np.float32([0.05, 0.1, 0.2, 0.3, 0.2, 0.1, 0.05])
ELLIPSE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
USUAL = "u8c1", "u8c3", "f32c1"


def gaussian(side: int, sigma: float, kind: str) -> Row:
    name = f"Gaussian {side}x{side}" + (f" s{sigma}" if sigma else "")
    return Row(name, kind, lambda cv, a, dst: cv.GaussianBlur(a, (side, side), sigma, dst))


def blur(side: int, kind: str) -> Row:
    return Row(f"blur {side}x{side}", kind, lambda cv, a, dst: cv.blur(a, (side, side), dst))


def sobel(side: int, kind: str) -> Row:
    depth = cv2.CV_16S if kind.startswith("u8") else -1
    return Row(f"Sobel {side}x{side}", kind, lambda cv, a, dst: cv.Sobel(a, depth, 1, 0, dst, side))


def filter_2d(side: int, kind: str) -> Row:
    return Row(
        f"filter2D {side}x{side}", kind, lambda cv, a, dst: cv.filter2D(a, -1, WEIGHTS[side], dst)
    )


def erode(side: int, kind: str) -> Row:
    square = np.ones((side, side), np.uint8)
    return Row(f"erode {side}x{side}", kind, lambda cv, a, dst: cv.erode(a, square, dst))


def median(side: int, kind: str) -> Row:
    return Row(f"median {side}x{side}", kind, lambda cv, a, dst: cv.medianBlur(a, side, dst))


def pyr_up(kind: str) -> Row:
    """To the benchmark's size."""

    def make(width: int, height: int) -> list[Any]:
        return [noise(kind, width // 2, height // 2)]

    return Row("pyrUp", kind, lambda cv, a, dst: cv.pyrUp(a, dst), make=make)


ROWS = [
    *(gaussian(side, 0, kind) for side in (3, 5) for kind in USUAL),
    gaussian(5, 0, "u8c4"),
    gaussian(5, 0, "u16c1"),
    gaussian(5, 0, "f32c3"),
    gaussian(5, 1.2, "u8c3"),
    *(gaussian(side, sigma, kind) for side, sigma in ((7, 1.5), (15, 3)) for kind in USUAL),
    *(blur(side, kind) for side in (3, 5, 31) for kind in USUAL),
    *(sobel(3, kind) for kind in USUAL),
    sobel(5, "u8c1"),
    Row("Scharr", "u8c1", lambda cv, a, dst: cv.Scharr(a, cv.CV_16S, 0, 1, dst)),
    Row("Laplacian", "u8c1", lambda cv, a, dst: cv.Laplacian(a, cv.CV_16S, dst)),
    Row("Laplacian", "f32c1", lambda cv, a, dst: cv.Laplacian(a, -1, dst)),
    *(
        Row("sepFilter2D 7x7", kind, lambda cv, a, dst: cv.sepFilter2D(a, -1, SEVEN, SEVEN, dst))
        for kind in USUAL[1:]
    ),
    *(filter_2d(side, kind) for side in (3, 5) for kind in USUAL),
    filter_2d(9, "u8c1"),
    *(erode(3, kind) for kind in USUAL),
    erode(5, "u8c1"),
    erode(21, "u8c1"),
    Row("dilate ellipse 7x7", "u8c1", lambda cv, a, dst: cv.dilate(a, ELLIPSE, dst)),
    *(median(side, kind) for side in (3, 5) for kind in USUAL),
    *(Row("pyrDown", kind, lambda cv, a, dst: cv.pyrDown(a, dst)) for kind in USUAL),
    *(pyr_up(kind) for kind in USUAL),
]

# The same work in other libraries, with their own borders and rounding.
NPP: dict[str, tuple[Any, ...]] = {}
VIPS: dict[str, Any] = {}
KORNIA: dict[str, Any] = {}


class Pair(ctypes.Structure):
    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


def on_device(array: Any) -> Any:
    return lambda inputs, _: (sys.modules["torch"].from_numpy(array).to(inputs[0].device),)


def npp_call(name: str, kind: str, side: int) -> tuple[Any, ...] | None:
    """The function's name up to its channels, and its arguments between the size and the border."""
    depth = {"u8": "8u", "u16": "16u", "f32": "32f"}[kind.split("c")[0]]
    mask = {3: 200, 5: 201, 7: 400, 15: 800}.get(side)
    window = Pair(side, side), Pair(side // 2, side // 2)
    layer = ctypes.c_float(2), 5, on_device(np.float32([1, 4, 6, 4, 1]) / 16)
    is_bytes, is_grey = depth == "8u", kind.endswith("c1")
    calls = {
        "Gaussian": (f"FilterGaussBorder_{depth}", mask),
        "blur": (f"FilterBoxBorder_{depth}", *window),
        "Scharr": ("FilterScharrHorizBorder_8u16s",),
        "Laplacian": ("FilterLaplaceBorder_" + ("8u16s" if is_bytes else depth), 200),
        "filter2D": (
            "FilterBorder32f_8u" if is_bytes else "FilterBorder_32f",
            on_device(WEIGHTS.get(side)),
            *window,
        ),
        "erode": (f"ErodeBorder_{depth}", on_device(np.ones((side, side), np.uint8)), *window),
        "dilate": (f"DilateBorder_{depth}", on_device(ELLIPSE), *window),
        "median": (f"FilterMedianBorder_{depth}", *window, "t"),
        "pyrDown": (f"FilterGaussPyramidLayerDownBorder_{depth}", *layer),
        "pyrUp": (f"FilterGaussPyramidLayerUpBorder_{depth}", *layer),
    }
    if side == 3:
        calls["erode"] = (f"Erode3x3Border_{depth}",)
    if is_grey:
        calls["Sobel"] = (
            ("FilterSobelVertBorder_8u16s", mask) if is_bytes else ("FilterSobelVertBorder_32f",)
        )
    return calls.get(name)


def add_peers(row: Row) -> None:
    name, kind = row.name.split()[0], row.inputs
    side = int(found[1]) if (found := re.search(r"x(\d+)", row.name)) else 3
    sigma = float(found[1]) if (found := re.search(r" s([\d.]+)", row.name)) else side * 0.15 + 0.35
    if call := npp_call(name, kind, side):
        replicate = 2
        NPP[row.label] = (
            f"{call[0]}_C{kind[-1]}R",
            "a",
            "size",
            Pair(0, 0),
            "d",
            "dsize",
            *call[1:],
            replicate,
        )

    def matrix(image: Any, weights: Any) -> Any:
        return type(image).new_from_array(weights.tolist(), scale=float(weights.sum()))

    precision = "integer" if kind.startswith("u") else "float"
    bell = np.rint(cv2.getGaussianKernel(side, sigma).T * 256)
    in_vips = {
        "Gaussian": lambda a: a.convsep(matrix(a, bell), precision=precision),
        "blur": lambda a: a.convsep(matrix(a, np.ones((1, side))), precision=precision),
        "filter2D": lambda a: a.conv(matrix(a, np.rint(WEIGHTS[side] * 256)), precision=precision),
        "median": lambda a: a.median(side),
    }
    if name in in_vips:
        VIPS[row.label] = in_vips[name]

    size = side, side
    in_kornia = {
        "pyrDown": ("pyrdown",),
        "pyrUp": ("pyrup",),
    }
    if kind.startswith("u8"):
        in_kornia |= {
            "Gaussian": ("gaussian_blur", size, (sigma, sigma)),
            "blur": ("box_blur", size),
            "median": ("median_blur", side),
            "erode": ("erode", "box", size),
            "dilate": ("dilate", "ellipse", size),
        }
    if name in in_kornia and not kind.startswith("u16"):
        function, *arguments = in_kornia[name]
        KORNIA[row.label] = lambda kornia, a: getattr(kornia.imgproc, function)(a, *arguments)


for each in ROWS:
    add_peers(each)
