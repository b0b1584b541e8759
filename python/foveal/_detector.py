"""Finding people, or other rigid objects, with a soft cascade."""

import os
import stat
import threading
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from foveal import _core
from foveal._core import Image
from foveal._interop import Tensor
from foveal._places import device_of

Pixels = NDArray[Any] | Image | Tensor

_DETECTION = np.dtype([("box", "f4", 4), ("score", "f4"), ("index", "i4")])
_OF_THIS_PROCESS = ("_model", "_workspaces")


class Detector:
    """A model, and the working memory for the latest image size.

    `model` is a file from `foveal train` or OpenCV's soft-cascade XML, which may be gzipped. None
    is the built-in model for upright people.

    With `device="auto"`, work runs on the image's own device, or for host arrays on the best one
    there is. Boxes and scores are the same on all. Threads that share a Detector take turns.
    """

    threshold: float
    """The least score that `detect` reports unless it is told otherwise."""
    object_size: tuple[float, float]
    """The width and height of the model's object at scale 1."""

    def __init__(self, model: str | os.PathLike[str] | None = None, device: str = "auto") -> None:
        if not isinstance(model, str | bytes | os.PathLike | None):
            raise TypeError(f"model: must be a path or None, not {type(model).__name__}")
        is_file = model is not None and _check_readable(model)
        path = None if model is None else os.fsencode(model)
        self._model, self.threshold, self.object_size = _core.cascade_load(path)
        # A pickle must outlive the file, and a model from XML cannot be encoded again.
        self._file = b"" if path is None else _read(path) if is_file else None
        self._device = None if device == "auto" else _core.device_info(device)["name"]
        # By process, because a fork may catch a thread that holds the lock and is half done.
        self._workspaces: dict[int, tuple[threading.Lock, dict[str, object]]] = {}

    def __getstate__(self) -> dict[str, Any]:
        if self._file is None:
            raise TypeError("cannot pickle a Detector whose model came through a pipe")
        return {name: value for name, value in vars(self).items() if name not in _OF_THIS_PROCESS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        with os.fdopen(os.memfd_create("model"), "wb") as file:
            file.write(state["_file"])
            file.flush()
            Detector.__init__(self, f"/proc/self/fd/{file.fileno()}" if state["_file"] else None)
        vars(self).update(state)

    def detect(
        self,
        image: Pixels,
        threshold: float | None = None,
        min_height: float | None = None,
        max_height: float | None = None,
        roi: Pixels | None = None,
        order: Literal["bgr", "rgb"] = "bgr",
        keep_overlaps: bool = False,
        whole_windows: bool = False,
    ) -> tuple[Any, Any]:
        """Give boxes, as rows of x, y, width and height, and their scores, best first.

        Both are NumPy arrays of float32. The image is uint8 with 1, 3 or 4 channels. A batch has
        four axes, and gives two lists with an array for each image.

        `threshold=-math.inf` keeps every window that passes all the trees. A `min_height` under
        the model's own, which is 100 pixels for people, enlarges the image. `roi` is a uint8 or
        bool mask of the image's size that must not be 0 under the middle of a box.
        `keep_overlaps` skips suppression, and `whole_windows` adds the margins around the object.
        """
        device = self._device or device_of(image) or _core.device_info()["name"]
        if isinstance(roi, np.ndarray) and roi.dtype == np.bool_:
            roi = roi.view(np.uint8)
        lock, detectors = self._workspaces.setdefault(os.getpid(), (threading.Lock(), {}))
        with lock:
            if device not in detectors:
                detectors[device] = _core.detector_create(self._model, device)
            data, batch = _core.detector_run(
                detectors[device],
                _within_reach(image, device),
                self.threshold if threshold is None else threshold,
                min_height,
                max_height,
                None if roi is None else _within_reach(roi, device),
                order,
                keep_overlaps,
                whole_windows,
            )
        found = np.frombuffer(data, _DETECTION)
        boxes, scores = found["box"].copy(), found["score"].copy()
        if not batch:
            return boxes, scores
        starts = np.searchsorted(found["index"], range(1, batch))
        return np.split(boxes, starts), np.split(scores, starts)


def _check_readable(path: str | os.PathLike[str]) -> bool:
    """Raises the very kind of OSError. False for a pipe, which gives its bytes only once."""
    mode = os.stat(path).st_mode  # noqa: PTH116 (Importing pathlib takes milliseconds.)
    if not stat.S_ISFIFO(mode):
        open(path, "rb").close()  # noqa: PTH123
    return stat.S_ISREG(mode)


def _read(path: bytes) -> bytes:
    with open(path, "rb") as file:  # noqa: PTH123
        return file.read()


def _within_reach(image: Pixels, device: str) -> Pixels:
    """The library takes images from the host or from its own device."""
    return image if device_of(image) in (None, "cpu", device) else _core.upload(image, device)
