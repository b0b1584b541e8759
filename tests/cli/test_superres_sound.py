"""Sound, subtitles and chapters come along, and stay in step with the frames."""

import json
import subprocess
from pathlib import Path

import clips
import numpy as np
import pytest

QUICK = ("--scale", 2, "--preset", "fast")
RATE = 48000
OPUS = 0.008  # Seconds by which FFmpeg 5 moves Opus each time that it writes WebM.
FLASH = 50  # The frame that is white, while a beep begins.


def write_clapper(name, options, delay=0):
    """3 s. The sound track starts `delay` seconds after the video."""
    frames = np.zeros((75, 16, 16, 1), np.uint8)
    frames[FLASH] = 255
    clips.write("silent.mkv", frames)
    begins = FLASH / 25 - delay
    beep = f"aevalsrc='0.8*sin(6000*t)*between(t,{begins},{begins + 0.2})':s={RATE}:d={3 - delay}"
    sound = ["-itsoffset", delay, "-f", "lavfi", "-i", beep]
    clips.ffmpeg("-i", "silent.mkv", *sound, "-pix_fmt", "yuv420p", *options.split(), name)
    return name


def ffprobe(path, options):
    line = ["ffprobe", "-v", "error", "-of", "json", *options.split(), path]
    return json.loads(subprocess.check_output(line))


def lag(path):
    """Seconds from the flash to the beep, each by its decoded frame's own timestamp."""
    flash = clips.probe(path)["frames"][clips.read(path, "gray").mean((1, 2, 3)).argmax()]
    first = ffprobe(path, "-select_streams a:0 -show_frames")["frames"][0]
    samples = clips.ffmpeg("-i", path, "-map", "0:a:0", "-ac", 1, "-ar", RATE, "-f", "f32le", "-")
    beep = (np.abs(np.frombuffer(samples, np.float32)) > 0.2).argmax() / RATE
    return float(first["pts_time"]) + beep - float(flash["pts_time"])


@pytest.mark.parametrize(
    ("source", "options", "delay", "name"),
    [
        ("in.mov", "", 0, "out.mp4"),
        ("in.mp4", "", 0, "out.mkv"),
        ("in.mkv", "-c:a flac", 0.5, "out.mkv"),
        ("in.webm", "-deadline realtime", 0, "out.webm"),
        ("in.mov", "-c:a pcm_s16le", 0.5, "out.mov"),
        ("in.ts", "-c:v libx264 -c:a ac3", 0.3, "out.mp4"),
    ],
)
def test_sound_is_copied_and_in_step(command, source, options, delay, name):
    command.superres(write_clapper(source, options, delay), name, *QUICK)
    assert len(clips.packets(name)) == 75
    assert abs(lag(name) - lag(source)) < (OPUS if "webm" in name else 0.002)
    given, got = (
        clips.ffmpeg("-i", path, "-vn", "-c", "copy", "-map", "0:a", "-f", "data", "-")
        for path in (source, name)
    )
    assert got == given


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv"])
def test_a_range_has_its_part_of_the_sound(command, name):
    command.superres(write_clapper("in.mp4", ""), name, "--frames", "40:60", *QUICK)
    assert abs(lag(name) - lag("in.mp4")) < 0.002
    assert float(clips.probe(name)["frames"][0]["pts_time"]) == 0
    assert abs(float(ffprobe(name, "-show_format")["format"]["duration"]) - 0.8) < 0.1


@pytest.mark.parametrize(
    ("options", "name", "codec"),
    [("-c:a pcm_u8", "out.mp4", "aac"), ("-c:a aac -ar 44100 -ac 6", "out.webm", "opus")],
)
def test_sound_that_does_not_fit_is_encoded_anew(command, options, name, codec):
    source = write_clapper("in.mov", options)
    done = command.run("superres", "-q", "--device", "cpu", source, name, *QUICK)
    assert done.returncode == 0
    assert f"which becomes {codec}" in done.stderr.decode()
    assert ffprobe(name, "-select_streams a -show_streams")["streams"][0]["codec_name"] == codec
    assert abs(lag(name) - lag(source)) < (OPUS if "webm" in name else 0.002)


