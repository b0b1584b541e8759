"""Every family of operations on an image of over 2^31 elements, against cv2 on a part of it.

It takes 7 GB and a minute or two for each device, so it runs only if FOVEAL_TEST_HUGE names one.
"""

import os

import cv2
import numpy as np
import pytest

import foveal
import foveal.cv as cv

DEVICE = os.environ.get("FOVEAL_TEST_HUGE")
pytestmark = pytest.mark.skipif(not DEVICE, reason="FOVEAL_TEST_HUGE names no device")

HEIGHT, WIDTH = 32832, 65664  # Element 2^31 is in the 128th row from the bottom.
ROWS = 256  # These, at the bottom, hold noise, and all others hold 1.


def host(result):
    return result if DEVICE == "cpu" else result.numpy()


def put(array):
    return array if DEVICE == "cpu" else foveal.upload(array, DEVICE)


@pytest.fixture(scope="module")
def bottom():
    return np.random.default_rng(1).integers(1, 255, (ROWS, WIDTH), np.uint8)


@pytest.fixture(scope="module")
def array(bottom):
    pixels = np.ones((HEIGHT, WIDTH), np.uint8)
    pixels[-ROWS:] = bottom
    return pixels


@pytest.fixture(scope="module")
def huge(array):
    return put(array)


def size_of(image):
    return image.shape[1], image.shape[0]


def halved(image):
    return image.shape[1] // 2, image.shape[0] // 2


SHIFT = np.array([[1.0, 0, 3], [0, 1, 5]])
LOCAL = {
    "add": lambda cv, a: cv.add(a, a),
    "threshold": lambda cv, a: cv.threshold(a, 99, 255, cv.THRESH_BINARY)[1],
    "mask": lambda cv, a: cv.bitwise_not(a, mask=a),
    "gaussian": lambda cv, a: cv.GaussianBlur(a, (5, 5), 0),
    "median": lambda cv, a: cv.medianBlur(a, 3),
    "dilate": lambda cv, a: cv.dilate(a, np.ones((11, 3), np.uint8)),
    "pyramid": lambda cv, a: cv.pyrDown(a),
    "nearest": lambda cv, a: cv.resize(a, None, fx=1.01, fy=1, interpolation=cv.INTER_NEAREST),
    "area": lambda cv, a: cv.resize(a, halved(a), interpolation=cv.INTER_AREA),
    "flip": lambda cv, a: cv.flip(a, 1),
    "border": lambda cv, a: cv.copyMakeBorder(a, 1, 2, 3, 4, cv.BORDER_REFLECT),
}


@pytest.mark.parametrize("name", LOCAL)
def test_local_operations(name, huge, bottom):
    expected = LOCAL[name](cv2, bottom)[8:]
    assert np.array_equal(host(LOCAL[name](cv, huge)[-len(expected) :]), expected)


def test_warp(huge, bottom):
    shifted = cv.warpAffine(huge, SHIFT, size_of(huge))
    assert np.array_equal(host(shifted[-200:, 3:]), bottom[-205:-5, :-3])


def test_transpose(huge, bottom):
    assert np.array_equal(host(cv.transpose(huge)[:, -ROWS:]), bottom.T)


def test_fused(huge, bottom):
    result = foveal.fuse(lambda a: cv.absdiff(cv.add(a, 9), 200))(huge)
    assert np.array_equal(host(result[-ROWS:]), cv2.absdiff(cv2.add(bottom, 9), 200))


def test_reductions(huge, bottom):
    total = int(bottom.sum()) + (HEIGHT - ROWS) * WIDTH
    assert cv.sumElems(huge)[0] == total
    assert cv.countNonZero(huge) == HEIGHT * WIDTH
    assert cv.mean(huge, mask=huge)[0] == pytest.approx(total / (HEIGHT * WIDTH), rel=1e-12)
    x, y = cv2.minMaxLoc(bottom)[3]
    assert cv.minMaxLoc(huge) == (1, 254, (0, 0), (x, y + HEIGHT - ROWS))


def test_levels(huge, bottom):
    # The ones outweigh the noise 128 times, which a count that wrapped would hide.
    counts = np.bincount(bottom.ravel(), minlength=256).astype(float)
    counts[1] += (HEIGHT - ROWS) * WIDTH
    below, sums = counts.cumsum()[1:254], (counts * np.arange(256)).cumsum()
    spread = (sums[-1] * below / counts.sum() - sums[1:254]) ** 2 / below / (counts.sum() - below)
    level, _ = cv.threshold(huge, 0, 255, cv.THRESH_OTSU)
    assert level == 1 + spread.argmax()


def test_channels(array, bottom):
    colour, part = put(array.reshape(HEIGHT, -1, 3)), bottom.reshape(ROWS, -1, 3)
    for code in cv.COLOR_BGR2RGB, cv.COLOR_BGR2GRAY:
        assert np.array_equal(host(cv.cvtColor(colour, code)[-ROWS:]), cv2.cvtColor(part, code))
    planes = cv.split(colour)
    assert np.array_equal(host(planes[2][-ROWS:]), part[..., 2])
    assert np.array_equal(host(cv.merge(planes)[-ROWS:]), part)


def test_video(array, bottom):
    colour, part = put(array.reshape(HEIGHT, -1, 3)), bottom.reshape(ROWS, -1, 3)
    got, expected = (
        host(cv.cvtColor(colour, cv.COLOR_BGR2YUV_I420)[-ROWS // 4 :]),
        cv2.cvtColor(part, cv.COLOR_BGR2YUV_I420)[-ROWS // 4 :],
    )
    assert np.array_equal(got, expected)


def test_preprocess(huge, bottom):
    got = foveal.preprocess(huge, (64, 8), crops=[(WIDTH - 64, HEIGHT - 8, 64, 8)])
    assert np.array_equal(host(got).squeeze(), bottom[-8:, -64:])
