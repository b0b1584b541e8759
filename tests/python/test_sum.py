import cv2
import numpy as np
import pytest

from foveal import cv


@pytest.mark.parametrize(("shape", "dtype"), [((31, 45, 3), "uint8"), ((31, 45), "float32")])
def test_matches_cv2(place, noise, shape, dtype):
    src = np.abs(noise(shape, dtype))
    assert cv.sumElems(place.put(src)) == pytest.approx(cv2.sumElems(src), rel=1e-6)


@pytest.mark.parametrize("shape", [(9,), (3, 9), (3, 9, 1), (3, 9, 2), (3, 9, 4)])
@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int16"])
def test_gives_four_exact_floats(noise, shape, dtype):
    src = noise(shape, dtype)
    sums = cv.sumElems(src=src)
    assert sums == cv2.sumElems(src)
    assert [type(each) for each in sums] == [float] * 4


def test_does_not_overflow_where_cv2_does():
    assert cv.sumElems(np.full((1, 6), 1_500_000_000, "int32")) == (9e9, 0, 0, 0)


def test_refuses_more_than_four_channels(noise):
    with pytest.raises(ValueError, match=r"^src: has 5 channels"):
        cv.sumElems(noise((2, 2, 5)))
