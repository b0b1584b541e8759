from foveal._stubs.kinds import _Kind

def calcOpticalFlowFarneback(
    prev: _Kind,
    next: _Kind,
    flow: _Kind | None,
    pyr_scale: float,
    levels: int,
    winsize: int,
    iterations: int,
    poly_n: int,
    poly_sigma: float,
    flags: int,
) -> _Kind: ...
