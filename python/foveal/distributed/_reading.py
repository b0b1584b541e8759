"""Reading a clip: once whole, to number and check its frames, and then from any frame."""

import re
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer

from foveal.distributed import _pixels
from foveal.distributed._pixels import Layout, Plane, Turn

_PICTURES_A_SECOND = Fraction(25)
_MOST_REORDERED = 32
_SEEKS_TRIED = 3


class Mark(NamedTuple):
    """What the first reading found of a frame."""

    checksum: int
    pts: int | None
    dts: int | None
    is_key: bool


class Excerpt(NamedTuple):
    """Some frames of a clip, as a worker needs to know them."""

    files: Sequence[Path]  # A video, or a picture for each frame.
    is_video: bool
    layout: Layout
    first: int
    marks: Sequence[Mark]
    keys: Sequence[
        tuple[int, int]
    ]  # The index and pts of key frames up to the first, latest first.


class Clip(NamedTuple):
    files: Sequence[Path]
    is_video: bool
    layout: Layout
    marks: Sequence[Mark]
    time_base: Fraction

    def excerpt(self, first: int, end: int) -> Excerpt:
        earlier = ((i, self.marks[i]) for i in range(first, -1, -1))
        keys = ((i, mark.pts) for i, mark in earlier if mark.is_key and mark.pts is not None)
        files = self.files if self.is_video else self.files[first:end]
        seeks = list(islice(keys, _SEEKS_TRIED)) if self.is_video else []
        return Excerpt(files, self.is_video, self.layout, first, self.marks[first:end], seeks)

    def times(self) -> list[int]:
        """Each frame's, rising. A frame whose own is missing or goes back follows at the rate."""
        period = max(round(1 / (self.layout.rate * self.time_base)), 1)
        if not self.is_video:
            return [index * period for index in range(len(self.marks))]
        # AVI has only decoding times, and the pts made up from those are out of order.
        stamps = min([m.pts for m in self.marks], [m.dts for m in self.marks], key=_count_faults)
        times = [stamps[0] or 0]
        for before, stamp in pairwise(stamps):
            times.append(times[-1] + (_step(before, stamp) or period))
        return times


def _step(before: int | None, stamp: int | None) -> int:
    return 0 if before is None or stamp is None else max(stamp - before, 0)


def _count_faults(stamps: Sequence[int | None]) -> int:
    return sum(not _step(*pair) for pair in pairwise(stamps))


@contextmanager
def open_input(file: Path) -> Iterator[InputContainer]:
    if not file.is_file():
        file.stat()
        raise ValueError(f"{file}: is not a file that can be read twice")
    # A playlist may name only local files, and a picture's name is no pattern.
    options = {"protocol_whitelist": "file", "pattern_type": "none"}
    try:
        container = av.open(str(file), container_options=options, metadata_errors="ignore")
    except av.FFmpegError as error:
        raise _unreadable(file, error, 0) from None
    with container:
        yield container


def _unreadable(file: Path, error: Exception | None, frames: int) -> Exception:
    if isinstance(error, PermissionError | MemoryError):
        return error
    if frames:
        return ValueError(f"{file}: is truncated or damaged after {frames} frames")
    return ValueError(f"{file}: is not a video or picture, or is truncated or damaged")


def _footage(file: Path, container: InputContainer) -> av.VideoStream:
    stream = container.streams.best("video")
    is_cover = stream is not None and stream.disposition & av.stream.Disposition.attached_pic
    if not isinstance(stream, av.VideoStream) or is_cover or container.format.name == "tty":
        raise ValueError(f"{file}: holds no video")
    if stream.codec_context is None:
        raise ValueError(f"{file}: PyAV has no decoder for its video")
    stream.codec_context.thread_count = 1
    # By default a decoder paints over what is missing. But TIFF's would refuse any unknown tag.
    if stream.codec_context.name != "tiff":
        stream.codec_context.options["err_detect"] = "+explode"
    return stream


