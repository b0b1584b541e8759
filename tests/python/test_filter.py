"""Filters beside cv2's. tests/c holds every back end to the CPU's bits."""

import itertools

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from foveal import cv

DTYPES = ["uint8", "uint16", "int16", "float32", "float64"]
SHAPES = [(23, 150), (9, 70, 3), (12, 35, 4), (5, 4, 2), (3, 2, 5), (1, 1)]
BORDERS = [cv.BORDER_CONSTANT, cv.BORDER_REPLICATE, cv.BORDER_REFLECT, cv.BORDER_REFLECT_101]
each_dtype = pytest.mark.parametrize("dtype", DTYPES)


def agree(name, src, *args, exact=True, **options):
    """Not exact is within 1, or for floats a millionth of the largest value in sight."""
    got, expected = (getattr(library, name)(src, *args, **options) for library in (cv, cv2))
    case = f"{name} {src.shape} {src.dtype} {args} {options}"
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype), case
    largest = max(np.abs(expected.astype(float)).max(), np.abs(src.astype(float)).max())
    relative = {"float32": 1e-6, "float64": 1e-12}.get(got.dtype.name)
    tolerance = 0 if exact else relative * largest if relative else 1
    assert_allclose(got.astype(float), expected, 0, tolerance, err_msg=case)


@pytest.fixture
def cases(noise):
    return lambda dtype: [(noise(shape, dtype), border) for shape in SHAPES for border in BORDERS]


@each_dtype
def test_gaussian_blur(cases, dtype):
    exact = dtype in ("uint8", "uint16")
    windows = [((k, k), 0, 0) for k in (1, 3, 5, 7, 9, 11, 31)]
    windows += [
        ((5, 5), 1.1, 0),
        ((3, 9), 0.7, 2),
        ((0, 0), 1.3, 0),
        ((0, 7), 4, 0),
        ((21, 1), 0.4, 0),
    ]
    for (src, border), (size, x, y) in itertools.product(cases(dtype), windows):
        agree("GaussianBlur", src, size, x, sigmaY=y, borderType=border, exact=exact)
        if exact:
            agree("GaussianBlur", src, size, x, sigmaY=y, borderType=cv.BORDER_WRAP)


@each_dtype
def test_box_filter(cases, dtype):
    sizes = [(1, 1), (2, 2), (3, 3), (4, 4), (3, 2), (5, 5), (6, 1), (9, 11), (16, 16), (18, 17)]
    for (src, border), size in itertools.product(cases(dtype), sizes):
        agree("blur", src, size, borderType=border, exact=dtype != "float64")
        agree(
            "boxFilter",
            src,
            -1,
            size,
            None,
            (0, size[1] - 1),
            False,
            border,
            exact=dtype != "float64",
        )
        agree("boxFilter", src, cv.CV_64F, size, borderType=border, exact=False)


def test_every_sum_of_bytes_is_divided_as_in_cv2():
    for area in range(1, 257):
        steps = np.arange(255 * area + area) // area  # Its window's sum grows by 1 a pixel.
        agree("blur", steps.astype("uint8")[None], (area, 1))


def test_box_filter_of_other_depths(noise):
    agree("blur", noise((20, 40), "int16").astype("int32"), (5, 3))
    agree("boxFilter", noise((20, 40)), cv.CV_32S, (17, 19), normalize=False)
    agree("boxFilter", noise((20, 40)), cv.CV_32F, (3, 3))
    agree("blur", noise((70, 80), "uint16"), (33, 21))
    agree("blur", noise((70, 80), "float32"), (41, 23))


