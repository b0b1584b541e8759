"""Batches, outputs with gaps, and the memory of results."""

import os
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal
from foveal import cv

LARGE = (1080, 1920)


@pytest.mark.parametrize("channels", [1, 3])
def test_a_batch_gives_each_images_result(noise, place, channels):
    batch = noise((3, 9, 11, channels))
    got = place.get(foveal.convert(place.put(batch)[::-1, 1:], "int16", 2))
    assert_array_equal(got, batch[::-1, 1:].astype("int16") * 2, strict=True)
    wanted = np.stack([cv.resize(image, (5, 4)).reshape(4, 5, channels) for image in batch])
    assert_array_equal(place.get(cv.resize(place.put(batch), (5, 4))), wanted, strict=True)


def test_a_dst_must_be_a_batch_of_the_same_count(noise):
    with pytest.raises(ValueError, match=r"^dst: is a batch of 2, but must be of 3"):
        foveal.convert(noise((3, 4, 5, 1)), "uint8", dst=noise((2, 4, 5, 1)))


def test_an_index_selects_one_image_of_a_batch(noise, device):
    array = noise((3, 4, 5, 2))
    batch = foveal.upload(array, device)
    assert_array_equal(batch[-1, 1:3].numpy(), array[-1, 1:3], strict=True)
    with pytest.raises(IndexError, match="no such Image"):
        batch[3]


def test_bool_is_read_as_bytes_and_never_written(noise, place):
    mask = noise((6, 8)) > 100
    assert_array_equal(place.get(foveal.convert(place.put(mask), "uint8", 9)), mask * 9)
    with pytest.raises(TypeError, match=r"^dst: is bool"):
        foveal.convert(mask, "uint8", dst=mask)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
@pytest.mark.parametrize(
    "key",
    [np.s_[0, :, ::2], np.s_[0, ..., 1], np.s_[0, ..., ::-1], np.s_[0, 0, :, 0], np.s_[:, :, ::-3]],
    ids=str,
)
def test_writes_a_dst_with_gaps_and_nothing_between(noise, key, dtype):
    parent = noise((2, 6, 8, 3), dtype)
    wanted, dst = parent.copy(), parent[key]
    wanted[key] = src = noise(dst.shape)
    assert foveal.convert(src, dtype, dst=dst) is dst
    assert_array_equal(parent, wanted)


def test_a_large_result_is_an_ordinary_array(noise):
    src = noise(LARGE)
    got = foveal.convert(src, "int16")
    assert type(got) is np.ndarray
    assert (got.base, got.flags.owndata, got.flags.writeable) == (None, True, True)
    assert_array_equal(pickle.loads(pickle.dumps(got)), src)
    got.resize(2 * src.size, refcheck=False)
    assert_array_equal(got[: src.size], src.ravel())
    got.resize(10, refcheck=False)
    assert_array_equal(got, src[0, :10])


def test_a_results_memory_is_reused_only_once_its_views_are_gone(noise):
    src = noise(LARGE)
    view = foveal.convert(src, "uint8")[:5]
    address = view.ctypes.data
    other = foveal.convert(src, "uint8", 0)
    assert other.ctypes.data != address
    assert_array_equal(view, src[:5])
    del view
    assert foveal.convert(src, "uint8").ctypes.data == address


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def test_keeps_a_bounded_amount_of_memory():
    src = np.zeros((3000, 2048), "uint8")
    before = resident_bytes()
    results = [foveal.convert(src[: 3000 - 100 * i], "float64") for i in range(14)]
    assert sum(result.nbytes for result in results) > 500 << 20
    del results
    assert resident_bytes() - before < 300 << 20


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_has_results_of_its_own():
    src = np.ones(LARGE, "uint8")
    kept = foveal.convert(src, "uint8")
    child = os.fork()
    if child == 0:
        del kept
        os._exit(0 if (foveal.convert(src, "uint8", 5) == 5).all() else 1)
    assert os.waitpid(child, 0)[1] == 0
    assert (kept == 1).all()
