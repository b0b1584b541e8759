"""Every pointwise function of foveal.cv against cv2, on seeded random arguments."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
import pytest
from draws import ALL, FLOATS, Draw, call, call_cv2, call_foveal, draws, error_of
from numpy.testing import assert_array_equal

import foveal
from foveal import cv

EXACT = (0, 0, 0)
ROUNDED = (1, 3e-7, 1e-15)  # OpenCV fuses multiply-adds or not, by its build and the column.


class Case(NamedTuple):
    name: str
    arguments: Callable
    tolerances: tuple = EXACT  # Of error_of, for integer, float32 and float64 results.
    dtypes: list = ALL
    channels: tuple = (1, 2, 3, 4, 5)
    form: str = ""

    @property
    def label(self):
        return f"{self.name} {self.form}".strip()

    def tolerance(self, dtype):
        return self.tolerances[{"float32": 1, "float64": 2}.get(dtype.name, 0)]


def masked_pair(d):
    return call(*d.pair(), **d.masking())


def with_dtype(d):
    first, second = d.pair() if d.pick([True, False]) else (d.image(), d.image(d.pick(ALL)))
    return call(first, second, dtype=d.pick(range(len(ALL))))


def scaled(d):
    return call(*d.pair(), scale=d.factor())


def within_int32(arguments):
    """Past it cv2's products wrap, and test_hard_cases.py has the right values."""

    def shrunk(d):
        args, keywords = arguments(d)
        limited = [np.array(each, "float64").clip(-2e4, 2e4) for each in args]
        return [like(*pair) for pair in zip(args, limited, strict=True)], keywords

    return shrunk


def without_zero(arguments):
    """With a scalar or mixed depths, cv2's x / 0 is not 0; again see test_hard_cases.py."""

    def changed(d):
        (first, second), keywords = arguments(d)
        if isinstance(second, tuple):
            second = (*second, 1, 1, 1)[:4]
        return (first, like(second, np.where(np.equal(second, 0), 3, second))), keywords

    return changed


def like(model, values):
    if isinstance(model, np.ndarray):
        return values.astype(model.dtype)
    return tuple(values.tolist()) if isinstance(model, tuple) else values.item()


def weighted(d, **keywords):
    other = d.image() if d.channels > 4 else d.pick([d.image(), d.number(), (d.number(),)])
    first, second = d.pick([(d.image(), other), (other, d.image())])
    return call(first, d.factor(), second, d.factor(), d.number() / 256, **keywords)


def bounds(d):
    if d.channels > 4 or d.pick([True, False]):
        return call(d.image(), d.image(span=(-300, 3)), d.image(span=(3, 300)))
    low = [d.pick([-7e4, -100.5, -2.0, 0.0, 2.4]) for _ in range(d.channels)]
    high = [d.pick([7e4, 200.5, 6.6, 7.0]) for _ in range(d.channels)]
    forms = [tuple, np.array, lambda each: each[0]]
    if d.dtype in FLOATS:  # Beside integers, cv2's other channels get bounds that vary by the call.
        forms.append(lambda each: (each[0],))
    return call(d.image(), *map(d.pick(forms), (low, high)))


