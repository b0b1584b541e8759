from foveal._stubs.kinds import _Kind, _Pixels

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
