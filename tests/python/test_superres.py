import itertools

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal

SHIFTS = [(0, 0), (1, 0), (1, 1), (0, 1), (2, 1), (3, 2), (2, 3)]


@pytest.fixture
def truths(scene):
    return [scene[y : y + 96, x : x + 128] for x, y in SHIFTS]


@pytest.fixture
def frames(truths):
    return [cv2.GaussianBlur(truth, (0, 0), 1.2)[::2, ::2] for truth in truths]


def enlarge(frames, **options):
    options = {"scale": 2, "blur": 1.2, "align": "corner", "device": "cpu"} | options
    return list(foveal.superres(frames, **options))


def psnr(got, truth):
    return cv2.PSNR(got[8:-8, 8:-8], truth[8:-8, 8:-8])


def bicubic(frame):
    doubling = np.array([[2.0, 0, 0], [0, 2, 0]])
    return cv2.warpAffine(frame, doubling, (128, 96), flags=cv2.INTER_CUBIC)


def test_beats_bicubic_and_agrees_on_every_device(frames, truths, device):
    results = enlarge(frames, device=device)
    on_cpu = enlarge(frames)
    for got, expected, frame, truth in zip(results, on_cpu, frames, truths, strict=True):
        assert psnr(got, truth) > psnr(bicubic(frame), truth) + 2
        assert psnr(got, expected) >= 50


def test_results_stay_where_the_frames_live(frames, place):
    results = enlarge(map(place.put, frames[:2]), device="auto")
    assert [place.get(result).shape for result in results] == [(96, 128)] * 2


def test_moves_images_to_the_device_asked_for(frames, other_device):
    results = enlarge(foveal.upload(frame, other_device) for frame in frames)
    assert {result.device for result in results} == {"cpu"}
    assert_array_equal([result.numpy() for result in results], enlarge(frames))


@pytest.mark.parametrize("count", [0, 1, 2])
@pytest.mark.parametrize("channels", [(), (1,), (3,), (4,)])
def test_gives_one_result_a_frame_at_four_times_the_size(noise, count, channels):
    results = foveal.superres(noise((count, 5, 7, *channels)), device="cpu")
    assert [(r.shape, r.dtype) for r in results] == [((20, 28, *channels), np.uint8)] * count


def test_streams_an_endless_source(frames):
    taken = itertools.count()
    source = (frame for frame, _ in zip(itertools.cycle(frames), taken, strict=False))
    results = foveal.superres(source, scale=2, preset="fast", device="cpu")
    assert next(taken) == 0
    assert len(list(itertools.islice(results, 20))) == 20
    assert next(taken) < 50


def test_a_source_may_reuse_its_array(frames):
    def reusing():
        array = np.empty_like(frames[0])
        for frame in frames:
            array[:] = frame
            yield array

    assert_array_equal(enlarge(reusing()), enlarge(frames))


@pytest.mark.parametrize(
    "option",
    [
        {"preset": "fast"},
        {"preset": "best"},
        {"blur": "auto"},
        {"blur": "bicubic"},
        {"blur": 2},
        {"align": "center"},
        {"order": "rgb"},
    ],
    ids=str,
)
def test_each_option_has_an_effect(frames, option):
    colour = [np.dstack([frame, frame // 2, 255 - frame]) for frame in frames]
    assert not np.array_equal(enlarge(colour, **option), enlarge(colour))


@pytest.mark.parametrize(
    ("option", "error", "message"),
    [
        ({"scale": 0}, ValueError, "scale"),
        ({"scale": 5}, ValueError, "scale"),
        ({"scale": 2.0}, TypeError, "scale: must be an integer"),
        ({"preset": "slow"}, ValueError, "preset: 'slow' is not balanced, fast, best or opencv"),
        ({"blur": "box"}, ValueError, "blur: 'box' is not"),
        ({"blur": 0}, ValueError, "blur"),
        ({"blur": float("nan")}, ValueError, "blur"),
        ({"align": "left"}, ValueError, "align: 'left' is not center or corner"),
        ({"order": "yuv"}, ValueError, "order: 'yuv' is not bgr or rgb"),
        ({"device": "metal"}, ValueError, "unknown device"),
        ({"device": "cuda:99"}, foveal.UnavailableError, "(?i)cuda"),
        ({"frames": 7}, TypeError, "not iterable"),
        ({"frames": "clip.mp4"}, TypeError, "frames: must be arrays, not a path"),
        ({"frames": np.zeros((1, 1, 3), "uint8")}, ValueError, "frames: is one picture"),
    ],
    ids=str,
)
def test_bad_options_raise_at_the_call(option, error, message):
    with pytest.raises(error, match=message):
        foveal.superres(**{"frames": []} | option)


def test_bad_frames_raise_when_they_are_reached(frames):
    with pytest.raises(ValueError, match=r"^frame: is 64x47"):
        enlarge([frames[0], frames[1][1:]])
    with pytest.raises(TypeError, match=r"^frame: is f32"):
        enlarge([frames[0].astype("float32")])
    with pytest.raises(TypeError, match=r"^frame: must be a NumPy array"):
        enlarge([frames[0], None])
    with pytest.raises(ValueError, match=r"^frame: has 1 axis"):
        enlarge(frames[0])


def test_an_error_of_the_source_reaches_the_caller(frames):
    def broken():
        yield frames[0]
        raise OSError("the camera is gone")

    with pytest.raises(OSError, match="the camera is gone"):
        enlarge(broken())


def test_results_say_what_they_were_made_with(frames):
    results = foveal.superres(frames, 2, blur=1.2, device="cpu")
    assert results.shot is None
    next(results)
    assert (results.shot.first_frame, results.shot.blur) == (0, 1.2)
    assert 0 < results.shot.noise < 2
    results.close()
    assert not list(results)
