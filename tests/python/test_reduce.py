"""Every reduction against cv2, on seeded random arguments. test_sum.py has more on sumElems."""

import cv2
import numpy as np
import pytest
from draws import ALL, INTEGERS, Draw, call, call_cv2, call_foveal, draws
from numpy.testing import assert_array_equal

import foveal
from foveal import cv

NORMS = [cv.NORM_INF, cv.NORM_L1, cv.NORM_L2, cv.NORM_L2SQR]
BIT_NORMS = [cv.NORM_HAMMING, cv.NORM_HAMMING2]


def masked(d):
    return call(d.image(), mask=d.pick([None, d.mask(), d.mask(), np.zeros(d.size, "uint8")]))


def one_norm(d):
    return call(d.image(), d.pick(NORMS), d.pick([None, d.mask()]))


def two_norm(d):
    kind = d.pick(NORMS) | d.pick([0, cv.NORM_RELATIVE])
    return call(d.image(), d.image(), kind, d.pick([None, d.mask()]))


def bit_norm(d):
    return call(*(d.image() for _ in range(d.pick([1, 2]))), d.pick(BIT_NORMS))


# The function, its arguments, its channel counts, and the relative tolerance.
CASES = {
    "sumElems": ("sumElems", lambda d: call(d.image()), (1, 2, 3, 4), 1e-6),
    "mean": ("mean", masked, (1, 2, 3, 4), 1e-6),
    "meanStdDev": ("meanStdDev", masked, (1, 2, 3, 4, 9), 1e-6),
    "countNonZero": ("countNonZero", lambda d: call(d.image()), (1,), 0),
    "minMaxLoc": ("minMaxLoc", masked, (1,), 0),
    "norm of one": ("norm", one_norm, (1, 2, 3, 4, 5), 1e-6),
    "norm of two": ("norm", two_norm, (1, 2, 3, 4, 5), 1e-6),
}


def structure(result):
    if isinstance(result, np.ndarray):
        return result.shape, result.dtype
    return tuple(map(structure, result)) if isinstance(result, tuple) else type(result)


def numbers(result):
    parts = result if isinstance(result, tuple) else [result]
    return np.concatenate([np.ravel(part) for part in parts]).astype("float64")


def difference(name, arguments, place=None):
    """Over the largest number, or over 1 where a sum cancels to less."""
    expected = call_cv2(name, *arguments)
    got = call_foveal(name, *arguments, place)
    assert structure(got) == structure(expected)
    return np.abs(numbers(got) - numbers(expected)).max() / np.abs(numbers(expected)).max(initial=1)


@pytest.mark.parametrize("dtype", ALL)
@pytest.mark.parametrize("case", CASES)
def test_matches_cv2(case, dtype):
    name, arguments, channels, tolerance = CASES[case]
    if (case, dtype) == ("norm of two", "int16"):
        tolerance = 2e-4  # cv2's error, with IPP. The next test shows that we have none.
    for draw in draws(case, dtype, channels, rounds=60 // len(channels)):
        assert difference(name, arguments(draw)) <= tolerance


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_norms_are_exact(dtype):
    for draw in draws("exact", dtype):
        a, b = draw.image(), draw.image()
        assert cv.norm(a, b, cv.NORM_L2SQR) == ((a.astype("int64") - b) ** 2).sum()


@pytest.mark.parametrize("case", ["meanStdDev", "minMaxLoc", "norm of two"])
def test_matches_cv2_on_devices(place, case):
    name, arguments, _, tolerance = CASES[case]
    assert difference(name, arguments(Draw(1, "uint8", 1)), place) <= tolerance


def test_hamming_norms_match_cv2():
    for draw in draws("bits", "uint8", (1,), rounds=40):
        assert difference("norm", bit_norm(draw)) == 0


def test_a_hamming_norm_takes_any_non_zero_mask():
    # cv2 ands the mask's bits with the image's, and gives 10.
    assert cv.norm(np.full((2, 5), 7, "uint8"), cv.NORM_HAMMING, np.ones((2, 5), "uint8")) == 30


def test_norm_takes_both_forms_by_keyword(noise):
    a, b, mask = noise((5, 9)), noise((5, 9)), noise((5, 9)) & 1
    for keywords in ({}, {"normType": 2}, {"mask": mask}, {"src2": b}, {"src2": b, "normType": 1}):
        assert cv.norm(a, **keywords) == pytest.approx(cv2.norm(a, **keywords))
    assert cv.norm(a, np.int32(cv.NORM_L1)) == cv.norm(a, cv.NORM_L1 | cv.NORM_RELATIVE) == a.sum()


@pytest.mark.parametrize("dtype", ALL)
def test_min_max_idx_gives_rows_then_columns(dtype):
    for draw in draws("minMaxIdx", dtype, rounds=4):
        src = draw.image()
        first, last = (np.unravel_index(at, src.shape)[:2] for at in (src.argmin(), src.argmax()))
        assert cv.minMaxIdx(src) == (src.min(), src.max(), first, last)


@pytest.mark.parametrize("dtype", [*ALL, "float16"])
def test_dot_sums_all_products(dtype):
    for draw in draws("dot", dtype, rounds=4):
        a, b = draw.image(), draw.image()
        products = a.astype("float64") * b
        assert abs(foveal.dot(a, b) - products.sum()) <= 1e-12 * np.abs(products).sum()


def test_mean_std_dev_fills_the_arrays_that_it_is_given(noise):
    src, mean, deviation = noise((5, 9, 3)), np.zeros((3, 1)), np.zeros((3, 1))
    got = cv.meanStdDev(src, mean, deviation)
    assert got[0] is mean
    assert got[1] is deviation
    np.testing.assert_allclose(got, cv2.meanStdDev(src))


def test_a_batch_gives_a_list(noise):
    batch = noise((3, 5, 9, 1))
    assert cv.minMaxLoc(batch) == [cv2.minMaxLoc(each) for each in batch]
    assert cv.sumElems(batch[:1]) == [cv2.sumElems(batch[0])]
    assert_array_equal(cv.countNonZero(batch), np.count_nonzero(batch, axis=(1, 2, 3)))
