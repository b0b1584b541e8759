import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal

LENGTH = 140
OPENCV = {"preset": "opencv", "iterations": 2, "temporal_area_radius": 2, "kernel_size": 3}
PRESETS = {"fast": {"preset": "fast"}, "opencv": OPENCV}


@pytest.fixture
def clip(scene):
    """Its blur and noise drift, so that every probe matters, and it has a cut."""
    random = np.random.default_rng(5)
    frames = []
    for index in range(LENGTH):
        x, y = random.integers(0, 6, 2)
        view = scene[y : y + 64, x : x + 80]
        view = 255 - view[::-1] if index >= 75 else view
        frame = cv2.GaussianBlur(view, (0, 0), 0.5 + index / 100)[::2, ::2]
        noisy = frame + random.normal(0, index / 25, frame.shape)
        frames.append(noisy.clip(0, 255).astype(np.uint8))
    return frames


def enlarge(frames, device="cpu", **options):
    return list(foveal.superres(frames, scale=2, device=device, **options))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_range_is_that_part_of_a_whole_run(clip, preset):
    whole = enlarge(clip, **PRESETS[preset])
    for start, stop in [(0, 1), (1, 3), (95, 97), (96, 97), (110, 130), (138, None), (139, 999)]:
        part = enlarge(clip, start=start, stop=stop, **PRESETS[preset])
        assert_array_equal(part, whole[start:stop], f"{start}:{stop}")
    assert enlarge(clip, start=LENGTH, **PRESETS[preset]) == []


def test_a_range_is_the_same_on_every_device(clip, device):
    options = {"preset": "fast", "start": 33, "stop": 36}
    assert_array_equal(enlarge(clip, device, **options), enlarge(clip, **options))


def test_a_source_that_seeks_is_read_only_where_needed(clip):
    read = []

    def frames_from(first):
        for index in range(first, LENGTH):
            read.append(index)
            yield clip[index]

    results = foveal.superres(frames_from, 2, device="cpu", start=130, stop=132, radius=4)
    assert_array_equal(list(results), enlarge(clip, radius=4)[130:132])
    assert read == list(range(64, 136))
    assert results.shot.first_frame == 75


def test_the_radius_is_how_far_a_result_reaches(clip):
    options = {"radius": 12, "blur": 1.0, "start": 20, "stop": 21}
    expected = enlarge(clip, **options)
    for changed, matters in [(32, True), (33, False)]:
        other = [frame // 2 if index == changed else frame for index, frame in enumerate(clip)]
        assert np.array_equal(enlarge(other, **options), expected) != matters


def test_uint16_frames_keep_their_range(clip):
    deep = [frame.astype(np.uint16) * 4 + 3 for frame in clip[:3]]
    deep[1][10:20, 10:20] = 1023
    result = enlarge(deep, bits=10)[1]
    assert (result.dtype, result.max()) == (np.uint16, 1023)
    assert abs(result.mean() - deep[1].mean()) < 2


@pytest.mark.parametrize(
    ("options", "error", "name"),
    [
        ({"start": -1}, ValueError, "start"),
        ({"start": 4, "stop": 4}, ValueError, "stop"),
        ({"start": 1.5}, TypeError, "start"),
        ({"stop": 2**64}, ValueError, "stop"),
        ({"stop": 0}, ValueError, "stop"),
        ({"radius": 32}, ValueError, "radius"),
        ({"bits": 8}, ValueError, "bits"),
        ({"preset": "opencv", "bits": 10}, TypeError, "bits"),
    ],
)
def test_bad_options_are_named(options, error, name):
    with pytest.raises(error, match=name):
        foveal.superres([], **options)
