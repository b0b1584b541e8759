"""What goes in comes out: pixels, sizes, timing and tags, through each kind of file."""

import os
import stat
from pathlib import Path

import clips
import numpy as np
import pytest
import quality


def assert_shows(path, frames, scale=4, layout="rgb24", within=3):
    expected = quality.enlarge_bicubic(frames, scale)
    assert clips.difference(clips.read(path, layout), expected) < within


@pytest.mark.parametrize(
    ("layout", "stored"), [("gray", "gray"), ("rgb24", "bgr0"), ("rgba", "bgra")]
)
def test_mkv_is_lossless_and_keeps_the_channels(command, layout, stored):
    frames = clips.scene(channels=clips.CHANNELS[layout])
    source = clips.write("in.mkv", frames)
    command.superres(source, "out.mkv")
    command.superres(source, "f%d.png")
    stream = clips.probe("out.mkv")
    assert (stream["codec_name"], stream["pix_fmt"]) == ("ffv1", stored)
    assert np.array_equal(clips.read("out.mkv", layout), clips.read("f%d.png", layout))
    assert_shows("out.mkv", frames, layout=layout)


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("yuv422p", "yuv422p"),
        ("yuv411p", "yuv422p"),
        ("yuv420p9le", "yuv420p10le"),
        ("gbrp12le", "gbrp16le"),
    ],
)
def test_other_pixel_formats_become_their_kin(command, given, stored):
    source = clips.write("in.mkv", options=f"-c:v ffv1 -pix_fmt {given}")
    command.superres(source, "out.mkv")
    assert clips.probe("out.mkv")["pix_fmt"] == stored
    assert_shows("out.mkv", clips.read(source))


@pytest.mark.parametrize(
    ("count", "width", "height", "scale"),
    [(1, 1, 1, 4), (2, 1, 1, 3), (2, 2, 5, 2), (1, 33, 17, 3), (9, 7, 1, 4)],
)
@pytest.mark.parametrize("layout", ["bgr0", "yuv420p"])
def test_short_odd_and_tiny_clips(command, count, width, height, scale, layout):
    frames = clips.scene(count, width, height)
    source = clips.write("in.mkv", frames, f"-c:v ffv1 -pix_fmt {layout}")
    command.superres(source, "out.mkv", "--scale", scale)
    assert_shows("out.mkv", clips.read(source), scale, within=8)


@pytest.mark.parametrize("width", [32, 33])
@pytest.mark.parametrize("name", ["o.mp4", "o.avi", "o.webm", "o.y4m", "o%d.jpg"])
def test_outputs_that_cannot_hold_rgb(command, name, width):
    frames = clips.scene(width=width)
    command.superres(clips.write("in.mkv", frames), name, "--scale", 3)
    assert_shows(name, frames, 3, within=4)


@pytest.mark.parametrize("channels", [1, 3])
def test_mp4_is_420_for_players(command, channels):
    frames = clips.scene(channels=channels)
    command.superres(clips.write("in.mkv", frames), "out.mp4")
    assert clips.probe("out.mp4")["pix_fmt"] == "yuv420p"
    assert_shows("out.mp4", np.broadcast_to(frames, (4, 24, 32, 3)))


@pytest.mark.parametrize("name", ["o%d.png", "o%d.jpg", "o.mkv"])
@pytest.mark.parametrize("levels", ["tv", "pc"])
def test_matrix_and_range_are_honoured(command, name, levels):
    convert = f"-vf scale=out_color_matrix=bt709:out_range={levels},format=yuv444p"
    tags = f"-colorspace bt709 -color_range {levels}"
    command.superres(clips.write("in.mkv", options=f"{convert} {tags} -c:v ffv1"), name)
    assert_shows(name, clips.scene())


@pytest.mark.parametrize(("width", "height"), [(129, 131), (301, 1)])
def test_mkv_holds_noise_which_does_not_compress(command, width, height):
    source = clips.write(
        "in.mkv", np.random.default_rng(1).integers(0, 256, (1, height, width, 4), np.uint8)
    )
    command.superres(source, "out.mkv", "--preset", "fast")
    command.superres(source, "out.pam", "--preset", "fast")
    assert np.array_equal(clips.read("out.mkv", "rgba"), clips.read("out.pam", "rgba"))


@pytest.mark.parametrize("size", [(121, 123), (122, 126)])
def test_mkv_keeps_every_chroma_sample(command, size):
    frames = np.random.default_rng(1).integers(0, 256, (1, *size, 3), np.uint8)
    source = clips.write("in.y4m", frames, "-pix_fmt yuv420p")
    command.superres(source, "out.mkv", "--scale", 3, "--preset", "fast")
    piped = command.superres(source, "-", "--scale", 3, "--preset", "fast")
    assert piped.endswith(b"FRAME\n" + clips.ffmpeg("-i", "out.mkv", "-f", "rawvideo", "-"))


@pytest.mark.parametrize("codec", ["h264", "huffyuv"])
def test_codec_option(command, clip, codec):
    command.superres(clip, "out.mkv", "--codec", codec)
    assert clips.probe("out.mkv")["codec_name"] == codec


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".bmp"])
def test_single_picture(command, suffix):
    source = clips.write("in" + suffix, clips.scene(1))
    command.superres(source, "out.png")
    assert_shows("out.png", clips.read(source))


def test_sequence_may_start_anywhere(command):
    clips.write("in%04d.png", options="-start_number 120")
    Path("100%d").mkdir()
    command.superres("in%04d.png", "100%d/f%02d.png")
    assert sorted(path.stem for path in Path("100%d").iterdir()) == ["f01", "f02", "f03", "f04"]
    assert_shows("100%%d/f%02d.png", clips.scene())


