"""Seeded random arguments, and calls that give the same ones to Foveal and to cv2."""

import zlib

import cv2
import numpy as np

from foveal import cv

INTEGERS = ["uint8", "int8", "uint16", "int16", "int32"]
FLOATS = ["float32", "float64"]
ALL = INTEGERS + FLOATS  # In the order of OpenCV's depths.


def read_only(array):
    array.flags.writeable = False
    return array


def within_parent(array):
    parent = np.zeros((array.shape[0] + 2, array.shape[1] + 3, *array.shape[2:]), array.dtype)
    parent[1:-1, 1:-2] = array
    return parent[1:-1, 1:-2]


# Each gives the same values in another layout.
VIEWS = [
    lambda a: a,
    within_parent,
    lambda a: a[::-1].copy()[::-1],
    lambda a: a[:, ::-1].copy()[:, ::-1],
    lambda a: a.repeat(2, axis=0)[::2],
    lambda a: a.repeat(2, axis=1)[:, ::2],
    read_only,
]


class Draw:
    """Makes the arguments of one call. Its images share a size, and by default their type."""

    def __init__(self, seed, dtype, channels):
        self.random = np.random.default_rng(zlib.crc32(f"{seed} {dtype} {channels}".encode()))
        self.dtype, self.channels = dtype, channels
        # cv2 would take a smaller image for a scalar.
        self.size = (self.pick([1, 2, 5, 13]), self.pick([5, 7, 31, 67, 131]))

    def pick(self, choices):
        return choices[self.random.integers(len(choices))]

    def pixels(self, dtype=None, channels=None, span=None):
        dtype, channels = np.dtype(dtype or self.dtype), channels or self.channels
        shape = (*self.size, channels) if channels > 1 else self.size
        if dtype.kind == "f":
            return self.random.uniform(*(span or (-300, 300)), shape).astype(dtype)
        limits = np.iinfo(dtype)
        # Small values meet each other and 0. Larger int32 overflow in cv2: see test_hard_cases.py.
        low, high = span or self.pick([(-9, 9), (-300, 300), (-40000, 40000)])
        low, high = max(low, limits.min), min(high, limits.max)
        return self.random.integers(low, high, shape, dtype, endpoint=True)

    def image(self, dtype=None, channels=None, span=None):
        return self.pick(VIEWS)(self.pixels(dtype, channels, span))

    def dst(self, dtype=None):
        return self.pick(VIEWS[:3])(self.pixels(dtype))

    def mask(self):
        chosen = self.pixels("uint8", 1, (0, 2))
        return self.pick(VIEWS)(self.pick([chosen, chosen * 127, chosen > 0]))

    def masking(self):
        """Keywords for no mask, a mask, or a mask and a dst."""
        return self.pick([{}, {"mask": self.mask()}, {"mask": self.mask(), "dst": self.dst()}])

    def number(self):
        real = float(self.random.uniform(-300, 300))
        return self.pick([0, 1, 7, -3, 2.5, -0.5, 7.4, 255, 256, -129, 70000, -70000.5, real])

    def factor(self):
        return self.pick([1, 2, -1, 0.5, 1 / 255, float(self.random.uniform(-3, 3))])

    def scalar(self):
        count = self.pick([0, 0, 1, self.channels, 4])
        return tuple(self.number() for _ in range(count)) if count else self.number()

    def pair(self):
        """Two images, or an image with a scalar on either side."""
        if self.channels > 4 or self.pick([True, False]):
            return self.image(), self.image()
        return self.pick([(self.image(), self.scalar()), (self.scalar(), self.image())])


def draws(seed, dtype, channels=(1, 2, 3, 4, 5), rounds=12):
    return (Draw(f"{seed} {i}", dtype, count) for count in channels for i in range(rounds))


def call(*args, **keywords):
    return args, keywords


def each_array(change, args, keywords):
    def changed(value):
        return change(value) if isinstance(value, np.ndarray) else value

    return [changed(each) for each in args], {key: changed(keywords[key]) for key in keywords}


def call_cv2(name, args, keywords):
    """On copies, so that cv2 neither writes to Foveal's dst nor sees its layouts."""
    args, keywords = each_array(
        lambda a: np.array(a, "uint8" if a.dtype == bool else a.dtype, order="C"), args, keywords
    )
    return getattr(cv2, name)(*args, **keywords)


def call_foveal(name, args, keywords, place=None):
    if place:
        args, keywords = each_array(place.put, args, keywords)
    return getattr(cv, name)(*args, **keywords)


def error_of(got, expected):
    """The largest difference: in units for integers, and for floats over the largest value."""
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    finite = np.isfinite(expected)
    np.testing.assert_array_equal(got[~finite], expected[~finite])
    ours, theirs = got[finite].astype("float64"), expected[finite].astype("float64")
    error = np.abs(ours - theirs).max(initial=0)
    return error / np.abs(theirs).max(initial=1e-300) if got.dtype.kind == "f" else error
