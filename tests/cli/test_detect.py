"""What `foveal detect` reads and finds."""

import gzip
import json
import os
import struct
from pathlib import Path

import clips
import numpy as np
import pytest
import signs

PLACES = [(12, 16), (72, 56)]


@pytest.fixture
def detect(command, model):
    return lambda *line, **options: command.detect("--model", model, *line, **options)


def test_finds_what_the_model_learnt_at_any_size(detect):
    places = [(8, 8), (56, 40, 2)]
    rows = detect(signs.write("some/a.png", places))
    signs.assert_at(rows, places)
    assert list(rows[0]) == ["image", "x", "y", "width", "height", "score"]
    assert rows[0]["image"] == "a.png"
    assert rows[0]["score"] >= rows[1]["score"]


def test_folders_give_their_pictures_in_order(detect):
    names = [f"{i:02}.{'PNG' if i % 2 else 'png'}" for i in range(20)]
    for i, name in enumerate(names):
        signs.write(f"in/{name}", [(8 + 4 * i, 16)], width=128 + i)
    for other in ("in/.hidden.png", "in/notes.txt", "in/sub.png/a.png"):
        signs.write(other, PLACES)
    rows = detect("in", "--threads", 3)
    assert [row["image"] for row in rows] == names
    for i, row in enumerate(rows):
        signs.assert_at([row], [(8 + 4 * i, 16)])
    assert detect("in/", "--threads", 1) == rows


@pytest.mark.parametrize("name", ["v.mkv", "v.mp4", "v.gif", "f%02d.png", "-"])
def test_videos_get_a_frame_column(detect, name):
    frames = np.stack([signs.scene([(8 + 20 * i, 16)]) for i in range(3)])
    if name == "-":
        data = clips.write("v.y4m", frames, "-pix_fmt yuv420p").read_bytes()
        rows = detect("-", input=data)
    else:
        rows = detect(clips.write(name, frames))
    assert list(rows[0])[-2:] == ["score", "frame"]
    assert [row["frame"] for row in rows] == [0, 1, 2]
    for i, row in enumerate(rows):
        signs.assert_at([row], [(8 + 20 * i, 16)])


@pytest.mark.parametrize("name", ["no-extension", "my%20dog.png"])
def test_a_picture_is_one_whatever_its_name(detect, name):
    rows = detect(signs.write(name, PLACES), "--draw", "out")
    signs.assert_at(rows, PLACES)
    assert "frame" not in rows[0]
    assert signs.listing("out") == [name.removesuffix(".png") + ".png"]


# How each EXIF orientation stores an upright picture.
STORED = {
    1: lambda p: p,
    2: lambda p: p[:, ::-1],
    3: lambda p: p[::-1, ::-1],
    4: lambda p: p[::-1],
    5: lambda p: p.swapaxes(0, 1),
    6: np.rot90,
    7: lambda p: p[::-1, ::-1].swapaxes(0, 1),
    8: lambda p: np.rot90(p, -1),
}


def test_photos_are_turned_upright(detect):
    for orientation, store in STORED.items():
        pixels = store(signs.scene(PLACES))
        tag = signs.exif(orientation, "<>"[orientation % 2])
        jpeg = clips.write("plain.jpg", pixels[None], "-q:v 2").read_bytes()
        segment = b"\xff\xe1" + struct.pack(">H", len(tag) + 8) + b"Exif\0\0" + tag
        Path(f"{orientation}.jpg").write_bytes(jpeg[:2] + segment + jpeg[2:])
        Path(f"{orientation}.png").write_bytes(signs.png(pixels, [(b"eXIf", tag)]))
        Path(f"{orientation}.tif").write_bytes(signs.tiff(pixels, orientation))
    names = sorted(path.name for path in Path().glob("?.*"))
    rows = detect(*names)
    assert len(names) == 24
    for name in names:
        signs.assert_at([row for row in rows if row["image"] == name], PLACES)


def test_damaged_exif_is_passed_over(detect):
    tags = [signs.exif(6)[:size] for size in range(20)] + [signs.exif(9), b"II*\0\xff\xff\xff\xff"]
    for i, tag in enumerate(tags):
        Path(f"{i}.png").write_bytes(signs.png(signs.scene(PLACES[:1]), [(b"eXIf", tag)]))
    signs.assert_at(detect("."), PLACES[:1] * len(tags))


def test_an_image_smaller_than_the_window_has_no_boxes(command):
    signs.write("dot.png", width=1, height=1)
    signs.write("strip.png", width=300, height=20)
    output = command.succeeds("detect", ".", "--threshold", "-inf")
    assert output == b"image,x,y,width,height,score\n"


def test_min_height(detect):
    small, large = (16, 16, 0.6), (56, 48, 2)
    signs.write("a.png", [small, large])
    signs.assert_at(detect("a.png", "--min-height", 10), [small, large])
    signs.assert_at(detect("a.png", "--min-height", 36), [large])


