"""foveal.preprocess of 64 images, beside cv2 with NumPy, cv2.dnn and torchvision.

The images are where the work runs, and each call makes a new f32 result. The peers fold scale, mean
and deviation into two passes, and work in place.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import cv2
import numpy as np
from contest import OURS, Contender, Contest
from places import Places, installed, to_host

import foveal
from rows import Materials, Tool, noise

COUNT = 64
MEAN, STD = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
GREY = 114


@dataclass(frozen=True)
class Case:
    label: str
    side: int = 224
    fit: str = "stretch"
    interpolation: str = "linear"
    mixed: bool = False  # Photographs of 64 sizes, and not 1080p frames.
    batched: bool = False  # One array, and not a list.

    def placement(self, width: int, height: int) -> tuple[int, int, int, int]:
        """An image's new width and height, and where its corner goes."""
        if self.fit == "stretch":
            return self.side, self.side, 0, 0
        if self.fit == "letterbox":
            width, height = (round(x * self.side / max(width, height)) for x in (width, height))
            return width, height, (self.side - width) // 2, (self.side - height) // 2
        width, height = (x * 256 // min(width, height) for x in (width, height))
        return width, height, round((self.side - width) / 2), round((self.side - height) / 2)


CASES = [
    Case("batch", batched=True),
    Case("list"),
    Case("area", interpolation="area", batched=True),
    Case("letterbox 640", 640, "letterbox", batched=True),
    Case("mixed, centre crop", fit="center_crop", mixed=True),
]


def ours(case: Case, images: Any) -> Any:
    return foveal.preprocess(
        images,
        (case.side, case.side),
        case.fit,
        case.interpolation,
        shorter_side=256 if case.fit == "center_crop" else None,
        padding=GREY,
        swap_rb=True,
        scale=1 / 255,
        mean=MEAN,
        std=STD,
    )


def with_numpy(case: Case, images: Any) -> Any:
    """An image at a time and a plane at a time, which keeps NumPy's loops long and in the cache."""
    side, constant = case.side, getattr(cv2, f"INTER_{case.interpolation.upper()}")
    gains, shifts = 1 / (255 * STD), MEAN / STD
    result = np.empty((len(images), 3, side, side), np.float32)
    for image, planes in zip(images, result, strict=True):
        width, height, left, top = case.placement(*image.shape[1::-1])
        small = cv2.resize(image, (width, height), interpolation=constant)
        if case.fit == "letterbox":
            margins = top, side - height - top, left, side - width - left
            small = cv2.copyMakeBorder(small, *margins, cv2.BORDER_CONSTANT, value=(GREY,) * 3)
        else:
            small = small[-top : side - top, -left : side - left]
        for c, channel in enumerate(cv2.split(small)[::-1]):
            np.multiply(channel, gains[c], out=planes[c])
            planes[c] -= shifts[c]
    return result


def with_dnn(case: Case, images: Any) -> Any:
    params = cv2.dnn.Image2BlobParams()
    params.size, params.swapRB = (case.side, case.side), True
    params.mean, params.scalefactor = (255 * MEAN).tolist(), (1 / (255 * STD)).tolist()
    if case.fit == "letterbox":
        params.paddingmode, params.borderValue = cv2.dnn.DNN_PMODE_LETTERBOX, (GREY,) * 3
    return cv2.dnn.blobFromImagesWithParams(list(images), params)


def with_torchvision(case: Case, images: Any) -> Any:
    """Only resizing goes an image at a time, and then only for a list."""
    import torch
    from torchvision.transforms.v2 import functional

    def fitted(batch: Any) -> Any:
        width, height, left, top = case.placement(batch.shape[2], batch.shape[1])
        antialias = case.interpolation == "area"
        small = functional.resize(batch.permute(0, 3, 1, 2), [height, width], antialias=antialias)
        if case.fit == "letterbox":
            margins = [left, top, case.side - width - left, case.side - height - top]
            return functional.pad(small, margins, GREY)
        return functional.center_crop(small, [case.side] * 2) if case.mixed else small

    small = fitted(images) if case.batched else torch.cat([fitted(x[None]) for x in images])
    floats = small.flip(1).to(torch.float32, memory_format=torch.contiguous_format)
    return functional.normalize(floats, (255 * MEAN).tolist(), (255 * STD).tolist(), inplace=True)


def make_images(case: Case, frames: Any, place: Callable[[Any], Any]) -> Any:
    if case.batched:
        return place(frames)
    if not case.mixed:
        return [place(frame) for frame in frames]
    sizes = np.random.default_rng(0).integers((300, 300), (1080, 1400), (COUNT, 2))
    return [place(x[:h, :w].copy()) for x, (h, w) in zip(frames, sizes, strict=True)]


@lru_cache(1)
def make_frames(width: int, height: int) -> Any:
    return np.stack([noise("u8c3", width, height) + np.uint8(i) for i in range(COUNT)])


def contest(case: Case, size: tuple[int, int], places: Places, _: Materials) -> Contest:
    """The images are many times any cache, so there is one set of them."""
    frames = make_frames(*size)

    def calling(function: Callable[..., Any], images: Any) -> Contender:
        return Contender(lambda _: partial(function, case, images), answer)

    def answer(result: Any) -> Any:
        """An Image has its planes as a batch."""
        return to_host(result).reshape(COUNT, 3, case.side, case.side)

    on_host = make_images(case, frames, lambda array: array)
    images = on_host if places.on_cpu else make_images(case, frames, places.ours.place)
    contenders = {OURS: calling(ours, images)}
    if places.tensors and installed("torchvision"):
        tensors = make_images(case, frames, places.tensors.place)
        contenders["PyTorch"] = calling(with_torchvision, tensors)
    if places.on_cpu:
        contenders["cv2"] = calling(with_numpy, on_host)
        if case.interpolation == "linear" and case.fit != "center_crop":  # All that dnn can do.
            contenders["cv2.dnn"] = calling(with_dnn, on_host)
    expected = with_numpy(case, on_host)
    return Contest(contenders, expected, bytes=sum(x.nbytes for x in on_host) + expected.nbytes)


ROWS = [Tool(f"preprocess {case.label}", ("1080p",), partial(contest, case)) for case in CASES]
