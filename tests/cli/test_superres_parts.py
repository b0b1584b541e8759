"""Parts of a clip: --frames, --crop, and one still."""

from pathlib import Path

import clips
import numpy as np
import pytest
from numpy.testing import assert_array_equal

QUICK = ("--scale", 2, "--preset", "fast")
LENGTH = 150
UNEVEN = "-vf settb=1/1000,setpts=N*40+N*N/3 -vsync passthrough -enc_time_base 1/1000"


def shaky(count, width=32, height=24):
    """No two frames are alike, and their noise grows, so that the estimates change."""
    random = np.random.default_rng(2)
    noise = random.normal(size=(count, height, width, 1)) * np.linspace(1, 9, count).reshape(
        -1, 1, 1, 1
    )
    return (clips.scene(count, width, height) + noise).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("in.mp4", "-g 10 -bf 3 -pix_fmt yuv420p"),
        ("open.mkv", "-c:v libx264 -g 12 -x264-params open-gop=1:b-adapt=0"),
        ("refresh.mp4", "-g 10 -x264-params intra-refresh=1"),
        ("uneven.mkv", f"-c:v libx264 -g 10 {UNEVEN}"),
        ("fields.ts", "-c:v mpeg2video -g 9 -bf 2 -q:v 2 -flags +ildct+ilme -top 1"),
        ("in.mkv", "-c:v ffv1"),
        ("in.avi", "-c:v mpeg4 -bf 2 -q:v 2"),
        ("in%d.png", ""),
    ],
)
def test_a_range_has_the_pixels_of_a_whole_run(command, name, options):
    source = clips.write(name, shaky(LENGTH), options)
    command.superres(source, "whole.mkv", *QUICK)
    whole = clips.raw("whole.mkv")
    assert len(whole) == LENGTH
    for text, part in [("131:137", slice(131, 137)), ("97:", slice(97, None))]:
        command.superres(source, "part.mkv", "-y", "--frames", text, *QUICK)
        assert_array_equal(clips.raw("part.mkv"), whole[part], text)


def test_a_range_counts_from_where_an_edit_list_begins(command):
    clips.write("long.mp4", shaky(LENGTH), "-g 10 -pix_fmt yuv420p")
    clips.ffmpeg("-ss", 0.2, "-i", "long.mp4", "-c", "copy", "in.mp4")
    command.superres("in.mp4", "whole.mkv", *QUICK)
    command.superres("in.mp4", "part.mkv", "--frames", "130:", *QUICK)
    assert len(clips.raw("whole.mkv")) == LENGTH - 5
    assert_array_equal(clips.raw("part.mkv"), clips.raw("whole.mkv")[130:])


def test_a_range_is_reached_without_decoding_what_comes_before(command):
    source = clips.write("in.mp4", shaky(LENGTH), "-g 10 -crf 5")
    command.superres(source, "clean.mkv", "--frames", "140:", *QUICK)
    data, packet = bytearray(source.read_bytes()), clips.packets(source)[15]
    data[int(packet["pos"]) : int(packet["pos"]) + 8] = b"\xff" * 8
    source.write_bytes(data)
    command.refuses("superres", "-q", source, "whole.mkv", "--device", "cpu", saying="damaged")
    command.superres(source, "part.mkv", "--frames", "140:", *QUICK)
    assert Path("part.mkv").read_bytes() == Path("clean.mkv").read_bytes()


@pytest.mark.parametrize(
    ("text", "part"), [(":2", slice(2)), ("3", slice(3, 4)), ("5:8", slice(5, 8))]
)
@pytest.mark.parametrize("preset", ["fast", "opencv --iterations 2"])
def test_a_range_of_a_pipe(command, text, part, preset):
    data = clips.grey_y4m(shaky(14))
    options = ("--scale", 2, "--preset", *preset.split())
    whole = command.superres("-", "-", *options, input=data).split(b"FRAME\n")[1:]
    ranged = command.superres("-", "-", "--frames", text, *options, input=data)
    assert ranged.split(b"FRAME\n")[1:] == whole[part]


def test_a_range_starts_at_time_zero_and_keeps_its_pace(command):
    source = clips.write("in.mkv", shaky(12), f"-c:v ffv1 {UNEVEN}")
    command.superres(source, "out.mkv", "--frames", "6:10", *QUICK)
    given, got = ([packet["pts"] for packet in clips.packets(path)] for path in (source, "out.mkv"))
    assert got == [pts - given[6] for pts in given[6:10]]


