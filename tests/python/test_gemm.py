import itertools

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose

import foveal
from foveal import cv


def assert_close(got, expected):
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    assert_allclose(got, expected, 0, np.abs(expected).max() * 20 * np.finfo(got.dtype).eps)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("parts", [(), (2,)])
def test_matches_cv2(noise, dtype, parts):
    for (m, k, n), flags in itertools.product(
        [(1, 1, 1), (4, 4, 4), (3, 70, 1), (37, 300, 81)], range(8)
    ):
        shapes = zip([(m, k), (k, n), (m, n)], (cv.GEMM_1_T, cv.GEMM_2_T, cv.GEMM_3_T), strict=True)
        a, b, c = (
            noise((shape[::-1] if flags & flag else shape) + parts, dtype) for shape, flag in shapes
        )
        assert_close(
            cv.gemm(a, b, 0.7, c, -90, flags=flags), cv2.gemm(a, b, 0.7, c, -90, flags=flags)
        )


def test_large_views_of_any_layout(noise):
    a, b = noise((500, 520), "float32")[::-1, 3:], noise((517, 490), "float32")[:, :480]
    for left in a, a[::-1]:
        assert_close(cv.gemm(left, b, 1, None, 0), (left.astype(float) @ b).astype("float32"))


def test_runs_where_its_inputs_are(place, noise):
    a, b = noise((5, 7), "float32"), noise((7, 3), "float32")
    assert_close(place.get(foveal.matmul(place.put(a), place.put(b), engine="own")), a @ b)


def test_one_matrix_serves_a_batch(noise):
    a, b = noise((4, 5), "float64"), noise((3, 5, 6, 1), "float64")
    assert_close(foveal.matmul(a, b)[..., 0], a @ b[..., 0])


ONES = np.ones((2, 3), "float32")


@pytest.mark.parametrize(
    ("arguments", "error", "text"),
    [
        ((ONES, ONES, 1, None, 0), ValueError, "src2: gives 2 rows, but must give 3"),
        ((ONES, ONES.T, 1, ONES, 1), ValueError, "src3"),
        ((ONES, ONES.T.astype(float), 1, None, 0), TypeError, "src2"),
        ((ONES.astype("uint8"), ONES.T, 1, None, 0), TypeError, "src1"),
        ((np.ones((2, 2, 3)), np.ones((2, 2, 3)), 1, None, 0), ValueError, "src1: has 3 channels"),
        ((ONES, ONES.T, 1, None, 0, None, 8), ValueError, "flags"),
    ],
)
def test_bad_input_names_the_argument(arguments, error, text):
    with pytest.raises(error, match=text):
        cv.gemm(*arguments)
