"""foveal.fuse against the separate calls, which the other tests hold against cv2."""

import gc
import weakref

import numpy as np
import pytest
from draws import ALL, FLOATS, draws
from numpy.testing import assert_array_equal

import foveal
from foveal import cv


def motion(a, b):
    return cv.threshold(cv.absdiff(a, b), 25, 255, cv.THRESH_BINARY)[1]


def assert_same_bits(got, expected):
    assert type(got) is type(expected)
    if isinstance(expected, tuple | list):
        for ours, theirs in zip(got, expected, strict=True):
            assert_same_bits(ours, theirs)
    elif isinstance(expected, np.ndarray):
        assert_array_equal(got, expected, strict=True)
        numbers = ~np.isnan(expected)  # A NaN's payload may differ.
        assert got[numbers].tobytes() == expected[numbers].tobytes()
    else:
        assert got == expected


def real(value):
    return value if value.dtype.name in FLOATS else foveal.convert(value, "float32", 0.01)


# Each takes two values of one type, a mask and a number, and gives a value of that type.
LINKS = [
    lambda a, b, mask, k: cv.add(a, b, mask=mask),
    lambda a, b, mask, k: cv.subtract(k, a),
    lambda a, b, mask, k: cv.add(a, b, cv.bitwise_not(a), mask),
    lambda a, b, mask, k: cv.multiply(a, b, scale=0.02),
    lambda a, b, mask, k: cv.divide(a, b, scale=k),
    lambda a, b, mask, k: cv.divide(scale=k, src2=a),
    lambda a, b, mask, k: cv.absdiff(a, k),
    lambda a, b, mask, k: cv.max(cv.min(a, b), (k,)),
    lambda a, b, mask, k: cv.addWeighted(a, 0.3, b, 0.7, k),
    lambda a, b, mask, k: cv.scaleAdd(a, -0.5, b),
    lambda a, b, mask, k: cv.blendLinear(a, b, real(mask), real(cv.bitwise_not(mask))),
    lambda a, b, mask, k: cv.copyTo(b, cv.compare(a, k, cv.CMP_GT)),
    lambda a, b, mask, k: cv.copyTo(a, cv.inRange(a, b, a)),
    lambda a, b, mask, k: foveal.set_to(cv.copyTo(a, None), k, mask),
    lambda a, b, mask, k: cv.add(a, foveal.set_to(cv.copyTo(b, None), k)),
    lambda a, b, mask, k: cv.threshold(a, k, 99, cv.THRESH_TOZERO)[1],
    lambda a, b, mask, k: cv.pow(a, 2),
    lambda a, b, mask, k: foveal.convert(cv.convertScaleAbs(a, None, 0.7, k), a.dtype),
    lambda a, b, mask, k: foveal.convert(cv.sqrt(cv.exp(cv.log(real(a)))), a.dtype),
    lambda a, b, mask, k: foveal.convert(cv.cartToPolar(real(a), real(b))[1], a.dtype, 9),
    lambda a, b, mask, k: foveal.convert(cv.polarToCart(real(a), real(b))[0], a.dtype, 9),
    lambda a, b, mask, k: foveal.convert(cv.accumulateSquare(a, real(cv.add(b, 1)), mask), a.dtype),
]


@pytest.mark.parametrize("dtype", [*ALL, "float16"])
def test_random_chains_have_the_bits_of_separate_calls(dtype):
    for draw in draws("chain", dtype):
        links = [draw.pick(LINKS) for _ in range(draw.pick([1, 2, 5]))]

        def chain(a, b, mask, k, links=links):
            for link in links:
                a, b = link(a, b, mask, k), a
            return a

        arguments = draw.image(), draw.image(), draw.mask(), draw.number()
        assert_same_bits(foveal.fuse(chain)(*arguments), chain(*arguments))


