"""DLPack in host memory, both ways."""

import gc
import subprocess
import sys
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal
from foveal import cv

DTYPES = ["uint8", "int8", "uint16", "int16", "int32", "float16", "float32", "float64"]

pytestmark = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.2.0", reason="this NumPy lacks DLPack 1.0"
)


class Producer:
    """Offers an array by DLPack alone."""

    def __init__(self, array, place=(1, 0)):
        self.array, self.place = array, place

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.place


class LegacyProducer(Producer):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


WRAPPERS = {
    "versioned": Producer,
    "legacy": LegacyProducer,
    "capsule": lambda array: array.__dlpack__(max_version=(1, 0)),
    "legacy capsule": lambda array: array.__dlpack__(),
}


@pytest.fixture(params=WRAPPERS)
def wrap(request):
    return WRAPPERS[request.param]


@pytest.mark.parametrize("dtype", [*DTYPES, "bool"])
def test_reads_every_dtype_and_gives_an_image(noise, wrap, dtype):
    array = noise((5, 7, 3)).astype(dtype)
    got = foveal.convert(wrap(array), "float64")
    assert got.device == "cpu"
    assert_array_equal(got.numpy(), array.astype("float64"), strict=True)


@pytest.mark.parametrize("key", [np.s_[::-1, 2:], np.s_[1, :, ::2], np.s_[..., 1]], ids=str)
def test_reads_and_writes_views(noise, wrap, key):
    src, dst = noise((3, 6, 8, 3), "int16"), noise((3, 6, 8, 3), "int32")
    wanted = dst.copy()
    wanted[key] = src[key]
    foveal.convert(wrap(src[key]), "int32", dst=wrap(dst[key]))
    assert_array_equal(dst, wanted)


def test_lets_go_of_a_tensor_after_success_and_failure(wrap):
    good, bad = np.ones((2, 2), "uint8"), np.ones((2, 2), "int64")
    watches = weakref.ref(good), weakref.ref(bad)
    assert cv.sumElems(wrap(good))[0] == 4
    with pytest.raises(TypeError, match=r"^src: its dtype must be"):
        cv.sumElems(wrap(bad))
    del good, bad
    assert [watch() for watch in watches] == [None, None]


def test_a_capsule_is_used_once():
    capsule = np.ones(3, "uint8").__dlpack__()
    cv.sumElems(capsule)
    with pytest.raises(ValueError, match=r"^src: .* has been used already"):
        cv.sumElems(capsule)


@pytest.mark.parametrize(
    ("src", "message"),
    [
        (Producer(np.ones(2, "uint8"), (10, 0)), "is neither in host memory nor on a CUDA device"),
        (Producer(np.ones(2, ">u2")), "cannot be shared by DLPack: .*byte order"),
        (Producer(np.ones((1,) * 5, "uint8")), "has 5 axes"),
        (Producer(np.ones((2, 0), "uint8")), "is empty"),
    ],
)
def test_names_the_fault_of_a_bad_tensor(src, message):
    with pytest.raises(ValueError, match=f"^src: {message}"):
        foveal.convert(src, "uint8")


def test_respects_a_read_only_tensor():
    array = np.zeros(3, "uint8")
    array.flags.writeable = False
    with pytest.raises(ValueError, match=r"^dst: is read-only"):
        foveal.convert(Producer(array), "uint8", 1, 1, dst=Producer(array))
    assert not array.any()


def test_upload_and_superres_take_tensors(scene, device):
    assert_array_equal(foveal.upload(Producer(scene), device).numpy(), scene)
    frames = [scene[i : i + 32, :40] for i in range(3)]
    options = {"scale": 2, "preset": "fast", "device": "cpu"}
    got = [frame.numpy() for frame in foveal.superres(map(Producer, frames), **options)]
    assert_array_equal(got, list(foveal.superres(frames, **options)))


@pytest.mark.parametrize("shape", [(7,), (5, 7), (5, 7, 3), (2, 5, 7, 3)], ids=str)
@pytest.mark.parametrize("dtype", DTYPES)
def test_exports_every_shape_and_dtype(noise, shape, dtype):
    array = noise(shape, dtype)
    image = foveal.upload(array, "cpu")
    assert_array_equal(np.from_dlpack(image), array, strict=True)
    assert_array_equal(np.from_dlpack(LegacyProducer(image)), array, strict=True)


def test_an_export_shares_pixels_and_outlives_the_image(noise):
    array = noise((6, 8, 3))
    image = foveal.upload(array, "cpu")
    shared, copied = np.from_dlpack(image[::-2, 3:]), np.from_dlpack(image, copy=True)
    shared[...] = 7
    assert_array_equal(copied, array)
    array[::-2, 3:] = 7
    assert_array_equal(image.numpy(), array)
    del image
    gc.collect()
    assert (shared == 7).all()


def test_an_export_leaves_its_device_only_when_asked(noise, other_device):
    array = noise((4, 6))
    image = foveal.upload(array, other_device)
    assert image.__dlpack_device__()[0] == (2 if other_device.startswith("cuda") else 4)
    assert_array_equal(np.from_dlpack(image, device="cpu"), array)
    with pytest.raises(BufferError, match="can only be copied to cpu"):
        np.from_dlpack(image, device="cpu", copy=False)


def test_cpu_tensors_give_cpu_tensors(noise):
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    array = noise((3, 6, 8), "float32")
    got = foveal.convert(torch.from_numpy(array).requires_grad_().permute(1, 2, 0), "float64")
    assert type(got) is torch.Tensor
    assert_array_equal(got.numpy(), array.transpose(1, 2, 0))


def test_imports_no_array_library():
    program = """
import sys, foveal, numpy
foveal.convert(numpy.ones(3, "uint8").__dlpack__(), "int8").__dlpack__()
foveal.convert(memoryview(b"abc"), "int8")
assert not {"torch", "cupy"} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
