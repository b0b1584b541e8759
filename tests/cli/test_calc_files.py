"""`foveal calc`: videos, precision, alpha, and what becomes of the output."""

import io
from pathlib import Path

import clips
import numpy as np
import pytest

WIDTH, HEIGHT = 32, 24


def noise(dtype, channels, count=1):
    shape = (count, HEIGHT, WIDTH, channels)
    random = np.random.default_rng(channels)
    if dtype == np.float32:
        return random.normal(0, 100, shape).astype(dtype)
    return random.integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def write_raw(path, layout, samples, *options):
    source = f"-f rawvideo -pix_fmt {layout} -s {WIDTH}x{HEIGHT} -i -"
    clips.ffmpeg(*source.split(), *options, path, data=samples.tobytes())


def read_raw(path, layout, dtype):
    return np.frombuffer(clips.ffmpeg("-i", path, "-f", "rawvideo", "-pix_fmt", layout, "-"), dtype)


def test_still_and_grey_serve_every_frame_and_channel(command):
    frames, still = clips.scene(), noise(np.uint8, 1)
    clips.write("in.mkv", frames, rate="30")
    clips.write("still.png", still)
    command.calc("max(s, v)", "s=still.png", "v=in.mkv", "-o", "out.mkv")
    np.testing.assert_array_equal(clips.read("out.mkv"), np.maximum(still, frames))
    assert clips.probe("out.mkv")["r_frame_rate"] == "30/1"


def test_sequence_beside_a_pipe(command):
    first, second = clips.scene(channels=1), noise(np.uint8, 1, count=4)
    clips.write("f%02d.png", first)
    piped = command.calc("a ^ b", "a=f%02d.png", "b=-", "-o", "-", input=clips.grey_y4m(second))
    Path("out.y4m").write_bytes(piped)
    np.testing.assert_array_equal(clips.read("out.y4m", "gray"), first ^ second)


def test_yuv_is_seen_as_rgb_with_a_row_for_each_frame(command):
    frames = clips.scene()
    clips.write("in.mkv", frames, "-c:v ffv1 -pix_fmt yuv444p")
    printed = command.calc("mean(v)", "v=in.mkv")
    rows = np.loadtxt(io.BytesIO(printed), delimiter=",", skiprows=1)
    np.testing.assert_array_equal(rows[:, 0], range(len(frames)))
    np.testing.assert_allclose(rows[:, 1:], frames.mean((1, 2)), atol=0.5)
    command.calc("mean(v)", "v=in.mkv", "-o", "out.csv")
    assert Path("out.csv").read_bytes() == printed


@pytest.mark.parametrize(
    ("layout", "channels", "output"),
    [
        ("gray16le", 1, "out.png"),
        ("ya16le", 2, "out.png"),
        ("rgb48le", 3, "out.mkv"),
        ("rgba64le", 4, "out.tiff"),
    ],
)
def test_16_bits_and_alpha_are_kept(command, layout, channels, output):
    samples = noise(np.uint16, channels)
    write_raw("in.png", layout, samples)
    command.calc("65535 - a", "a=in.png", "-o", output)
    colours = 1 if channels < 3 else 3
    samples[..., :colours] = ~samples[..., :colours]
    np.testing.assert_array_equal(read_raw(output, layout, np.uint16), samples.ravel())


def test_10_bit_video_stays_so(command):
    clips.write("in.mkv", options="-c:v ffv1 -pix_fmt yuv420p10le")
    command.calc("v", "v=in.mkv", "-o", "out.mp4")
    assert clips.probe("out.mp4")["pix_fmt"] == "yuv420p10le"
    assert clips.difference(clips.read("out.mp4"), clips.read("in.mkv")) < 3


@pytest.mark.parametrize("output", ["out.exr", "out.pfm"])
def test_floats_are_kept(command, output):
    planes = noise(np.float32, 3).reshape(3, -1)  # Green, blue, red.
    write_raw("in.exr", "gbrpf32le", planes)
    command.calc("a * [1, 2, 3]", "a=in.exr", "-o", output)
    expected = planes * np.float32([[2], [3], [1]])
    np.testing.assert_array_equal(read_raw(output, "gbrpf32le", np.float32), expected.ravel())


