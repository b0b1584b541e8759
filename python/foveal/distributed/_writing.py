"""Encoding a range, and joining ranges into one video without encoding them again."""

import heapq
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer, OutputContainer

from foveal import _core
from foveal.distributed import _pixels
from foveal.distributed._pixels import Layout
from foveal.distributed._reading import Clip, open_input

# The codecs that each container takes, with its default first.
CODECS = {".mkv": ("ffv1", "h264", "hevc"), ".mp4": ("h264", "hevc"), ".mov": ("h264", "hevc")}

# MP4 and MOV claim to hold more, which few players would play.
_COPIED_TO_MP4 = {"aac", "ac3", "eac3", "alac", "mp3", "mp3float", "mov_text"}
_LEAST_SLICED = 8


def write_pictures(frames: Iterable[av.VideoFrame], files: Iterable[Path]) -> None:
    for frame, file in zip(frames, files, strict=True):
        encoder = av.CodecContext.create("png", "w")
        assert isinstance(encoder, av.VideoCodecContext)
        stored = _pixels.convert(frame, _stored_format(frame, "png"))
        encoder.width, encoder.height, encoder.format = frame.width, frame.height, stored.format
        file.write_bytes(b"".join(map(bytes, encoder.encode(stored) + encoder.encode())))


def write_video(frames: Iterator[av.VideoFrame], file: Path, codec: str, layout: Layout) -> None:
    first = next(frames)
    stored = _pixels.convert(first, _stored_format(first, codec))
    encoder, options = _encoder_for(codec, stored)
    if stored.format.name == layout.format and not any(layout.turn):
        options["chroma_sample_location"] = layout.chroma_location
    aspect = _upright_aspect(layout)
    with av.open(str(file), "w") as container:
        stream = container.add_stream(encoder, layout.rate, options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.format = stored.width, stored.height, stored.format
        stream.thread_count = _core.threads()
        _pixels.copy_tags(stored, stream.codec_context)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        for index, frame in enumerate(chain([first], frames)):
            frame = _pixels.convert(frame, stored.format.name)
            if aspect:  # PyAV cannot tag a Matroska track with it, so the frames carry it.
                (frame,) = _pixels.filtered([frame], ("setsar", f"{aspect}:max=65535"))
            frame.pts, frame.time_base = index, 1 / layout.rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def _encoder_for(codec: str, frame: av.VideoFrame) -> tuple[str, dict[str, str]]:
    """There are no B-frames, so a range's packets are its frames in order."""
    if codec == "ffv1":
        return codec, {"level": "3" if min(frame.width, frame.height) >= _LEAST_SLICED else "1"}
    if codec == "h264":
        return "libx264", {"preset": "veryfast", "crf": "15", "bf": "0"}
    tuning = f"bframes=0:info=0:log-level=none:pools={_core.threads()}"
    return "libx265", {"preset": "superfast", "crf": "15", "x265-params": tuning}


def _upright_aspect(layout: Layout) -> Fraction | None:
    return 1 / layout.aspect if layout.aspect and layout.turn.transpose else layout.aspect


def _stored_format(frame: av.VideoFrame, codec: str) -> str:
    name = frame.format.name
    model, deep = _pixels.model_of(name), _pixels.bits_of(name) > 8
    if codec == "ffv1":
        return {"rgb24": "bgr0", "rgba": "bgra"}.get(name, name)
    if codec == "png" and model == "gray":
        return "gray16be" if deep else "gray"
    if codec == "png":
        return ("rgb24", "rgba", "rgb48be", "rgba64be")[2 * deep + _pixels.has_alpha(name)]
    # Many players show only 4:2:0, but these codecs cannot subsample an odd size.
    subsampling = _pixels.subsampling_of(name) if model == "yuv" else "420"
    odd = frame.width % 2 or frame.height % 2
    return f"yuv{'444' if odd else subsampling}p{'10le' * deep}"


def join(ranges: Sequence[Path], clip: Clip, file: Path) -> None:
    """The ranges' frames at the clip's times, with its sound, subtitles and chapters."""
    with ExitStack() as stack:
        output = stack.enter_context(av.open(str(file), "w"))
        with open_input(ranges[0]) as first:
            video = output.add_stream_from_template(first.streams.video[0], opaque=True)
        video.time_base = clip.time_base
        video.codec_context.framerate = clip.layout.rate
        if aspect := _upright_aspect(clip.layout):
            video.codec_context.sample_aspect_ratio = aspect

        start, others = Fraction(0), iter(list[Any]())
        if clip.is_video:
            source = stack.enter_context(open_input(clip.files[0]))
            start = Fraction(source.start_time or 0, av.time_base)
            others = _other_packets(source, _add_tracks(source, output), start)
            _add_chapters(source, output, start)
        frames = _video_packets(ranges, clip, video, start)
        for packet in heapq.merge(frames, others, key=_seconds):
            output.mux_one(packet)


def _seconds(packet: Any) -> Any:  # noqa: ANN401
    return packet.dts * packet.time_base


def _video_packets(
    ranges: Sequence[Path], clip: Clip, stream: av.VideoStream, start: Fraction
) -> Iterator[Any]:
    headers: set[bytes | None] = set()

    def packets() -> Iterator[Any]:
        for file in ranges:
            with open_input(file) as container:
                headers.add(container.streams.video[0].codec_context.extradata)
                if len(headers) > 1:
                    raise RuntimeError(f"{file}: its encoder differs from the other ranges'")
                yield from (packet for packet in container.demux() if packet.size)

    times = clip.times()
    times.append(times[-1] + round(1 / (clip.layout.rate * clip.time_base)))
    for packet, (time, end) in zip(packets(), pairwise(times), strict=True):
        packet.stream, packet.time_base = stream, clip.time_base
        packet.pts = packet.dts = time - round(start / clip.time_base)
        packet.duration = end - time
        yield packet


def _add_tracks(source: InputContainer, output: OutputContainer) -> dict[int, tuple[Any, bool]]:
    """For the index of each track that is kept, its new stream and whether it is a copy."""
    tracks: dict[int, tuple[Any, bool]] = {}
    is_matroska = output.format.name == "matroska"
    supported = output.supported_codecs if is_matroska else _COPIED_TO_MP4
    for old in *source.streams.audio, *source.streams.subtitles:
        codec = old.codec_context
        new: Any
        if is_copy := bool(codec and codec.name in supported):
            new = output.add_stream_from_template(old)
        elif codec and isinstance(old, av.AudioStream):
            name = "flac" if is_matroska else "aac"
            rates = av.Codec(name, "w").audio_rates or [old.rate]
            new = output.add_stream(name, old.rate if old.rate in rates else 48000)
            new.layout = f"{old.channels}c" if "channels" in old.layout.name else old.layout
        else:
            message = f"{source.name}: its {old.type} track {old.index} cannot be kept"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
            continue
        new.disposition = old.disposition
        new.metadata.update({k: v for k, v in old.metadata.items() if k in ("language", "title")})
        tracks[old.index] = new, is_copy
    for font in source.streams.attachments if is_matroska else ():
        if {"filename", "mimetype"} <= font.metadata.keys():
            output.add_stream_from_template(font)
    return tracks


def _add_chapters(source: InputContainer, output: OutputContainer, start: Fraction) -> None:
    chapters = source.chapters()
    for chapter in chapters:
        zero = round(start / (chapter["time_base"] or 1))
        chapter["start"] = max(chapter["start"] - zero, 0)
        chapter["end"] = max(chapter["end"] - zero, 0)
    output.set_chapters(chapters)


def _other_packets(
    source: InputContainer, tracks: dict[int, tuple[Any, bool]], start: Fraction
) -> Iterator[Any]:
    shifts = dict.fromkeys(tracks, -start)
    latest: dict[int, tuple[Fraction, Fraction]] = {}  # The beginning and end of a packet.
    heard: dict[int, Fraction] = {}  # The end of the sound that has been decoded.
    packet: Any
    for packet in source.demux([source.streams[index] for index in tracks]) if tracks else ():
        index = packet.stream.index
        stream, is_copy = tracks[index]
        if packet.size:
            tick = packet.time_base
            began, ended = latest.get(index, (None, Fraction(0)))
            time = ended if packet.pts is None else packet.pts * tick + shifts[index]
            if began is not None and time < began:  # As where two recordings were joined.
                shifts[index] += ended - time
                time = ended
            latest[index] = time, time + (packet.duration or 0) * tick
            packet.pts = packet.dts = round(time / tick)
        if not is_copy:
            for frame in packet.decode():
                if frame.pts is None:
                    frame.pts = round(heard.get(index, 0) / frame.time_base)
                heard[index] = frame.pts * frame.time_base + Fraction(frame.samples, frame.rate)
                yield from stream.encode(frame)
            if not packet.size:
                yield from stream.encode()
        elif packet.size:
            packet.stream = stream
            yield packet
