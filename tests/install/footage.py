"""A clip and a street, and what any install must make of them."""

import csv
import io
from pathlib import Path

import cv2
import numpy as np
from newcomer import run, run_for_bytes

DATA = Path("/usr/share/doc/opencv-doc/examples/data")
PEOPLE = [(267, 264), (514, 195), (662, 281)]  # Their middles, model-labelled.
MIN_HEIGHT = 70
SIDE = 128


def sharp_clip():
    """A drifting view of a building."""
    picture = cv2.imread(DATA / "building.jpg")
    shifts = [(200 + 3 * i % 8, 300 + i) for i in range(9)]
    return np.stack([picture[y : y + SIDE, x : x + SIDE] for y, x in shifts])


def resized(clip, side, interpolation):
    return np.stack([cv2.resize(each, (side, side), interpolation=interpolation) for each in clip])


def small_clip():
    return resized(sharp_clip(), SIDE // 4, cv2.INTER_AREA)


def street():
    return cv2.VideoCapture(DATA / "vtest.avi").read()[1]


def write_video(path, clip):
    raw = ("-f", "rawvideo", "-pix_fmt", "bgr24", "-s", f"{clip.shape[2]}x{clip.shape[1]}")
    run("ffmpeg", *raw, "-r", "30000/1001", "-i", "-", "-c:v", "ffv1", path, stdin=clip.tobytes())


def as_clip(raw):
    return np.frombuffer(raw, np.uint8).reshape(-1, SIDE, SIDE, 3)


def read_video(path):
    return as_clip(run_for_bytes("ffmpeg", "-i", path, "-f", "rawvideo", "-pix_fmt", "bgr24", "-"))


def assert_beats_bicubic(clip):
    """By a decibel."""
    sharp, bicubic = sharp_clip().astype(float), resized(small_clip(), SIDE, cv2.INTER_CUBIC)
    assert clip.shape == sharp.shape
    gain = 10 * np.log10(np.mean((bicubic - sharp) ** 2) / np.mean((clip - sharp) ** 2))
    assert gain > 1


def assert_are_the_people(boxes):
    middles = sorted((x + width / 2, y + height / 2) for x, y, width, height in boxes)
    np.testing.assert_allclose(middles, PEOPLE, atol=12)


def assert_command_works(command):
    write_video("small.mkv", small_clip())
    run(command, "superres", "small.mkv", "large.mkv")
    assert_beats_bicubic(read_video("large.mkv"))

    cv2.imwrite("street.png", street())
    found = run(command, "detect", "street.png", "--min-height", str(MIN_HEIGHT))
    _, *rows = csv.reader(io.StringIO(found))
    assert_are_the_people([map(float, row[1:5]) for row in rows])


def assert_module_works(python):
    np.savez("given", clip=small_clip(), street=street())
    program = f"""if True:
        import foveal, numpy as np
        given = np.load("given.npz")
        boxes, _ = foveal.Detector().detect(given["street"], min_height={MIN_HEIGHT})
        np.savez("made", clip=list(foveal.superres(given["clip"])), boxes=boxes)
    """
    run(python, "-c", program)
    with np.load("made.npz") as made:
        assert_beats_bicubic(made["clip"])
        assert_are_the_people(made["boxes"])
