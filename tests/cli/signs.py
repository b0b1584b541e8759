"""A wide object that is easy to learn, scenes with it, and files of them made without ffmpeg."""

import csv
import io
import struct
import zlib
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 32, 20
HEADER = "image,x,y,width,height"


def scene(places=(), seed=0, width=128, height=96):
    """Coloured blocks, with a sign at each (x, y) or (x, y, scale)."""
    random = np.random.default_rng(seed)
    blocks = random.integers(60, 200, (height // 8 + 1, width // 8 + 1, 3), np.uint8)
    pixels = blocks.repeat(8, 0).repeat(8, 1)[:height, :width].copy()
    for x, y, scale in ((*place, 1)[:3] for place in places):
        v, u = np.mgrid[: int(HEIGHT * scale), : int(WIDTH * scale)] / scale
        inside = (abs(u - 15.5) < 12) & (abs(v - 9.5) < 6)
        sign = np.where(inside[..., None], [255, 255, 255], [220, 0, 0])
        sign[inside & (u < 12)] = 0
        pixels[y : y + len(sign), x : x + sign.shape[1]] = sign
    return pixels


def exif(orientation, order="<"):
    head = {"<": b"II", ">": b"MM"}[order]
    return head + struct.pack(order + "HIHHHIHHI", 42, 8, 1, 274, 3, 1, orientation, 0, 0)


def png(pixels, extra=()):
    """extra holds further (name, data) chunks."""
    height, width, _ = pixels.shape
    rows = b"".join(b"\0" + row.astype(np.uint8).tobytes() for row in pixels)
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = [(b"IHDR", header), *extra, (b"IDAT", zlib.compress(rows)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks
    )


def tiff(pixels, orientation):
    height, width, _ = pixels.shape
    tags = {256: width, 257: height, 258: 8, 259: 1, 262: 2, 273: 8, 274: orientation, 277: 3}
    tags |= {278: height, 279: pixels.size}
    entries = b"".join(struct.pack("<HHIHH", tag, 3, 1, value, 0) for tag, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + pixels.size) + pixels.tobytes() + directory


def write(path, places=(), **options):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png(scene(places, **options)))
    return path


def write_lessons(folder):
    """Boxes are up to half a cell off, as the detector's windows will be."""
    random = np.random.default_rng(0)
    lines = [HEADER]
    for i in range(12):
        places = [(8 + 64 * (j % 3), 8 + 44 * (j // 3), 1 + j % 4 / 4) for j in range(6)]
        write(folder / f"train/{i}.png", places, seed=100 + i, width=200)
        write(folder / f"neg/{i}.png", seed=200 + i, width=80, height=64)
        for x, y, scale in places:
            dx, dy = random.uniform(-2, 2, 2) * scale
            lines.append(
                f"train/{i}.png,{x + dx:.0f},{y + dy:.0f},{WIDTH * scale},{HEIGHT * scale}"
            )
    (folder / "train.csv").write_text("\n".join(lines) + "\n")
    return folder


def training(folder, boxes=None):
    boxes = boxes or folder / "train.csv"
    return ["--boxes", boxes, "--images", folder, "--negatives", folder / "neg"]


def listing(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def parse(table):
    rows = csv.DictReader(io.StringIO(table.decode(), newline=""))
    return [{k: v if k == "image" else float(v) for k, v in row.items()} for row in rows]


def assert_at(rows, places):
    """Expects one row for each sign, whose edges are within a fifth of the sign's size."""
    assert len(rows) == len(places), rows
    for row, place in zip(sorted(rows, key=lambda row: row["x"]), sorted(places), strict=True):
        x, y, scale = (*place, 1)[:3]
        size = np.array([WIDTH, HEIGHT]) * scale
        found_size = np.array([row["width"], row["height"]])
        corner = np.array([row["x"], row["y"]])
        assert (abs(corner - [x, y]) < size / 5).all(), row
        assert (abs(corner + found_size - [x, y] - size) < size / 5).all(), row