ENDINGS = {
    "sumElems": lambda a, b, mask: cv.sumElems(a),
    "mean": lambda a, b, mask: cv.mean(a, mask),
    "meanStdDev": lambda a, b, mask: cv.meanStdDev(a, mask=mask),
    "countNonZero": lambda a, b, mask: cv.countNonZero(cv.inRange(a, b, a)),
    "minMaxLoc": lambda a, b, mask: cv.minMaxLoc(cv.inRange(a, b, a), mask),
    "minMaxIdx": lambda a, b, mask: cv.minMaxIdx(a, mask),
    "norm": lambda a, b, mask: cv.norm(a, b, cv.NORM_L2 | cv.NORM_RELATIVE, mask),
    "dot": lambda a, b, mask: foveal.dot(a, b),
    "tuple": lambda a, b, mask: (cv.inRange(a, b, a), b, *cv.threshold(a, 3.5, 9, 0)),
}


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
@pytest.mark.parametrize("ending", ENDINGS)
def test_ends_as_the_separate_calls_do(ending, dtype):
    def chain(a, b, mask):
        return ENDINGS[ending](cv.absdiff(a, b), b, mask)

    fused = foveal.fuse(chain)
    for draw in draws(ending, dtype, (1, 3, 4), rounds=3):
        arguments = draw.image(), draw.image(), draw.mask()
        assert_same_bits(fused(*arguments), chain(*arguments))


def test_runs_where_its_images_live(place, noise):
    a, b = noise((9, 67)), noise((9, 67))
    moved = np.abs(a.astype(int) - b) > 25
    assert_array_equal(place.get(foveal.fuse(motion)(place.put(a), place.put(b))), moved * 255)
    count = foveal.fuse(lambda a, b: cv.countNonZero(motion(a, b)))
    assert count(place.put(a), place.put(b)) == moved.sum()


def test_takes_batches(noise):
    a, b = noise((3, 5, 9, 2)), noise((3, 5, 9, 2))
    for function in (motion, lambda a, b: cv.sumElems(motion(a, b))):
        assert_same_bits(foveal.fuse(function)(a, b), function(a, b))


def test_traces_once_for_each_type(noise):
    seen = []

    @foveal.fuse
    def double(a):
        seen.append(a.dtype)
        return cv.add(a, a)

    for shape in [(5, 9), (7, 3), (5, 9, 3), (2, 2, 3), (5, 9)]:
        for dtype in ["uint8", "int16"]:
            src = noise(shape, dtype)
            assert_same_bits(double(src), cv.add(src, src))
    assert seen == ["uint8", "int16"] * 2


def test_numbers_never_go_stale(noise):
    def mix(a, b, weight, shift=0):
        return cv.add(cv.addWeighted(a, weight, b, 1 - weight, 0), shift)

    fused, a, b = foveal.fuse(mix), noise((5, 9, 3)), noise((5, 9, 3))
    for weight in [*np.linspace(0, 1, 300), 0.25, 1, True]:
        assert_same_bits(fused(a, b, weight), mix(a, b, weight))
    for shift in [5, (5,), (5, 6, 7), [5, 6, 8], np.float32(9), np.array([1, 2, 3])]:
        assert_same_bits(fused(a, shift=shift, weight=0.5, b=b), mix(a, b, 0.5, shift))
    shift[0] = 99
    assert_same_bits(fused(a, shift=shift, weight=0.5, b=b), mix(a, b, 0.5, shift))


def test_tells_the_zeros_apart():
    scale, ones = foveal.fuse(cv.multiply), np.ones(9, "float32")
    assert [np.signbit(scale(ones, zero)[0]) for zero in (0.0, -0.0)] == [False, True]


def test_a_tiny_array_is_an_array():
    add = foveal.fuse(cv.add)
    assert add(np.array([200], "uint8"), np.array([100], "uint8")).tolist() == [255]


def test_reads_closed_over_arrays_on_every_call(noise):
    src, table, mask = noise((5, 9, 3)), noise((512, 1), "int16")[::2], noise((5, 9)) > 127
    fused = foveal.fuse(lambda a: cv.copyTo(cv.LUT(a, table), mask))
    for _ in range(2):
        assert_same_bits(fused(src), table[src, 0] * mask[..., None])
        table[:], mask[:] = noise((256, 1), "int16"), ~mask


def test_takes_a_table_as_an_argument(noise):
    src, table = noise((5, 9)), noise((256,))
    assert_same_bits(
        foveal.fuse(lambda t, a: cv.LUT(cv.LUT(a, t), t))(table, src), table[table[src]]
    )


def test_writes_to_dst(noise):
    a, b = noise((5, 9)), noise((5, 9))
    expected = motion(a, b), cv.add(a, b)
    dst = np.empty_like(a)
    assert foveal.fuse(motion)(a, b, dst=dst) is dst
    assert_array_equal(dst, expected[0])
    both = foveal.fuse(lambda a, b: (motion(a, b), cv.add(a, b)))(a, b, dst=(None, a))
    assert both[1] is a
    assert_same_bits(both, expected)


