"""Super-resolution of videos and folders, in ranges of frames."""

import hashlib
import shutil
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import av

from foveal import _core
from foveal._superres import superres as superres_stream
from foveal.distributed import _files, _pixels, _ranges, _reading, _writing
from foveal.distributed._cluster import Crew, Device, Progress, check_count
from foveal.distributed._pixels import Plane
from foveal.distributed._reading import Clip, Excerpt

_STORE_SUFFIX = ".foveal-ranges"


class Summary(NamedTuple):
    frames: int
    ranges: int
    reused: int  # Ranges that an earlier run had finished.


class _Method(NamedTuple):
    scale: int
    preset: Literal["fast", "balanced", "best"]
    blur: Literal["auto", "bicubic"] | float
    align: Literal["center", "corner"]
    radius: int | None

    def needs(self, start: int, stop: int) -> tuple[int, int]:
        """The input frames that these results depend on."""
        options = self.scale, self.preset, self.blur, self.align, "rgb", self.radius or 0, 0
        return _core.superres_needs(_core.superres_create("cpu", start, stop, *options))


class _Range(NamedTuple):
    start: int
    stop: int
    excerpt: Excerpt
    method: _Method
    deinterlace: bool
    codec: str
    store: Path


def superres(
    source: _files.Source,
    destination: _files.PathName,
    scale: int = 4,
    preset: Literal["fast", "balanced", "best"] = "balanced",
    blur: Literal["auto", "bicubic"] | float = "auto",
    align: Literal["center", "corner"] = "center",
    *,
    radius: int | None = None,
    deinterlace: bool = True,
    codec: Literal["ffv1", "h264", "hevc"] | None = None,
    replace: bool = False,
    range_size: int = 256,
    device: Device = "auto",
    workers: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Enlarge a video, a folder of frames or a folder of videos, as `foveal.superres` would.

    `source` may also be a list of such frames or videos. `destination` is a .mkv, .mp4 or .mov
    file, or a folder, which gets a PNG for each frame or a .mkv for each video. Frames that are
    marked as interlaced are made whole first, unless `deinterlace` is false.

    Each worker makes `range_size` frames at a time. Finished ranges wait beside the destination
    until all are done, so the same call continues one that was interrupted.
    `progress(done, total)` is called after each range.
    """
    crew = Crew(device, workers, progress)
    size = check_count("range_size", range_size)
    if str(preset) == "opencv":
        raise ValueError("preset: 'opencv' is not one of fast, balanced, best")
    superres_stream([], scale, preset, blur, align, device="cpu", radius=radius)  # Checks them.
    blur = blur if isinstance(blur, str) else float(blur)
    method = _Method(int(scale), preset, blur, align, radius and int(radius))

    plan = _Plan(source, Path(destination).resolve(), codec, replace)
    clips = plan.scan()
    parts = [list(_cut(clip, size, method, bool(deinterlace), plan)) for clip in clips]
    plan.store.mkdir(exist_ok=True)
    finished = crew.run(_finish_range, [part for group in parts for part in group])

    folders = (each.folder for each in finished)
    plan.deliver(clips, [list(islice(folders, len(group))) for group in parts])
    reused = sum(each.reused for each in finished)
    return Summary(sum(len(clip.marks) for clip in clips), len(finished), reused)


class _Plan:
    """Which files go in and come out."""

    def __init__(
        self, source: _files.Source, destination: Path, codec: str | None, replace: bool
    ) -> None:
        self._inputs = inputs = _files.list_files(source)
        self._destination = destination
        self._replace = replace
        self.store = destination.with_name(destination.name + _STORE_SUFFIX)

        pictures = sum(map(_files.is_picture, inputs))
        if not inputs:
            raise ValueError("source: holds no pictures or videos; subfolders are not searched")
        if 0 < pictures < len(inputs):
            raise ValueError("source: holds both pictures and videos; give a list of either")
        self._of_pictures = pictures > 0 and not _files.is_one_file(source)
        self._of_videos = pictures == 0 and not _files.is_one_file(source)
        if any(self.store in file.resolve().parents for file in inputs):
            raise ValueError(f"source: is in {self.store}, which is deleted at the end")
        if not _files.is_one_file(source) and destination in {f.parent.resolve() for f in inputs}:
            raise ValueError(f"destination: {destination} holds the source")
        destination.parent.stat()

        self._to_folder = destination.is_dir() or not destination.suffix
        if self._to_folder and destination.exists() and not destination.is_dir():
            raise NotADirectoryError(f"destination: {destination} is not a folder")
        if self._of_videos and not self._to_folder:
            raise ValueError("destination: must be a folder, for a folder or list of videos")
        self.codec = self._choose_codec(codec)

    def _choose_codec(self, codec: str | None) -> str:
        suffix = self._destination.suffix.lower()
        if self._to_folder:
            choices = _writing.CODECS[".mkv"] if self._of_videos else ("png",)
        elif suffix in _writing.CODECS:
            choices = _writing.CODECS[suffix]
        else:
            known = ", ".join(_writing.CODECS)
            raise ValueError(f"destination: is no folder, and {suffix} is not one of {known}")
        if codec not in (None, *choices):
            raise ValueError(f"codec: {codec!r} is not one of {', '.join(choices)}")
        return codec or choices[0]

    def _names(self, frames: int) -> list[str]:
        """Of the files in a destination that is a folder."""
        if self._of_videos or self._of_pictures:
            return [file.stem + (".mkv" if self._of_videos else ".png") for file in self._inputs]
        return [f"{number:06}.png" for number in range(1, frames + 1)]

    def _check_outputs(self, frames: int) -> None:
        names = self._names(frames) if self._to_folder else [""]
        _files.check_distinct(names)
        outputs = (self._destination / name for name in names)
        _files.check_outputs(outputs, self._inputs, self._replace)

    def scan(self) -> list[Clip]:
        self._check_outputs(frames=1)
        if self._of_pictures:
            return [_reading.scan_pictures(self._inputs)]
        clips = [_reading.scan_video(file) for file in self._inputs]
        self._check_outputs(len(clips[0].marks))
        return clips

    def deliver(self, clips: Sequence[Clip], folders: Sequence[Sequence[Path]]) -> None:
        frames = len(clips[0].marks)
        self._check_outputs(frames)  # Hours may have passed.
        draft = self.store / f"unfinished-{uuid.uuid4().hex}"
        draft.mkdir()
        names = self._names(frames) if self._to_folder else [self._destination.name]
        files = [[file for f in group for file in _ranges.files_of(f)] for group in folders]
        try:
            if self.codec == "png":
                for file, name in zip(files[0], names, strict=True):
                    file.rename(draft / name)
            else:
                for ranges, clip, name in zip(files, clips, names, strict=True):
                    _writing.join(ranges, clip, draft / name)
            _files.publish(draft if self._to_folder else draft / names[0], self._destination)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(self.store)


def _cut(
    clip: Clip, size: int, method: _Method, deinterlace: bool, plan: _Plan
) -> Iterator[_Range]:
    for start in range(0, len(clip.marks), size):
        stop = min(start + size, len(clip.marks))
        first, end = method.needs(start, stop)
        excerpt = clip.excerpt(max(first - deinterlace, 0), end + deinterlace)  # For neighbours.
        yield _Range(start, stop, excerpt, method, deinterlace, plan.codec, plan.store)


def _finish_range(part: _Range, device: str) -> _ranges.Finished:
    def make(folder: Path) -> None:
        frames = _enlarged(part, device)
        if part.codec == "png":
            files = (folder / f"{index:012}.png" for index in range(part.start, part.stop))
            _writing.write_pictures(frames, files)
        else:
            _writing.write_video(frames, folder / "frames.mkv", part.codec, part.excerpt.layout)

    checksums = b"".join(mark.checksum.to_bytes(4) for mark in part.excerpt.marks)
    recipe: dict[str, object] = {
        "tool": "superres",
        "foveal": _core.__version__,
        "av": av.__version__,  # Ranges from two encoders may not join.
        "options": {**part.method._asdict(), "deinterlace": part.deinterlace, "codec": part.codec},
        "frames": [part.start, part.stop],
        "layout": {name: str(value) for name, value in part.excerpt.layout._asdict().items()},
        "input": hashlib.sha256(checksums).hexdigest(),
    }
    return _ranges.finish(part.store, recipe, make)


def _enlarged(part: _Range, device: str) -> Iterator[av.VideoFrame]:
    """Only the first plane is super-resolved. For YUV that is luma, so there is no trip via RGB."""
    layout, method = part.excerpt.layout, part.method
    waiting: deque[list[Plane]] = deque()

    def first_planes(first: int) -> Iterator[Plane]:
        frames = _reading.read(part.excerpt)
        whole = _pixels.deinterlaced(frames) if part.deinterlace else frames
        for index, frame in enumerate(islice(whole, first - part.excerpt.first, None), first):
            planes = _pixels.planes_of(frame)
            if index >= part.start:
                waiting.append(planes)
            yield planes[0]

    bits = _pixels.bits_of(layout.format)
    options: dict[str, Any] = {**method._asdict(), "bits": bits if bits > 8 else None}
    for result in superres_stream(
        first_planes, order="rgb", device=device, start=part.start, stop=part.stop, **options
    ):
        others = (
            _pixels.enlarged(plane, index, layout, method.scale, method.align)
            for index, plane in enumerate(waiting.popleft()[1:], 1)
        )
        yield _pixels.frame_of([result, *others], layout)
