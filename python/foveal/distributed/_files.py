"""Which files a source names, and putting outputs in place."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

PathName: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = PathName | Iterable[PathName]

_PICTURE = re.compile(
    r"\.(jpe?g|jpe|jfif|png|bmp|tiff?|webp|gif|p[bgpna]m|tga|jp2|jxl|avif|hei[cf]|qoi|exr|dpx)"
)
_VIDEO = re.compile(r"\.(mkv|mp4|m4v|mov|webm|avi|mpe?g|m?ts|m2ts|vob|wmv|flv|ogv|y4m|dv|3gp|mxf)")


def is_picture(file: Path) -> bool:
    return bool(_PICTURE.fullmatch(file.suffix.lower()))


def is_video(file: Path) -> bool:
    return bool(_VIDEO.fullmatch(file.suffix.lower()))


def is_one_file(source: Source) -> bool:
    return isinstance(source, str | os.PathLike) and not Path(source).is_dir()


def list_files(source: Source) -> list[Path]:
    """Absolute paths, which suit any worker. A folder gives its pictures and videos."""
    if not isinstance(source, str | os.PathLike):
        return [Path(name).absolute() for name in source]
    path = Path(source).absolute()
    if not path.is_dir():
        path.stat()
        return [path]
    media = (file for file in path.iterdir() if is_picture(file) or is_video(file))
    return sorted((f for f in media if f.name[0] != "." and not f.is_dir()), key=_by_number)


def _by_number(file: Path) -> tuple[list[str | int], str]:
    """Puts f9.png before f10.png."""
    parts = re.split(r"([0-9]+)", file.name)
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], file.name


def check_distinct(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"source: {count} files would each give a result named {name}")


def check_outputs(outputs: Iterable[Path], inputs: Sequence[Path], replace: bool) -> None:
    identities = {_identity(file) for file in inputs}
    for output in filter(Path.exists, outputs):
        if _identity(output) in identities:
            raise ValueError(f"{output}: is an input, which is never replaced")
        if not output.is_file():
            raise FileExistsError(f"{output}: exists, and is not a file")
        if not replace:
            raise FileExistsError(f"{output}: exists; replace=True replaces it")


def _identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino


def publish(draft: Path, destination: Path) -> None:
    """Rename a file or a folder. A folder that is there already keeps its other files."""
    files = list(draft.iterdir()) if draft.is_dir() else [draft]
    for file in files:  # The ranges are deleted next, so this must survive a power cut.
        with file.open("rb") as stream:
            os.fsync(stream.fileno())
    if destination.is_dir():
        for file in files:
            file.replace(destination / file.name)
    else:
        draft.replace(destination)
