"""foveal superres --preset opencv. The method itself is tested through the Python module."""

import clips
import numpy as np
import pytest

EVERY_OPTION = (
    "--scale 5 --iterations 6 --tau 2 --lambda 0.1 --alpha 0.5 --kernel-size 3 "
    "--blur-kernel-size 9 --blur-sigma 1.4 --temporal-area-radius 1 --flow-pyr-scale 0.7 "
    "--flow-levels 0 --flow-winsize 7 --flow-iterations 2 --flow-poly-n 7 --flow-poly-sigma 1.5 "
    "--flow-gaussian"
)
EVERY_KEYWORD = {
    "scale": 5,
    "iterations": 6,
    "tau": 2,
    "lambda_": 0.1,
    "alpha": 0.5,
    "kernel_size": 3,
    "blur_kernel_size": 9,
    "blur_sigma": 1.4,
    "temporal_area_radius": 1,
    "optical_flow": {
        "pyr_scale": 0.7,
        "levels": 0,
        "winsize": 7,
        "iterations": 2,
        "poly_n": 7,
        "poly_sigma": 1.5,
        "flags": 256,
    },
}
PRESET = ["--preset", "opencv", "--device", "cpu"]


@pytest.mark.parametrize(
    ("layout", "options", "keywords"),
    [
        ("rgb24", "", {}),
        ("rgb24", EVERY_OPTION, EVERY_KEYWORD),
        ("gray", "--lambda 0 --temporal-area-radius 0", {"lambda_": 0, "temporal_area_radius": 0}),
    ],
)
def test_it_gives_the_librarys_pixels(command, layout, options, keywords):
    foveal = pytest.importorskip("foveal")
    frames = clips.scene(channels=clips.CHANNELS[layout])
    command.succeeds(
        "superres", clips.write("in.mkv", frames), "out.mkv", *options.split(), *PRESET
    )
    expected = foveal.superres(frames, preset="opencv", order="rgb", device="cpu", **keywords)
    np.testing.assert_array_equal(clips.read("out.mkv", layout), list(expected))


def test_yuv_keeps_its_colours_and_loses_the_kernel_on_each_side(command):
    clips.write("in.mkv", options="-c:v ffv1 -pix_fmt yuv420p")
    command.succeeds("superres", "in.mkv", "out.mkv", "--iterations", 2, *PRESET)
    result = clips.read("out.mkv")
    assert result.shape == (4, 96 - 14, 128 - 14, 3)
    assert np.abs(result[:, 1::4, 1::4] - clips.scene()[:, 2:-1, 2:-1].astype(int)).mean() < 8


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--tau 1", "need --preset opencv"),
        ("--preset opencv --scale 17", "from 2 to 16"),
        ("--preset opencv --blur 1", "--blur-sigma"),
        ("--preset opencv --blur-kernel-size 4", "odd"),
        ("--preset opencv --lambda -1", "--lambda"),
        ("--preset opencv --compare both.png", "--compare"),
    ],
)
def test_wrong_option(command, options, saying):
    command.refuses("superres", "in.mkv", "out.mkv", *options.split(), saying=saying, status=2)
