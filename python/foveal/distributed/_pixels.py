"""PyAV's frames as planes of NumPy pixels, in the formats that the command works in."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation
from numpy.typing import NDArray

from foveal import _core

Plane = NDArray[Any]  # Rows, columns and channels.

_CAREFULLY = (
    Interpolation.BICUBIC
    | Interpolation.ACCURATE_RND
    | Interpolation.FULL_CHR_H_INT
    | Interpolation.FULL_CHR_H_INP
    | Interpolation.BITEXACT  # Workers' CPUs may differ.
)
_LOSSLESS = {each.name for each in av.Codec("ffv1", "w").video_formats or ()}
_RGB_MATRIX, NO_MATRIX = 0, 2


class Turn(NamedTuple):
    """To show a stored picture: reverse its columns and rows, then swap the two axes."""

    reverse_x: bool = False
    reverse_y: bool = False
    transpose: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> Self:
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        # A stored (x, y) is shown at (a x + c y, b x + d y).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        return cls(b < 0, c < 0, True) if abs(b) > abs(a) else cls(a < 0, d < 0, False)

    def apply(self, plane: Plane) -> Plane:
        plane = plane[:: -1 if self.reverse_y else 1, :: -1 if self.reverse_x else 1]
        return plane.swapaxes(0, 1) if self.transpose else plane


class Layout(NamedTuple):
    """What all frames of a clip share. The colour tags are FFmpeg's numbers."""

    format: str
    width: int
    height: int
    color_range: int
    colorspace: int
    color_primaries: int
    color_trc: int
    chroma_location: str
    field_order: str  # Of the first frame: P for none, T or B.
    turn: Turn
    aspect: Fraction | None
    rate: Fraction


def model_of(name: str) -> str:
    described = av.VideoFormat(name)
    if described.is_rgb or described.has_palette:
        return "rgb"
    return "gray" if len(described.components) < 3 else "yuv"


def bits_of(name: str) -> int:
    return max(av.VideoFormat(name).components[0].bits, 8)


def has_alpha(name: str) -> bool:
    return len(av.VideoFormat(name).components) in (2, 4)


def subsampling_of(name: str) -> str:
    described = av.VideoFormat(name)
    return "444" if described.chroma_width(4) == 4 else "42" + "02"[described.chroma_height(4) == 4]


def without_subsampling(name: str) -> str:
    return re.sub("42[02]", "444", name)


def working_format(frame: av.VideoFrame) -> str:
    """Grey, packed RGB or planar YUV, whichever keeps the frame's samples."""
    name = frame.format.name
    model, bits, alpha = model_of(name), bits_of(name), has_alpha(name)
    if frame.format.has_palette:
        alpha = bool((np.frombuffer(bytes(frame.planes[1]), np.uint8)[3::4] != 255).any())
    if model == "rgb" or (model == "gray" and alpha):
        return ("rgb24", "rgba", "rgb48le", "rgba64le")[2 * (bits > 8) + alpha]
    family = "gray" if model == "gray" else f"yuv{'a' * alpha}{subsampling_of(name)}p"
    if bits == 8:
        return family
    return f"{family}{bits}le" if f"{family}{bits}le" in _LOSSLESS else f"{family}16le"


def convert(frame: av.VideoFrame, name: str) -> av.VideoFrame:
    """The frame in another pixel format, tagged with the range and matrix that it then has."""
    old, new = model_of(frame.format.name), model_of(name)
    if frame.format.name.replace("yuvj", "yuv") == name:
        return frame
    full = old != "yuv" or frame.color_range == ColorRange.JPEG
    becomes_yuv = new == "yuv" and old != "yuv"
    converted = frame.reformat(
        format=name,
        interpolation=_CAREFULLY,
        src_color_range=ColorRange.JPEG if full else ColorRange.MPEG,
        dst_color_range=ColorRange.JPEG
        if new != "yuv" or (full and new == old)
        else ColorRange.MPEG,
        dst_colorspace=Colorspace.ITU601 if becomes_yuv else None,
        threads=1,
    )
    if new == old:
        converted.color_range = frame.color_range
    elif not becomes_yuv:
        converted.colorspace = _RGB_MATRIX if new == "rgb" else NO_MATRIX
    return converted