def test_updates_an_argument_as_the_separate_calls_do(noise):
    def watch(frame, background):
        moved = motion(frame, cv.convertScaleAbs(background))
        cv.accumulateWeighted(frame, background, 0.1, cv.bitwise_not(moved))
        return moved

    fused, ours, theirs = foveal.fuse(watch), *np.full((2, 5, 9), 128, "float32")
    for frame in noise((4, 5, 9)):
        assert_same_bits(fused(frame, ours), watch(frame, theirs))
        assert_same_bits(ours, theirs)
    assert foveal.fuse(cv.accumulate)(frame, ours) is ours
    with pytest.raises(ValueError, match=r"^total: is written, so it cannot be a too"):
        foveal.fuse(lambda a, total: cv.add(cv.accumulate(a, total), a))(ours, ours)


def test_one_fused_function_may_call_another(noise):
    inner, a, b = foveal.fuse(motion), noise((5, 9)), noise((5, 9))
    assert_same_bits(foveal.fuse(lambda a, b: cv.bitwise_not(inner(a, b)))(a, b), ~motion(a, b))


def test_lets_go_of_its_arrays(noise):
    src, mask = noise((5, 9)), noise((5, 9))
    fused = foveal.fuse(lambda a, masks=(mask,): cv.copyTo(a, masks[0]))
    fused(src)
    watched = weakref.ref(src), weakref.ref(mask)
    del src, mask
    gc.collect()
    assert [each() is None for each in watched] == [True, False]
    del fused
    assert watched[1]() is None


def repeated(link, times):
    def chain(a):
        for _ in range(times):
            a = link(a)
        return a

    return chain


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda a: cv.threshold(a, 0, 9, cv.THRESH_OTSU), TypeError, "THRESH_OTSU cannot be fused"),
        (lambda a: cv.normalize(a, None), TypeError, "normalize cannot be fused"),
        (lambda a: foveal.flow_dis(a, a), TypeError, "only pointwise calls can be fused"),
        (lambda a: cv.resize(cv.add(a, a), (2, 2)), TypeError, "can resize only its arguments"),
        (lambda a: cv.resize(a, None), ValueError, "dsize: is empty"),
        (lambda a: cv.add(a, cv.resize(a, (99, 2))), ValueError, "but must be 99x2"),
        (lambda a: cv.subtract(a, cv.mean(a)), TypeError, "src2: a reduction's result is not"),
        (lambda a: cv.mean(a)[0], TypeError, "a reduction's result is not known"),
        (lambda a: 1 / cv.norm(a), TypeError, "a reduction's result is not known"),
        (lambda a: cv.countNonZero(a) > 3 and a, TypeError, "a reduction's result is not"),
        (lambda a: (a, cv.mean(a)), TypeError, "a reduction must be the only one"),
        (lambda a: cv.mean(cv.add(a, 1, a)), TypeError, "a: cannot be written"),
        (lambda a: a if a else None, TypeError, "has no pixels or size"),
        (lambda a: a[1:], TypeError, "has no pixels or size"),
        (lambda a: a.shape, TypeError, "has no pixels or size"),
        (lambda a: np.sqrt(a), TypeError, "has no pixels or size"),
        (lambda a: 5, TypeError, "result: must be computed from"),
        (lambda a: None, TypeError, "must return or write an image"),
        (lambda a: cv.LUT(a, cv.add(a, 1)), TypeError, "lut: cannot be computed"),
        (
            lambda a: cv.add(a, np.ones((2, 9), "uint8")),
            ValueError,
            r"src2 \(closed over\): is 9x2",
        ),
        (lambda a: (a,) * 5, NotImplementedError, "more than 4 outputs"),
        (repeated(cv.bitwise_not, 250), NotImplementedError, "more than 250 steps"),
        (repeated(lambda a: cv.add(a, 1), 65), NotImplementedError, "more than 64 numbers"),
        (repeated(lambda a: cv.add(a, np.ones((5, 9), "uint8")), 8), NotImplementedError, "8 arr"),
    ],
)
def test_says_what_cannot_be_fused(noise, function, error, message):
    with pytest.raises(error, match=message):
        foveal.fuse(function)(noise((5, 9)))


