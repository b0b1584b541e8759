"""Inputs on which OpenCV or a GPU port of it has gone wrong. The values come from arithmetic."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import foveal
from foveal import cv


def row(value, dtype, width=67):
    """By default wide enough for both a vector loop and its tail."""
    return np.full((1, width), value, dtype)


def test_multiply_saturates_past_int32():
    assert (cv.multiply(row(50000, "uint16"), row(47000, "uint16")) == 65535).all()
    assert (cv.multiply(row(-32000, "int16"), -70000) == 32767).all()
    assert (cv.multiply(row(40000, "int32"), row(40000, "int32"), scale=2) == 2**31 - 1).all()


def test_convert_clamps_before_it_rounds():
    src = np.tile(np.array([0.5, 1.5, 2.5, 3e9, np.inf, np.nan], "float32"), 12)
    assert foveal.convert(src, "uint8").tolist() == [0, 2, 2, 255, 255, 0] * 12
    assert cv.convertScaleAbs(-src).tolist() == [0, 2, 2, 255, 255, 0] * 12


def test_int64_is_refused_and_not_wrapped():
    with pytest.raises(TypeError, match=r"^src: its dtype"):
        foveal.convert(row(2**32 + 7, "int64"), "uint8")


def test_mixed_integers_over_zero_give_zero():
    assert not cv.divide(row(9, "int16"), row(0, "uint8"), dtype=cv.CV_16S).any()
    assert not cv.divide(row(9, "float32"), row(0, "uint8"), dtype=cv.CV_32S).any()
    assert not cv.divide(-3, row(0, "int16")).any()
    assert not cv.divide(row(9, "int8"), 0).any()


@pytest.mark.parametrize("width", [3, 67])
def test_floats_over_zero_follow_ieee(width):
    zeros = row(0, "float64", width)
    assert_array_equal(cv.divide(zeros + 3, zeros), zeros + np.inf)
    assert_array_equal(cv.divide(zeros, zeros), zeros + np.nan)


def test_compare_meets_the_scalar_as_it_is():
    assert not cv.compare(row(255, "uint8"), 256, cv.CMP_GE).any()
    assert not cv.compare(row(7, "uint8"), 7.5, cv.CMP_GE).any()


def test_nan_is_unequal_to_itself():
    nans = row(np.nan, "float32")
    assert (cv.compare(nans, nans, cv.CMP_NE) == 255).all()
    assert not cv.compare(nans, nans, cv.CMP_EQ).any()


def test_threshold_is_strict_to_the_last_bit():
    above = np.nextafter(np.float32(1000.5), np.float32(2000))
    src = np.tile(np.array([1000.5, above], "float32"), 34)
    assert cv.threshold(src, 1000.5, 0, cv.THRESH_TOZERO)[1].tolist() == [0, above] * 34


def test_a_threshold_below_the_depth_saturates():
    assert (cv.threshold(row(5, "int16"), -70000, 0, cv.THRESH_TRUNC)[1] == -32768).all()


def test_a_negative_power_of_an_integer_rounds_half_to_even():
    assert cv.pow(np.array([-2, -1, 1, 2, 3], "int16"), -1).tolist() == [0, -1, 1, 0, 0]


@pytest.mark.parametrize("unit", [1e-21, 1e20])
def test_magnitude_keeps_its_range(unit):
    got = cv.magnitude(row(3 * unit, "float32"), row(4 * unit, "float32"))
    assert_allclose(got, 5 * unit, rtol=1e-6)


def test_phase_stays_under_a_full_turn():
    got = cv.phase(row(1, "float32"), row(-1e-9, "float32"), angleInDegrees=True)
    assert ((got == 0) | ((got > 359.99) & (got < 360))).all()


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_log_and_exp_of_special_values(dtype):
    src = np.tile(np.array([0, -1, np.inf], dtype), 23)
    assert_array_equal(cv.log(src), [-np.inf, np.nan, np.inf] * 23)
    assert np.isnan(cv.exp(row(np.nan, dtype))).all()


@pytest.mark.parametrize("shape", [(1,), (3,), (4,), (1, 1), (4, 1), (1, 4), (1, 1, 3)])
def test_a_tiny_array_is_an_array(place, shape):
    a, b = np.full(shape, 200, "uint8"), np.full(shape, 100, "uint8")
    expected = np.full(shape, 255, "uint8")
    assert_array_equal(place.get(cv.add(place.put(a), place.put(b))), expected, strict=True)
    assert_array_equal(cv.add(a, 100), expected, strict=True)
    assert_array_equal(cv.subtract(455, a), expected, strict=True)


def test_a_number_reaches_all_channels_and_a_tuple_its_own():
    src = np.full((2, 5, 3), 7, "uint8")
    assert cv.add(src, 5)[1, 4].tolist() == [12, 12, 12]
    assert cv.add(src, (5,))[1, 4].tolist() == [12, 7, 7]
    assert cv.add(src, np.uint8(5))[1, 4].tolist() == [12, 12, 12]
    assert cv.subtract(np.array([9, 8, 300]), src)[1, 4].tolist() == [2, 1, 255]


def test_int32_sums_do_not_wrap():
    src = row(1_500_000_000, "int32", 6)
    assert (cv.sumElems(src)[0], cv.mean(src)[0]) == (9e9, 1.5e9)


def test_a_norm_s_difference_does_not_wrap():
    assert cv.norm(row(2e9, "int32"), row(-2e9, "int32"), cv.NORM_INF) == 4e9


def test_extremes_of_a_saturated_image():
    assert cv.minMaxLoc(np.full((5, 67), 255, "uint8")) == (255, 255, (0, 0), (0, 0))


def test_extremes_skip_nan():
    src = np.arange(1, 68, dtype="float32")[None]
    src[0, 0] = np.nan
    assert cv.minMaxLoc(src) == (2, 67, (1, 0), (66, 0))


def test_more_than_two_billion_elements():
    # Rows that overlap, each one element on, so that only the very last pixel is the 9.
    height, width = 33000, 66000
    line = np.ones(height + width - 1, "uint8")
    line[-1] = 9
    src = np.lib.stride_tricks.sliding_window_view(line, width)
    assert cv.sumElems(src)[0] == 2178000008
    assert cv.countNonZero(src) == 2178000000
    assert cv.minMaxLoc(src) == (1, 9, (0, 0), (width - 1, height - 1))
