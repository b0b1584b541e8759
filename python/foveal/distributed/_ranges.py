"""Finished ranges on disk, which a rerun finds again."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_VERSION = 1
_RECORD = "range.json"


class Finished(NamedTuple):
    folder: Path
    reused: bool


def digest_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def finish(store: Path, recipe: dict[str, object], make: Callable[[Path], None]) -> Finished:
    """The folder that `make` fills for this recipe, which says all that its files depend on."""
    if not store.is_dir():
        raise FileNotFoundError(f"{store}: is not on {os.uname().nodename}; workers must share it")
    text = json.dumps(recipe, sort_keys=True)
    folder = store / hashlib.sha256(text.encode()).hexdigest()[:32]
    if _is_whole(folder, text):
        return Finished(folder, reused=True)

    draft = store / f"unfinished-{os.getpid()}-{uuid.uuid4().hex}"
    draft.mkdir()
    try:
        make(draft)
        (draft / _RECORD).write_text(json.dumps(_record(draft, text), indent=1))
        # A worker that Ray took for dead may have finished it meanwhile.
        if not _is_whole(folder, text):
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Finished(folder, reused=False)


def files_of(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.name != _RECORD)


def _record(folder: Path, recipe: str) -> dict[str, object]:
    files = {file.name: digest_of(file) for file in files_of(folder)}
    return {"version": _VERSION, "recipe": json.loads(recipe), "sha256": files}


def _is_whole(folder: Path, recipe: str) -> bool:
    try:
        return bool(json.loads((folder / _RECORD).read_bytes()) == _record(folder, recipe))
    except (FileNotFoundError, ValueError):
        return False
