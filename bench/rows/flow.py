"""Dense optical flow, between a smooth picture with grain and the same one turned a little."""

from typing import Any

import cv2
from numpy.typing import NDArray

import foveal
from rows import Row, noise

SHAPES = "1080p", "224"


def make_pair(width: int, height: int) -> list[NDArray[Any]]:
    grain = noise("u8c1", width, height)
    shapes = cv2.resize(grain[::8, ::8], (width, height), interpolation=cv2.INTER_CUBIC)
    first = cv2.addWeighted(shapes, 0.95, grain, 0.05, 0)
    turn = cv2.getRotationMatrix2D((width / 3, height / 3), 0.2, 1.002)
    return [first, cv2.warpAffine(first, turn, (width, height), borderMode=cv2.BORDER_REFLECT)]


def farneback(cv: Any, a: Any, b: Any, dst: Any) -> Any:
    return cv.calcOpticalFlowFarneback(a, b, dst, 0.5, 3, 15, 3, 5, 1.2, 0)


def dis(cv: Any, a: Any, b: Any, _: Any) -> Any:
    """Given a dst, cv2 would start from the flow in it."""
    return cv.DISOpticalFlow_create(cv.DISOPTICAL_FLOW_PRESET_MEDIUM).calc(a, b, None)


ROWS = [
    Row("Farneback", "u8c1", farneback, make=make_pair, tolerance=0.01, share=0.99, shapes=SHAPES),
    Row(
        "DIS",
        "u8c1",
        dis,
        make=make_pair,
        tolerance=0.25,
        share=0.95,
        ours=lambda a, b, _: foveal.flow_dis(a, b),
        shapes=SHAPES,
    ),
]
