import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from foveal import cv

S32, F32, F64 = cv2.CV_32S, cv2.CV_32F, cv2.CV_64F

# All that cv2 takes.
DEPTHS = [
    *(("uint8", S32, square) for square in (S32, F32, F64)),
    *((dtype, F32, square) for dtype in ("uint8", "float32") for square in (F32, F64)),
    *((dtype, -1, -1) for dtype in ("uint8", "uint16", "int16", "float32", "float64")),
    ("uint8", F64, F64),
    ("uint8", 0, 0),
]


def assert_agrees(got, expected, src):
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    exact = src.dtype.kind != "f" and got.dtype != "float32"
    relative = 0 if exact else 16 * np.finfo(got.dtype).eps
    assert_allclose(got, expected, rtol=0, atol=relative * np.abs(expected).max())


@pytest.mark.parametrize("shape", [(7,), (1, 1), (37, 131, 1), (37, 50, 3), (20, 33, 6)], ids=str)
@pytest.mark.parametrize(("dtype", "sdepth", "sqdepth"), DEPTHS)
def test_matches_cv2(noise, shape, dtype, sdepth, sqdepth):
    src = noise(shape, dtype)
    assert_agrees(cv.integral(src, sdepth=sdepth), cv2.integral(src, sdepth=sdepth), src)
    ours, theirs = (m.integral2(src, sdepth=sdepth, sqdepth=sqdepth) for m in (cv, cv2))
    for got, expected in zip(ours, theirs, strict=True):
        assert_agrees(got, expected, src)


def test_a_batch_runs_where_it_is(place, noise):
    batch = noise((5, 30, 40, 1))
    expected = np.stack([cv2.integral(image) for image in batch])[..., None]
    assert_array_equal(place.get(cv.integral(place.put(batch))), expected, strict=True)


def test_fills_the_sums_that_it_is_given(noise):
    src, total, squares = noise((4, 5)), np.ones((5, 6), "int32"), np.ones((5, 6))
    got = cv.integral2(src, total, squares)
    assert got[0] is total
    assert got[1] is squares
    assert_array_equal(got, cv2.integral2(src))


def test_errors_name_the_argument(noise):
    with pytest.raises(TypeError, match=r"^src: is s32"):
        cv.integral(noise((4, 5), "int32"))
    with pytest.raises(TypeError, match=r"^sqsum: is s32, but must be f64"):
        cv.integral2(noise((4, 5), "uint16"), sqdepth=S32)
    with pytest.raises(ValueError, match=r"^sum: is 5x4x1, but must be 6x5x1"):
        cv.integral(noise((4, 5)), np.zeros((4, 5), "int32"))
