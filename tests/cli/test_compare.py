"""--compare."""

import clips
import numpy as np
import pytest
import quality


@pytest.mark.parametrize(("scale", "align"), [(4, "center"), (3, "center"), (2, "corner")])
def test_video_has_bicubic_left_and_the_result_right(command, scale, align):
    frames = np.random.default_rng(1).integers(0, 256, (3, 11, 13, 3), np.uint8)
    source = clips.write("in.mkv", frames)
    command.superres(source, "out.mkv", "--compare", "c.mkv", "--scale", scale, "--align", align)
    left, right = np.split(clips.read("c.mkv"), 2, axis=2)
    assert clips.difference(left, quality.enlarge_bicubic(frames, scale, align)) < 0.01
    assert np.array_equal(right, clips.read("out.mkv"))


def test_odd_width_of_subsampled_video(command):
    source = clips.write("in.mkv", clips.scene(2, 33, 25), "-c:v ffv1 -pix_fmt yuv420p")
    command.superres(source, "out.mkv", "--compare", "c.mkv", "--scale", 3)
    for half in np.split(clips.read("c.mkv"), 2, axis=2):
        assert clips.difference(half, clips.read("out.mkv")) < 3


def shown_frames():
    right = np.split(clips.read("c.png", "gray"), 2, axis=2)[1][0]
    results = clips.read("out.mkv", "gray")
    return [index for index, result in enumerate(results) if np.array_equal(result, right)]


@pytest.mark.parametrize("count", [1, 2, 9])
def test_picture_has_the_middle_frame(command, count):
    source = clips.write("in.mkv", clips.scene(count, channels=1))
    command.superres(source, "out.mkv", "--compare", "c.png")
    assert shown_frames() == [count // 2]


@pytest.mark.parametrize(("count", "shown"), [(1, 0), (9, 4), (21, 8)])
def test_picture_of_a_pipe_is_from_near_the_middle(command, count, shown):
    command.superres("-", "out.mkv", "--compare", "c.png", input=clips.grey_y4m(clips.scene(count)))
    assert shown_frames() == [shown]
