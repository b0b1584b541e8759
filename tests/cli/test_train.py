"""`foveal train`, and the script that trains the people model."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import signs


def train(command, lessons, *options, boxes=None):
    line = [*signs.training(lessons, boxes), "--trees", 8, "-o", "-", *options]
    return command.succeeds("train", *line)


@pytest.fixture(scope="module")
def small_model(command, lessons):
    return train(command, lessons)


def test_reports_each_round_and_takes_the_shape_from_the_boxes(command, lessons, small_model):
    done = command.run("train", *signs.training(lessons), "--trees", 8, "-o", "m", "--threads", 1)
    log = done.stderr.decode()
    assert re.findall(r"^round (\d) of 4: 8 trees, 144 positives", log, re.M) == list("1234")
    assert re.search(r"^8 trees for a 32x20 object .* 72 boxes and 12 backgrounds", log, re.M)
    assert Path("m").read_bytes() == small_model


def test_another_seed_gives_another_model(command, lessons, small_model):
    assert train(command, lessons, "--seed", 2**64 - 1) != small_model


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--object 24x15 --window 40x24", "144 positives.*a 24x15 object in a 40x24 window"),
        ("--window 32x32 --no-mirror", "72 positives.*a 25x16 object in a 32x32 window"),
    ],
)
def test_any_window(command, lessons, options, saying):
    done = command.run("train", *signs.training(lessons), "--trees", 8, "-o", "m", *options.split())
    assert re.search(saying, done.stderr.decode(), re.S)


def test_a_spreadsheets_table_gives_the_same_model(command, lessons, small_model):
    header, *rows = (lessons / "train.csv").read_text().replace(",", ";").splitlines()
    rows = [row.replace("/", "\\").replace(".0", ",0") for row in reversed(rows)]
    lines = ["Signs", header.upper() + ";Ignore", *rows, "train/0.png;90;9;32;20;1", "gone.png;;;;"]
    Path("boxes.csv").write_text("\r\n".join(lines), "utf-16")
    assert train(command, lessons, boxes="boxes.csv") == small_model


def test_images_are_also_sought_by_their_base_names(command, lessons, small_model):
    assert train(command, lessons, "--images", lessons / "train") == small_model


@pytest.mark.parametrize(
    ("row", "saying"),
    [
        ("gone.png,8,8,32,20", "boxes.csv:3: there is no image 'gone.png'"),
        ("train/1.png,8,8,-32,20", "boxes.csv:3: width '-32' must be more than 0"),
        ("train/1.png,500,8,32,20", "boxes.csv:3: box"),
        ("train/1.png,0.1,0.2,0.25,0.2", "boxes.csv:3: box"),
        ("train.csv,8,8,32,20", "train.csv: "),
    ],
)
def test_bad_row(command, lessons, row, saying):
    Path("boxes.csv").write_text(f"{signs.HEADER}\ntrain/0.png,8,8,32,20\n{row}\n")
    line = signs.training(lessons, "boxes.csv")
    command.refuses("train", *line, "-q", "-o", "m", saying=saying)


def test_bad_folders(command, lessons):
    line = ["train", *signs.training(lessons), "-q", "-o", "m"]
    command.refuses(*line, "--images", "gone", saying="gone: is not a folder")
    command.refuses(*line, "--negatives", "gone", saying="gone: cannot read")
    command.refuses(*line, "--negatives", ".", saying="holds no pictures")
    Path("cut.png").write_bytes(signs.png(signs.scene())[:200])
    command.refuses(*line, "--negatives", ".", saying="cut.png: ")
    Path("none.csv").write_text(signs.HEADER)
    command.refuses(*line, "--boxes", "none.csv", saying="has no boxes")


def test_keeps_existing_files(command, lessons):
    copy = Path(shutil.copytree(lessons, "copy"))
    Path("old").write_text("old")
    line = ["train", *signs.training(copy), "-q", "-o"]
    command.refuses(*line, "old", saying="already exists")
    for name in ("train.csv", "train/3.png", "neg/3.png"):
        command.refuses(*line, copy / name, "-y", saying="same file as an input")


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("", "train needs -o MODEL"),
        ("-o m more", "unexpected argument 'more'"),
        ("-o m --seed -1", "--seed takes"),
        ("-o m --trees 0", "--trees takes"),
        ("-o m --object 40", "--object takes WIDTHxHEIGHT"),
        ("-o m --window 30x30", "window"),
        ("-o m --object 64x64 --window 32x32", "object"),
        ("-o m --device tpu", "unknown device"),
    ],
)
def test_wrong_usage(command, lessons, options, saying):
    command.refuses("train", *signs.training(lessons), *options.split(), saying=saying, status=2)


def test_people_script_reads_its_folder(command):
    signs.write("a folder/neg/0.png")
    Path("a folder/train.csv").write_text(f"{signs.HEADER}\ngone.png,1,1,41,100")
    script = Path(__file__).parents[2] / "scripts/train_people.sh"
    environment = os.environ | {"FOVEAL_COMMAND": str(command.path)}
    done = subprocess.run(
        [script, "a folder", "m"], env=environment, capture_output=True, check=False
    )
    assert done.returncode == 1
    assert b"a folder/train.csv:2: there is no image 'gone.png' in a folder" in done.stderr
