import pickle

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from foveal import cv

INTERPOLATIONS = ["INTER_NEAREST", "INTER_LINEAR", "INTER_CUBIC", "INTER_LANCZOS4"]
DTYPES = ["uint8", "uint16", "int16", "float32", "float64"]
VALUE = (10, 200, 33.3, 4)
SIZE = 96, 24  # cv2 rounds differently in what is left of a row after whole vectors.
MATRIX = np.array([[1.7123, 0.1371, 3.3217], [-0.0512, 0.7871, 2.777], [1.3e-3, 2.1e-3, 1.01]])
ROWS, COLUMNS = np.mgrid[: SIZE[1], : SIZE[0]].astype("float32")

# Smooth above, and scattered below.
X, Y = COLUMNS * 0.55 + ROWS * 0.03 - 1.3, ROWS * 1.9 + COLUMNS * 0.07 + 2.2
X[12:], Y[12:] = np.random.default_rng(0).uniform(-12, 52, (2, 12, SIZE[0]))
FIXED = cv2.convertMaps(X, Y, cv2.CV_16SC2)

WARPS = {
    "planes": lambda cv, src, flags, *rest: cv.remap(src, X, Y, flags, *rest),
    "pairs": lambda cv, src, flags, *rest: cv.remap(src, np.dstack([X, Y]), None, flags, *rest),
    "fixed": lambda cv, src, flags, *rest: cv.remap(src, *FIXED, flags, *rest),
    "relative": lambda cv, src, flags, *rest: cv.remap(
        src, X - COLUMNS, Y - ROWS, flags | cv.WARP_RELATIVE_MAP, *rest
    ),
    "affine": lambda cv, src, flags, dst, *rest: cv.warpAffine(
        src, MATRIX[:2], SIZE, dst, flags, *rest
    ),
    "perspective": lambda cv, src, flags, dst, *rest: cv.warpPerspective(
        src, MATRIX, SIZE, dst, flags, *rest
    ),
}


def assert_same(got, expected):
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    assert_array_equal(got, expected)


