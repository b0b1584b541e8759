"""foveal.Image, and the devices that it lives on."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal
from foveal import cv


def test_describes_itself(noise, device):
    image = foveal.upload(noise((4, 6, 3), "int16"), device)
    assert (image.shape, image.dtype, image.device) == ((4, 6, 3), np.int16, device)
    assert repr(image) == f"<foveal.Image (4, 6, 3) int16 on {device}>"


def test_upload_and_download_make_copies(device):
    array = np.ones((4, 6), "uint8")
    image = foveal.upload(array, device)
    array[:] = 2
    image.numpy()[:] = 3
    assert (image.numpy() == 1).all()


@pytest.mark.parametrize(
    "key",
    [np.s_[2:7], np.s_[2:7, 3:-1], np.s_[::-2, 5:99], np.s_[:, :, :], np.s_[4 : 5 : 2**62, -1:]],
    ids=str,
)
def test_slices_as_numpy_does_and_outlives_its_parent(noise, device, key):
    array = noise((11, 13, 3))
    view = foveal.upload(array, device)[key]
    assert view.shape == array[key].shape
    assert_array_equal(view.numpy(), array[key])
    assert_array_equal(view[::-1].numpy(), array[key][::-1])
    assert cv.sumElems(view)[:3] == tuple(array[key].sum((0, 1)))


def test_one_axis_is_sliced_along_its_length(noise):
    array = noise(9)
    assert_array_equal(foveal.upload(array, "cpu")[2:5].numpy(), array[2:5], strict=True)


@pytest.mark.parametrize(
    "key", [0, np.s_[3:3], np.s_[:, ::2], np.s_[:, :, :1], np.s_[:, :, :, :]], ids=str
)
def test_refuses_slices_that_cannot_be_views(noise, key):
    with pytest.raises(IndexError, match="Image"):
        foveal.upload(noise((4, 6, 3)), "cpu")[key]


def test_moves_between_devices(noise, device, other_device):
    array = noise((4, 6, 3))
    moved = foveal.upload(foveal.upload(array, other_device), device)
    assert moved.device == device
    assert_array_equal(moved.numpy(), array)


def test_is_never_transferred_unasked(noise, other_device):
    array = noise((4, 6))
    image = foveal.upload(array, other_device)
    with pytest.raises(TypeError, match=r"\.numpy\(\) downloads it"):
        np.asarray(image)
    with pytest.raises(ValueError, match=f"^dst: is on cpu, but the work runs on {other_device}"):
        foveal.convert(image, "uint8", dst=array)
    with pytest.raises(ValueError, match=f"^dst: is on {other_device}, but the work runs on cpu"):
        foveal.convert(array, "uint8", dst=image)


def test_cannot_be_made_without_pixels():
    with pytest.raises(TypeError):
        foveal.Image()


def test_too_large_a_result_is_a_memory_error(noise, device):
    with pytest.raises(MemoryError, match=f"out of memory on {device}"):
        cv.resize(foveal.upload(noise((2, 2)), device), (2**24, 2**24))


def test_devices_are_listed_and_described(device):
    assert foveal.devices()[0] == "cpu"
    info = foveal.device_info(device)
    assert (info["name"], info["backend"]) == (device, device.split(":")[0])
    assert info["compute_units"] >= 1


def test_auto_is_a_gpu_or_else_the_cpu(noise):
    gpus = [name for name in foveal.devices() if foveal.device_info(name)["is_gpu"]]
    assert foveal.upload(noise((2, 2))).device in (gpus or ["cpu"])


@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("metal", ValueError, "unknown device 'metal'"),
        ("cpu\0", ValueError, "is not a name"),
        ("cpu:1", foveal.UnavailableError, "there is no device cpu:1"),
        (0, TypeError, "device: must be a string"),
    ],
)
def test_says_what_is_wrong_with_a_device(noise, name, error, message):
    with pytest.raises(error, match=message):
        foveal.upload(noise((2, 2)), name)
