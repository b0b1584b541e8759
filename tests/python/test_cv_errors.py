"""What the pointwise functions and reductions refuse, and how they say so."""

import sys

import numpy as np
import pytest

import foveal
from foveal import cv

GREY, COLOUR, FIVE = (np.ones(shape, "uint8") for shape in [(4, 6), (4, 6, 3), (4, 6, 5)])
REAL, NARROW = GREY.astype("float32"), GREY[:, 1:]
TABLE = np.arange(256, dtype="uint8")


@pytest.mark.parametrize(
    ("function", "args", "error", "message"),
    [
        (cv.add, (GREY, NARROW), ValueError, "src2: is 5x4, but must be 6x4"),
        (cv.add, (GREY, COLOUR), ValueError, "src2: has 3 channels, but must have 1"),
        (cv.add, (GREY, REAL), TypeError, "src2: is float32, but must be uint8"),
        (cv.add, (GREY, np.ones(3, "uint8")), ValueError, "src2: is 3x1"),
        (cv.add, (GREY, "5"), TypeError, "src2: must be a NumPy array"),
        (cv.add, (GREY, (1, "5")), TypeError, "src2: must be a number, not str"),
        (cv.add, (GREY, (1, 2, 3, 4, 5)), ValueError, "src2: a scalar has at most 4 numbers"),
        (cv.add, (FIVE, (1, 2)), ValueError, "src2: this scalar serves 4 channels at most"),
        (cv.add, (5, 6), TypeError, "src1: must be a NumPy array"),
        (cv.add, (GREY, 1, None, NARROW), ValueError, "mask: is 5x4"),
        (cv.add, (GREY, 1, None, REAL), TypeError, "mask: is float32, but must be uint8"),
        (cv.add, (GREY, 1, None, COLOUR), ValueError, "mask: has 3 channels"),
        (cv.add, (GREY, 1, None, None, 11), NotImplementedError, "dtype: Foveal does not"),
        (cv.add, (GREY, 1, None, None, "int16"), TypeError, "dtype: must be a constant"),
        (cv.divide, (None, GREY), TypeError, "src1: must be an image or a scalar"),
        (cv.addWeighted, (GREY, None, GREY, 1, 0), TypeError, "alpha: must be a number"),
        (cv.blendLinear, (COLOUR, COLOUR, COLOUR, REAL), ValueError, "weights1: has 3 channels"),
        (cv.compare, (GREY, 1, 6), ValueError, "cmpop: 6 is none"),
        (cv.inRange, (5, GREY, GREY), TypeError, "src: must be a NumPy array"),
        (cv.accumulate, (GREY, GREY), TypeError, "dst: is uint8, but must be float"),
        (cv.exp, (GREY,), TypeError, "src: is uint8, but must be float"),
        (cv.cartToPolar, (REAL, REAL[1:]), ValueError, "y: is 6x3"),
        (cv.LUT, (GREY, TABLE[1:]), ValueError, "lut: has 255 entries"),
        (cv.LUT, (GREY.astype("uint16"), TABLE), ValueError, "lut: is 256x1, but must be 65536x1"),
        (cv.LUT, (REAL, TABLE), TypeError, "src: is f32"),
        (cv.threshold, (GREY, 0, 1, 5), ValueError, "type: 5 is not"),
        (cv.threshold, (GREY, 0, 1, 24), ValueError, "type: 24 is not"),
        (cv.threshold, (REAL, 0, 1, cv.THRESH_OTSU), TypeError, "src: is f32"),
        (cv.threshold, (COLOUR, 0, 1, cv.THRESH_OTSU), ValueError, "src: has 3 channels"),
        (cv.normalize, (GREY, None, 1, 0, 5), NotImplementedError, "norm_type: Foveal does not"),
        (cv.mean, (FIVE,), ValueError, "src: has 5 channels"),
        (cv.mean, (GREY, NARROW), ValueError, "mask: is 5x4"),
        (cv.countNonZero, (COLOUR,), ValueError, "src: has 3 channels"),
        (cv.minMaxLoc, (COLOUR,), ValueError, "src: has 3 channels"),
        (cv.norm, (GREY, NARROW), ValueError, "src2: is 5x4"),
        (cv.norm, (REAL, cv.NORM_HAMMING), TypeError, "src1: is f32"),
        (cv.norm, (GREY, cv.NORM_MINMAX), NotImplementedError, "normType: Foveal does not"),
        (foveal.dot, (GREY, REAL), TypeError, "src2: is float32"),
        (foveal.set_to, (GREY.copy(), GREY), TypeError, "value: must be a number"),
    ],
)
def test_names_the_argument_at_fault(function, args, error, message):
    with pytest.raises(error, match=f"^{message}"):
        function(*args)


@pytest.mark.parametrize("keywords", [{"src2": NARROW}, {"src2": 1, "mask": NARROW}])
def test_leaves_dst_untouched(keywords):
    dst = np.zeros_like(GREY)
    with pytest.raises(ValueError, match="is 5x4"):
        cv.add(GREY, dst=dst, **keywords)
    assert not dst.any()


def test_refuses_a_dst_that_partly_overlaps(noise):
    image = noise((5, 6))
    with pytest.raises(ValueError, match=r"^dst: overlaps src2$"):
        cv.add(GREY, image[1:], image[:-1])


def test_refuses_inputs_on_two_devices(other_device):
    with pytest.raises(ValueError, match=r"^src2: is on cpu"):
        cv.add(foveal.upload(GREY, other_device), GREY)


def test_keeps_no_references():
    arrays = src, mask, bounds, table = COLOUR.copy(), GREY.copy(), np.ones(3), TABLE.repeat(2)
    before = [sys.getrefcount(each) for each in arrays]
    cv.add(src, bounds, src, mask)
    cv.LUT(src, table[::2, None])
    cv.threshold(mask, 0, 1, cv.THRESH_OTSU, mask)
    cv.meanStdDev(src, mask=mask)
    assert [sys.getrefcount(each) for each in arrays] == before


SHARED_BYTES, SHARED_FLOATS = np.zeros(512, "uint8"), np.zeros(512, "float32")
MATRIX, SHIFTED = SHARED_FLOATS[:16].reshape(4, 4), SHARED_FLOATS[1:17].reshape(4, 4)
LUMA, OVER_LUMA = SHARED_BYTES[:16].reshape(4, 4), SHARED_BYTES[1:49].reshape(4, 4, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cv.gemm(MATRIX, MATRIX.copy(), 1, None, 0, SHIFTED), "dst: overlaps src1"),
        (lambda: cv.add(MATRIX, 1, SHIFTED), "dst: overlaps src1"),
        (lambda: cv.split(OVER_LUMA, [LUMA, None, None]), "mv[0]: overlaps m"),
        (
            lambda: cv.cvtColorTwoPlane(
                LUMA, np.zeros((2, 2, 2), "uint8"), cv.COLOR_YUV2BGR_NV12, OVER_LUMA
            ),
            "dst: overlaps src1",
        ),
        (
            lambda: cv.boxFilter(MATRIX, -1, (3, 3), normalize=MATRIX),
            "normalize: must be True or False, not ndarray",
        ),
    ],
)
def test_messages_use_the_names_that_the_caller_knows(call, message):
    with pytest.raises((ValueError, TypeError)) as raised:
        call()
    assert str(raised.value) == message