def test_a_score_serves_as_a_threshold(detect):
    signs.write("a.png", [(12, 16), (70, 53, 1.3)])
    rows = detect("a.png", "--threshold", "-inf")
    assert all(float(np.float32(row["score"])) == row["score"] for row in rows)
    best = rows[0]["score"]
    assert detect("a.png", "--threshold", best) == [row for row in rows if row["score"] == best]
    assert detect("a.png", "--threshold", np.nextafter(best, np.inf)) == []


def test_roi(command, model, detect):
    mask = np.zeros((96, 128, 3))
    mask[:, 64:, 2] = 1
    Path("mask.png").write_bytes(signs.png(mask))
    signs.assert_at(detect(signs.write("a.png", PLACES), "--roi", "mask.png"), PLACES[1:])
    line = ["detect", "-q", "--model", model, signs.write("b.png", width=64), "--roi"]
    command.refuses(*line, "mask.png", saying="b.png: is 64x96, but the mask mask.png is 128x96")
    command.refuses(*line, "gone.png", saying="gone.png: cannot read")


def test_unreadable_inputs_cost_only_their_own_rows(command, model):
    good = signs.write("in/b.png", PLACES).read_bytes()
    Path("in/a.png").write_bytes(good[:300])
    Path("in/c.jpg").write_text("text")
    Path("in/d.png").write_bytes(good)
    Path("in/e.png").symlink_to("gone")
    video = clips.write("cut.mkv", np.stack([signs.scene(PLACES, seed) for seed in range(8)]))
    video.write_bytes(video.read_bytes()[: video.stat().st_size * 2 // 3])
    Path("bare").mkdir()
    outputs = ["--csv", "o.csv", "--json", "o.json", "--draw", "out"]
    inputs = ["cut.mkv", "bare", "in", "gone.png"]
    done = command.run("detect", "-q", "--device", "cpu", "--model", model, *inputs, *outputs)

    assert done.returncode == 1
    named = [line.split(": ")[1] for line in done.stderr.decode().splitlines()]
    failed = ["bare", "cut.mkv", "in/a.png", "in/c.jpg", "in/e.png", "gone.png"]
    assert named == [*failed, "6 of 8 inputs failed"]
    rows = signs.parse(Path("o.csv").read_bytes())
    assert [row["image"] for row in rows] == ["b.png", "b.png", "d.png", "d.png"]
    assert [item["image"] for item in json.loads(Path("o.json").read_text())] == ["b.png", "d.png"]
    assert signs.listing("out") == ["b.png", "d.png"]


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("", "detect needs a picture, folder or video"),
        ("a.png --threshold nan", "--threshold takes"),
        ("a.png --threshold 1,5", "--threshold takes"),
        ("a.png --min-height 0", "--min-height takes"),
        ("a.png --min-height 2", "--min-height does not suit the model"),
        ("a.png --csv - --json -", "only one of"),
        ("- -", "only once"),
    ],
)
def test_wrong_usage(command, options, saying):
    command.refuses("detect", "--device", "cpu", *options.split(), saying=saying, status=2)


def test_bad_model(command, model):
    signs.write("a.png")
    Path("cut.fovc").write_bytes(model.read_bytes()[:-9])
    Path("cut.xml.gz").write_bytes(gzip.compress(b"<opencv_storage><cascade>"))
    for name in ("cut.fovc", "cut.xml.gz", "a.png", "gone"):
        command.refuses("detect", "a.png", "--model", name, "--csv", "o.csv", saying=name)


def test_opencl_finds_the_same(command, detect):
    if command.run("devices", "--device", "opencl").returncode:
        pytest.skip("no OpenCL device")
    line = [signs.write("a.png", PLACES), "--roi", "a.png", "--threshold", "-inf"]
    assert detect(*line, "--device", "opencl") == detect(*line)


def data(name):
    path = Path(os.environ.get("FOVEAL_DATA", "/nonexistent")) / name
    if not path.exists():
        pytest.skip(f"FOVEAL_DATA does not hold {name}")
    return path


def test_built_in_model_finds_people(command):
    command.detect(data("people/val"), "--threshold", "-inf", "--csv", "found.csv")
    line = command.succeeds("eval", "--truth", data("people/val.csv"), "--found", "found.csv")
    assert float(line.split()[3].rstrip(b"%")) <= 22


def test_opencvs_model_plain_or_gzipped(command):
    packed = data("softcascade/inria_caltech-17.01.2013.xml.gz")
    Path("plain.xml").write_bytes(gzip.decompress(packed.read_bytes()))
    line = [*sorted(data("people/val").iterdir())[:8], "--threshold", "-inf", "--model"]
    table = command.succeeds("detect", *line, packed)
    assert command.succeeds("detect", *line, "plain.xml") == table
    assert all(float(np.float32(row["score"])) == row["score"] for row in signs.parse(table))
    result = command.succeeds(
        "eval", "--truth", data("people/val.csv"), "--found", "-", input=table
    )
    assert b" 0 found" not in result
