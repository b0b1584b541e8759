"""Time foveal.preprocess beside cv2 with NumPy on the CPU, and beside torchvision on a GPU.

The images are where the work runs, and each call makes a new f32 result. Each figure is the peer's
time over ours. The peers fold scale, mean and deviation into two passes, and work in place.
"""

import argparse
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np
from report import Table
from timing import Call, microseconds

import foveal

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
    Case("1080p batch", batched=True),
    Case("1080p list"),
    Case("1080p area", interpolation="area", batched=True),
    Case("1080p letterbox 640", 640, "letterbox", batched=True),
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


def on_cpu(case: Case, frames: Any) -> dict[str, float]:
    images = make_images(case, frames, lambda array: array)
    peers = {"NumPy": with_numpy}
    if case.interpolation == "linear" and case.fit != "center_crop":  # All that dnn can do.
        peers["dnn"] = with_dnn
    for peer in peers.values():
        np.testing.assert_allclose(peer(case, images), ours(case, images), atol=1e-5)
    calls = {name: [partial(call, case, images)] for name, call in {"ours": ours, **peers}.items()}
    return dict(zip(calls, microseconds(list(calls.values()), rounds=5), strict=True))


def on_gpu(case: Case, frames: Any) -> dict[str, float]:
    import torch

    def wait() -> None:
        foveal.synchronize()
        torch.cuda.synchronize()

    tensors = make_images(case, frames, lambda array: torch.from_numpy(array).cuda())
    calls: dict[str, list[Call]] = {
        "ours": [partial(ours, case, tensors)],
        "torch": [partial(with_torchvision, case, tensors)],
    }
    if case.interpolation == "linear":  # torchvision antialiases with another filter.
        torch.testing.assert_close(*(each[0]() for each in calls.values()), rtol=0, atol=0.04)
    if any(name.startswith("opencl") for name in foveal.devices()):
        images = make_images(case, frames, partial(foveal.upload, device="opencl"))
        calls["OpenCL"] = [partial(ours, case, images)]
    return dict(zip(calls, microseconds(list(calls.values()), wait, rounds=3), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "cuda"])
    parser.add_argument("--only", default="", help="a regular expression for the rows' labels")
    options = parser.parse_args()
    cv2.setNumThreads(foveal.threads())
    print(f"{foveal.device_info(options.device)['description']}, {foveal.threads()} threads")
    frames = np.random.default_rng(0).integers(0, 256, (COUNT, 1080, 1920, 3), np.uint8)
    is_cpu = options.device == "cpu"
    table = Table(f"{COUNT} images", ["NumPy", "dnn"] if is_cpu else ["torch", "OpenCL"])
    for case in CASES:
        if re.search(options.only, case.label):
            times = (on_cpu if is_cpu else on_gpu)(case, frames)
            own = times.pop("ours")
            table.add(case.label, own, {peer: time / own for peer, time in times.items()})


if __name__ == "__main__":
    main()
