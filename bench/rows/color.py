"""Conversions between colour spaces.

Inputs are noise, converted first if a row starts from another space. That is the worst case for the
two conversions that interpolate in a large table, so they also get a smooth picture with grain.
"""

import ctypes
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from rows import Row, noise


@lru_cache(4)
def colors(kind: str, width: int, height: int, smooth: bool) -> NDArray[Any]:
    image = noise(f"u8c{kind[-1]}", width, height)
    if smooth:
        shapes = cv2.resize(image[::64, ::64], (width, height), interpolation=cv2.INTER_CUBIC)
        image = cv2.addWeighted(shapes, 0.95, image, 0.05, 0)
    if kind.startswith("f32"):
        return image / np.float32(255)
    return image * np.uint16(257) if kind.startswith("u16") else image


def converting(name: str, kind: str, source: str = "", smooth: bool = False) -> Row:
    """`source` makes the input from noise."""
    code = getattr(cv2, f"COLOR_{name}")

    def make(width: int, height: int) -> list[NDArray[Any]]:
        if "I420" in name + source:  # Which has a colour for each 2x2 pixels.
            width, height = width // 2 * 2, height // 2 * 2
        if not source:
            return [colors(kind, width, height, smooth)]
        image = colors(f"{kind[:-1]}3", width, height, smooth)
        return [cv2.cvtColor(image, getattr(cv2, f"COLOR_{source}"))]

    label = f"{name} smooth" if smooth else name
    return Row(label, kind, lambda cv, a, dst: cv.cvtColor(a, code, dst), make=make)


def both_ways(space: str, kind: str) -> list[Row]:
    there = f"RGB2{space}"
    return [converting(there, kind), converting(f"{space}2RGB", kind, there)]


ROWS = [
    *(converting("RGB2BGR", kind) for kind in ("u8c3", "f32c3")),
    converting("RGB2RGBA", "u8c3"),
    converting("RGBA2RGB", "u8c4"),
    *(converting("RGB2GRAY", kind) for kind in ("u8c3", "u16c3", "f32c3")),
    converting("RGBA2GRAY", "u8c4"),
    converting("GRAY2RGB", "u8c1"),
    converting("YUV2RGB_NV12", "u8c1", "RGB2YUV_I420"),
    converting("YUV2RGBA_NV12", "u8c1", "RGB2YUV_I420"),
    converting("YUV2RGB_I420", "u8c1", "RGB2YUV_I420"),
    converting("RGB2YUV_I420", "u8c3"),
    *(
        row
        for each in ("YCrCb", "XYZ", "HSV", "HLS", "Lab", "Luv")
        for row in both_ways(each, "u8c3")
    ),
    *(row for each in ("YCrCb", "HSV", "Lab", "Luv") for row in both_ways(each, "f32c3")),
    converting("RGB2Luv", "u8c3", smooth=True),
    converting("RGB2Lab", "f32c3", smooth=True),
]


def order(*channels: int) -> Any:
    return (ctypes.c_int * len(channels))(*channels)


