"""Gain over bicubic on real footage, from the folder that FOVEAL_DATA names."""

import functools
import os
import re
from pathlib import Path

import clips
import numpy as np
import pytest
import quality

DATA = os.environ.get("FOVEAL_DATA")
FOLDER = Path(DATA or ".").resolve() / "superres"
pytestmark = pytest.mark.skipif(
    not DATA, reason="FOVEAL_DATA does not name a folder with superres/{calendar,walk}_gt.mkv"
)

CLIPS = ("calendar", "walk")
# By the value of --blur.
REDUCTIONS = {
    "bicubic": (quality.reduce_bicubic, "center"),
    "1.6": (quality.reduce_gaussian, "corner"),
}
each_blur = pytest.mark.parametrize("blur", REDUCTIONS)


@functools.cache
def footage(name):
    return clips.read(FOLDER / f"{name}_gt.mkv")


def frame_gains(command, truth, blur, preset="balanced"):
    reduce, align = REDUCTIONS[blur]
    reduced = reduce(truth, 4)
    source = clips.write("in.mkv", reduced)
    command.superres(source, "out.mkv", "-y", "--blur", blur, "--align", align, "--preset", preset)
    return quality.gains(truth, reduced, clips.read("out.mkv"), align)


@functools.cache
def gain(command, blur, preset):
    each = [quality.mean_gain(frame_gains(command, footage(name), blur, preset)) for name in CLIPS]
    return np.mean(each)


@pytest.mark.parametrize(("blur", "least"), [("bicubic", 2.3), ("1.6", 3.2)])
def test_balanced_gains_over_bicubic(command, blur, least):
    assert gain(command, blur, "balanced") >= least


@each_blur
def test_fast_is_near_balanced(command, blur):
    assert gain(command, blur, "fast") >= gain(command, blur, "balanced") - 0.5


@each_blur
def test_best_is_above_balanced(command, blur):
    assert gain(command, blur, "best") >= gain(command, blur, "balanced") + 0.3


@each_blur
@pytest.mark.parametrize("name", CLIPS)
def test_still_scene_is_never_below_bicubic(command, name, blur):
    assert frame_gains(command, footage(name)[[7] * 7], blur).min() >= 0


@each_blur
def test_scene_cut_is_never_below_bicubic(command, blur):
    truth = np.concatenate([footage(name)[:6] for name in CLIPS])
    assert frame_gains(command, truth, blur).min() >= 0


# With no options, on luma alone.


@functools.cache
def luma(name):
    return np.rint(footage(name) @ [[0.299], [0.587], [0.114]]).astype(np.uint8)


def through_pipes(command, frames, scale, *options):
    data = command.superres("-", "-", "--scale", scale, *options, input=clips.grey_y4m(frames))
    pictures = np.frombuffer(data.partition(b"\n")[2], np.uint8).reshape(len(frames), -1)
    return pictures[:, len(b"FRAME\n") :].reshape(len(frames), scale * frames.shape[1], -1, 1)


def blurred(kernel):
    return lambda truth: quality.reduce_centred(truth, 4, kernel)


def gaussian(sigma):
    return blurred(lambda distance: np.exp(-0.5 * (distance / sigma) ** 2))


def bicubic(truth):
    return quality.reduce_bicubic(truth, 4)


def through_h264(frames, crf):
    options = f"-c:v libx264 -threads 1 -crf {crf} -pix_fmt yuv420p"
    return clips.read(clips.write("in.mp4", frames, options), "gray")


def compressed(crf):
    return lambda truth: through_h264(bicubic(truth), crf)


def noisy(truth, sigma=3.34):
    """The default is what a sigma of 5 in each of red, green and blue leaves in luma."""
    clean = bicubic(truth)
    noise = np.random.default_rng(1).normal(0, sigma, clean.shape)
    return np.rint(clean + noise).clip(0, 255).astype(np.uint8)


INPUTS = {
    "bicubic": bicubic,
    "Gaussian 1.0": gaussian(1.0),
    "Gaussian 1.6": gaussian(1.6),
    "Gaussian 2.2": gaussian(2.2),
    "box": blurred(lambda distance: np.abs(distance) < 2),
    "no antialiasing": blurred(lambda distance: np.abs(distance) < 1),
    "CRF 18": compressed(18),
    "CRF 23": compressed(23),
    "CRF 28": compressed(28),
    "noise": noisy,
    "still": bicubic,
    "x2": lambda truth: quality.reduce_bicubic(truth, 2),
}


