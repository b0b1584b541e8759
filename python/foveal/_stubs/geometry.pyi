from collections.abc import Sequence

from foveal._stubs.kinds import _Kind

def resize(
    src: _Kind,
    dsize: Sequence[int] | None,
    dst: _Kind | None = None,
    fx: float = 0.0,
    fy: float = 0.0,
    interpolation: int = 1,
) -> _Kind: ...
