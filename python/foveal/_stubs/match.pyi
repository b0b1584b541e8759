from typing import final, overload

from foveal._stubs.kinds import _Kind, _Pixels

@final
class _DMatch:
    queryIdx: int
    trainIdx: int
    imgIdx: int
    distance: float
    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(self, _queryIdx: int, _trainIdx: int, _distance: float) -> None: ...
    @overload
    def __init__(self, _queryIdx: int, _trainIdx: int, _imgIdx: int, _distance: float) -> None: ...

def match_nearest(
    query: _Kind,
    train: tuple[_Pixels, ...],
    masks: tuple[_Pixels | None, ...],
    norm: str,
    k: int,
    radius: float | None,
    ratio: float | None,
    cross_check: bool,
    flat: bool,
) -> tuple[_Kind, _Kind]: ...
def match_within(
    query: _Kind,
    train: tuple[_Pixels, ...],
    masks: tuple[_Pixels | None, ...],
    norm: str,
    radius: float,
) -> tuple[_Kind, _Kind | None, _Kind | None]: ...
def match_class() -> type[_DMatch]: ...
def match_objects(
    starts: bytes, indices: bytes, distances: bytes, set_starts: bytes
) -> tuple[tuple[_DMatch, ...], ...]: ...