@pytest.mark.parametrize(
    ("arguments", "saying", "status"),
    [
        ("out.mkv --frames 4:", "--frames reaches frame 4, but the clip ends with frame 3", 1),
        ("out.mkv --frames 2:5", "--frames reaches frame 4", 1),
        ("out.png --frames 500", "--frames reaches frame 500", 1),
        ("out.mkv --frames 2:2", "holds no frame", 2),
        ("out.mkv --frames :0", "holds no frame", 2),
        ("out.mkv --frames=-1:2", "--frames takes", 2),
        ("out.mkv --frames 1-2", "--frames takes", 2),
        ("out.mkv --frames 99999999999999999999", "--frames takes", 2),
        ("out.mkv --crop 10x10+23+0", "crop 10x10+23+0 is not inside its 32x24", 1),
        ("out.mkv --crop 1x1+0+2147483647", "is not inside", 1),
        ("out.mkv --crop 0x10+0+0", "--crop takes", 2),
        ("out.mkv --crop 10x10-1+0", "--crop takes", 2),
        ("out.mkv --radius 32", "--radius takes", 2),
    ],
)
@pytest.mark.parametrize("name", ["in.mkv", "in.avi"])
def test_a_part_outside_the_clip_is_refused(command, name, arguments, saying, status):
    line = ["superres", "-q", "--device", "cpu", clips.write(name), *arguments.split()]
    command.refuses(*line, saying=saying, status=status)


@pytest.mark.parametrize("layout", ["yuv420p", "yuv420p10le", "bgr0"])
def test_a_crop_is_that_region_alone(command, layout):
    source = clips.write("in.mkv", shaky(4), f"-c:v ffv1 -pix_fmt {layout}")
    clips.ffmpeg("-i", source, "-vf", "crop=14:10:6:4", "-c:v", "ffv1", "region.mkv")
    command.superres(source, "out.mkv", "--crop", "14x10+6+4")
    command.superres("region.mkv", "expected.mkv")
    assert_array_equal(clips.raw("out.mkv"), clips.raw("expected.mkv"))


def test_a_crop_between_chroma_samples_moves_no_colour(command):
    source = clips.write("in.mkv", options="-c:v ffv1 -pix_fmt yuv420p")
    command.superres(source, "whole.mkv", "--blur", "bicubic")
    command.superres(source, "out.mkv", "--blur", "bicubic", "--crop", "21x15+5+3")
    assert clips.probe("out.mkv")["pix_fmt"] == "yuv420p"
    got, whole = clips.read("out.mkv"), clips.read("whole.mkv")
    assert got.shape[1:3] == (60, 84)
    assert clips.difference(got[:, 8:-8, 8:-8], whole[:, 20:64, 28:96]) < 1.5  # A pixel off is 7.


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_crop_is_counted_as_a_player_shows_the_clip(command, degrees):
    source = clips.rotate(clips.write("in.mp4", options="-pix_fmt yuv444p -crf 5"), degrees)
    command.superres(source, "out.mkv", "--crop", "14x10+8+2", "--scale", 2)
    shown = clips.read(source)[:, 2:12, 8:22]
    halved = clips.read("out.mkv").reshape(4, 10, 2, 14, 2, 3).mean((2, 4))
    assert np.abs(halved - shown).mean() < 2


@pytest.mark.parametrize(
    ("options", "frame"), [((), 4), (("--frames", 1), 1), (("--frames", "5:"), 7)]
)
@pytest.mark.parametrize("name", ["in.mkv", "in.avi"])
def test_a_still_is_one_frame_of_a_whole_run(command, name, options, frame):
    source = clips.write(name, shaky(9))
    command.superres(source, "f%d.png", *QUICK)
    done = command.run("superres", source, "out.PNG", "--device", "cpu", *options, *QUICK)
    assert f"the still is of frame {frame}\n" in done.stderr.decode()
    assert_array_equal(clips.read("out.PNG"), clips.read(f"f{frame + 1}.png"))


def test_a_still_of_a_burst_draws_on_every_picture(command):
    Path("burst").mkdir()
    frames = shaky(13)[[6] * 13]
    clips.write("burst/IMG_%d.png", frames)
    names = [f"burst/IMG_{number}.png" for number in range(1, 14)]
    options = (*QUICK, "--blur", 0.8)
    command.superres("burst", "folder.png", *options)
    for inputs in (names, ["burst/IMG_%d.png"]):
        command.superres(*inputs, "out.png", "-y", *options)
        assert_array_equal(clips.read("out.png"), clips.read("folder.png"))

    for name in (names[0], names[-1]):
        clips.write(name, frames[:1] + 6 * (np.arange(32, dtype=np.uint8) // 2 % 2)[:, None])
        command.superres("burst", "out.png", "-y", *options)
        assert clips.difference(clips.read("out.png"), clips.read("folder.png")) > 0.02
        clips.write(name, frames[:1])


def test_pictures_are_a_clip_in_the_order_of_their_numbers(command):
    Path("in").mkdir()
    clips.write("in/%d.png", shaky(11))
    command.superres("in", "folder.mkv", *QUICK)
    command.superres("in/%d.png", "sequence.mkv", *QUICK)
    assert Path("folder.mkv").read_bytes() == Path("sequence.mkv").read_bytes()


def test_bad_bursts_are_refused(command):
    Path("in").mkdir()
    clips.write("in/%d.png")
    line = ("superres", "-qy", "--device", "cpu")
    command.refuses(*line, "in", "in/2.png", saying="same file as an input")
    clips.write("in/3.png", clips.scene(1, 8, 8))
    command.refuses(*line, "in", "out.png", saying="in/3.png: the size changes")
