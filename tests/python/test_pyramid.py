import itertools

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from foveal import cv

SIZES = [(1, 1), (2, 3), (5, 1), (1, 6), (7, 8), (12, 75), (9, 80), (6, 78)]
BORDERS = [cv.BORDER_REPLICATE, cv.BORDER_REFLECT, cv.BORDER_WRAP, cv.BORDER_REFLECT_101]
each_dtype = pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "float32", "float64"])


def agree(name, src, **options):
    pair = (getattr(library, name)(src, **options) for library in (cv, cv2))
    assert_array_equal(*pair, f"{src.shape} {options}", strict=True)


@each_dtype
def test_down_is_exact(noise, dtype):
    for (height, width), channels in itertools.product(SIZES, range(1, 6)):
        src = noise((height, width, channels), dtype)
        for border in BORDERS:
            agree("pyrDown", src, borderType=border)
        agree("pyrDown", src, dstsize=(width // 2 + 1, height // 2 + 1))
        agree("pyrDown", src, dstsize=(max((width - 1) // 2, 1), max((height - 1) // 2, 1)))


@each_dtype
def test_up_is_exact(noise, dtype):
    for (height, width), channels in itertools.product(SIZES, range(1, 6)):
        src = noise((height, width, channels), dtype)
        agree("pyrUp", src)
        agree("pyrUp", src, dstsize=(2 * width - 1, 2 * height - 1))
        if width > 1:  # Or cv2 never writes the last column.
            agree("pyrUp", src, dstsize=(2 * width + 1, 2 * height + 1))


def test_build_pyramid(place, noise):
    expected = noise((37, 50, 3))
    levels = cv.buildPyramid(place.put(expected), 7)
    assert len(levels) == 8
    for level in levels:
        assert_array_equal(place.get(level), expected)
        expected = cv2.pyrDown(expected)


GREY = np.zeros((8, 8), "uint8")


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda: cv.pyrDown(GREY, dstsize=(6, 4)), "dstsize"),
        (lambda: cv.pyrDown(GREY, dstsize=(0, 4)), "dstsize"),
        (lambda: cv.pyrUp(GREY, dstsize=(18, 16)), "dstsize"),
        (lambda: cv.pyrDown(GREY, borderType=cv.BORDER_CONSTANT), "borderType"),
        (lambda: cv.pyrUp(GREY, borderType=cv.BORDER_WRAP), "borderType"),
        (lambda: cv.pyrDown(GREY, GREY[:4, :4]), "dst"),
        (lambda: cv.buildPyramid(GREY, -1), "maxlevel"),
    ],
)
def test_bad_input_names_the_argument(call, text):
    with pytest.raises(ValueError, match=text):
        call()
