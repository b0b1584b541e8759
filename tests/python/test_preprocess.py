"""foveal.preprocess against cv2.resize and NumPy's arithmetic."""

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from test_cuda_arrays import CuPy, Torch

import foveal

IMAGENET = {"scale": 1 / 255, "mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
SHAPES = [(37, 50, 3), (64, 48, 3), (32, 24, 3), (96, 72, 3), (5, 3, 3), (1, 1, 3), (90, 31, 3)]
SIZE = 24, 32


def normalised(images, scale=1.0, mean=0.0, std=1.0):
    pixels = np.stack([np.atleast_3d(image) for image in images]).astype("float32")
    values = (pixels * np.float32(scale) - np.float32(mean)) / np.float32(std)
    return values.transpose(0, 3, 1, 2)


def letterboxed(image, size, padding):
    scale = min(size[0] / image.shape[1], size[1] / image.shape[0])
    width, height = (max(1, round(side * scale)) for side in image.shape[1::-1])
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    margins = top, size[1] - height - top, left, size[0] - width - left
    resized = cv2.resize(image, (width, height))
    return cv2.copyMakeBorder(resized, *margins, cv2.BORDER_CONSTANT, value=padding)


def test_is_cv2s_resize_and_then_the_arithmetic(place, noise):
    images = [noise(shape) for shape in SHAPES]
    got = foveal.preprocess([place.put(each) for each in images], SIZE, swap_rb=True, **IMAGENET)
    expected = normalised([cv2.resize(each, SIZE)[..., ::-1] for each in images], **IMAGENET)
    # An Image has channels last, so it holds the same bytes as a batch of planes.
    shape = (3 * len(images), *SIZE[::-1], 1) if place.device else expected.shape
    assert_array_equal(place.get(got), expected.reshape(shape), strict=True)


@pytest.mark.parametrize("name", ["area", "cubic", "lanczos4", "nearest", "nearest_exact"])
def test_has_every_interpolation(noise, name):
    images = [noise(shape) for shape in SHAPES]
    constant = getattr(cv2, f"INTER_{name.upper()}")
    expected = normalised([cv2.resize(each, SIZE, interpolation=constant) for each in images])
    got = foveal.preprocess(images, SIZE, interpolation=name)
    assert_allclose(got, expected, rtol=0, atol=int(name == "cubic"))


def test_letterboxes_a_batch_and_maps_boxes_back(place, noise):
    frames = noise((3, 45, 80, 3))
    got, scales, offsets = foveal.preprocess(
        place.put(frames), SIZE, "letterbox", padding=(1, 2, 114), return_mapping=True, **IMAGENET
    )
    expected = normalised([letterboxed(each, SIZE, (1, 2, 114)) for each in frames], **IMAGENET)
    assert_array_equal(place.get(got).reshape(expected.shape), expected)
    assert scales.shape == offsets.shape == (3, 2)
    assert_allclose((np.array([[0, 9], [24, 23]]) - offsets[2]) / scales[2], [[0, 0], [80, 45]])


def test_cuts_the_centre_after_resizing_the_shorter_side(noise):
    image = noise((375, 500, 3))
    got = foveal.preprocess([image], (224, 224), "center_crop", shorter_side=256, dtype="float16")
    expected = normalised([cv2.resize(image, (341, 256))[16:240, 58:282]]).astype("float16")
    assert_array_equal(got, expected, strict=True)


def test_crops_each_image_first(noise):
    frames = noise((2, 40, 60, 3))
    crops = [np.array([7, 3, 12, 16]), None]
    got, scales, offsets = foveal.preprocess(frames, SIZE, crops=crops, return_mapping=True)
    parts = frames[0, 3:19, 7:19], frames[1]
    assert_array_equal(got, normalised([cv2.resize(part, SIZE) for part in parts]))
    assert_array_equal(np.hstack([scales, offsets]), [[2, 2, -14, -6], [0.4, 0.8, 0, 0]])


@pytest.mark.parametrize("shape", [(9, 7), (9, 7, 1), (9, 7, 4)])
def test_keeps_the_channels_of_one_image(noise, shape):
    image = noise(shape)
    got = foveal.preprocess(image, (600, 5), mean=3, std=[7])
    assert_array_equal(got, normalised([cv2.resize(image, (600, 5))], mean=3, std=7), strict=True)


def test_brings_a_long_mixed_list_to_three_channels(noise):
    grey, colour, alpha = noise((20, 30)), noise((30, 40, 3))[::-1, ::2], noise((8, 9, 4))
    got = foveal.preprocess([grey, colour, alpha] * 10, SIZE, channels=3)
    three = [np.dstack([grey] * 3), colour, alpha[..., :3]] * 10
    assert_array_equal(got, normalised([cv2.resize(each.copy(), SIZE) for each in three]))


def test_fills_dst_and_takes_its_dtype(noise):
    frames, canvas = noise((2, 40, 60, 3)), np.zeros((3, 3, 40, 40), "float16")
    dst = canvas[1:, :, :32, :24]
    assert foveal.preprocess(frames, SIZE, dst=dst) is dst
    expected = np.zeros_like(canvas)
    expected[1:, :, :32, :24] = normalised([cv2.resize(frame, SIZE) for frame in frames])
    assert_array_equal(canvas, expected)


GOOD = np.zeros((8, 8, 3), "uint8")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"images": []}, ValueError, "images: is empty"),
        ({"images": [GOOD, None]}, TypeError, r"images\[1\]: must be a NumPy array"),
        ({"images": [GOOD, GOOD[..., 0]]}, ValueError, r"images\[1\]: has 1 .* channels=3"),
        ({"images": [GOOD, GOOD.astype("float32")]}, TypeError, r"images\[1\]: is f32"),
        ({"images": [GOOD.transpose(2, 0, 1)]}, ValueError, r"images\[0\]: .* they come last"),
        ({"channels": 1}, ValueError, r"images\[0\]: has 3 channels"),
        ({"size": (0, 4)}, ValueError, "size: is empty"),
        ({"fit": "fill"}, ValueError, "fit: 'fill' is not stretch, center_crop or letterbox"),
        ({"shorter_side": 9}, ValueError, "shorter_side: is only"),
        ({"crops": [None]}, ValueError, "crops: has 1, but there are 2"),
        ({"crops": [None, (0, 0, 1.5, 2)]}, TypeError, r"crops\[1\]: must be None or four"),
        ({"crops": [None, (0, 0, 0, 0)]}, ValueError, r"crops\[1\]: is empty"),
        ({"crops": [None, (4, 0, 5, 2)]}, ValueError, r"crops\[1\]: 5x2 at \(4, 0\)"),
        ({"mean": (1, 2)}, ValueError, "mean: has 2 numbers"),
        ({"std": (1, 0, 1)}, ValueError, "std: cannot be 0"),
        ({"std": np.inf}, ValueError, "std: has inf"),
        ({"dtype": "uint8"}, TypeError, "dtype: 'uint8' is not float32 or float16"),
        ({"dst": np.zeros((2, 4, 4, 3), "float32")}, ValueError, "dst: has shape"),
        ({"dst": np.zeros((2, 4, 4, 4), "float32")[:, :3]}, ValueError, "dst: its planes"),
        ({"dst": np.zeros((2, 3, 4, 4))}, TypeError, "dst: is f64"),
    ],
)
def test_names_what_is_wrong(arguments, error, message):
    with pytest.raises(error, match=f"^{message}"):
        foveal.preprocess(**{"images": [GOOD, GOOD], "size": (4, 4), **arguments})


def test_refuses_images_on_two_devices(other_device):
    with pytest.raises(ValueError, match=r"^images\[1\]: is on"):
        foveal.preprocess([GOOD, foveal.upload(GOOD, other_device)], SIZE)


@pytest.mark.parametrize("kind", [Torch, CuPy])
def test_new_sizes_of_cuda_arrays_do_not_wait(noise, kind):
    library = kind()
    # Enough sizes for the tables to be several times what CUDA takes in one piece.
    first, images = ([noise((100 + i + k, 300 - i + k, 3)) for i in range(64)] for k in (0, 70))
    first, given = ([library.put(each) for each in part] for part in (first, images))
    dst = foveal.preprocess(first, (224, 224), **IMAGENET)
    assert isinstance(dst, library.kind)
    library.stall()
    assert foveal.preprocess(given, (224, 224), dst=dst, **IMAGENET) is dst
    assert library.is_busy(library.default_stream())
    expected = normalised([cv2.resize(each, (224, 224)) for each in images], **IMAGENET)
    assert_array_equal(library.get(dst), expected, strict=True)
