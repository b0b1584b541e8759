"""Every object that the module gives can go to another process."""

import copy
import math
import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from test_detector import red_model, squares  # noqa: F401
from test_detector_xml import XML, bright_patch

import foveal
from foveal import cv

DTYPES = ["uint8", "int8", "uint16", "int16", "int32", "float16", "float32", "float64"]


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(7,), (5, 7), (5, 7, 1), (5, 7, 3), (1, 5, 7, 2)])
def test_an_image_keeps_its_pixels_shape_and_device(noise, shape, dtype, device):
    pixels = noise(shape, dtype)
    twin = again(foveal.upload(pixels, device))
    assert twin.device == device
    assert_array_equal(twin.numpy(), pixels, strict=True)


def test_a_view_takes_only_its_own_pixels(noise, device):
    pixels = noise((200, 300, 3))
    data = pickle.dumps(foveal.upload(pixels, device)[9:2:-2, 3:8])
    assert len(data) < 1000
    assert_array_equal(pickle.loads(data).numpy(), pixels[9:2:-2, 3:8])


def test_a_copy_of_an_image_has_its_own_memory(noise):
    pixels = noise((5, 7))
    image = foveal.upload(pixels, "cpu")
    twin = copy.deepcopy(image)
    foveal.set_to(image, 0)
    assert_array_equal(twin.numpy(), pixels)


def test_an_image_from_a_device_that_is_not_here_says_so(noise):
    data = pickle.dumps(foveal.upload(noise((5, 7)), "cpu"), protocol=0)
    with pytest.raises(foveal.UnavailableError):
        pickle.loads(data.replace(b"Vcpu\n", b"Vcuda:63\n"))


def test_a_detector_outlives_its_model_file(red_model):  # noqa: F811
    detector = foveal.Detector(red_model, "cpu")
    detector.threshold = 1.5
    boxes, scores = detector.detect(squares((20, 12), (80, 32)))
    red_model.unlink()
    twin = again(again(detector))
    assert (twin.threshold, twin.object_size, len(boxes)) == (1.5, (16, 16), 2)
    np.testing.assert_equal(twin.detect(squares((20, 12), (80, 32))), (boxes, scores))


def test_a_detector_from_xml(tmp_path):
    (tmp_path / "model.xml").write_text(XML)
    detector = foveal.Detector(tmp_path / "model.xml", "cpu")
    found = detector.detect(bright_patch())
    assert len(found[0]) > 0
    np.testing.assert_equal(again(detector).detect(bright_patch()), found)


def test_the_built_in_model_is_not_carried(scene):
    detector = foveal.Detector(device="cpu")
    assert len(pickle.dumps(detector)) < 1000
    assert again(detector).object_size == detector.object_size
    np.testing.assert_equal(
        again(detector).detect(scene, -math.inf), detector.detect(scene, -math.inf)
    )


def test_a_model_from_a_pipe_loads_but_is_not_pickled_as_another(red_model):  # noqa: F811
    reading, writing = os.pipe()
    os.write(writing, red_model.read_bytes())
    os.close(writing)
    detector = foveal.Detector(f"/dev/fd/{reading}")
    os.close(reading)
    with pytest.raises(TypeError, match="came through a pipe"):
        pickle.dumps(detector)


def test_a_matcher_keeps_its_sets_norm_and_device(noise, device):
    sets, query = [noise((9, 32)), noise((0, 32)), noise((5, 32))], noise((4, 32))
    twin = again(foveal.Matcher(sets, "hamming", device))
    assert (twin.norm, twin.device, twin.starts) == ("hamming", device, (0, 9, 9, 14))
    distances = np.unpackbits(query[:, None] ^ np.vstack(sets), axis=2).sum(axis=2)
    assert_array_equal(twin.match(query)[0], distances.argmin(axis=1))


def test_a_bfmatcher_and_its_matches(noise):
    train, query = noise((9, 32)), noise((4, 32))
    matcher = cv.BFMatcher(cv.NORM_HAMMING)
    matcher.add([train])
    ours = again(again(matcher).match(query))
    theirs = cv2.BFMatcher(cv2.NORM_HAMMING).match(query, train)
    assert [(m.trainIdx, m.distance) for m in ours] == [(m.trainIdx, m.distance) for m in theirs]


@foveal.fuse
def decorated(a, b):
    return cv.absdiff(a, b)


def difference(a, b):
    return cv.absdiff(a, b)


@pytest.mark.parametrize(
    "fused",
    [decorated, foveal.fuse(difference), foveal.fuse(cv.absdiff), foveal.fuse(decorated)],
    ids=["decorated", "wrapped", "built-in", "twice"],
)
def test_a_fused_function_that_has_run(fused, noise):
    a, b = noise((5, 7, 3)), noise((5, 7, 3))
    fused(a, b)
    assert_array_equal(again(again(fused))(a, b), cv2.absdiff(a, b))


def test_a_fused_function_stays_planar(noise):
    a, b = noise((5, 7, 3)), noise((5, 7, 3))
    twin = again(foveal.fuse(difference, planar=True))
    assert_array_equal(twin(a, b), cv2.absdiff(a, b).transpose(2, 0, 1))


def test_cloudpickle_carries_a_fused_lambda(noise):
    cloudpickle = pytest.importorskip("ray.cloudpickle")
    a = noise((5, 7, 3))
    fused = foveal.fuse(lambda a: cv.bitwise_not(a))
    fused(a)
    assert_array_equal(pickle.loads(cloudpickle.dumps(fused))(a), ~a)


def test_every_public_function_and_class():
    members = [getattr(foveal, name) for name in foveal.__all__]
    members += [value for name, value in vars(cv).items() if not name.startswith("_")]
    for member in filter(callable, members):
        assert again(member) is member


def test_results_and_errors(scene):
    results = foveal.superres([scene[:32, :32]], 2, "fast", device="cpu")
    next(results)
    assert again(results.shot) == results.shot
    assert again(foveal.device_info("cpu")) == foveal.device_info("cpu")
    with pytest.raises(foveal.UnavailableError) as caught:
        foveal.device_info("cuda:63")
    twin = again(caught.value)
    assert (type(twin), twin.args) == (foveal.UnavailableError, caught.value.args)


def test_a_new_process_can_use_them(noise, red_model):  # noqa: F811
    a, b = noise((5, 7)), noise((5, 7))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        image = pool.submit(decorated, foveal.upload(a, "cpu"), foveal.upload(b, "cpu"))
        found = pool.submit(foveal.Detector(red_model, "cpu").detect, squares((20, 12)))
        nearest = pool.submit(foveal.Matcher(a, "l1", "cpu").match, a[::-1])
    assert_array_equal(image.result().numpy(), cv2.absdiff(a, b))
    assert len(found.result()[0]) == 1
    assert_array_equal(nearest.result()[0], [4, 3, 2, 1, 0])
