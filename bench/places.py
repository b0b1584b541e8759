"""Where each library keeps its images, and enough copies of them that no cache holds one."""

import importlib
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

import foveal

CACHES_OF_COPIES = 3
GPU_CACHE_BYTES = 64 << 20
MOST_HOST_COPIES, MOST_DEVICE_COPIES = 2048, 64
HOST_KEPT, DEVICE_KEPT = 12, 5  # The host reuses memory, so it keeps more than one contest has.
MARGINS = (1, 1), (1, 3), (0, 0)


@cache
def installed(name: str) -> Any:
    """The module, or None."""
    os.environ["VIPS_CONCURRENCY"] = os.environ["RAYON_NUM_THREADS"] = str(foveal.threads())
    try:
        module = importlib.import_module(name)
    except (ImportError, OSError):
        return None
    if name == "torch":
        module.set_num_threads(foveal.threads())
    if name == "faiss":
        module.omp_set_num_threads(foveal.threads())
    if name == "pyvips":
        module.cache_set_max(0)
    return module


@cache
def host_cache_bytes() -> int:
    sizes = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    return max((int(size.read_text().rstrip("K\n")) << 10 for size in sizes), default=32 << 20)


def to_host(value: Any) -> Any:
    """Any library's result as NumPy arrays and numbers."""
    if isinstance(value, tuple | list):
        return tuple(map(to_host, value))
    if isinstance(value, cv2.UMat):
        return value.get()
    if hasattr(value, "cpu"):
        value = value.cpu()
    return value.numpy() if hasattr(value, "numpy") else value


def sliced(image: Any, height: int, width: int) -> Any:
    if isinstance(image, cv2.UMat):
        return cv2.UMat(image, (1, 1 + height), (1, 1 + width))
    return image[1 : 1 + height, 1 : 1 + width]


def padded_bytes(array: NDArray[Any]) -> int:
    sides = (side + sum(margin) for side, margin in zip(array.shape, MARGINS, strict=False))
    return math.prod(sides) * array.itemsize


class Rotation(NamedTuple):
    array: NDArray[Any]  # Held, so that no other array takes its id.
    copies: list[Any]
    memory: Any


class Stock:
    """Copies of arrays in one library's memory. A view starts at pixel (1, 1) of a larger image."""

    def __init__(self, place: Callable[[NDArray[Any]], Any] | None = None) -> None:
        """`place` takes an array to a device. Without it, the copies stay on the host."""
        self.place = place
        self.kept: dict[Any, Rotation] = {}

    def new(self, array: NDArray[Any], count: int, as_views: bool, memory: Any = None) -> list[Any]:
        """`memory` is a buffer for the host's copies."""
        height, width = array.shape[:2]
        if as_views:
            array = np.pad(array, MARGINS[: array.ndim], "edge")
        if self.place:
            copies = [self.place(array) for _ in range(count)]
        else:
            stack = np.ndarray((count, *array.shape), array.dtype, memory)
            stack[...] = array
            copies = list(stack)
        return [sliced(each, height, width) for each in copies] if as_views else copies

    def rotation(self, array: NDArray[Any], as_views: bool = False, key: Any = None) -> list[Any]:
        """The latest few are kept, by `key` or for that very array: they take long to make."""
        key = key or id(array), as_views
        if not (kept := self.kept.pop(key, None)):
            cache_bytes = GPU_CACHE_BYTES if self.place else host_cache_bytes()
            most = MOST_DEVICE_COPIES if self.place else MOST_HOST_COPIES
            count = min(most, -(-CACHES_OF_COPIES * cache_bytes // array.nbytes))
            memory = self.make_room(count * padded_bytes(array))
            kept = Rotation(array, self.new(array, count, as_views, memory), memory)
        self.kept[key] = kept
        return kept.copies

    def make_room(self, size: int) -> Any:
        """Drops the oldest rotation. The host reuses its memory, as new pages are slow to get."""
        is_full = len(self.kept) == (DEVICE_KEPT if self.place else HOST_KEPT)
        memory = self.kept.pop(next(iter(self.kept))).memory if is_full else None
        if self.place or (memory is not None and len(memory) >= size):
            return memory
        return np.empty(2 * size, np.uint8)


@dataclass(frozen=True)
class Places:
    """The stocks for a run on one device. A library that cannot work there has None."""

    device: str
    ours: Stock
    opencv: Stock | None
    tensors: Stock | None  # Only on CUDA. On the CPU, PyTorch wraps our arrays.

    @property
    def on_cpu(self) -> bool:
        return self.device == "cpu"

    @property
    def opencv_name(self) -> str:
        return "cv2" if self.on_cpu else "UMat"

    def wait(self) -> None:
        if self.on_cpu:
            return
        foveal.synchronize()
        if self.opencv:
            cv2.ocl.finish()
        if self.tensors:
            installed("torch").cuda.synchronize()


def find_places(device: str) -> Places:
    cv2.setNumThreads(foveal.threads())
    if device == "cpu":
        host = Stock()
        return Places(device, host, host, None)
    torch = installed("torch")
    has_cuda = torch and torch.cuda.is_available()
    return Places(
        device,
        Stock(partial(foveal.upload, device=device)),
        # Without an OpenCL device, UMat would run on the CPU.
        Stock(cv2.UMat) if cv2.ocl.useOpenCL() else None,
        Stock(lambda array: torch.from_numpy(array).cuda()) if has_cuda else None,
    )
