"""Loading OpenCV's XML. The C tests hold the published models to their fixtures."""

import gzip
import re

import numpy as np
import pytest

import foveal

# Accepts a window if the mean lightness of its middle cells is 200 or more.
XML = """<?xml version="1.0"?>
<opencv_storage><bright>
  <stageType>BOOST</stageType> <featureType>ICF</featureType> <octavesNum>7</octavesNum>
  <width>32</width> <height>64</height> <shrinkage>4</shrinkage>
  <octaves><_>
    <scale>0</scale> <weaks>1</weaks>
    <trees><_>
      <treeThreshold>-5.0e-01</treeThreshold>
      <internalNodes>9 9 1 6400. 0 -1 1 6400. -2 -3 0 0.</internalNodes>
      <leafValues>-1. -1. -1. 2.e+02</leafValues>
    </_></trees>
    <features>
      <_><channel>6</channel><rect>0 0 8 16</rect></_>
      <_><channel>7</channel><rect>2 4 4 8</rect></_>
    </features>
  </_></octaves>
</bright></opencv_storage>
"""


@pytest.fixture
def load(tmp_path):
    def write_and_load(content, device="cpu"):
        path = tmp_path / "model"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return foveal.Detector(path, device)

    return write_and_load


def bright_patch():
    image = np.zeros((160, 120), np.uint8)
    image[56:88, 48:64] = 255
    return image


@pytest.mark.parametrize(
    "content",
    [
        XML,
        gzip.compress(XML.encode()),
        XML.replace("ICF", "HOG6MagLuv"),
        XML.replace("<width>", "<featureFormat>BOX</featureFormat><width>").replace(
            "4 8<", "6 12<"
        ),
        XML.replace("<trees>", "<trees>" + " " * 2**21 + "<!-- A note. -->" * 2**17),
    ],
    ids=["plain", "gzipped", "synonym", "corners", "long"],
)
def test_spellings_of_one_model(content, load, device):
    # Only the level of scale 1.019. A row of the eight may miss the patch, but no column.
    boxes, scores = load(content, device).detect(
        bright_patch(), min_height=49, max_height=49, keep_overlaps=True, whole_windows=True
    )
    assert boxes.tolist() == [[40, y, 33, 65] for y in (36, 40, 44)]
    assert scores.tolist() == [200] * 3


def test_a_roi_marks_top_left_corners(load, device):
    roi = np.zeros((160, 120), np.uint8)
    roi[40:44, 40:44] = 1
    detect = load(XML, device).detect
    boxes, _ = detect(bright_patch(), roi=roi, keep_overlaps=True, whole_windows=True)
    assert np.unique(boxes[:, :2]).tolist() == [40]


def test_min_height_enlarges_the_image(load):
    tiny = bright_patch()[::8, ::8]
    assert len(load(XML).detect(tiny)[0]) == 0
    boxes, _ = load(XML).detect(tiny, min_height=4)
    assert boxes[0, :2] + boxes[0, 2:] / 2 == pytest.approx([7, 9], abs=1.5)


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("BOOST", "GENTLE", "line 3: stageType"),
        ("ICF", "HAAR", "featureType"),
        ("opencv_storage", "storage", "opencv_storage"),
        ("<width>32</width>", "", "width: is missing"),
        (">32<", ">1e5<", "width: 100000"),
        (">64<", ">64.5<", "height: '64.5' is not a whole"),
        ("<shrinkage>4", "<shrinkage>0", "shrinkage"),
        ("<scale>0", "<scale>40", "scale: 40"),
        ("<scale>0", "<scale>-1", "features[0]: rect"),
        ("<weaks>1", "<weaks>1024", "weaks: is 1024, but there are 1"),
        ("-5.0e-01", "nan", "line 8: treeThreshold: 'nan'"),
        ("-5.0e-01", ".Nan", "treeThreshold"),
        ("2.e+02", "1e39", "leafValues: '1e39'"),
        ("2.e+02", "1e30", "leaf 3"),
        ("2.e+02", "", "leafValues: has 3 numbers, not 4"),
        ("2.e+02", "2 2", "leafValues: has over 4"),
        ("9 9 1", "9 9 2", "trees[0]: node 0: feature index 2"),
        ("9 9 1", "9 9 -1", "feature index -1"),
        ("9 9 1", "9 9 4294967297", "internalNodes"),
        ("0 0.<", "0 inf<", "internalNodes: 'inf'"),
        ("<channel>7", "<channel>10", "features[1]: channel 10"),
        ("2 4 4 8", "2 4 7 8", "features[1]: rect"),
        ("2 4 4 8", "2 -4 4 8", "rect"),
        ("2 4 4 8", "2 4 0 8", "rect"),
        ("</octaves>", "<_/>" * 8 + "</octaves>", "octaves: there are 9"),
        ("</trees>", "</features>", "trees: mismatched tag"),
        ("<opencv_storage>", "<!DOCTYPE a [<!ENTITY b 'c'>]><opencv_storage>", "DOCTYPE"),
        ("<bright>", "<a>" * 40, "too deep"),
    ],
)
def test_a_fault_is_refused_by_its_field(old, new, text, load):
    with pytest.raises(OSError, match="model: .*" + re.escape(text)):
        load(XML.replace(old, new))


def test_every_truncation_is_refused(load):
    for whole in XML.rstrip().encode(), gzip.compress(XML.encode()):
        for size in range(len(whole)):
            with pytest.raises(OSError, match="model: "):
                load(whole[:size])
    with pytest.raises(OSError, match="leafValues: the file is truncated"):
        load(XML[: XML.index("2.e+02")])


def test_other_files_are_refused(load, tmp_path):
    with pytest.raises(OSError, match="neither a Foveal model nor OpenCV's XML"):
        load(b"\x89PNG\r\n" + bytes(99))
    with pytest.raises(OSError, match="over 64 MiB"):
        load(gzip.compress(b" " * 2**20) * 65)
    with pytest.raises(IsADirectoryError):
        foveal.Detector(tmp_path)