def _decode(file: Path, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
    container = stream.container
    assert isinstance(container, InputContainer)
    count, end, seen_key = 0, 0, False
    try:
        for packet in container.demux(stream):
            if packet.is_corrupt and (packet.pos or 0) + packet.size >= file.stat().st_size:
                raise _unreadable(file, None, count)
            if not packet.size and packet.dts is not None:  # It means "the same again".
                continue
            end = max(end, (packet.pos or 0) + packet.size)
            seen_key |= packet.is_keyframe
            # A recording may begin between key frames, which is no damage.
            with suppress(*() if seen_key else (av.InvalidDataError,)):
                for frame in stream.decode(packet):
                    if frame.is_corrupt:
                        raise _unreadable(file, None, count)
                    count += 1
                    yield frame
    except av.FFmpegError as error:
        raise _unreadable(file, error, count) from None
    # This demuxer drops a partial frame without a word.
    if not count or (container.format.name == "yuv4mpegpipe" and end < file.stat().st_size):
        raise _unreadable(file, None, count)


def _decode_picture(file: Path) -> av.VideoFrame:
    with open_input(file) as container:
        return next(_decode(file, _footage(file, container)))


def read_picture(file: Path) -> Plane:
    """Upright RGB."""
    frame = _decode_picture(file)
    return Turn.of(frame).apply(_pixels.planes_of(_pixels.convert(frame, "rgb24"))[0])


@contextmanager
def _listen(level: int) -> Iterator[list[tuple[int, str, str]]]:
    """FFmpeg's log, which alone has some facts that PyAV does not pass on."""
    before = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_level(level)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as lines:
            yield lines
    finally:
        av.logging.set_level(before[0])
        av.logging.set_skip_repeated(before[1])


def _layout_of(frame: av.VideoFrame, aspect: Fraction | None, rate: Fraction) -> Layout:
    with _listen(av.logging.INFO) as lines:
        _pixels.filtered([frame], ("showinfo", ""))
    facts = dict(re.findall(r" (cl|i):(\w+)", "".join(text for _, _, text in lines)))
    name = _pixels.working_format(frame)
    working = _pixels.convert(frame, name)
    return Layout(
        name,
        frame.width,
        frame.height,
        working.color_range,
        _pixels.NO_MATRIX if _pixels.model_of(name) == "gray" else working.colorspace,
        frame.color_primaries,
        frame.color_trc,
        facts["cl"],
        facts["i"],
        Turn.of(frame),
        None if aspect == 1 else aspect,
        rate,
    )


def _checksum(working: av.VideoFrame) -> int:
    pixels = b"".join(plane.tobytes() for plane in _pixels.planes_of(working))
    return zlib.crc32(pixels, working.interlaced_frame)


def _mark(file: Path, frame: av.VideoFrame, index: int, layout: Layout) -> Mark:
    if (frame.width, frame.height) != (layout.width, layout.height):
        raise ValueError(
            f"{file}: the size changes from {layout.width}x{layout.height} to "
            f"{frame.width}x{frame.height} at frame {index}"
        )
    if _pixels.model_of(layout.format) == "gray" != _pixels.model_of(frame.format.name):
        raise ValueError(f"{file}: changes from grey to colour at frame {index}")
    checksum = _checksum(_pixels.convert(frame, layout.format))
    return Mark(checksum, frame.pts, frame.dts, bool(frame.key_frame))


def scan_video(file: Path) -> Clip:
    marks: list[Mark] = []
    with _listen(av.logging.ERROR) as lines, open_input(file) as container:
        stream = _footage(file, container)
        rate = stream.guessed_rate or _PICTURES_A_SECOND
        for frame in _decode(file, stream):
            if not marks:
                layout = _layout_of(frame, stream.sample_aspect_ratio, rate)
            marks.append(_mark(file, frame, len(marks), layout))
        if any("ended prematurely" in text for _, _, text in lines):
            raise _unreadable(file, None, len(marks))
        return Clip([file], True, layout, marks, stream.time_base or 1 / rate)


def scan_pictures(files: Sequence[Path]) -> Clip:
    layout = _layout_of(_decode_picture(files[0]), None, _PICTURES_A_SECOND)
    marks: list[Mark] = []
    for file in files:
        frame = _decode_picture(file)
        if Turn.of(frame) != layout.turn:
            raise ValueError(f"{file}: the orientation changes at frame {len(marks)}")
        marks.append(_mark(file, frame, len(marks), layout))
    return Clip(files, False, layout, marks, 1 / _PICTURES_A_SECOND)


def read(excerpt: Excerpt) -> Iterator[av.VideoFrame]:
    """Exactly the frames that the scan saw, in the layout's format.

    Seeking is inexact in many files. Where it gives another frame, an earlier key frame is tried,
    and at last the clip is decoded from its beginning.
    """
    done = 0
    for key in *excerpt.keys, None:
        frames = _frames_from(excerpt, done, key)
        with suppress(*(ValueError, av.FFmpegError) if key else ()):
            for frame in frames:
                working = _pixels.convert(frame, excerpt.layout.format)
                if _checksum(working) != excerpt.marks[done].checksum:
                    break
                done += 1
                yield working
                if done == len(excerpt.marks):
                    return
    file = excerpt.files[0 if excerpt.is_video else done]
    raise ValueError(
        f"{file}: frame {excerpt.first + done} is not what it was when the call began; the file "
        "has changed, or this worker has another version of PyAV"
    )


def _frames_from(
    excerpt: Excerpt, skipped: int, key: tuple[int, int] | None
) -> Generator[av.VideoFrame, None, None]:
    if not excerpt.is_video:
        yield from map(_decode_picture, excerpt.files[skipped:])
        return
    file, wanted = excerpt.files[0], excerpt.first + skipped
    with open_input(file) as container:
        stream = _footage(file, container)
        frames = _decode(file, stream)
        if key is None:
            yield from islice(frames, wanted, None)
            return
        container.seek(key[1], stream=stream)
        for frame in islice(frames, wanted - key[0] + _MOST_REORDERED):
            if frame.pts == excerpt.marks[skipped].pts:
                yield frame
                yield from frames
                return
