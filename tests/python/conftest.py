"""Fixtures that put a test on every device there is."""

import os
import zlib

import cv2
import numpy as np
import pytest

import foveal

# PoCL would otherwise compile each kernel again for every group size.
os.environ.setdefault("POCL_WORK_GROUP_SPECIALIZATION", "0")

DEVICES = foveal.devices()


class Place:
    """Where a test's pixels live: in NumPy arrays, or in Images on one device."""

    def __init__(self, device):
        self.device = device

    def put(self, array):
        return foveal.upload(array, self.device) if self.device else array

    def get(self, result):
        """The result as an array, having checked that it stayed where its inputs were."""
        if not self.device:
            assert type(result) is np.ndarray
            return result
        assert result.device == self.device
        return result.numpy()


@pytest.fixture(params=[None, *DEVICES], ids=["numpy", *DEVICES])
def place(request):
    return Place(request.param)


@pytest.fixture(params=DEVICES)
def device(request):
    return request.param


@pytest.fixture
def other_device():
    """A device whose memory is not the host's."""
    if len(DEVICES) == 1:
        pytest.skip("there is no CUDA or OpenCL device")
    return DEVICES[1]


@pytest.fixture
def noise(request):
    """Makes random arrays, the same ones on every run of a test."""
    generator = np.random.default_rng(zlib.crc32(request.node.name.encode()))

    def make(shape, dtype="uint8"):
        if np.dtype(dtype).kind == "f":
            return generator.uniform(-300, 300, shape).astype(dtype)
        limits = np.iinfo(dtype)
        return generator.integers(limits.min, limits.max, shape, dtype, endpoint=True)

    return make


@pytest.fixture
def scene(noise):
    """A smooth grey texture of 160x128 pixels, in which motion can be found."""
    blurred = cv2.GaussianBlur(noise((128, 160)).astype("float32"), (0, 0), 1.5)
    return cv2.normalize(blurred, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
