"""What `foveal detect` writes."""

import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import clips
import numpy as np
import pytest
import signs

PLACES = [(12, 24), (72, 56)]
GREEN = [0, 255, 0]


@pytest.fixture
def line(model):
    signs.write("in/a.png", PLACES)
    signs.write("in/b.png")
    return ["detect", "-q", "--device", "cpu", "--model", model]


def test_json_holds_the_same_as_csv_and_every_image(command, line):
    assert command.succeeds(*line, "in", "--csv", "o.csv", "--json", "o.json") == b""
    rows = signs.parse(Path("o.csv").read_bytes())
    signs.assert_at(rows, PLACES)
    boxes = [{key: row[key] for key in row if key != "image"} for row in rows]
    assert json.loads(Path("o.json").read_text()) == [
        {"image": "a.png", "width": 128, "height": 96, "detections": boxes},
        {"image": "b.png", "width": 128, "height": 96, "detections": []},
    ]


def assert_drawn(drawn, original, rows):
    expected = np.zeros(drawn.shape[:2], bool)
    for row in rows:
        x, y, width, height = (round(row[key]) for key in ("x", "y", "width", "height"))
        assert (drawn[y + 2 : y + height - 2, x : x + 3] == GREEN).all(2).any(1).all()
        expected[y - 15 : y + height + 1, x - 1 : x + width + 1] = True
    assert (drawn == original)[~expected].all()


def test_draws_a_picture(command, line):
    rows = signs.parse(command.succeeds(*line, "in/a.png", "--draw", "o.png"))
    assert rows
    assert_drawn(clips.read("o.png")[0], signs.scene(PLACES), rows)


def test_draws_a_video_at_its_own_rate(command, line):
    frames = np.stack([signs.scene([(8 + 20 * i, 24)]) for i in range(3)])
    clips.write("v.mkv", frames, rate="10")
    rows = signs.parse(command.succeeds(*line, "v.mkv", "--draw", "o.mkv"))
    for drawn, frame, row in zip(clips.read("o.mkv"), frames, rows, strict=True):
        assert_drawn(drawn, frame, [row])
    assert clips.probe("o.mkv")["r_frame_rate"] == "10/1"
    assert command.succeeds(*line, "v.mkv", "--draw", "-").count(b"FRAME\n") == 3


def test_draws_each_input_in_a_folder(command, line, clip):
    command.succeeds(*line, "in", clip, "--draw", "out/", "--csv", "out/o.csv")
    assert signs.listing("out") == ["a.png", "b.png", "in.mkv", "o.csv"]
    assert (clips.read("out/a.png") == GREEN).all(3).any()
    assert (clips.read("out/b.png") == signs.scene()).all()
    assert len(clips.read("out/in.mkv")) == 4


def test_joins_pictures_into_a_video(command, line):
    command.succeeds(*line, "in", "--draw", "o.mkv")
    assert [(frame == GREEN).all(2).any() for frame in clips.read("o.mkv")] == [True, False]
    signs.write("in/c.png", width=64)
    command.refuses(*line, "in", "--draw", "p.mkv", saying="size changes from 128x96 to 64x96")


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("in --csv old.png", "old.png: already exists"),
        ("in --json old.png", "old.png: already exists"),
        ("in/a.png --draw old.png", "old.png: already exists"),
        ("in --draw other", "other/b.png: already exists"),
        ("in -y --csv in/b.png", "same file as an input"),
        ("in -y --json link.png", "same file as an input"),
        ("in -y --draw in", "same file as an input"),
        ("in -y --draw link.png", "same file as an input"),
        ("other -y --draw other/%d.png", "same file as an input"),
        ("other/%d.png -y --draw other/1.png", "same file as an input"),
        ("in/a.png -y --roi other/b.png --draw other/b.png", "same file as an input"),
        ("in -y --model own.fovc --csv own.fovc", "same file as an input"),
        ("in --csv o --json ./o", "is named for two outputs"),
        ("in --csv out/a.png --draw out", "is named for two outputs"),
        ("in other --draw out", "two inputs would both be drawn as b.png"),
        ("in --csv o.csv --draw o.png", "holds one picture, but there are 2 inputs"),
        ("in --csv o.csv --draw o.xyz", "the extension names no"),
        ("in --csv gone/o.csv --draw out", "gone/o.csv: cannot write"),
        ("in --csv /dev/full", "No space left"),
        ("old.png --csv o.csv --json o.json --draw out", "old.png: "),
    ],
)
def test_refusals_leave_everything_as_it_was(command, line, model, options, saying):
    Path("old.png").write_text("old")
    Path("link.png").symlink_to("in/a.png")
    signs.write("other/b.png")
    signs.write("other/1.png")
    shutil.copy(model, "own.fovc")
    command.refuses(*line, *options.split(), saying=saying)


def test_y_replaces(command, line):
    for name in ("o.csv", "o.json", "b.png"):
        Path(name).write_text("old")
    command.succeeds(*line, "in", "--csv", "o.csv", "--json", "o.json", "--draw", ".", "-y")
    assert all(Path(name).read_bytes() != b"old" for name in ("o.csv", "o.json", "b.png"))


def test_a_failed_write_keeps_the_older_file(command, line):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    Path("o.csv").write_text("old")
    command.refuses(*line, "in", "--csv", "o.csv", "-y", saying="cannot write", preexec_fn=limit)


def test_an_interrupt_leaves_nothing(command, line):
    arguments = [command.path, *line, "-", "--csv", "o.csv", "--json", "o.json"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE) as process:
        while len(list(Path().glob(".foveal-*/o.*"))) < 2 and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert signs.listing(".") == ["in"]


def test_warns_of_inputs_with_one_name(command, line):
    done = command.run(*line, "in", signs.write("other/a.png"))
    assert done.returncode == 0
    assert b"warning: several inputs are named a.png" in done.stderr


# A file's name, and how CSV and JSON spell it.
NAMES = [
    (b'a,"b";\\c.png', 'a,"b";\\c.png', 'a,"b";\\c.png'),
    (b"two\nlines\t.png", "two\nlines\t.png", "two\nlines\t.png"),
    ("né 人.png".encode(), "né 人.png", "né 人.png"),
    (b"caf\xe9\xed\xa0\x80.png", "caf%E9%ED%A0%80.png", "caf%E9%ED%A0%80.png"),
    (b"\x1b[2J.png", "%1B[2J.png", "%1B[2J.png"),
    (b"=1+1.png", "./=1+1.png", "=1+1.png"),
    (b"@SUM(A1).png", "./@SUM(A1).png", "@SUM(A1).png"),
    (b" -1.png", "./ -1.png", " -1.png"),
]


def test_names_stay_text_and_match_in_eval(command, line):
    truth = signs.HEADER.encode() + b"\n"
    for name, _, _ in NAMES:
        signs.write(os.fsdecode(b"odd/" + name), PLACES[:1])
        truth += b'"' + name.replace(b'"', b'""') + b'",12,24,32,20\n'
    Path("truth.csv").write_bytes(truth)
    command.succeeds(*line, "odd", "--csv", "o.csv", "--json", "o.json", "--draw", "out")

    names = sorted(NAMES)
    rows, items = signs.parse(Path("o.csv").read_bytes()), json.loads(Path("o.json").read_text())
    assert [row["image"] for row in rows] == [name[1] for name in names]
    assert [item["image"] for item in items] == [name[2] for name in names]
    assert signs.listing("out") == signs.listing("odd")
    result = command.succeeds("eval", "--truth", "truth.csv", "--found", "o.csv", "--aspect", 0)
    assert b"8 images, 8 objects, 8 found, 0 false positives" in result
