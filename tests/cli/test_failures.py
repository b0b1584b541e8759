"""Bad input and bad luck: one line that names the cause, and no output left behind."""

import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import clips
import numpy as np
import pytest


def refuses(command, *arguments, **options):
    command.refuses("superres", "-q", "--device", "cpu", *arguments, **options)


def limit(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def noise(count):
    return np.random.default_rng(1).integers(0, 256, (count, 32, 48, 3), np.uint8)


@pytest.mark.parametrize("name", ["gone.mkv", "gone%03d.png", "two\nlines.mkv"])
def test_missing_input(command, name):
    refuses(command, name, "out.mkv", saying="No such file")


@pytest.mark.parametrize(
    ("name", "content", "saying"),
    [
        ("in.mkv", b"", "in.mkv: is empty"),
        ("in.mp4", b"not a video\n" * 99, "in.mp4: is not a video"),
        ("in.png", b"not a picture\n" * 99, "in.png: is not a video"),
        ("in.txt", b"just words\n" * 999, "video"),
        ("in.y4m", b"YUV4MPEG2 W4 H4 F25:1 Cmono\n", "in.y4m: is not a video"),
    ],
    ids=["empty", "mp4", "png", "txt", "no frames"],
)
def test_input_that_is_no_video(command, name, content, saying):
    Path(name).write_bytes(content)
    refuses(command, name, "out.mkv", saying=saying)


def test_sound_only(command):
    clips.ffmpeg("-f", "lavfi", "-i", "sine=duration=0.1", "in.wav")
    refuses(command, "in.wav", "out.mkv", saying="holds no video")


def test_empty_pipe(command):
    refuses(command, "-", "out.mkv", saying="standard input: is empty")


@pytest.mark.parametrize(
    ("name", "count", "options"),
    [
        ("in.mkv", 12, "-c:v ffv1"),
        ("in.mp4", 12, ""),
        ("in.mp4", 12, "-movflags faststart"),
        ("in.avi", 12, "-c:v mjpeg"),
        ("in.y4m", 12, "-pix_fmt yuv420p"),
        ("in.png", 1, ""),
        ("in.jpg", 1, ""),
    ],
)
def test_truncated_input(command, name, count, options):
    source = clips.write(name, noise(count), options)
    os.truncate(source, source.stat().st_size * 7 // 10)
    refuses(command, source, "f%02d.png", "--compare", "c.mkv", saying="truncated")


def test_truncated_pipe(command):
    refuses(command, "-", "out.mkv", input=clips.grey_y4m(noise(3))[:-9], saying="at frame 2")


def damage(source, frame, part):
    """Overwrites some of this frame's packet, from this part of its length on."""
    packet = clips.packets(source)[frame]
    data = bytearray(source.read_bytes())
    first = int(packet["pos"]) + int(int(packet["size"]) * part)
    data[max(first, 0) : first + 200] = bytes(200)
    source.write_bytes(data)


@pytest.mark.parametrize(
    ("name", "options", "part"),
    [
        ("in.mp4", "-bf 0 -crf 5", 0),
        ("in.mp4", "-bf 0 -crf 5 -coder cavlc", 0.5),
        ("in.mkv", "-c:v ffv1 -level 3 -slicecrc 1", 0.5),
        ("in.mkv", "-c:v ffv1 -g 1 -cluster_size_limit 1", -0.002),
        ("in.avi", "-c:v mjpeg", 0),
        ("in.y4m", "-pix_fmt yuv420p", -0.01),
    ],
    ids=["packet", "slice", "checksum", "container", "header", "y4m"],
)
def test_damage_midway_is_placed(command, name, options, part):
    source = clips.write(name, noise(40), options)
    damage(source, 20, part)
    refuses(command, source, "out.mkv", "--scale", 2, saying="damaged at frame 20")


def test_data_lost_from_a_broadcast_is_not_passed_over(command):
    source = clips.write("in.ts", noise(40), "-c:v libx264 -bf 0 -crf 5")
    data, packets = source.read_bytes(), clips.packets(source)
    source.write_bytes(data[: int(packets[20]["pos"])] + data[int(packets[21]["pos"]) :])
    said = command.run("superres", "-q", "--device", "cpu", source, "out.mkv").stderr.decode()
    assert re.search(r"damaged \w+ frame (18|19|20)\b", said)


def test_a_missing_picture_is_not_passed_over(command):
    clips.write("f%d.png", clips.scene(12))
    for number in (6, 8):
        Path(f"f{number}.png").rename("away.png")
        done = command.run("superres", "-qy", "--device", "cpu", "f%d.png", "out.mkv")
        assert "frame 5" in done.stderr.decode()


def test_size_that_changes_within_a_stream(command):
    parts = [
        clips.write("a.ts", clips.scene(5, size, size), "-c:v libx264").read_bytes()
        for size in (32, 48)
    ]
    Path("in.ts").write_bytes(b"".join(parts))
    done = command.run("superres", "-q", "--device", "cpu", "in.ts", "out.mkv")
    assert done.returncode == 1
    assert "size changes from 32x32 to 48x48 at frame 5" in done.stderr.decode()
    assert not Path("out.mkv").exists()


@pytest.mark.parametrize(
    ("last", "saying"),
    [
        (clips.scene(1, 20, 10, 1), "size changes from 32x24 to 20x10 at frame 4"),
        (clips.scene(1), "from grey to colour at frame 4"),
    ],
)
def test_change_midway(command, last, saying):
    clips.write("f%d.png", clips.scene(channels=1))
    clips.write("f5.png", last)
    refuses(command, "f%d.png", "out.mkv", saying=saying)


@pytest.mark.parametrize(
    ("arguments", "saying"),
    [
        ("nowhere/out.mkv", "nowhere/out.mkv: cannot write: No such file"),
        ("out.mkv --compare nowhere/c.png", "nowhere/c.png: cannot write"),
        ("folder.mkv -y", "Is a directory"),
        ("out.xyz", "names no video or picture format"),
        ("out.wav", "names no video or picture format"),
        ("out.webm --codec ffv1", "cannot write: Only VP8"),
        ("f%d.png --codec mpeg4", "cannot hold mpeg4"),
        ("out.avi --codec h261", "h261 cannot encode 128x96"),
        ("out.mkv --compare ./out.mkv", "same file as the output"),
        ("f%d.png --compare f2.png", "same file as the output"),
        ("- --compare -", "same file as the output"),
    ],
)
def test_bad_output(command, clip, arguments, saying):
    Path("folder.mkv").mkdir()
    refuses(command, clip, *arguments.split(), saying=saying)


@pytest.mark.parametrize(
    ("arguments", "existing"),
    [("out.mkv", "out.mkv"), ("f%03d.png", "f003.png"), ("out.mkv --compare c.png", "c.png")],
)
def test_existing_output_is_replaced_only_with_y(command, clip, arguments, existing):
    Path(existing).write_text("precious")
    refuses(command, clip, *arguments.split(), saying="already exists; use -y")
    command.superres(clip, *arguments.split(), "-y")
    assert clips.probe(existing)["height"] == 96


def test_failure_keeps_the_old_output(command):
    Path("out.mkv").write_text("precious")
    refuses(command, "-", "out.mkv", "-y", input=clips.grey_y4m(noise(9))[:-9], saying="truncated")


def test_output_through_a_link_replaces_its_target(command, clip):
    Path("target.mkv").write_text("old")
    Path("link.mkv").symlink_to("target.mkv")
    command.superres(clip, "link.mkv", "-y")
    assert Path("link.mkv").is_symlink()
    assert clips.probe("target.mkv")["height"] == 96


@pytest.mark.parametrize(
    "arguments",
    [
        "in.y4m ./in.y4m",
        "in.y4m link.y4m",
        "in.y4m out.mkv --compare in.y4m",
        "- in.y4m",
        "f%02d.png f%02d.png",
        "f%02d.png f%2d.png",
        "f%02d.png f02.png",
        "f02.png f%02d.png",
    ],
)
def test_input_is_never_replaced(command, arguments):
    source = Path("in.y4m")
    source.write_bytes(clips.grey_y4m(noise(2)))
    Path("link.y4m").symlink_to(source)
    clips.write("f%02d.png")
    with source.open("rb") as stdin:
        refuses(command, *arguments.split(), "-y", stdin=stdin, saying="same file as the input")


@pytest.mark.parametrize("name", ["out.mkv", "out.mp4", "out.y4m", "f%d.png"])
def test_destination_that_fills_up(command, name):
    source = clips.write("in.mkv", noise(4))
    cap = limit(resource.RLIMIT_FSIZE, 2000)
    refuses(command, source, name, preexec_fn=cap, saying="cannot write: File too large")


def test_closed_pipe(command, clip):
    reading, writing = os.pipe()
    os.close(reading)
    refuses(command, clip, "-", stdout=writing, saying="Broken pipe")
    os.close(writing)


def test_too_little_memory(command):
    huge = clips.grey_y4m(np.zeros((1, 3000, 4000, 1), np.uint8))
    cap = limit(resource.RLIMIT_DATA, 200 << 20)
    refuses(command, "-", "out.mkv", "--threads", 2, input=huge, preexec_fn=cap, saying="memory")


@pytest.mark.parametrize("name", ["out.mkv", "f%03d.png"])
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_signal_leaves_nothing(command, name, sent):
    with subprocess.Popen(
        [command.path, "superres", "-", name, "-q", "--device", "cpu"],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(sent, signal.SIG_DFL),
    ) as process:
        process.stdin.write(clips.grey_y4m(clips.scene(60)))
        process.stdin.flush()
        deadline = time.monotonic() + 30
        while not any(Path().glob("*/*")):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        process.send_signal(sent)
        assert process.wait(30) == -sent
    assert not any(Path().iterdir())
