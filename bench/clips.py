"""Footage for benchmarks, at any size and length."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Frame = NDArray[np.uint8]


def parse_size(text: str) -> tuple[int, int]:
    width, height = text.lower().split("x")
    return int(width), int(height)


def read_clip(path: Path, size: tuple[int, int], count: int) -> list[Frame]:
    """`count` frames, resized. A shorter clip plays back and forth, so motion stays continuous."""
    capture = cv2.VideoCapture(str(path))
    frames: list[Frame] = []
    while len(frames) < count and (frame := capture.read()[1]) is not None:
        frames.append(cv2.resize(frame, size, interpolation=cv2.INTER_AREA))
    if not frames:
        raise SystemExit(f"{path}: has no frames that OpenCV can read")
    loop = frames + frames[-2:0:-1]
    return [loop[i % len(loop)] for i in range(count)]


def write_clip(path: Path, frames: list[Frame]) -> None:
    """Losslessly, as FFV1."""
    height, width = frames[0].shape[:2]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"FFV1"), 25, (width, height))
    for frame in frames:
        writer.write(frame)
    writer.release()
