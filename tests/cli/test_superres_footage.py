"""Footage of more than 8 bits, and interlaced footage."""

import clips
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def write_deep(name, samples, layout, options=""):
    """`samples` is [count, ...], with the frames' planes as `layout` stores them."""
    source = f"-f rawvideo -pix_fmt {layout} -s 32x24 -i -"
    clips.ffmpeg(*source.split(), *options.split(), name, data=samples.astype("<u2").tobytes())
    return name


def deep_samples(path, layout):
    return clips.raw(path, "-pix_fmt", layout).view("<u2")


@pytest.mark.parametrize(
    ("layout", "name"),
    [("yuv420p10le", "out.mkv"), ("yuv420p10le", "out.y4m"), ("yuv422p12le", "out.mkv")],
)
def test_deep_video_keeps_steps_that_8_bits_cannot_hold(command, layout, name):
    luma = np.broadcast_to(500 + np.arange(32), (24, 32))
    chroma_rows = 12 if "420" in layout else 24
    planes = [luma, np.full((chroma_rows, 16), 513), np.full((chroma_rows, 16), 770)]
    frame = np.concatenate([plane.ravel() for plane in planes])
    command.superres(write_deep("in.mkv", np.stack([frame] * 3), layout, "-c:v ffv1"), name)
    assert clips.probe(name)["pix_fmt"] == layout
    got = deep_samples(name, layout)[1]
    ramp = 500 + (np.arange(128) - 1.5) / 4
    assert np.abs(got[: 96 * 128].reshape(96, 128) - ramp)[:, 16:-16].max() < 0.7
    assert set(got[96 * 128 :]) == {513, 770}


@pytest.mark.parametrize(
    ("layout", "channels", "suffix"),
    [("gray16le", 1, "png"), ("rgb48le", 3, "png"), ("rgba64le", 4, "tif")],
)
def test_16_bit_pictures_stay_so(command, layout, channels, suffix):
    def ramp(x):
        return 30000 + 8 * x[:, None] + 1001 * np.arange(channels)

    picture = np.broadcast_to(ramp(np.arange(32)), (1, 24, 32, channels))
    command.superres(write_deep(f"in.{suffix}", picture, layout), f"out.{suffix}")
    got = deep_samples(f"out.{suffix}", layout).reshape(96, 128, channels)
    assert np.abs(got - ramp((np.arange(128) - 1.5) / 4))[:, 32:-32].max() <= 1


@pytest.mark.parametrize(("layout", "size"), [("yuv444p10le", 10), ("rgb48le", 16)])
def test_deep_noise_stays_in_range_and_is_stored_whole(command, layout, size):
    noise = np.random.default_rng(1).integers(0, 2, (1, 3 * 24 * 32)) * (2**size - 1)
    source = write_deep("in.nut", noise, layout, "-c:v rawvideo")
    command.superres(source, "out.mkv")
    command.superres(source, "out.nut", "--codec", "rawvideo")
    assert_array_equal(deep_samples("out.mkv", layout), deep_samples("out.nut", layout))
    assert deep_samples("out.mkv", layout).max() == 2**size - 1


def test_hdr_from_a_phone_stays_hdr(command):
    tags = "-color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc"
    light = "-c:v libx265 -x265-params log-level=none:max-cll=900,300"
    source = clips.write("in.mov", clips.scene(4, 64, 64), f"-pix_fmt yuv420p10le {tags} {light}")
    command.superres(source, "out.mp4", "--scale", 2, "--compare", "both.png")
    stream = clips.probe("out.mp4")
    assert (stream["pix_fmt"], stream["color_transfer"]) == ("yuv420p10le", "smpte2084")
    assert (stream["color_primaries"], stream["color_space"]) == ("bt2020", "bt2020nc")
    assert [side["max_content"] for side in stream["side_data_list"]] == [900]
    assert clips.probe("both.png")["pix_fmt"] == "rgb48be"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("out.jpg", "format"), ("out.mkv --preset opencv --iterations 1", "preset")],
)
def test_a_loss_of_depth_is_said(command, arguments, cause):
    source = clips.write("in.mkv", options="-c:v ffv1 -pix_fmt yuv420p10le")
    done = command.run("superres", "--device", "cpu", source, *arguments.split())
    assert f"8 bits a sample, which is all that this {cause} holds" in done.stderr.decode()


@pytest.mark.parametrize(
    ("name", "order", "options"),
    [
        ("in.mp4", "tff", "-flags +ildct+ilme -crf 5 -pix_fmt yuv420p"),
        ("in.y4m", "bff", "-pix_fmt yuv422p"),
        ("in.mkv", "tff", "-c:v ffv1 -pix_fmt yuv420p10le"),
        ("tagged.mkv", "bff", "-c:v huffyuv -pix_fmt yuv422p -field_order bb"),
    ],
)
def test_interlaced_video_is_deinterlaced_with_a_notice(command, name, order, options):
    fields = clips.scene(50, 32, 32)[::5]
    source = clips.write(name, fields, f"-vf interlace=scan={order}:lowpass=0 {options}", rate="50")
    done = command.run("superres", "--device", "cpu", source, "out.mkv")
    assert done.stderr.decode().count("interlaced") == 1
    stream = clips.probe("out.mkv")
    assert (stream["field_order"], stream["r_frame_rate"]) == ("progressive", "25/1")
    assert [frame["interlaced_frame"] for frame in stream["frames"]] == [0] * 5

    chain = f"bwdif=mode=send_frame:parity={order}:deint=all,setfield=prog"
    clips.ffmpeg(
        "-i", source, "-vf", chain, "-c:v", "ffv1", "-field_order", "progressive", "whole.mkv"
    )
    command.superres("whole.mkv", "expected.mkv")
    assert_array_equal(clips.raw("out.mkv"), clips.raw("expected.mkv"))

    command.superres(source, "combed.mkv", "--no-deinterlace")
    assert clips.difference(clips.read("combed.mkv"), clips.read("out.mkv")) > 2