def assert_close(got, expected):
    tolerance = 1 if got.dtype.kind in "ui" else 1e-6 * abs(expected).max()
    assert_allclose(got.astype("float64"), expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", INTERPOLATIONS)
@pytest.mark.parametrize("form", WARPS)
def test_warps_match_cv2(noise, form, name, dtype):
    flags = getattr(cv, name)
    for channels in range(1, 6 if flags <= cv.INTER_LINEAR else 5):
        src = noise((40, 45, channels), dtype)
        is_close = name == "INTER_CUBIC" and (channels == 2 or dtype in ("int16", "float64"))
        # Near an edge, cv2's CUBIC cuts the fractions off float64.
        theirs = src.astype("float32") if is_close and dtype == "float64" else src
        for border in range(cv.BORDER_TRANSPARENT):
            got = WARPS[form](cv, src, flags, None, border, VALUE)
            expected = WARPS[form](cv2, theirs, flags, None, border, VALUE)
            if name == "INTER_CUBIC" and border == cv.BORDER_CONSTANT and dtype == "float32":
                assert_close(got, expected)  # Wholly outside, cv2 blends the value with itself.
            else:
                (assert_close if is_close else assert_same)(got, expected)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("name", ["INTER_NEAREST", "INTER_LINEAR", "INTER_LANCZOS4"])
def test_transparent_matches_cv2_where_that_does_not_blend_dst_in(noise, name, dtype):
    src, dst = noise((40, 45, 3), dtype), noise((*SIZE[::-1], 3), dtype)
    got, expected = (
        each.remap(src, *FIXED, getattr(cv, name), dst.copy(), cv.BORDER_TRANSPARENT)
        for each in (cv, cv2)
    )
    (assert_close if name == "INTER_LINEAR" else assert_same)(got, expected)


@pytest.mark.parametrize("flags", [cv.INTER_LINEAR, cv.INTER_CUBIC])
def test_transparent_keeps_dst_outside_and_zeroes_a_new_one(flags):
    src, x = np.full((4, 4), 40, "uint8"), np.float32([[-5, -0.5, 1]])
    dst = np.full((1, 3), 200, "uint8")
    assert cv.remap(src, x, np.ones_like(x), flags, dst, cv.BORDER_TRANSPARENT) is dst
    assert dst.tolist() == [[200, 200, 40]]
    made = cv.remap(src, x, np.ones_like(x), flags, borderMode=cv.BORDER_TRANSPARENT)
    assert made.tolist() == [[0, 0, 40]]


@pytest.mark.parametrize("dtype", ["uint8", "int16"])
@pytest.mark.parametrize("matrix", [[[1, 0, 0.5], [0, 1, -1.5]], [[0.5, 0, 0], [0, 2, 1 / 64]]])
@pytest.mark.parametrize("flags", [0, 1, 4])
def test_ties_go_as_in_cv2(noise, dtype, matrix, flags):
    src, matrix = noise((40, 45), dtype), np.float64([*matrix, [0, 0, 1]])
    flags |= cv.WARP_INVERSE_MAP
    for name, rows in ("warpAffine", 2), ("warpPerspective", 3):
        assert_same(*(getattr(x, name)(src, matrix[:rows], SIZE, flags=flags) for x in (cv, cv2)))


@pytest.mark.parametrize("flags", [cv.INTER_LINEAR, cv.INTER_CUBIC, cv.INTER_LANCZOS4])
def test_floats_stand_in_for_doubles_at_full_size(noise, flags):
    src = noise((200, 4000), "int16")
    matrix = np.array([[0.98, 0.21, 9.1], [0.003, 0.97, 1.3], [1.1e-5, -2e-5, 1]])
    for name, rows in ("warpAffine", 2), ("warpPerspective", 3):
        got, expected = (getattr(x, name)(src, matrix[:rows], None, flags=flags) for x in (cv, cv2))
        assert (abs(got.astype(int) - expected) > 1).mean() < 1e-4


def test_the_matrix_stays_on_the_host(noise, place):
    src = noise((2, 40, 45, 3))
    got = place.get(cv.warpAffine(place.put(src), MATRIX[:2].tolist(), SIZE))
    assert_same(got, np.stack([cv2.warpAffine(each, MATRIX[:2], SIZE) for each in src]))


def test_one_map_serves_a_batch(noise, place):
    src = noise((3, 40, 45, 1))
    got = place.get(cv.remap(place.put(src), place.put(X), place.put(Y), cv.INTER_AREA))
    assert_same(got[..., 0], np.stack([cv2.remap(each, X, Y, cv.INTER_AREA) for each in src]))


def test_cv2s_other_ways_to_call(noise):
    src = noise((32, 64, 3))
    for maps in FIXED[::-1], (FIXED[0], None):
        assert_same(cv.remap(src, *maps, 0), cv2.remap(src, *maps, 0))
    assert_same(cv.remap(src, np.dstack([X, Y]), np.array([]), 0), cv2.remap(src, X, Y, 0))
    matrix = np.asfortranarray(MATRIX[:2], "float32")
    expected = cv2.warpAffine(src, matrix, None, borderValue=255)
    flags = cv.INTER_LINEAR | cv.WARP_FILL_OUTLIERS
    assert_same(
        cv.warpAffine(src, matrix, np.array([64, 32]), src, flags, borderValue=255, hint=1),
        expected,
    )


@pytest.mark.parametrize("kind", [0, cv.CV_16SC2, cv.CV_32FC1, cv.CV_32FC2])
@pytest.mark.parametrize("nearest", [False, True])
@pytest.mark.parametrize("maps", [(X, Y), (np.dstack([X, Y]), None), FIXED])
def test_convert_maps_matches_cv2(maps, kind, nearest):
    got = cv.convertMaps(*maps, kind, nninterpolation=nearest)
    # Only fixed point heeds the option, and cv2 can crash if it is given with CV_32FC1.
    is_fixed = got[0].dtype == "int16"
    expected = cv2.convertMaps(*maps, kind, nninterpolation=nearest and is_fixed)
    assert_same(got[0], expected[0])
    if expected[1] is None:
        assert got[1] is None
    else:
        assert_same(got[1], expected[1])


def test_matrices_match_cv2(noise):
    assert_same(*(x.getRotationMatrix2D((100.1, 50.7), 33.3, 1.2) for x in (cv, cv2)))
    assert_same(*(x.invertAffineTransform(MATRIX[:2]) for x in (cv, cv2)))
    assert_same(*(x.invertAffineTransform(np.ones((2, 3), "float32")) for x in (cv, cv2)))
    for _ in range(20):
        points = noise((2, 4, 1, 2), "float32")
        three = points[:, :3]
        assert_allclose(cv.getAffineTransform(*three), cv2.getAffineTransform(*three), 1e-9, 1e-9)
        matrix = cv.getPerspectiveTransform(*points)
        assert matrix[2, 2] == 1
        assert_allclose(
            cv2.perspectiveTransform(points[0].astype(float), matrix), points[1], 0, 1e-7
        )
        assert_allclose(matrix, cv2.getPerspectiveTransform(*points), 1e-3)  # Which forms floats.


@pytest.mark.parametrize("dtype", [*DTYPES, "int8", "int32", "int64", "float16", ">f8"])
def test_a_matrix_may_have_any_dtype_and_layout(dtype):
    matrix = np.array([[2, 1, 3], [1, 4, 5]], dtype) * (1 if dtype[0] == "u" else -1)
    expected = cv2.invertAffineTransform(matrix.astype(float))
    spaced = np.repeat(matrix, 2, axis=1)[:, ::2]
    for form in (matrix, np.asfortranarray(matrix), spaced, matrix[:, None], list(matrix)):
        assert_allclose(cv.invertAffineTransform(form), expected, 1e-6)
    unpickled = cv.invertAffineTransform(pickle.loads(pickle.dumps(matrix, protocol=4)))
    assert_allclose(unpickled, expected, 1e-6)
    assert unpickled.dtype == ("float32" if dtype == "float32" else "float64")


IMAGE, LINE = np.zeros((4, 4), "uint8"), [[0, 0], [1, 1], [2, 2], [5, 1]]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cv.warpAffine(IMAGE, MATRIX[:2], (0, 0)), ValueError, "dsize: 0x0 is empty"),
        (lambda: cv.warpPerspective(IMAGE, MATRIX, (5, -1)), ValueError, "dsize: 5x-1 is empty"),
        (lambda: cv.warpAffine(IMAGE, MATRIX[:2], (4.0, 4)), TypeError, "dsize: must be"),
        (lambda: cv.warpAffine(IMAGE, MATRIX, SIZE), ValueError, "M: must be 2x3"),
        (lambda: cv.warpPerspective(IMAGE, None, SIZE), TypeError, "M: must be 3x3"),
        (lambda: cv.warpAffine(IMAGE, ["abc", "def"], SIZE), ValueError, "M: must be 2x3"),
        (lambda: cv.warpAffine(IMAGE, [[1, 0, None]] * 2, SIZE), ValueError, "M: must be 2x3"),
        (lambda: cv.warpAffine(IMAGE, MATRIX[:, :2], SIZE), ValueError, "M: must be 2x3"),
        (lambda: cv.warpAffine(IMAGE, MATRIX[:2], SIZE, flags=6), ValueError, "flags:"),
        (lambda: cv.warpAffine(IMAGE, MATRIX[:2], SIZE, flags=33), NotImplementedError, "flags:"),
        (lambda: cv.warpAffine(IMAGE, MATRIX[:2], SIZE, hint=3), NotImplementedError, "hint:"),
        (lambda: cv.remap(IMAGE, X[:0], Y[:0], 1), ValueError, "map1: is empty"),
        (lambda: cv.remap(IMAGE, X.astype(float), Y, 1), TypeError, "map1: is f64"),
        (lambda: cv.remap(IMAGE, X, Y[1:], 1), ValueError, "map2: is 96x23"),
        (lambda: cv.remap(IMAGE.astype("int32"), X, Y, 1), TypeError, "src: is s32"),
        (lambda: cv.convertMaps(X, Y, cv.CV_8UC3), NotImplementedError, "dstmap1type:"),
        (lambda: cv.getAffineTransform(LINE[:3], LINE[1:]), ValueError, "src: three of its"),
        (lambda: cv.getPerspectiveTransform(LINE, LINE[1:]), ValueError, "dst: must be 4x2"),
        (lambda: cv.getRotationMatrix2D(3, 0, 1), TypeError, "center:"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