def table(d):
    entries = 1 << 8 * np.dtype(d.dtype).itemsize
    shape = d.pick([(entries,), (entries, 1), (16, entries // 16), (1, entries, d.channels)])
    return call(d.image(), d.random.integers(0, 128, shape).astype(d.pick(ALL)))


def accumulating(d, sources, *numbers):
    total = d.dst("float64" if d.dtype == "float64" else d.pick(FLOATS))
    mask = d.pick([None, d.mask()])
    return call(*(d.image() for _ in range(sources)), total, *numbers, mask=mask)


def normalizing(d):
    norm = d.pick([cv.NORM_INF, cv.NORM_L1, cv.NORM_L2, cv.NORM_MINMAX])
    mask = d.pick([None, d.mask()]) if d.channels == 1 or norm != cv.NORM_MINMAX else None
    dtype = d.pick([-1, cv.CV_8U, cv.CV_32F])
    return call(d.image(), None, d.pick([1, 100, 255]), d.pick([0, -20, 300]), norm, dtype, mask)


def blending(d):
    return call(d.image(), d.image(), *(d.image("float32", 1, (0, 1)) for _ in range(2)))


def polar(d):
    degrees = d.pick([False, True])
    angle = d.image(span=(0, 360 if degrees else 6.28))
    return call(d.pick([None, d.image()]), angle, angleInDegrees=degrees)


def two_bumps(d):
    """A histogram with a valley, where an automatic threshold is well defined."""
    d.size = (23, 67)
    full = np.iinfo(d.dtype).max
    means = np.where(d.random.random(d.size) < 0.7, d.pick([0.2, 0.8]), 0.5)
    return (d.random.normal(means, 0.05).clip(0, 1) * full).astype(d.dtype)


def automatic(method):
    return lambda d: call(two_bumps(d), 0, d.number(), d.pick(range(5)) | method)


SUMMED = ["uint8", "uint16", *FLOATS]
POSITIVE = (1e-3, 300)

CASES = [
    Case("add", masked_pair),
    Case("subtract", masked_pair),
    Case("absdiff", lambda d: call(*d.pair())),
    Case("min", lambda d: call(*d.pair())),
    Case("max", lambda d: call(*d.pair())),
    Case("multiply", within_int32(lambda d: call(d.image(), d.image()))),
    Case("divide", lambda d: call(d.image(), d.image())),
    Case("multiply", within_int32(scaled), ROUNDED, form="scaled"),
    Case("divide", without_zero(scaled), ROUNDED, form="scaled"),
    Case("divide", lambda d: call(scale=d.number(), src2=d.image()), ROUNDED, form="reciprocal"),
    Case("add", with_dtype, (1, 0, 0), form="dtype"),
    Case("subtract", with_dtype, (1, 0, 0), form="dtype"),
    Case("multiply", within_int32(with_dtype), ROUNDED, form="dtype"),
    Case("divide", without_zero(with_dtype), ROUNDED, form="dtype"),
    Case("addWeighted", weighted, ROUNDED),
    Case("addWeighted", lambda d: weighted(d, dtype=d.pick(range(7))), ROUNDED, form="dtype"),
    Case("scaleAdd", lambda d: call(d.image(), d.factor(), d.image()), ROUNDED),
    Case("blendLinear", blending, dtypes=["uint8", "float32"]),
    Case("convertScaleAbs", lambda d: call(d.image(), None, d.factor(), d.number()), ROUNDED),
    Case("bitwise_and", masked_pair),
    Case("bitwise_or", masked_pair),
    Case("bitwise_xor", masked_pair),
    Case("bitwise_not", lambda d: call(d.image(), **d.masking())),
    Case("copyTo", lambda d: call(d.image(), **{"mask": None, **d.masking()})),
    Case("copyTo", lambda d: call(d.image(), d.image("uint8", span=(0, 1))), form="wide mask"),
    Case("compare", lambda d: call(*d.pair(), d.pick(range(6)))),
    Case("inRange", bounds),
    Case("LUT", table, dtypes=ALL[:4]),
    Case(
        "threshold",
        lambda d: call(d.image(), max(d.number(), -32768), d.number(), d.pick(range(5))),
        dtypes=["uint8", "uint16", "int16", *FLOATS],
    ),
    Case("threshold", automatic(cv.THRESH_OTSU), EXACT, ["uint8", "uint16"], (1,), "Otsu"),
    Case("threshold", automatic(cv.THRESH_TRIANGLE), EXACT, ["uint8"], (1,), "triangle"),
    Case("normalize", normalizing, (1, 1e-6, 1e-12)),
    Case("accumulate", lambda d: accumulating(d, 1), dtypes=SUMMED),
    Case("accumulateSquare", lambda d: accumulating(d, 1), ROUNDED, SUMMED),
    Case("accumulateProduct", lambda d: accumulating(d, 2), ROUNDED, SUMMED),
    Case(
        "accumulateWeighted",
        lambda d: accumulating(d, 1, d.random.random()),
        (0, 3e-6, 1e-15),
        SUMMED,
    ),
    Case("exp", lambda d: call(d.image(span=(-20, 20))), (0, 4e-6, 3e-13), FLOATS),
    Case("log", lambda d: call(d.image(span=POSITIVE)), (0, 4e-6, 3e-13), FLOATS),
    Case("sqrt", lambda d: call(d.image(span=POSITIVE)), dtypes=FLOATS),
    Case(
        "pow",
        lambda d: call(d.image(span=(-9, 9)), d.pick(range(d.channels > 4, 6))),
        ROUNDED,
        form="whole",
    ),
    Case(
        "pow",
        lambda d: call(d.image(span=POSITIVE), d.pick([0.5, -0.5, -1, -3, 2.2, 1 / 2.2, -1.7])),
        (0, 4e-6, 3e-13),
        FLOATS,
    ),
    Case("magnitude", lambda d: call(d.image(), d.image()), ROUNDED, FLOATS),
    Case("polarToCart", polar, (0, 2e-6, 2e-6), FLOATS),
]


def differences(case, draw, place=None):
    """Yields the error of each image of the result, and its dtype."""
    arguments = case.arguments(draw)
    expected = call_cv2(case.name, *arguments)
    got = call_foveal(case.name, *arguments, place)
    assert isinstance(got, tuple) == isinstance(expected, tuple)
    pairs = zip(got, expected, strict=True) if isinstance(got, tuple) else [(got, expected)]
    for ours, theirs in pairs:
        if isinstance(theirs, float):
            assert ours == theirs
        else:
            yield error_of(place.get(ours) if place else ours, theirs), theirs.dtype


@pytest.mark.parametrize(
    ("case", "dtype"),
    [pytest.param(c, dtype, id=f"{c.label} {dtype}") for c in CASES for dtype in c.dtypes],
)
def test_matches_cv2(case, dtype):
    for draw in draws(case.label, dtype, case.channels):
        for error, result_dtype in differences(case, draw):
            assert error <= case.tolerance(result_dtype)


# Each new kernel takes a device's compiler a while, so this is one draw for each way through the
# bindings. The C tests hold every operation on every device.
SAMPLE = ["add", "inRange", "LUT", "threshold Otsu", "normalize", "accumulate", "polarToCart"]


@pytest.mark.parametrize("case", [c for c in CASES if c.label in SAMPLE], ids=lambda c: c.label)
def test_matches_cv2_on_devices(place, case):
    for error, dtype in differences(case, Draw(3, case.dtypes[0], 1), place):
        assert error <= case.tolerance(dtype)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize(("degrees", "turn"), [(False, 2 * np.pi), (True, 360)])
def test_angles_match_cv2_and_are_closer_to_the_truth(dtype, degrees, turn):
    def turns_apart(a, b):
        return np.abs((a.astype("float64") - b + turn / 2) % turn - turn / 2).max() / turn

    for draw in draws("phase", dtype):
        x, y = draw.image(), draw.image()
        arguments = call(x, y, angleInDegrees=degrees)
        magnitude, angle = call_foveal("cartToPolar", *arguments)
        their_magnitude, their_angle = call_cv2("cartToPolar", *arguments)
        assert (angle.shape, angle.dtype) == (their_angle.shape, their_angle.dtype)
        assert_array_equal(angle, call_foveal("phase", *arguments), strict=True)
        assert error_of(magnitude, their_magnitude) <= 3e-7
        assert turns_apart(angle, their_angle) <= 0.01 / 360
        assert turns_apart(angle, call_cv2("phase", *arguments)) <= 0.01 / 360
        truth = np.arctan2(y, x, dtype="float64") * turn / (2 * np.pi)
        assert turns_apart(angle, truth) <= 4 * np.finfo(dtype).eps


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int16", "int32", "float64"])
def test_blends_the_depths_that_cv2_refuses(dtype):
    for draw in draws("blend", dtype, rounds=2):
        (a, b, first, second), _ = blending(draw)
        got = cv.blendLinear(a, b, first, second)
        w1, w2 = (np.atleast_3d(each).astype("float64") for each in (first, second))
        expected = (np.atleast_3d(a) * w1 + np.atleast_3d(b) * w2) / (w1 + w2 + 1e-5)
        assert got.dtype == dtype
        assert np.abs(np.atleast_3d(got) - expected).max() <= (1e-6 if dtype in FLOATS else 0.52)


@pytest.mark.parametrize("dtype", [*ALL, "float16"])
def test_set_to_fills_under_the_mask(dtype):
    for draw in draws("set_to", dtype, (1, 3, 4), rounds=4):
        dst, mask = draw.dst(), draw.mask()
        value = draw.pick([7, tuple(range(1, draw.channels + 1))])
        expected = dst.copy()
        expected[mask != 0] = value
        assert foveal.set_to(dst, value, mask) is dst
        assert_array_equal(dst, expected)


def test_set_to_saturates(place):
    dst = place.put(np.zeros((2, 5, 3), "uint8"))
    assert place.get(foveal.set_to(dst, (300, -4, 2.5))).tolist() == [[[255, 0, 2]] * 5] * 2


@pytest.mark.parametrize("name", ["add", "multiply"])
def test_float16_matches_cv2(noise, name):
    a, b = noise((9, 67, 3), "float16"), noise((9, 67, 3), "float16") / 4
    assert_array_equal(getattr(cv, name)(a, b), getattr(cv2, name)(a, b), strict=True)


@pytest.mark.parametrize("shape", [(9,), (1, 9), (9, 1), (4, 9, 1), (4, 9, 2)])
def test_results_have_the_shapes_of_cv2(noise, shape):
    a = noise(shape)
    assert cv.add(a, a).shape == cv2.add(a, a).shape
    assert cv.inRange(a, a, a).shape == cv2.inRange(a, a, a).shape


def test_works_in_place(noise):
    a, b = noise((9, 67, 3)), noise((9, 67, 3))
    expected = cv2.subtract(a, b)
    assert cv.subtract(a, b, b) is b
    assert_array_equal(b, expected)


def test_a_dry_run_gives_only_the_threshold():
    src = two_bumps(Draw(0, "uint8", 1))
    for kind in (cv.THRESH_DRYRUN, cv.THRESH_DRYRUN | cv.THRESH_OTSU):
        assert cv.threshold(src, 9.5, 255, kind) == cv2.threshold(src, 9.5, 255, kind)


def test_each_image_of_a_batch_gets_its_own_threshold():
    images = [two_bumps(Draw(seed, "uint8", 1)) for seed in range(3)]
    levels, got = cv.threshold(np.stack(images)[..., None], 0, 255, cv.THRESH_OTSU)
    expected = [cv2.threshold(each, 0, 255, cv2.THRESH_OTSU) for each in images]
    assert levels == [level for level, _ in expected]
    assert_array_equal(got[..., 0], [image for _, image in expected])
