"""foveal.Detector. The C tests hold the engine to its reference."""

import csv
import math
import os
import struct
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest

import foveal

PEOPLE = Path(os.environ.get("FOVEAL_DATA", "none"), "people")
needs_people = pytest.mark.skipif(
    not PEOPLE.is_dir(), reason="set FOVEAL_DATA to a folder that holds people/"
)


@pytest.fixture
def red_model(tmp_path):
    """Finds a 16x16 object whose middle cells are red: each tree looks at one cell of U."""
    trees = b"".join(
        struct.pack("<7I8bf", *[((4 * 6 + y) * 6 + x) << 8 | 220] * 7, *[-64] * 7, 64, -0.5)
        for x, y in [(2, 2), (3, 2), (2, 3), (3, 3)]
    )
    data = b"FOVEALSC" + struct.pack("<3I3fI", 1, 24, 24, 16, 16, 3, 4) + trees
    path = tmp_path / "red.fovc"
    path.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    return path


def squares(*corners):
    image = np.zeros((64, 120, 3), np.uint8)
    for x, y in corners:
        image[y : y + 16, x : x + 16, 2] = 255
    return image


def test_finds_objects_where_they_are(red_model, place):
    detector = foveal.Detector(red_model)
    assert (detector.threshold, detector.object_size) == (3, (16, 16))
    boxes, scores = detector.detect(place.put(squares((8, 12), (104, 48))))
    assert boxes.dtype == scores.dtype == np.float32
    assert boxes.tolist() == [[8, 12, 16, 16], [104, 48, 16, 16]]
    assert scores.tolist() == [4, 4]


def test_options(red_model, device):
    detect = foveal.Detector(str(red_model), device).detect
    image = squares((8, 12), (80, 40))
    assert len(detect(image, threshold=4)[0]) == 2
    assert detect(image, threshold=4.01)[0].shape == (0, 4)
    assert len(detect(image, order="rgb")[0]) == 0
    assert len(detect(image[..., ::-1], order="rgb")[0]) == 2
    assert detect(image[::-1])[0][0].tolist() == [80, 8, 16, 16]
    assert detect(image, whole_windows=True)[0][0].tolist() == [4, 8, 24, 24]
    assert len(detect(image, keep_overlaps=True)[0]) > 2
    assert len(detect(image, min_height=40)[0]) == 0
    assert detect(image, keep_overlaps=True, max_height=17)[0][:, 3].max() == 16

    half = image[::2, ::2]
    assert len(detect(half)[0]) == 0
    assert len(detect(half, min_height=8)[0]) == 2

    right = np.zeros(image.shape[:2], bool)
    right[:, 60:] = True
    for roi in right, right.astype(np.uint8), foveal.upload(right.astype(np.uint8), device):
        assert detect(image, roi=roi)[0].tolist() == [[80, 40, 16, 16]]


def test_a_batch_gives_lists(red_model, place):
    batch = np.stack([squares(), squares((8, 8), (40, 8)), squares((60, 20)), squares()])
    detector = foveal.Detector(red_model)
    boxes, scores = detector.detect(place.put(batch))
    assert [len(each) for each in boxes] == [len(each) for each in scores] == [0, 2, 1, 0]
    assert boxes[2].tolist() == [[60, 20, 16, 16]]
    assert [len(each) for each in detector.detect(place.put(batch[2:3]))[0]] == [1]


def test_threads_can_share_a_detector(red_model, device):
    detector = foveal.Detector(red_model, device)
    images = [squares((4 * i, 8))[:, : 100 + i] for i in range(20)]
    with ThreadPoolExecutor(4) as pool:
        found = [boxes[0, 0] for boxes, _ in pool.map(detector.detect, images)]
    assert found == pytest.approx([4 * i for i in range(20)], abs=4)


@pytest.mark.parametrize("shape", [(1, 1), (99, 300, 3), (300, 40, 4)])
def test_an_image_smaller_than_a_person_has_none(shape, noise):
    boxes, scores = foveal.Detector(device="cpu").detect(noise(shape), threshold=-math.inf)
    assert (boxes.shape, scores.shape) == ((0, 4), (0,))


@pytest.mark.parametrize(
    ("arguments", "error", "text"),
    [
        ({"image": np.zeros((9, 9), "f4")}, TypeError, "image: is f32"),
        ({"image": np.zeros((9, 9, 2), "u1")}, ValueError, "image: has 2 channels"),
        ({"image": np.zeros(9, "u1")}, ValueError, "image: has 1 axis"),
        ({"image": "photo.jpg"}, TypeError, "image"),
        ({"threshold": math.nan}, ValueError, "threshold"),
        ({"threshold": "high"}, TypeError, "threshold"),
        ({"min_height": 0}, ValueError, "min_height"),
        ({"min_height": 5}, ValueError, "min_height"),
        ({"max_height": -1}, ValueError, "max_height"),
        ({"roi": np.zeros((9, 8), "u1")}, ValueError, "roi: is 8x9"),
        ({"order": "yuv"}, ValueError, "order"),
    ],
)
def test_bad_arguments_are_named(arguments, error, text):
    with pytest.raises(error, match=text):
        foveal.Detector(device="cpu").detect(**{"image": np.zeros((9, 9), "u1"), **arguments})


def test_bad_models_and_devices_are_refused_at_once(red_model):
    with pytest.raises(FileNotFoundError, match=r"missing\.fovc"):
        foveal.Detector("missing.fovc")
    with pytest.raises(TypeError, match="model"):
        foveal.Detector(3)
    with pytest.raises(ValueError, match="abacus"):
        foveal.Detector(device="abacus")
    data = red_model.read_bytes()[:-4]
    data = data[:36] + struct.pack("<I", 40 * 6 * 6 << 8) + data[40:]
    red_model.write_bytes(data + struct.pack("<I", zlib.crc32(data)))
    with pytest.raises(OSError, match=r"red\.fovc: trees\[0\]: node 0: feature index 1440"):
        foveal.Detector(red_model)


def shared_area(a, b):
    return math.prod(
        max(0, min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i])) for i in (0, 1)
    )


@needs_people
def test_the_default_threshold_gives_about_one_false_alarm_in_ten_photographs():
    truth = {}
    for name, *box, ignore in list(csv.reader((PEOPLE / "val.csv").read_text().splitlines()))[1:]:
        x, y, width, height = map(float, box)
        person = (x + width / 2 - 0.205 * height, y, 0.41 * height, height)
        truth.setdefault(name, ([], []))[int(ignore)].append(person)

    detector = foveal.Detector(device="cpu")
    found = false = 0
    for name, (people, ignored) in truth.items():
        for box in detector.detect(cv2.imread(str(PEOPLE / name)))[0]:
            area = box[2] * box[3]
            if any(3 * shared_area(box, each) >= area + each[2] * each[3] for each in people):
                found += 1
            elif not any(2 * shared_area(box, each) >= area for each in ignored):
                false += 1
    assert found > 0.7 * sum(len(people) for people, _ in truth.values())
    assert 0.04 < false / len(truth) < 0.2


@needs_people
def test_people_are_the_same_on_every_device(other_device):
    for path in sorted(PEOPLE.glob("val/*"))[::25]:
        image = cv2.imread(str(path))
        ours, theirs = (
            foveal.Detector(device=device).detect(image, -math.inf, 80, keep_overlaps=True)
            for device in ("cpu", other_device)
        )
        assert len(ours[0]) > 0
        np.testing.assert_array_equal(ours[0], theirs[0])
        np.testing.assert_array_equal(ours[1], theirs[1])