def automatic_gain(command, name, kind):
    truth = luma(name)[[7] * 5] if kind == "still" else luma(name)
    reduced = INPUTS[kind](truth)
    result = through_pipes(command, reduced, truth.shape[1] // reduced.shape[1])
    return quality.mean_gain(quality.gains(truth, reduced, result, "center"))


def test_no_options_suit_every_input(command):
    gains = {kind: [automatic_gain(command, name, kind) for name in CLIPS] for kind in INPUTS}
    for kind, (first, second) in gains.items():
        print(f"{kind}: {first:+.2f} / {second:+.2f}")
    assert np.mean(gains["bicubic"]) >= 2.3
    assert np.mean([*gains.values()]) >= 2.0
    assert np.min([*gains.values()]) > 0


@pytest.mark.parametrize("scale", [2, 3, 4])
@pytest.mark.parametrize("name", CLIPS)
def test_still_scene_without_antialiasing_is_never_below_bicubic(command, name, scale):
    truth = luma(name)[[7] * 4, :396, :444]
    reduced = truth[:, ::scale, ::scale]
    result = through_pipes(command, reduced, scale, "--align", "corner")
    assert quality.gains(truth, reduced, result, "corner").min() >= 0


def out_of_focus(name, sigma):
    def kernel(distance):
        return np.exp(-0.5 * (distance / sigma) ** 2)

    return quality.resample(luma(name)[:5, :240, :240], np.arange, kernel, 3 * sigma)


@pytest.mark.parametrize("name", CLIPS)
def test_soft_subject_is_not_taken_for_a_soft_lens(command, name):
    truth = out_of_focus(name, 2)
    reduced = quality.reduce_bicubic(truth, 2)
    assert quality.gains(truth, reduced, through_pipes(command, reduced, 2), "center").min() > 0


@pytest.mark.parametrize("name", CLIPS)
def test_heavy_noise_on_a_faint_subject_is_lessened(command, name):
    truth = out_of_focus(name, 2) // 3 + 80
    reduced = noisy(truth, sigma=10)
    assert quality.gains(truth, reduced, through_pipes(command, reduced, 4), "center").min() > 1.5


def estimates(command, frames):
    """The blur and noise of each shot."""
    source = clips.grey_y4m(frames)
    said = command.run("superres", "-", "-", "--device", "cpu", input=source).stderr.decode()
    return np.array(re.findall(r"blur (\S+) \(estimated\), noise (\S+)", said), float)


def between_bars(frames, down, across, sigma=0):
    shape = np.add(frames.shape, (0, 2 * down, 2 * across, 0))
    framed = np.random.default_rng(2).normal(16, sigma, shape).clip(0).astype(np.uint8)
    framed[:, down : shape[1] - down, across : shape[2] - across] = frames
    return framed


def subtitled(frames):
    framed = between_bars(frames, 22, 0)
    framed[:, -14:-8, 10:50:3] = 235
    return framed


DISGUISES = {
    "letterbox": lambda frames: between_bars(frames, 13, 0),
    "noisy pillarbox": lambda frames: between_bars(frames, 0, 21, sigma=5),
    "subtitles": subtitled,
    "each frame thrice": lambda frames: frames[np.arange(8) // 3],
    "pulldown": lambda frames: frames[np.arange(8) * 4 // 5],
}


def test_bars_and_repeats_do_not_fool_the_estimates_after_h264(command):
    def compress(frames):
        return estimates(command, through_h264(frames, 24))

    plain = INPUTS["box"](luma("walk")[:8, :256, :288])
    [(blur, noise)] = compress(plain)
    expected = [[pytest.approx(blur, abs=0.15), pytest.approx(noise, abs=0.5)]]
    for name, disguise in DISGUISES.items():
        assert compress(disguise(plain)).tolist() == expected, name


def test_each_shot_is_described(command):
    sharp, soft = INPUTS["no antialiasing"](luma("calendar")[:4]), noisy(luma("walk")[:4])
    source = clips.grey_y4m([*sharp, *soft])
    said = command.run("superres", "-", "-", "--device", "cpu", input=source).stderr.decode()
    lines = re.findall(r"shot from frame (\d+): blur (\S+) \(estimated\), noise (\S+)", said)
    assert np.array(lines, float).tolist() == [
        [0, pytest.approx(0.6, abs=0.2), pytest.approx(0.7, abs=0.7)],
        [4, pytest.approx(1.56, abs=0.2), pytest.approx(3.34, abs=0.8)],
    ]
