"""What all functions share: reading arrays and arguments, and refusing bad ones."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal
from foveal import cv


def read_only(array):
    array.flags.writeable = False
    return array


def misaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "crop": lambda a: a[2:9, 3:11],
    "every other row": lambda a: a[::2],
    "every other column": lambda a: a[:, ::2],
    "upside down": lambda a: a[::-1],
    "mirrored": lambda a: a[:, ::-1],
    "channels reversed": lambda a: a[..., ::-1],
    "one channel": lambda a: a[..., 1],
    "one column": lambda a: a[:, 0, 0],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "repeated row": lambda a: np.broadcast_to(a[0], a.shape),
    "repeated value": lambda a: np.broadcast_to(a[0, 0, 0], a.shape),
    "read-only": read_only,
    "misaligned": misaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_reads_any_layout(noise, layout):
    src = LAYOUTS[layout](noise((12, 14, 3), "int16"))
    assert_array_equal(foveal.convert(src, "int32"), src.astype("int32"), strict=True)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_uploads_any_layout(noise, device, layout):
    src = LAYOUTS[layout](noise((12, 14, 3), "int16"))
    assert_array_equal(foveal.upload(src, device).numpy(), src, strict=True)


@pytest.mark.parametrize(
    ("src", "error", "message"),
    [
        ([[1, 2]], TypeError, "must be a NumPy array or a foveal.Image, not list"),
        (None, TypeError, "must be a NumPy array or a foveal.Image, not NoneType"),
        (np.zeros((2, 2), "int64"), TypeError, "its dtype must be uint8"),
        (np.zeros((2, 2), ">u2"), TypeError, "its dtype must be uint8"),
        (np.zeros((2, 2), "datetime64[s]"), TypeError, "its dtype must be uint8"),
        (np.zeros((), "uint8"), ValueError, "has 0 axes"),
        (np.zeros((2, 2, 2, 2, 2), "uint8"), ValueError, "has 5 axes"),
        (np.zeros((0, 2), "uint8"), ValueError, "is empty"),
        (np.zeros((1, 1, 513), "uint8"), ValueError, "has 513 channels"),
        (np.broadcast_to(np.uint8(0), (2**31, 1)), ValueError, "has an axis of 2"),
    ],
)
def test_names_the_fault_of_a_bad_input(src, error, message):
    with pytest.raises(error, match=f"^src: {message}"):
        foveal.convert(src, "float32")


@pytest.mark.parametrize(
    ("dst", "error", "message"),
    [
        (np.zeros((4, 5), "float32"), ValueError, "is 5x4x1, but must be 6x4x1"),
        (np.zeros((4, 6), "uint8"), TypeError, "is uint8, but must be float32"),
        (read_only(np.zeros((4, 6), "float32")), ValueError, "is read-only"),
        (np.zeros((4, 10), "float32")[:, ::2], ValueError, "is 5x4x1, but must be 6x4x1"),
    ],
)
def test_leaves_a_bad_dst_untouched(dst, error, message):
    with pytest.raises(error, match=f"^dst: {message}"):
        foveal.convert(np.ones((4, 6), "uint8"), "float32", dst=dst)
    assert not dst.any()


def test_refuses_a_dst_that_partly_overlaps(noise):
    image = noise((8, 8))
    with pytest.raises(ValueError, match=r"^dst: overlaps src"):
        foveal.convert(image[1:], "uint8", 2, dst=image[:-1])


def test_takes_keywords_in_any_order():
    got = foveal.convert(beta=1, dst=None, dtype="int16", alpha=-2, src=np.ones(2, "uint8"))
    assert got.tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("args", "keywords", "message"),
    [
        ((), {}, r"resize\(\) needs the argument 'dsize'"),
        (((2, 2),), {"dsize": (2, 2)}, r"resize\(\) got 'dsize' twice"),
        (((2, 2),), {"hint": 0}, r"Foveal's resize\(\) has no argument 'hint'"),
        (((2, 2), None, 0, 0, 1, 0), {}, "takes at most 6 arguments, not 7"),
        (((2, 2),), {f"k{i}": 0 for i in range(40)}, "too many arguments"),
        (((2, 2),), {"fx": "2"}, "fx: must be a number, not str"),
        (((2, 2),), {"interpolation": 1.0}, "interpolation: must be an integer, not float"),
    ],
)
def test_explains_a_wrong_call(noise, args, keywords, message):
    with pytest.raises(TypeError, match=message):
        cv.resize(noise((4, 4)), *args, **keywords)


def test_refuses_an_integer_too_large_for_c(noise):
    with pytest.raises(ValueError, match=r"^dsize: 4294967298 is out of range"):
        cv.resize(noise((4, 4)), (2**32 + 2, 2))


@pytest.mark.parametrize("layout", ["crop", "mirrored"])
def test_keeps_no_references(noise, layout):
    src = LAYOUTS[layout](noise((12, 14)))
    dst = np.empty(src.shape, "int16")
    before = sys.getrefcount(src), sys.getrefcount(dst)
    foveal.convert(src, "int16", dst=dst)
    with pytest.raises(TypeError):
        foveal.convert(src, "int32", dst=dst)
    assert (sys.getrefcount(src), sys.getrefcount(dst)) == before
    fresh = foveal.convert(src, "int16")
    assert sys.getrefcount(fresh) == before[1]