def planes_of(frame: av.VideoFrame) -> list[Plane]:
    """Views of a frame in a working format."""
    dtype = np.dtype(np.uint8 if bits_of(frame.format.name) == 8 else np.uint16)
    channels = len(frame.format.components) // len(frame.planes)
    views: list[Plane] = []
    for plane in frame.planes:
        shape = (plane.height, plane.width, channels)
        strides = (plane.line_size, channels * dtype.itemsize, dtype.itemsize)
        views.append(np.ndarray(shape, dtype, memoryview(plane), strides=strides))
    return views


def enlarged(plane: Plane, index: int, layout: Layout, scale: int, align: str) -> Plane:
    """A plane of chroma or alpha, by the command's bicubic."""
    subsampling = subsampling_of(layout.format) if index < 3 else "444"
    step_y, step_x = {"420": (2, 2), "422": (1, 2), "444": (1, 1)}[subsampling]
    at = layout.chroma_location  # Untagged chroma counts as centred.
    down = (
        layout.height,
        step_y,
        (step_y - 1) * (0 if "top" in at else 1 if "bottom" in at else 0.5),
    )
    across = layout.width, step_x, (step_x - 1) * (0 if "left" in at else 0.5)
    bits = bits_of(layout.format)
    return np.atleast_3d(_core.enlarge_plane(plane, scale, align == "center", bits, *down, *across))


def frame_of(planes: Sequence[Plane], layout: Layout) -> av.VideoFrame:
    """An upright frame, of any size, with the layout's tags."""
    frame = _tagged(planes, layout.format, layout)
    if not any(layout.turn):
        return frame
    if layout.turn.transpose and "422" in layout.format:  # Few codecs can hold it on its side.
        frame = convert(frame, without_subsampling(layout.format))
    return _tagged([layout.turn.apply(p) for p in planes_of(frame)], frame.format.name, layout)


def _tagged(planes: Sequence[Plane], name: str, layout: Layout) -> av.VideoFrame:
    frame = av.VideoFrame(planes[0].shape[1], planes[0].shape[0], name)
    for view, plane in zip(planes_of(frame), planes, strict=True):
        view[...] = plane
    copy_tags(layout, frame)
    return frame


def copy_tags(source: object, target: object) -> None:
    for tag in "color_range", "colorspace", "color_primaries", "color_trc":
        setattr(target, tag, getattr(source, tag))


def filtered(frames: Sequence[av.VideoFrame], *filters: tuple[str, str]) -> list[av.VideoFrame]:
    """The frames after some of FFmpeg's filters, each given by its name and arguments."""
    graph, frame = av.filter.Graph(), frames[0]
    source = (
        f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1/1"
        f":colorspace={frame.colorspace}:range={frame.color_range}"
    )
    steps = [("buffer", source), *filters, ("format", frame.format.name), ("buffersink", "")]
    graph.threads = 1
    graph.link_nodes(*(graph.add(name, arguments or None) for name, arguments in steps)).configure()
    for each in *frames, None:
        graph.vpush(each)
    return [graph.vpull() for _ in frames]


def deinterlaced(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Each frame that is marked as interlaced is made whole, from itself and its two neighbours."""
    before: list[av.VideoFrame] = []
    for frame, after in pairwise(chain(frames, [None])):
        assert frame is not None
        if frame.interlaced_frame:
            window = [*before, frame, *filter(None, [after])]
            yield filtered(window, ("bwdif", "mode=send_frame:deint=all"))[len(before)]
        else:
            yield frame
        before = [frame]