@each_dtype
def test_derivatives(cases, dtype):
    is_integer = np.dtype(dtype).kind != "f"
    depths = {"uint8": [-1, cv.CV_16S, cv.CV_32F], "float64": [-1]}.get(dtype, [-1, cv.CV_32F])
    orders = [(1, 0, 1), (0, 2, 1), (1, 0, 3), (0, 1, 3), (1, 1, 3), (2, 1, 5), (1, 0, -1)]
    for (src, border), depth in itertools.product(cases(dtype), depths):
        for dx, dy, size in orders + [(1, 0, 7)] * (dtype == "uint8"):
            agree("Sobel", src, depth, dx, dy, ksize=size, borderType=border, exact=is_integer)
        agree("Scharr", src, depth, 0, 1, borderType=border, exact=is_integer)
        agree("Sobel", src, depth, 1, 0, scale=0.3, delta=7, borderType=border, exact=False)
        for size in (1, 3, 5) if is_integer or src.size > 1 else (1, 3):  # Or all is rounding.
            agree("Laplacian", src, depth, ksize=size, borderType=border, exact=is_integer)
        agree("Laplacian", src, depth, scale=0.25, delta=3, borderType=border, exact=False)


@each_dtype
def test_filters_with_given_weights(cases, noise, dtype):
    for (src, border), (rows, columns) in itertools.product(cases(dtype), [(3, 3), (2, 5), (7, 6)]):
        kernel = noise((rows, columns), "float32") / 900
        options = {"anchor": (1, 0), "delta": 2.5, "borderType": border, "exact": False}
        agree("filter2D", src, -1, kernel, **options)
        agree("sepFilter2D", src, -1, kernel[0], kernel[:, :1], **options)


def test_kernels_may_be_lists_rows_or_integers(noise):
    src, sharpen = noise((9, 12)), [[0, -1, 0], [-1, 5, -1], [0, -1, 0]]
    assert_array_equal(cv.filter2D(src, -1, sharpen), cv2.filter2D(src, -1, np.float32(sharpen)))
    agree("filter2D", src, cv.CV_16S, np.float32([1, 2, -4]))
    agree("erode", src, np.ones(3, "uint8"))
    agree("dilate", src, None)
    agree("dilate", src, None, iterations=0)


@each_dtype
@pytest.mark.parametrize("name", ["erode", "dilate"])
def test_morphology(cases, name, dtype):
    kernels = [np.ones(size, "uint8") for size in [(3, 3), (1, 4), (13, 23)]]
    kernels += [
        cv2.getStructuringElement(shape, (5, 7)) for shape in (cv.MORPH_CROSS, cv.MORPH_ELLIPSE)
    ]
    for (src, border), kernel in itertools.product(cases(dtype), kernels):
        if border == cv.BORDER_CONSTANT and src.shape[2:] == (5,):
            continue  # cv2 reads past its four numbers.
        agree(name, src, kernel, borderType=border)
        agree(
            name,
            src,
            kernel,
            anchor=(2, 0),
            iterations=3,
            borderType=border,
            borderValue=(99, 5, 200, 1),
        )


@pytest.mark.parametrize("dtype", DTYPES[:4])
@pytest.mark.parametrize("size", [1, 3, 5])
def test_median(noise, size, dtype):
    for shape in SHAPES:
        agree("medianBlur", noise(shape, dtype), size)


def test_median_of_every_pattern_of_two_values():
    # A network that is right for these is right for all. Rows are sorted first, so only how many
    # ones each has matters, once one row has been seen in every order.
    counts = np.array(list(itertools.product(range(6), repeat=5)))
    orders = [
        [[bits >> i & 1 for i in range(5)], *[[0] * 5] * 2, *[[1] * 5] * 2] for bits in range(32)
    ]
    windows = np.concatenate([np.arange(5) < counts[..., None], orders]).astype("uint8")
    medians = cv.medianBlur(windows.reshape(-1, 5), 5)[2::5, 2]
    assert_array_equal(medians, windows.sum((1, 2)) >= 13)


def test_kernel_helpers():
    for size, sigma in itertools.product(range(1, 34), [0, -1, 0.6, 5]):
        assert_allclose(
            cv.getGaussianKernel(size, sigma), cv2.getGaussianKernel(size, sigma), 1e-15, 1e-16
        )
    single = cv.getGaussianKernel(7, 1.5, cv.CV_32F)
    assert_array_equal(single, cv2.getGaussianKernel(7, 1.5, cv2.CV_32F), strict=True)
    for orders, normalize in itertools.product(
        [(1, 0, -1), (0, 2, 1), (3, 0, 7), (2, 5, 31)], [False, True]
    ):
        pairs = (library.getDerivKernels(*orders, normalize=normalize) for library in (cv, cv2))
        for got, expected in zip(*pairs, strict=True):
            assert_array_equal(got, expected, strict=True)
    for shape, *size in itertools.product(range(4), range(1, 14), range(1, 14)):
        pair = (library.getStructuringElement(shape, size, (0, -1)) for library in (cv, cv2))
        assert_array_equal(*pair, strict=True)


