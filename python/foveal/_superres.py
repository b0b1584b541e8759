"""Super-resolution of a stream of frames."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast

from numpy.typing import NDArray

from foveal import _core, _superres_opencv
from foveal._core import Image
from foveal._interop import Tensor
from foveal._places import device_of
from foveal._superres_opencv import FlowSource, OpticalFlow

Frame = TypeVar("Frame", NDArray[Any], Image, Tensor)


class Shot(NamedTuple):
    """What a result was made with."""

    first_frame: int
    blur: float  # The sigma, in result pixels, of the Gaussian that is most like it.
    noise: float  # Sigma in 255ths of white, or 0 if no two frames differ.


_Described = tuple[Any, tuple[int, float, float] | None]


class Results(Generic[Frame]):
    """An iterator of enlarged frames.

    `shot` describes the last one. It is None before that, and with the opencv preset.
    """

    def __init__(self, stream: Generator[_Described, None, None]) -> None:
        self._stream = stream
        self.shot: Shot | None = None

    def __iter__(self) -> "Results[Frame]":
        return self

    def __next__(self) -> Frame:
        result, shot = next(self._stream)
        self.shot = Shot(*shot) if shot else None
        return cast("Frame", result)

    def close(self) -> None:
        """Free the resolver's memory without reading the rest of the clip."""
        self._stream.close()


def superres(
    frames: Iterable[Frame] | Callable[[int], Iterable[Frame]],
    scale: int = 4,
    preset: Literal["fast", "balanced", "best", "opencv"] = "balanced",
    blur: Literal["auto", "bicubic"] | float = "auto",
    align: Literal["center", "corner"] = "center",
    order: Literal["bgr", "rgb"] = "bgr",
    device: str = "auto",
    *,
    start: int = 0,
    stop: int | None = None,
    radius: int | None = None,
    bits: int | None = None,
    optical_flow: OpticalFlow | None = None,
    **opencv: float,
) -> Results[Frame]:
    """Yield each frame at `scale` times its size, with the detail that its neighbours hold.

    Frames are uint8 or uint16 with 1, 3 or 4 channels, all of one shape. They are read a few ahead
    of the results and copied at once, so a clip may be endless and a source may reuse its array.
    `bits` says how many of a uint16's are used, such as 10, if not all. `radius` is the number of
    frames on each side that are fused into a result, up to 31, if not the preset's.

    `start` and `stop` pick results as a slice would, and those are a whole run's. They need up to
    95 frames before `start`, and skip the rest. For a source that can seek, `frames` may be a
    function: it gets the index of the first frame needed, and returns the frames from there on.

    `blur` is the blur that the frames carry: "bicubic" after an antialiased resize, or a
    Gaussian's sigma in result pixels. `align` is "corner" if the frames were made by keeping
    every `scale`-th pixel. With "auto", the blur is estimated for each shot, as the noise always
    is, and the iterator's `shot` says what was found.

    Results are of the frames' kind. Those of host arrays come back to the host; the others stay on
    the device that does the work. With "auto", that is the frames' own device, or for host arrays
    the best one there is.

    The preset "opencv" is another method: OpenCV's BTV-L1, for uint8 in 1 or 3 channels. It alone
    takes OpenCV's properties, which are iterations=180, tau=1.3, lambda_=0.03, alpha=0.7,
    kernel_size=7, blur_kernel_size=5, blur_sigma=0 and temporal_area_radius=4. Its results lack
    `kernel_size` pixels on each side, and are always aligned by the corner. `optical_flow` is a
    mapping of cv.calcOpticalFlowFarneback's options, or a function of two frames that gives such a
    flow.
    """
    _refuse_mistaken(frames)
    span = (start, _given("stop", stop))
    options = (_given("radius", radius), _given("bits", bits))

    def create(on: str) -> object:
        if preset == "opencv":
            if blur != "auto":
                raise ValueError("blur: the opencv preset takes blur_sigma in its place")
            if any(options):
                name = "radius" if radius else "bits"
                raise TypeError(f"{name}: is no argument of the preset {preset!r}")
            return _superres_opencv.create(on, span, scale, order, opencv, optical_flow)
        if opencv or optical_flow is not None:
            name = next(iter(opencv), "optical_flow")
            raise TypeError(f"{name}: is no argument of the preset {preset!r}")
        return _core.superres_create(on, *span, scale, preset, blur, align, order, *options)

    # A generator would check nothing until its first result is asked for.
    first, end = _core.superres_needs(create("cpu" if device == "auto" else device))
    source = frames(first) if callable(frames) else islice(frames, first, None)
    needed = islice(source, end - first if end else None)
    return Results(_stream(needed, create, device, FlowSource(optical_flow)))


def _refuse_mistaken(frames: object) -> None:
    """A file's name and a colour picture can be iterated, but not by frames."""
    if isinstance(frames, str | bytes | os.PathLike):
        raise TypeError("frames: must be arrays, not a path; the foveal command reads files")
    shape: tuple[int, ...] = getattr(frames, "shape", ())
    if len(shape) == 3 and shape[2] in (1, 3, 4):
        raise ValueError(f"frames: is one picture of shape {tuple(shape)}; put it in a list")


def _given(name: str, value: int | None) -> int:
    """The value for the library, which takes 0 for its default."""
    if value == 0:
        raise ValueError(f"{name}: is 0, but must be positive or None")
    return 0 if value is None else value


def _stream(
    frames: Iterator[Frame], create: Callable[[str], object], device: str, flow: FlowSource
) -> Generator[_Described, None, None]:
    try:
        first = next(frames)
    except StopIteration:
        return
    if device == "auto":
        device = device_of(first) or device
    device = _core.device_info(device)["name"]

    resolver = create(device)
    for frame in chain([first], frames):
        images = flow.with_flows(frame)
        # The library takes a frame from the host or from its own device, and flow from beside it.
        places = {device_of(image) or "cpu" for image in images}
        if places not in ({"cpu"}, {device}):
            images = tuple(_core.upload(image, device) for image in images)
        _core.superres_push(resolver, *images)
        yield from _ready_results(resolver)
    _core.superres_end(resolver)
    yield from _ready_results(resolver)


def _ready_results(resolver: object) -> Iterator[_Described]:
    while (result := _core.superres_pull(resolver)) is not None:
        yield result, _core.superres_describe(resolver)
