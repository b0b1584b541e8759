"""Gain over bicubic at x4 on real footage, from the folder that FOVEAL_DATA names."""

import functools
import os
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
