"""calcOpticalFlowFarneback beside cv2's."""

import cv2
import numpy as np
import pytest

from foveal import cv

DEFAULTS = {
    "pyr_scale": 0.5,
    "levels": 5,
    "winsize": 13,
    "iterations": 10,
    "poly_n": 5,
    "poly_sigma": 1.1,
    "flags": 0,
}


@pytest.fixture
def pair(scene):
    turn = cv2.getRotationMatrix2D((70, 50), 1.5, 1.02)
    moved = cv2.warpAffine(scene, turn, scene.shape[::-1], borderMode=cv2.BORDER_REFLECT)
    return scene[:101, :131], moved[:101, :131]


def assert_close(ours, theirs):
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    error = np.abs(ours - theirs)
    assert np.median(error) < 1e-5
    assert np.quantile(error, 0.99) < 1e-3


def test_defaults_match_cv2(place, pair):
    ours = cv.calcOpticalFlowFarneback(*map(place.put, pair), None, **DEFAULTS)
    assert_close(place.get(ours), cv2.calcOpticalFlowFarneback(*pair, None, **DEFAULTS))


@pytest.mark.parametrize(
    "change",
    [
        {"pyr_scale": 0.8},
        {"pyr_scale": 0},
        {"levels": 0},
        {"winsize": 8},
        {"winsize": 151},
        {"iterations": 0},
        {"iterations": 1},
        {"poly_n": 7, "poly_sigma": 1.5},
        {"poly_n": 3, "poly_sigma": 0},
        {"flags": cv.OPTFLOW_FARNEBACK_GAUSSIAN, "winsize": 20},
    ],
    ids=str,
)
def test_each_option_matches_cv2(pair, change):
    options = DEFAULTS | change
    assert_close(
        cv.calcOpticalFlowFarneback(*pair, None, **options),
        cv2.calcOpticalFlowFarneback(*pair, None, **options),
    )


@pytest.mark.parametrize("dtype", ["uint16", "float32", "float64"])
def test_other_depths_match_cv2(pair, dtype):
    a, b = (frame.astype(dtype) for frame in pair)
    assert_close(
        cv.calcOpticalFlowFarneback(a, b, None, **DEFAULTS),
        cv2.calcOpticalFlowFarneback(a, b, None, **DEFAULTS),
    )


@pytest.mark.parametrize("levels", [0, 1])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_first_guess_is_used_and_replaced(pair, noise, levels, order):
    options = DEFAULTS | {"flags": cv.OPTFLOW_USE_INITIAL_FLOW, "iterations": 1, "levels": levels}
    guess = noise((*pair[0].shape, 2), "float32") / 300 + 1
    flow = guess.copy(order)
    assert cv.calcOpticalFlowFarneback(*pair, flow, **options) is flow
    assert_close(flow, cv2.calcOpticalFlowFarneback(*pair, guess, **options))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"flags": cv.OPTFLOW_USE_INITIAL_FLOW}, "flow: is None"),
        ({"flags": 8}, "flags"),
        ({"winsize": 0}, "winsize"),
        ({"levels": -1}, "levels"),
        ({"pyr_scale": 1}, "pyr_scale"),
    ],
)
def test_bad_options_are_named(pair, change, message):
    with pytest.raises(ValueError, match=message):
        cv.calcOpticalFlowFarneback(*pair, None, **DEFAULTS | change)
