import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from foveal import cv

DTYPES = ["uint8", "int8", "uint16", "int16", "int32", "float16", "float32", "float64"]
BORDERS = ["CONSTANT", "REPLICATE", "REFLECT", "WRAP", "REFLECT_101"]

CALLS = {
    **{f"flip {k}": lambda m, a, k=k: m.flip(a, k) for k in (-3, 0, 2)},
    **{f"rotate {k}": lambda m, a, k=k: m.rotate(a, k) for k in range(3)},
    "transpose": lambda m, a: m.transpose(a),
    "repeat": lambda m, a: m.repeat(a, 2, 3),
    **{
        name: lambda m, a, name=name: m.copyMakeBorder(
            a, 3, 50, 200, 1, getattr(m, f"BORDER_{name}"), value=(1.5, 300, -2)
        )
        for name in BORDERS
    },
    "split": lambda m, a: m.split(a)[-1],
    "merge one": lambda m, a: m.merge([a]),
}


def assert_same(got, expected):
    assert_array_equal(got, expected, strict=True)


@pytest.mark.parametrize("name", CALLS)
def test_matches_cv2_in_every_depth(noise, name):
    for dtype in DTYPES:
        for channels in range(1, 5):
            src = noise((21, 67, channels), dtype)
            assert_same(CALLS[name](cv, src), CALLS[name](cv2, src))


@pytest.mark.parametrize("shape", [(1,), (6,), (1, 1), (1, 6), (6, 1), (1, 1, 3)], ids=str)
def test_gives_the_shapes_that_cv2_does(noise, shape):
    src = noise(shape)
    for call in CALLS.values():
        assert_same(call(cv, src), call(cv2, src))


@pytest.mark.parametrize("name", ["flip -3", "rotate 0", "repeat", "REFLECT", "split"])
def test_runs_where_its_input_is(place, noise, name):
    src = noise((21, 67, 3))
    assert_same(place.get(CALLS[name](cv, place.put(src))), CALLS[name](cv2, src))


@pytest.mark.parametrize("name", CALLS)
def test_takes_batches_and_views(noise, name):
    batch = noise((3, 20, 30, 3))[::-1, ::-2, 3:]
    expected = [np.atleast_3d(CALLS[name](cv2, image.copy())) for image in batch]
    assert_same(CALLS[name](cv, batch), np.stack(expected))


@pytest.mark.parametrize("name", ["flip -3", "flip 0", "rotate 2", "REFLECT", "split"])
def test_streams_what_outgrows_the_cache(noise, name):
    src = np.tile(noise((101, 2803, 3)), (25, 1, 1))
    assert np.array_equal(CALLS[name](cv, src), CALLS[name](cv2, src))


@pytest.mark.parametrize("code", [-1, 0, 1])
def test_flips_in_place(noise, code):
    image = noise((35, 67, 3))
    expected = cv2.flip(image, code)
    assert cv.flip(image, code, image) is image
    assert_same(image, expected)


def test_transposes_a_square_in_place(noise):
    image = noise((300, 300, 3))
    expected = cv2.transpose(image)
    assert_same(cv.transpose(image, image), expected)


def test_turns_more_channels_than_cv2_does(noise):
    src = noise((5, 6, 200))
    assert_same(cv.transpose(src), src.transpose(1, 0, 2))
    assert_same(cv.rotate(src, cv.ROTATE_90_COUNTERCLOCKWISE), np.rot90(src))


@pytest.mark.parametrize("channels", [2, 3, 4, 11, 12, 13, 512])
def test_splits_and_merges_any_number_of_channels(noise, channels):
    src = noise((5, 70, channels), "uint16")
    planes = cv.split(src)
    assert type(planes) is tuple
    assert_same(np.stack(planes, axis=2), src)
    assert_same(cv.merge(planes), src)


def test_merges_images_of_several_channels(place, noise):
    parts = [noise((9, 70, 3)), noise((9, 70))]
    assert_same(place.get(cv.merge([place.put(part) for part in parts])), cv2.merge(parts))


def test_takes_an_array_of_planes_for_a_sequence(noise):
    src, planes = noise((4, 5, 3)), np.zeros((3, 4, 5), "uint8")
    cv.split(src, planes)
    assert_same(planes, src.transpose(2, 0, 1))
    assert_same(cv.merge(planes), src)


def test_split_fills_the_planes_that_it_is_given(noise):
    src, green = noise((4, 5, 3)), np.zeros((4, 10), "uint8")[:, ::2]
    assert cv.split(src, [None, green, None])[1] is green
    assert_same(green, src[..., 1])


A = np.zeros((4, 5), "uint8")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cv.rotate(A, 3), NotImplementedError, "rotateCode: "),
        (lambda: cv.transpose(A, A), ValueError, "dst: is 5x4x1, but must be 4x5x1"),
        (lambda: cv.flip(A[:, :4], 1, A[:, 1:]), ValueError, "dst: overlaps src"),
        (lambda: cv.repeat(A, 0, 1), ValueError, "ny: is 0"),
        (lambda: cv.repeat(A, 1, 2**30), ValueError, "dst: would have an axis"),
        (lambda: cv.copyMakeBorder(A, 0, -1, 0, 0, 0), ValueError, "bottom: is -1"),
        (lambda: cv.copyMakeBorder(A, 0, 0, 2**31 - 1, 9, 0), ValueError, "dst: would have"),
        (lambda: cv.copyMakeBorder(A, 1, 1, 1, 1, 5), ValueError, "borderType: "),
        (lambda: cv.split(A, [A, A]), ValueError, "mv: has 2 images, but m has 1"),
        (lambda: cv.merge(5), TypeError, "mv: must be a sequence"),
        (lambda: cv.merge([]), ValueError, "mv: has 0 images"),
        (lambda: cv.merge([A] * 513), ValueError, "mv: has 513 images"),
        (lambda: cv.merge([np.zeros((1, 1, 300))] * 2), ValueError, "mv: has 600 channels"),
        (lambda: cv.merge([A] * 20 + [None]), TypeError, "mv: must be a NumPy array"),
        (lambda: cv.merge([A, A[1:]]), ValueError, r"mv\[1\]: is 5x3, but must be 5x4"),
        (lambda: cv.merge([A, A.view("int8")]), TypeError, r"mv\[1\]: is s8"),
    ],
)
def test_errors_name_the_argument(call, error, message):
    with pytest.raises(error, match=f"^{message}"):
        call()
