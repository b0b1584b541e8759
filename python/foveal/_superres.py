"""Super-resolution of a stream of frames."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, Literal, TypeVar

from numpy.typing import NDArray

from foveal import _core
from foveal._core import Image
from foveal._interop import Tensor, cuda_device_of

Frame = TypeVar("Frame", NDArray[Any], Image, Tensor)


def superres(
    frames: Iterable[Frame],
    scale: int = 4,
    preset: Literal["fast", "balanced", "best"] = "balanced",
    blur: Literal["auto", "bicubic"] | float = "auto",
    align: Literal["center", "corner"] = "center",
    order: Literal["bgr", "rgb"] = "bgr",
    device: str = "auto",
) -> Iterator[Frame]:
    """Yield each frame at `scale` times its size, with the detail that its neighbours hold.

    Frames are uint8 with 1, 3 or 4 channels, all of one shape. They are read a few ahead of the
    results and copied at once, so a clip may be endless and a source may reuse its array.

    `blur` is the blur that the frames carry: "bicubic" after an antialiased resize, or a
    Gaussian's sigma in result pixels. `align` is "corner" if the frames were made by keeping
    every `scale`-th pixel.

    Results are of the frames' kind. Those of host arrays come back to the host; the others stay on
    the device that does the work. With "auto", that is the frames' own device, or for host arrays
    the best one there is.
    """

    def start(on: str) -> object:
        return _core.superres_create(on, scale, preset, blur, align, order)

    # A generator would check nothing until its first result is asked for.
    start("cpu" if device == "auto" else device)
    return _stream(iter(frames), start, device)


def _stream(
    frames: Iterator[Frame], start: Callable[[str], object], device: str
) -> Iterator[Frame]:
    try:
        first = next(frames)
    except StopIteration:
        return
    if device == "auto":
        device = _device_of(first) or device
    device = _core.device_info(device)["name"]

    resolver = start(device)
    for frame in chain([first], frames):
        # The library takes frames from the host or from its own device.
        elsewhere = _device_of(frame) not in (None, "cpu", device)
        _core.superres_push(resolver, _core.upload(frame, device) if elsewhere else frame)
        yield from _ready_results(resolver)
    _core.superres_end(resolver)
    yield from _ready_results(resolver)


def _device_of(frame: object) -> str | None:
    """None for an array in host memory, which may go to any device."""
    return frame.device if isinstance(frame, Image) else cuda_device_of(frame)


def _ready_results(resolver: object) -> Iterator[Any]:
    while (result := _core.superres_pull(resolver)) is not None:
        yield result
