import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from foveal import cv

# The largest difference from cv2 on uint8.
TOLERANCES = {
    "INTER_NEAREST": 0,
    "INTER_NEAREST_EXACT": 0,
    "INTER_LINEAR": 1,
    "INTER_CUBIC": 1,
    "INTER_AREA": 1,
    "INTER_LANCZOS4": 1,
}


def assert_close(got, expected, tolerance):
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    assert_allclose(got.astype("float64"), expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("dsize", [(71, 50), (13, 9), (20, 14), (40, 28)])
@pytest.mark.parametrize("name", TOLERANCES)
def test_every_interpolation_matches_cv2(noise, name, dsize):
    src = noise((28, 40, 3))
    got = cv.resize(src, dsize, interpolation=getattr(cv, name))
    assert_close(got, cv2.resize(src, dsize, interpolation=getattr(cv2, name)), TOLERANCES[name])


def test_is_linear_by_default_and_the_same_on_every_device(place, noise):
    src = noise((28, 40, 3))
    got = place.get(cv.resize(place.put(src), (71, 50)))
    assert_close(got, cv2.resize(src, (71, 50)), 1)
    assert_array_equal(got, cv.resize(src, (71, 50), interpolation=cv.INTER_LINEAR))


@pytest.mark.parametrize(
    ("dtype", "tolerance"), [("uint16", 1), ("int16", 1), ("float32", 0.01), ("float64", 0.01)]
)
def test_keeps_the_dtype(noise, dtype, tolerance):
    src = noise((12, 16), dtype)
    assert_close(cv.resize(src, (32, 24)), cv2.resize(src, (32, 24)), tolerance)


@pytest.mark.parametrize("shape", [(6,), (5, 6), (5, 6, 1), (5, 6, 2), (5, 6, 7)])
def test_gives_the_shape_that_cv2_does(noise, shape):
    src = noise(shape)
    assert_close(cv.resize(src, (9, 4)), cv2.resize(src, (9, 4)), 1)


@pytest.mark.parametrize("dsize", [None, (0, 0)])
@pytest.mark.parametrize(("fx", "fy"), [(0.5, 0.5), (1.7, 0.3), (2, 3)])
def test_scales_by_fx_and_fy(noise, dsize, fx, fy):
    src = noise((23, 25))
    assert_close(cv.resize(src, dsize, fx=fx, fy=fy), cv2.resize(src, dsize, fx=fx, fy=fy), 1)


def test_dsize_overrides_fx_and_fy(noise):
    src = noise((8, 8))
    assert_array_equal(cv.resize(src, [5, np.int64(6)], None, 3, 3), cv.resize(src, (5, 6)))


def test_fills_dst(noise):
    src, dst = noise((8, 8)), np.zeros((6, 5), "uint8")
    assert cv.resize(src, (5, 6), dst) is dst
    assert_array_equal(dst, cv.resize(src, (5, 6)))


@pytest.mark.parametrize("fx", [0, -1, 0.01, 1e30, np.nan])
def test_refuses_factors_that_give_no_size(noise, fx):
    with pytest.raises(ValueError, match=r"^dsize: is empty"):
        cv.resize(noise((8, 8)), None, fx=fx, fy=1)


@pytest.mark.parametrize("dsize", [5, (5,), (5, 5, 3), (5.0, 5), "55"], ids=repr)
def test_refuses_a_dsize_that_is_not_two_integers(noise, dsize):
    with pytest.raises(TypeError, match=r"^dsize: must be two integers"):
        cv.resize(noise((8, 8)), dsize)


def test_says_that_it_lacks_an_interpolation(noise):
    with pytest.raises(NotImplementedError, match=r"^interpolation: .* 5; use INTER_LINEAR, "):
        cv.resize(noise((8, 8)), (4, 4), interpolation=cv2.INTER_LINEAR_EXACT)