def test_white_stays_white_in_a_shallower_file(command):
    samples = noise(np.uint16, 3)
    write_raw("in.png", "rgb48le", samples)
    command.calc("f32(a / 65535)", "a=in.png", "-o", "float.exr")
    command.calc("a", "a=float.exr", "-o", "deep.png")
    np.testing.assert_array_equal(read_raw("deep.png", "rgb48le", np.uint16), samples.ravel())
    command.calc("a", "a=in.png", "-o", "shallow.bmp")
    np.testing.assert_array_equal(clips.read("shallow.bmp"), np.rint(samples / 257))


def test_alpha_follows_the_depth_until_it_is_read(command, clip):
    logo = noise(np.uint8, 4)
    clips.write("logo.png", logo)
    command.calc("u16(a * 257)", "a=logo.png", "-o", "deep.png")
    widened = read_raw("deep.png", "rgba64le", np.uint16)
    np.testing.assert_array_equal(widened, logo.ravel().astype(int) * 257)

    command.calc("v + (a - v) * alpha(a) / 255", "a=logo.png", f"v={clip}", "-o", "out.mkv")
    under = clips.scene().astype(np.float32)
    over = np.rint(under + (logo[..., :3] - under) * logo[..., 3:] / 255)
    result = clips.read("out.mkv", "rgba")
    np.testing.assert_array_equal(result[..., :3], over)
    assert (result[..., 3] == 255).all()


def test_turned_video_meets_a_picture_upright(command):
    clips.write("flat.mov", options="-c:v png")
    clips.ffmpeg("-i", "flat.mov", "-c", "copy", "-metadata:s:v", "rotate=90", "turned.mov")
    shown = clips.read("turned.mov")
    clips.write("still.png", shown[:1])
    command.calc("v ^ s", "v=turned.mov", "s=still.png", "-o", "out.mkv")
    np.testing.assert_array_equal(clips.read("out.mkv"), shown ^ shown[0])


@pytest.mark.parametrize(
    ("shape", "saying"),
    [
        ({"width": 30}, "sizes differ: a=a.mkv is 32x24, but b=b.mkv is 30x24"),
        ({"count": 1}, "lengths differ: b=b.mkv ends after 1 frame, but a=a.mkv goes on"),
        ({"count": 5}, "lengths differ: a=a.mkv ends after 4 frames, but b=b.mkv goes on"),
    ],
)
def test_unlike_inputs_leave_the_old_output(command, shape, saying):
    clips.write("a.mkv")
    clips.write("b.mkv", clips.scene(**shape))
    Path("out.mkv").write_text("older")
    command.refuses("calc", "a+b", "a=a.mkv", "b=b.mkv", "-yqo", "out.mkv", saying=saying)


def test_sequence_may_not_change_depth(command):
    clips.write("f1.png", noise(np.uint8, 1))
    write_raw("f2.png", "gray16le", noise(np.uint16, 1))
    command.refuses("calc", "a", "a=f%d.png", "-o", "out.mkv", saying="from u8 to u16 at frame 1")


def test_output_is_replaced_only_with_y_and_never_an_input(command, clip):
    Path("out.mkv").write_text("older")
    command.refuses("calc", "a", f"a={clip}", "-o", "out.mkv", saying="-y")
    command.refuses("calc", "a", "a=missing.png", "-yo", "out.mkv", saying="missing.png")
    command.calc("a", f"a={clip}", "-yo", "out.mkv", "--codec", "png", "--threads", "1")
    assert clips.probe("out.mkv")["codec_name"] == "png"
    both = ("a+b", f"a={clip}", "b=./out.mkv")
    command.refuses("calc", *both, "-yo", "out.mkv", saying="same file as the input b=./out.mkv")


def test_summary_goes_to_standard_error(command, clip):
    done = command.run("calc", "count(a)", f"a={clip}", "--device", "cpu")
    assert done.stderr.startswith(b"4 frames of 32x24 in ")
    assert len(done.stdout.splitlines()) == 5
