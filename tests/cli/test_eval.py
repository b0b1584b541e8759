"""`foveal eval`: the protocol, worked by hand, and the plot."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

TRUTH, FOUND = "image,x,y,width,height,ignore", "image,x,y,width,height,score"
LINE = ["eval", "--truth", "truth.csv", "--found", "found.csv"]
SVG = "{http://www.w3.org/2000/svg}"


def write(truth, found, more=""):
    Path("truth.csv").write_text("\n".join([TRUTH + more, *truth]))
    Path("found.csv").write_text("\n".join([FOUND + more, *found]))


def counts(command, *options):
    """Images, objects, hits and false positives."""
    return [int(n) for n in re.findall(rb"\d+", command.succeeds(*LINE, *options).split(b";")[1])]


def write_ten_images():
    """Misses 3 of 4 with no false positive, 2 with one, and 1 with ten, of which nine tie."""
    truth = [f"{i}.png,0,0,41,100" for i in range(4)] + [f"{i}.png,,,," for i in range(4, 10)]
    found = [f"{i}.png,0,0,41,100,{score}" for i, score in [(0, 9), (9, 8), (1, 7), (2, 5)]]
    write(truth, found + [f"{i}.png,300,0,41,100,5" for i in range(9)])
    return [0.75] * 4 + [0.5] * 4 + [0.25]


def test_log_average(command):
    average = 100 * np.prod(write_ten_images()) ** (1 / 9)
    assert command.succeeds(*LINE).decode() == (
        f"log-average miss rate {average:.2f}% (at FPPI 0.01 / 0.1 / 1: 75.0 / 50.0 / 25.0%); "
        "10 images, 4 objects, 3 found, 10 false positives\n"
    )


@pytest.mark.parametrize(
    ("found", "rate"), [([], b" 100.00% "), (["a.png,0,0,41,100,-3"], b" 0.00% ")]
)
def test_extremes(command, found, rate):
    write(["a.png,0,0,41,100"], found)
    assert rate in command.succeeds(*LINE, "--plot", "p.svg")
    assert not re.search("nan|inf", Path("p.svg").read_text())


@pytest.mark.parametrize(
    ("found", "hits", "false_positives"),
    [
        (["13,0,41,100,1"], 1, 0),  # 28 / 54 of the union.
        (["14,0,41,100,1"], 0, 1),  # 27 / 55.
        (["-80,0,201,100,1"], 1, 0),  # Its width does not count.
        (["0,0,41,100,1", "1,0,41,100,2"], 1, 1),
        (["479.5,0,41,100,1", "600,0,41,100,1"], 0, 0),  # Half in the ignored box, and all.
        (["479,0,41,100,1"], 0, 1),
    ],
)
def test_matching(command, found, hits, false_positives):
    write(["a.png,0,0,41,100,0", "a.png,500,0,200,100,1"], [f"a.png,{row}" for row in found])
    assert counts(command) == [1, 1, hits, false_positives]


def test_the_best_score_claims_its_closest_box(command):
    write(["a.png,0,0,41,100", "a.png,12,0,41,100"], ["a.png,20,0,41,100,1", "a.png,8,0,41,100,2"])
    assert counts(command) == [1, 2, 1, 1]


def test_aspect(command):
    write(["a.png,0,0,200,100"], ["a.png,30,0,200,100,1"])
    assert [counts(command, "--aspect", aspect)[2] for aspect in (0.41, 2, 0)] == [0, 1, 1]


def test_images_match_without_folder_and_extension(command):
    write(["C:\\photos\\a.1.JPG,0,0,41,100", "val/a.2.jpg,,,,"], ["a.1.png,0,0,41,100,1"])
    assert counts(command) == [2, 1, 1, 0]


def test_warns_of_images_with_one_name(command):
    write(["day/a.png,0,0,41,100", "night/a.png,0,0,41,100"], [])
    assert b"truth.csv:3: 'night/a.png' counts as the same image" in command.run(*LINE).stderr


def test_frames_are_images(command):
    found = ["v.mp4,0,0,41,100,1,0", "v.mp4,0,0,41,100,1,1"]
    write(["v.mp4,,,,,,0", "v.mp4,0,0,41,100,0,1"], found, ",frame")
    assert counts(command) == [2, 1, 1, 1]
    Path("truth.csv").write_text(f"{TRUTH}\nv.mp4,0,0,41,100")
    command.refuses(*LINE, saying="found.csv:3: is of frame 1, but truth.csv has no frame column")


@pytest.mark.parametrize(
    ("truth", "found", "saying"),
    [
        (["b.png,0,0,41,100"], ["a.png,0,0,41,100,1"], "found.csv:2: image 'a.png' is not in"),
        (["a.png,0,0,41,100"], ["b.png,0,0,41,100,1"], "found.csv:2: image 'b.png' is not in"),
        (["a.png,0,0,41,100"], ["a.png,0,0,41,100"], "found.csv:2: score is missing"),
        (["a.png,0,0,41,100,1"], [], "truth.csv: has no boxes to find"),
        (["a.png,0,0,41,100"] * 40000, ["a.png,0,0,41,100,1"] * 40000, "over 10^9 pairs"),
    ],
    ids=range(5),
)
def test_unusable_tables(command, truth, found, saying):
    write(truth, found)
    command.refuses(*LINE, "--plot", "p.svg", saying=saying)


def test_plot_shows_the_curve_on_its_axes(command):
    misses = write_ten_images()
    name = os.fsdecode(b"<a&b>\xff.csv")
    Path("found.csv").rename(name)
    command.succeeds(*LINE, "--found", name, "--plot", "p.svg")
    plot = ElementTree.parse("p.svg")
    labels = {text.text: text.attrib for text in plot.iter(SVG + "text")}
    assert any(label.startswith("<a&b>%FF.csv") for label in labels)

    left, right = (float(labels[label]["x"]) for label in ("0.01", "1"))
    top, tenth = (float(labels[label]["y"]) - 4 for label in ("100%", "10%"))
    dots = [[float(dot.get("cx")), float(dot.get("cy"))] for dot in plot.iter(SVG + "circle")]
    expected = np.c_[np.linspace(left, right, 9), top - (tenth - top) * np.log10(misses)]
    np.testing.assert_allclose(dots, expected, atol=0.1)
    points = plot.find(SVG + "polyline").get("points").split()
    steps = [[float(number) for number in point.split(",")] for point in points]
    assert steps[1:5] == [[dots[4][0], dots[0][1]], dots[4], [dots[8][0], dots[4][1]], dots[8]]


def test_plot_keeps_existing_files(command):
    write_ten_images()
    Path("p.svg").write_text("old")
    command.refuses(*LINE, "--plot", "p.svg", saying="already exists")
    command.refuses(*LINE, "--plot", "truth.csv", "-y", saying="same file as an input")
    command.succeeds(*LINE, "--plot", "p.svg", "-y")
    assert Path("p.svg").read_text().startswith("<svg")


def test_wrong_usage(command):
    command.refuses("eval", "--truth", "t.csv", saying="eval needs --found CSV", status=2)
    command.refuses(*LINE, "--aspect", "-1", saying="--aspect takes", status=2)