@pytest.mark.parametrize(
    "name",
    ["a:b.mkv", "pipe:1.mkv", "file:x.mkv", "é 50%d.mkv", "A B.MOV", "100%.Mp4", "data://x.mkv"],
)
def test_a_name_is_never_a_protocol(command, name):
    Path(name).parent.mkdir(exist_ok=True)
    command.superres(clips.write("in.mkv", clips.scene(1, 4, 4)), name)
    command.superres(name, "out.mkv", "--scale", 2)
    assert clips.probe("out.mkv")["width"] == 32


@pytest.mark.parametrize("name", ["my%20dog.png", "100%.PNG", "é: 5%x.Jpg"])
def test_a_picture_may_have_any_name(command, clip, name):
    command.superres(clip, name, "--scale", 2)
    command.superres(name, "out.png", "--scale", 2)
    assert sorted(path.name for path in Path().iterdir()) == sorted([name, "out.png"])
    assert clips.probe("out.png")["width"] == 128


def test_pipe_gives_the_bytes_of_a_file(command):
    source = clips.write("in.y4m", options="-pix_fmt yuv420p")
    command.superres(source, "out.y4m")
    assert command.superres("-", "-", input=source.read_bytes()) == Path("out.y4m").read_bytes()


def test_named_pipe_is_written_in_place(command):
    os.mkfifo("out.y4m")
    with os.fdopen(os.open("out.y4m", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        command.superres("-", "out.y4m", input=clips.grey_y4m(clips.scene(1, 4, 4)))
        assert pipe.read().startswith(b"YUV4MPEG2 W16 H16")
    assert stat.S_ISFIFO(Path("out.y4m").stat().st_mode)


def test_threads_do_not_change_the_file(command, clip):
    for threads in (1, 3):
        command.superres(clip, f"{threads}.mkv", "--threads", threads)
    assert Path("1.mkv").read_bytes() == Path("3.mkv").read_bytes()


def test_luma_of_yuv_is_resolved_as_grey(command):
    frames = clips.scene()
    colour = clips.y4m([list(np.moveaxis(frame, 2, 0)) for frame in frames], "444")
    lumas = [
        [
            frame[: 128 * 96]
            for frame in command.superres("-", "-", input=data).split(b"FRAME\n")[1:]
        ]
        for data in (colour, clips.grey_y4m(frames))
    ]
    assert len(lumas[0]) == 4
    assert lumas[0] == lumas[1]


@pytest.mark.parametrize("align", ["center", "corner"])
@pytest.mark.parametrize(("siting", "offset_x"), [("420jpeg", 0.5), ("420mpeg2", 0)])
def test_chroma_lands_on_the_grid(command, align, siting, offset_x):
    """A ramp's value says where it was sampled. The size is odd, and the ramps are steep."""

    def ramps(x, y):
        return np.broadcast_arrays(20 + 14 * x[None, :], 20 + 14 * y[:, None])

    samples = 2 * np.arange(8)
    data = clips.y4m([[np.zeros((15, 15)), *ramps(samples + offset_x, samples + 0.5)]], siting)
    result = command.superres("-", "-", "--align", align, input=data)
    assert f"C{siting}".encode() in result[:80]

    chroma = np.frombuffer(result[-2 * 30 * 30 :], np.uint8).reshape(2, 30, 30)
    pixels = 2 * np.arange(30) - quality.origin(4, align)
    expected = np.array(ramps((pixels + offset_x) / 4, (pixels + 0.5) / 4))
    assert np.abs(chroma - expected)[:, 6:-6, 6:-6].max() <= 0.5


@pytest.mark.parametrize("name", ["out.mkv", "out.mp4", "out.avi", "out.y4m"])
def test_frame_rate_and_aspect_ratio_are_kept(command, name):
    source = clips.write("in.mp4", options="-vf setsar=4/3 -pix_fmt yuv420p", rate="30000/1001")
    command.superres(source, name)
    stream = clips.probe(name)
    assert (stream["r_frame_rate"], stream["sample_aspect_ratio"]) == ("30000/1001", "4:3")
    assert len(stream["frames"]) == 4


@pytest.mark.parametrize("name", ["out.mkv", "out.mp4"])
def test_uneven_timestamps_and_colour_tags_are_kept(command, name):
    timing = "-vf settb=1/1000,setpts=N*N*13+N*40 -vsync passthrough -enc_time_base 1/1000"
    tags = "-color_primaries bt709 -color_trc bt709 -colorspace bt709 -color_range tv"
    source = clips.write("in.mkv", options=f"{timing} {tags} -c:v ffv1 -pix_fmt yuv420p")
    command.superres(source, name)
    stream = clips.probe(name)
    assert [float(frame["pts_time"]) for frame in stream["frames"]] == [0, 0.053, 0.132, 0.237]
    for tag in ("color_primaries", "color_transfer", "color_space"):
        assert stream[tag] == "bt709"


@pytest.mark.parametrize(
    ("degrees", "layout"), [(90, "yuv420p"), (180, "yuv420p"), (270, "yuv422p")]
)
def test_rotation_is_a_tag_in_mp4_and_applied_elsewhere(command, degrees, layout):
    clips.rotate(clips.write("in.mp4", options=f"-pix_fmt {layout} -crf 5"), degrees)
    upright = np.rot90(clips.scene(), -degrees // 90, (1, 2))
    command.superres("in.mp4", "out.mp4", "--compare", "both.mkv")
    assert clips.probe("out.mp4")["width"] == 128
    assert_shows("out.mp4", upright, within=5)

    command.superres("in.mp4", "out.mkv")
    assert_shows("out.mkv", upright, within=5)
    assert clips.difference(np.split(clips.read("both.mkv"), 2, 2)[1], clips.read("out.mkv")) < 1