def test_all_tracks_and_their_tags_are_kept(command):
    write_clapper("one.mkv", "-c:a aac")
    Path("words.srt").write_text("1\n00:00:01,000 --> 00:00:02,500\nHello\n")
    options = "-map 0 -map 0:a -map 1 -c copy -metadata:s:a:1 language=fra -metadata title=Beep"
    clips.ffmpeg("-i", "one.mkv", "-i", "words.srt", *options.split(), "in.mkv")
    command.superres("in.mkv", "out.mkv", *QUICK)
    found = ffprobe("out.mkv", "-show_streams -show_format")
    assert [stream["codec_name"] for stream in found["streams"]] == ["ffv1", "aac", "aac", "subrip"]
    assert found["streams"][2]["tags"]["language"] == "fra"
    assert found["format"]["tags"]["title"] == "Beep"
    given, got = (clips.packets(path, "s")[0] for path in ("in.mkv", "out.mkv"))
    assert (got["pts"], got["duration"]) == (given["pts"], given["duration"])

    done = command.run("superres", "-q", "--device", "cpu", "in.mkv", "out.mp4", *QUICK)
    assert done.returncode == 0
    assert "subrip subtitle track, which is left out" in done.stderr.decode()


CHAPTERS = [("Eins", 0, 1), ("Zwei; ü", 1, 2), ("Drei", 2, 3)]


@pytest.mark.parametrize(
    ("source", "name", "frames", "expected"),
    [
        ("in.mkv", "out.mkv", ":", CHAPTERS),
        ("in.mkv", "out.mp4", ":", CHAPTERS),
        ("in.mp4", "out.mkv", "25:", [("Zwei; ü", 0, 1), ("Drei", 1, 2)]),
        ("in.mp4", "out.mp4", "10:40", [("Eins", 0, 0.6), ("Zwei; ü", 0.6, 1.2)]),
        ("in.mkv", "out.mkv", "10:50", [("Eins", 0, 0.6), ("Zwei; ü", 0.6, 1.6)]),
    ],
)
def test_chapters_are_kept_and_cut_to_the_range(command, source, name, frames, expected):
    clips.write("plain.mkv", np.zeros((75, 16, 16, 1), np.uint8))
    text = "".join(
        f"[CHAPTER]\nTIMEBASE=1/1\nSTART={start}\nEND={end}\ntitle={title}\n"
        for title, start, end in CHAPTERS
    )
    Path("chapters.txt").write_text(";FFMETADATA1\n" + text.replace(";", "\\;"), "utf-8")
    clips.ffmpeg("-i", "plain.mkv", "-i", "chapters.txt", "-pix_fmt", "yuv420p", source)
    command.superres(source, name, "--frames", frames, *QUICK)
    found = ffprobe(name, "-show_chapters")["chapters"]
    got = [(c["tags"]["title"], float(c["start_time"]), float(c["end_time"])) for c in found]
    assert got == expected


def test_matroska_keeps_the_fonts_of_subtitles(command, clip):
    Path("words.srt").write_text("1\n00:00:00,000 --> 00:00:00,100\nHello\n")
    Path("font.ttf").write_bytes(bytes(range(256)))
    options = "-i words.srt -attach font.ttf -metadata:s:t mimetype=font/ttf -c:v copy"
    clips.ffmpeg("-i", clip, *options.split(), "in.mkv")
    command.superres("in.mkv", "out.mkv", *QUICK)
    clips.ffmpeg("-dump_attachment:t", "kept.ttf", "-i", "out.mkv", "-f", "null", "-")
    assert Path("kept.ttf").read_bytes() == bytes(range(256))
    assert len(clips.packets("out.mkv", "s")) == 1


def test_time_runs_on_where_two_recordings_are_joined(command):
    part = Path(write_clapper("part.ts", "-c:v libx264 -c:a mp2")).read_bytes()
    Path("in.ts").write_bytes(part + part)
    assert command.run("superres", "--device", "cpu", "in.ts", "out.mkv", *QUICK).returncode == 0
    times = [packet["pts"] for packet in clips.packets("out.mkv")]
    assert set(np.diff(times)) == {40}
    assert abs(clips.packets("out.mkv", "a")[-1]["pts"] - times[-1]) < 60
