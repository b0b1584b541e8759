import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal

DTYPES = ["uint8", "int8", "uint16", "int16", "int32", "float16", "float32", "float64"]


def converted(array, dtype, alpha=1, beta=0):
    """Exact for the scales used here, which are powers of two."""
    values = array.astype("float64") * alpha + beta
    if np.dtype(dtype).kind != "f":
        values = np.rint(values).clip(np.iinfo(dtype).min, np.iinfo(dtype).max)
    return values.astype(dtype)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_converts_both_ways(noise, dtype):
    narrow, any_depth = noise((9, 21), "int16"), noise((9, 21), dtype)
    got = foveal.convert(narrow, dtype, 0.125, 3)
    assert_array_equal(got, converted(narrow, dtype, 0.125, 3), strict=True)
    assert_array_equal(foveal.convert(any_depth, "int16"), converted(any_depth, "int16"))


def test_scales_and_shifts(place, noise):
    src = noise((17, 33, 3))
    got = place.get(foveal.convert(place.put(src), "float32", alpha=1 / 256, beta=-0.5))
    assert_array_equal(got, converted(src, "float32", 1 / 256, -0.5), strict=True)


def test_rounds_half_to_even_and_saturates(place):
    src = np.array([[0.5, 1.5, 2.5, -7, 3e9, np.inf, np.nan]], "float32")
    got = place.get(foveal.convert(place.put(src), "uint8"))
    assert got.tolist() == [[0, 2, 2, 0, 255, 255, 0]]


@pytest.mark.parametrize("shape", [(7,), (1, 7), (7, 1), (4, 7, 1), (4, 7, 5)])
def test_keeps_the_shape(noise, shape):
    src = noise(shape)
    assert_array_equal(foveal.convert(src, "int32"), src.astype("int32"), strict=True)


@pytest.mark.parametrize("dtype", ["float32", "f4", np.float32, np.dtype("float32")], ids=repr)
def test_takes_any_spelling_of_a_dtype(noise, dtype):
    assert foveal.convert(noise((2, 2)), dtype).dtype == np.float32


@pytest.mark.parametrize("dtype", ["int64", "bool", ">f4", "nonsense", None, []], ids=repr)
def test_refuses_other_dtypes(noise, dtype):
    with pytest.raises(TypeError, match=r"^dtype: .* is not uint8"):
        foveal.convert(noise((2, 2)), dtype)


def test_writes_only_the_view_given_as_dst(place, noise):
    src, expected = noise((5, 16, 3)), np.zeros((9, 24, 3), "float32")
    parent = place.put(expected.copy())
    dst = parent[2:7, 4:20]
    assert foveal.convert(place.put(src), "float32", dst=dst) is dst
    expected[2:7, 4:20] = src
    assert_array_equal(place.get(parent), expected)


def test_works_in_place(noise):
    image = noise((5, 16))
    expected = 255 - image
    foveal.convert(image, "uint8", -1, 255, image)
    assert_array_equal(image, expected)