def test_runs_where_its_input_is_and_in_place(place, noise):
    src = noise((21, 40, 3))
    image = place.put(src.copy())
    assert cv.GaussianBlur(image, (5, 5), 0, image) is image
    assert_array_equal(place.get(image), cv2.GaussianBlur(src, (5, 5), 0))


def test_a_batch_is_its_images(noise):
    batch = noise((3, 9, 20, 3))
    assert_array_equal(cv.blur(batch, (3, 3)), [cv2.blur(image, (3, 3)) for image in batch])


GREY = np.zeros((8, 8), "uint8")


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: cv.GaussianBlur(GREY, (4, 3), 0), ValueError, "ksize: .* 4"),
        (lambda: cv.GaussianBlur(GREY, (3, -3), 1), ValueError, "ksize: .* -3"),
        (lambda: cv.GaussianBlur(GREY, (0, 0), 0), ValueError, "ksize"),
        (lambda: cv.GaussianBlur(GREY, (0, 0), 1e30), ValueError, "sigmaX"),
        (lambda: cv.GaussianBlur(GREY, (3, 3), np.nan), ValueError, "sigmaX"),
        (lambda: cv.GaussianBlur(GREY.view("int8"), (3, 3), 0), TypeError, "src"),
        (lambda: cv.blur(GREY, (0, 3)), ValueError, "ksize"),
        (lambda: cv.blur(GREY, (3, 1 << 30)), ValueError, "ksize"),
        (lambda: cv.blur(GREY, (3, 3), anchor=(3, 0)), ValueError, "anchor"),
        (lambda: cv.blur(GREY, (3, 3), borderType=cv.BORDER_TRANSPARENT), ValueError, "borderType"),
        (lambda: cv.blur(GREY[:7], (3, 3), GREY[1:]), ValueError, "dst"),
        (lambda: cv.boxFilter(GREY, cv.CV_16F, (3, 3)), TypeError, "ddepth"),
        (lambda: cv.Sobel(GREY, -1, 1, 0, ksize=4), ValueError, "ksize"),
        (lambda: cv.Sobel(GREY, -1, 3, 0), ValueError, "dx"),
        (lambda: cv.Sobel(GREY, -1, 0, 0), ValueError, "dx"),
        (lambda: cv.Scharr(GREY, -1, 1, 1), ValueError, "dx"),
        (lambda: cv.Laplacian(GREY, -1, ksize=-1), ValueError, "ksize"),
        (lambda: cv.filter2D(GREY, -1, np.ones((0, 3))), ValueError, "kernel"),
        (lambda: cv.filter2D(GREY, -1, "sharpen"), TypeError, "kernel"),
        (lambda: cv.filter2D(GREY, -1, [[1, None]]), TypeError, "kernel"),
        (lambda: cv.filter2D(GREY, -1, [["1", "2"]]), TypeError, "kernel"),
        (lambda: cv.sepFilter2D(GREY, -1, np.ones((2, 2)), [1]), ValueError, "kernelX"),
        (lambda: cv.erode(GREY, np.zeros((3, 3))), ValueError, "kernel"),
        (lambda: cv.erode(GREY, None, iterations=-1), ValueError, "iterations"),
        (lambda: cv.medianBlur(GREY, 4), ValueError, "ksize"),
        (lambda: cv.medianBlur(GREY, 7), NotImplementedError, "ksize"),
        (lambda: cv.getGaussianKernel(-3, 1), ValueError, "ksize"),
        (lambda: cv.getStructuringElement(cv.MORPH_RECT, (0, 1)), ValueError, "ksize"),
    ],
)
def test_bad_input_names_the_argument(call, error, text):
    with pytest.raises(error, match=text):
        call()