@pytest.mark.parametrize(
    ("second", "keywords", "error", "message"),
    [
        (np.ones((5, 8), "uint8"), {}, ValueError, "^b: is 8x5, but must be 9x5"),
        (np.ones((5, 9), "int64"), {}, TypeError, "^b: its dtype"),
        (object(), {}, TypeError, "not this object"),
        (1, {"dst": np.ones((5, 9), "int16")}, TypeError, "^dst: is int16"),
        (1, {"dst": (None, None)}, ValueError, "^dst: must hold 1 image,"),
    ],
)
def test_names_a_bad_argument(noise, second, keywords, error, message):
    with pytest.raises(error, match=message):
        foveal.fuse(motion)(noise((5, 9)), second, **keywords)


def test_needs_an_image():
    with pytest.raises(TypeError, match="needs an image among its arguments"):
        foveal.fuse(motion)(1, 2)


def test_refuses_a_value_that_escaped_its_trace(noise):
    escaped, src = [], noise((5, 9))
    foveal.fuse(lambda a: escaped.append(a) or a)(src)
    with pytest.raises(ValueError, match=r"^src2: was traced in a function that has returned"):
        cv.add(src, escaped[0])


def against_thumbnail(frame, thumbnail):
    return cv.absdiff(cv.resize(frame, (21, 14), interpolation=cv.INTER_AREA), thumbnail)


def test_resizes_arguments_of_any_size_on_the_way_in(place, noise):
    fused, thumbnail = foveal.fuse(against_thumbnail), noise((14, 21, 3))
    for shape in (50, 37, 3), (28, 42, 3), (14, 21, 3), (5, 6, 3):
        frame = noise(shape)
        got = place.get(fused(place.put(frame), place.put(thumbnail)))
        assert_same_bits(got, against_thumbnail(frame, thumbnail))


@pytest.mark.parametrize("shape", [(9,), (23, 25), (23, 25, 1), (23, 25, 6), (2, 23, 25, 3)])
@pytest.mark.parametrize(
    "function",
    [
        lambda a: cv.resize(a, None, fx=0.5, fy=1.7, interpolation=cv.INTER_CUBIC),
        lambda a: cv.max(cv.resize(a, (7, 9)), cv.resize(a, (7, 9), None, 0, 0, cv.INTER_NEAREST)),
        lambda a: cv.norm(cv.resize(a, (40, 3))),
    ],
)
def test_resizing_gives_the_shapes_and_bits_of_the_separate_calls(noise, function, shape):
    src = noise(shape, "float32")
    assert_same_bits(foveal.fuse(function)(src), function(src))


@pytest.mark.parametrize("shape", [(6, 8), (6, 8, 3), (2, 6, 8, 4)])
def test_planar_results_have_channels_first(noise, shape):
    def scaled(a):
        return foveal.convert(cv.resize(a, (600, 5)), "float16", 1 / 255)

    fused, src = foveal.fuse(scaled, planar=True), noise(shape)
    expected = np.moveaxis(np.atleast_3d(scaled(src)), -1, -3)
    assert_same_bits(fused(src), expected)
    dst = np.zeros(expected.shape, "float16")
    assert fused(src, dst=dst) is dst
    assert_same_bits(dst, expected)


def test_planar_leaves_an_image_that_is_written_in_place_as_it_is(noise):
    total, frame = noise((6, 8, 3)), noise((6, 8, 3))
    expected = cv.add(total, frame), cv.min(total, frame).transpose(2, 0, 1)
    fused = foveal.fuse(lambda a, b: (cv.min(a, b), cv.add(a, b, a))[::-1], planar=True)
    assert_same_bits(fused(total, frame), expected)
    assert_same_bits(total, expected[0])


def test_planar_says_what_it_cannot_do(noise):
    planar = foveal.fuse(cv.bitwise_not, planar=True)
    with pytest.raises(NotImplementedError, match=r"^result: has 5 channels"):
        planar(noise((6, 8, 5)))
    with pytest.raises(TypeError, match=r"^planar: cannot be set for a fused function inside"):
        foveal.fuse(lambda a: cv.add(planar(a), 1))(noise((6, 8, 3)))
    with pytest.raises(TypeError, match=r"^planar: is for images"):
        foveal.fuse(cv.mean, planar=True)(noise((6, 8, 3)))