def planes(frame: Any, count: int) -> tuple[Any, Any]:
    width = frame.stride(0)
    area = width * len(frame) // 3 * 2
    starts = [frame.data_ptr() + offset for offset in (0, area, area + area // 4)]
    strides = width if count == 2 else order(width, width // 2, width // 2)
    return (ctypes.c_void_p * count)(*starts[:count]), strides


# Of its nearest formula, where NPP's differs from OpenCV's.
PLAIN = "a", "d", "size"
TWIST = (ctypes.c_float * 12)(0.3, 0.59, 0.11, 0, 0.5, -0.42, -0.08, 0.5, -0.17, -0.33, 0.5, 0.5)
NPP = {
    "RGB2BGR u8c3": ("SwapChannels_8u_C3R", *PLAIN, order(2, 1, 0)),
    "RGB2BGR f32c3": ("SwapChannels_32f_C3R", *PLAIN, order(2, 1, 0)),
    "RGB2RGBA u8c3": ("SwapChannels_8u_C3C4R", *PLAIN, order(0, 1, 2, 3), 255),
    "RGBA2RGB u8c4": ("SwapChannels_8u_C4C3R", *PLAIN, order(0, 1, 2)),
    "RGB2GRAY u8c3": ("RGBToGray_8u_C3C1R", *PLAIN),
    "RGB2GRAY u16c3": ("RGBToGray_16u_C3C1R", *PLAIN),
    "RGB2GRAY f32c3": ("RGBToGray_32f_C3C1R", *PLAIN),
    "RGBA2GRAY u8c4": ("RGBToGray_8u_AC4C1R", *PLAIN),
    "GRAY2RGB u8c1": ("Dup_8u_C1C3R", *PLAIN),
    "YUV2RGB_NV12 u8c1": ("NV12ToRGB_8u_P2C3R", lambda a, d: planes(a[0], 2), "d", "dsize"),
    "YUV2RGB_I420 u8c1": ("YCbCr420ToRGB_8u_P3C3R", lambda a, d: planes(a[0], 3), "d", "dsize"),
    "RGB2YUV_I420 u8c3": ("RGBToYCbCr420_8u_C3P3R", "a", lambda a, d: planes(d, 3), "size"),
    "RGB2YCrCb u8c3": ("RGBToYCbCr_8u_C3R", *PLAIN),
    "YCrCb2RGB u8c3": ("YCbCrToRGB_8u_C3R", *PLAIN),
    "RGB2YCrCb f32c3": ("ColorTwist_32f_C3R", *PLAIN, TWIST),
    "YCrCb2RGB f32c3": ("ColorTwist_32f_C3R", *PLAIN, TWIST),
    **{f"RGB2{s} u8c3": (f"RGBTo{s.upper()}_8u_C3R", *PLAIN) for s in ("XYZ", "HSV", "HLS", "Luv")},
    **{f"{s}2RGB u8c3": (f"{s.upper()}ToRGB_8u_C3R", *PLAIN) for s in ("XYZ", "HSV", "HLS", "Luv")},
    "RGB2Luv smooth u8c3": ("RGBToLUV_8u_C3R", *PLAIN),
    "RGB2Lab u8c3": ("BGRToLab_8u_C3R", *PLAIN),
    "Lab2RGB u8c3": ("LabToBGR_8u_C3R", *PLAIN),
}

VIPS = {
    "RGB2RGBA u8c3": lambda a: a.bandjoin_const(255),
    "RGBA2RGB u8c4": lambda a: a.extract_band(0, n=3),
    "RGB2BGR u8c3": lambda a: a[2].bandjoin([a[1], a[0]]),
    "GRAY2RGB u8c1": lambda a: a.bandjoin([a, a]),
    "RGB2GRAY u8c3": lambda a: a.colourspace("b-w", source_space="srgb"),
    "RGB2HSV u8c3": lambda a: a.sRGB2HSV(),
    "HSV2RGB u8c3": lambda a: a.HSV2sRGB(),
    "RGB2Lab u8c3": lambda a: a.colourspace("labq", source_space="srgb"),
}


def in_kornia(name: str) -> Any:
    return lambda kornia, a: getattr(kornia.imgproc, name)(a)


def decoding_in_kornia(name: str) -> Any:
    return lambda kornia, a: getattr(kornia.imgproc, name)(a.ravel(), a.shape[1], len(a) // 3 * 2)


KORNIA = {
    "RGB2BGR u8c3": in_kornia("bgr_from_rgb"),
    "RGBA2RGB u8c4": in_kornia("rgb_from_rgba"),
    "RGB2GRAY u8c3": in_kornia("gray_from_rgb"),
    "RGB2GRAY f32c3": in_kornia("gray_from_rgb_f32"),
    "GRAY2RGB u8c1": in_kornia("rgb_from_gray"),
    "YUV2RGB_NV12 u8c1": decoding_in_kornia("rgb_from_nv12"),
    "YUV2RGB_I420 u8c1": decoding_in_kornia("rgb_from_i420"),
    **{f"RGB2YCrCb {kind}": in_kornia("ycbcr_from_rgb") for kind in ("u8c3", "f32c3")},
    **{f"YCrCb2RGB {kind}": in_kornia("rgb_from_ycbcr") for kind in ("u8c3", "f32c3")},
    **{f"RGB2{s} f32c3": in_kornia(f"{s.lower()}_from_rgb") for s in ("HSV", "Lab", "Luv")},
    **{f"{s}2RGB f32c3": in_kornia(f"rgb_from_{s.lower()}") for s in ("HSV", "Lab", "Luv")},
}
