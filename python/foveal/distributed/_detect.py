"""Detection over many pictures."""

import hashlib
import json
import warnings
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from foveal import _core
from foveal._detector import Detector
from foveal.distributed import _files, _ranges
from foveal.distributed._cluster import Crew, Device, Progress, check_count
from foveal.distributed._reading import read_picture

_FOUND = "found.json"


class Detections(NamedTuple):
    """Both dicts are keyed by base name, in the source's order."""

    found: dict[str, tuple[NDArray[np.float32], NDArray[np.float32]]]  # Boxes and scores.
    failed: dict[str, str]  # Why each other picture could not be searched.
    ranges: int
    reused: int  # Ranges that an earlier run had finished.


class _Job(NamedTuple):
    detector: Detector
    options: dict[str, Any]
    recipe: dict[str, object]
    store: Path | None


def detect(
    source: _files.Source,
    model: _files.PathName | None = None,
    *,
    threshold: float | None = None,
    min_height: float | None = None,
    max_height: float | None = None,
    roi: NDArray[Any] | None = None,
    keep_overlaps: bool = False,
    whole_windows: bool = False,
    keep_in: _files.PathName | None = None,
    range_size: int = 64,
    device: Device = "auto",
    workers: int | None = None,
    progress: Progress | None = None,
) -> Detections:
    """Run `foveal.Detector(model).detect`, with these options, on a folder or list of pictures.

    A picture that cannot be searched is listed in `failed`, with a warning. With `keep_in`, each
    range of `range_size` pictures is saved in that folder, and a rerun skips it.
    `progress(done, total)` is called after each range.
    """
    crew = Crew(device, workers, progress)
    size = check_count("range_size", range_size)
    files = [file for file in _files.list_files(source) if not _files.is_video(file)]
    if not files:
        raise ValueError("source: holds no pictures; subfolders and videos are not searched")
    _files.check_distinct(file.name for file in files)

    detector = Detector(model)
    limits = {"threshold": threshold, "min_height": min_height, "max_height": max_height}
    options: dict[str, Any] = {name: float(v) for name, v in limits.items() if v is not None}
    options |= {"keep_overlaps": bool(keep_overlaps), "whole_windows": bool(whole_windows)}
    detector.detect(_core.upload(np.zeros((1, 1), np.uint8), "cpu"), **options)  # Checks them.
    if not isinstance(roi, np.ndarray | None):
        raise TypeError(f"roi: must be a NumPy array or None, not {type(roi).__name__}")
    recipe: dict[str, object] = {
        "tool": "detect",
        "options": {name: repr(value) for name, value in options.items()},
        "model": None if model is None else _ranges.digest_of(Path(model)),
        "roi": None if roi is None else [roi.shape, hashlib.sha256(roi.tobytes()).hexdigest()],
    }
    store = None if keep_in is None else Path(keep_in).absolute()
    if store:
        store.mkdir(parents=True, exist_ok=True)

    job = _Job(detector, {**options, "roi": roi}, recipe, store)
    parts = [files[first : first + size] for first in range(0, len(files), size)]
    return _collect(crew.run(partial(_search_range, job), parts))


def _collect(ranges: list[tuple[dict[str, Any], bool]]) -> Detections:
    result = Detections({}, {}, len(ranges), sum(reused for _, reused in ranges))
    for outcomes, _ in ranges:
        for name, outcome in outcomes.items():
            if "error" in outcome:
                result.failed[name] = outcome["error"]
            else:
                boxes = np.array(outcome["boxes"], np.float32).reshape(-1, 4)
                result.found[name] = boxes, np.array(outcome["scores"], np.float32)
    if result.failed:
        count, cause = len(result.failed), next(iter(result.failed.values()))
        message = f"{count} of {count + len(result.found)} pictures failed, first {cause}"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return result


def _search_range(job: _Job, files: list[Path], device: str) -> tuple[dict[str, Any], bool]:
    def search() -> dict[str, Any]:
        return {file.name: _search(job, file, device) for file in files}

    def save(folder: Path) -> None:
        (folder / _FOUND).write_text(json.dumps(search()))

    if job.store is None:
        return search(), False
    pictures = [(file.name, _digest_if_readable(file)) for file in files]
    recipe = {**job.recipe, "foveal": _core.__version__, "pictures": pictures}
    folder, reused = _ranges.finish(job.store, recipe, save)
    return json.loads((folder / _FOUND).read_bytes()), reused


def _digest_if_readable(file: Path) -> str | None:
    try:
        return _ranges.digest_of(file)
    except OSError:
        return None


def _search(job: _Job, file: Path, device: str) -> dict[str, object]:
    try:
        pixels = read_picture(file)
    except (OSError, ValueError) as error:
        return {"error": str(error)}
    try:
        boxes, scores = job.detector.detect(
            _core.upload(pixels, device), order="rgb", **job.options
        )
    except (ValueError, NotImplementedError) as error:  # It is too large, or not the mask's size.
        return {"error": f"{file}: {error}"}
    return {"boxes": boxes.tolist(), "scores": scores.tolist()}
