"""The bicubic by which `foveal superres` enlarges chroma and alpha, rounding for rounding."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from foveal.distributed._pixels import Layout, Plane, bits_of, subsampling_of

_MARGIN = 3  # How far outside its plane a tap can fall.


def enlarge(planes: Sequence[Plane], layout: Layout, scale: int, align: str) -> Iterator[Plane]:
    """Every plane but the first."""
    origin = (scale - 1) / 2 if align == "center" else 0
    at = layout.chroma_location  # Untagged chroma counts as centred.
    where = (0 if "top" in at else 1 if "bottom" in at else 0.5), (0 if "left" in at else 0.5)
    for index, plane in enumerate(planes[1:], 1):
        steps = {"420": (2, 2), "422": (1, 2)}.get(subsampling_of(layout.format), (1, 1))
        values = plane.astype(np.float32)
        for axis, size in enumerate((layout.height, layout.width)):
            step = steps[axis] if index < 3 else 1
            offset = (step - 1) * where[axis]
            places = [((step * i + offset - origin) / scale - offset) / step for i in range(scale)]
            values = _resample(values, axis, places, -(-size * scale // step), start=axis / 2)
        yield values.clip(0, 2 ** bits_of(layout.format) - 1, out=values).astype(plane.dtype)


def _resample(values: Plane, axis: int, places: list[float], size: int, start: float) -> Plane:
    """Result len(places) * i + phase lies at i + places[phase]. Each sum begins with `start`."""
    margins = [(_MARGIN, _MARGIN) if each == axis else (0, 0) for each in range(3)]
    padded = np.pad(values, margins, "symmetric").swapaxes(0, axis)
    count, phases = values.shape[axis], []
    for place in places:
        total = np.full_like(padded[:count], start)
        for tap in range(math.floor(place) - 1, math.floor(place) + 3):
            total += np.float32(_keys(tap - place)) * padded[_MARGIN + tap :][:count]
        phases.append(total.swapaxes(0, axis))
    shape = [-1 if each == axis else length for each, length in enumerate(values.shape)]
    return np.stack(phases, axis + 1).reshape(shape).swapaxes(0, axis)[:size].swapaxes(0, axis)


def _keys(distance: float) -> float:
    t = abs(distance)
    return (1.5 * t - 2.5) * t * t + 1 if t <= 1 else ((-0.5 * t + 2.5) * t - 4) * t + 2
