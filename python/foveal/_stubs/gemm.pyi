from typing import Literal

from foveal._stubs.kinds import _Kind

def gemm(
    src1: _Kind,
    src2: _Kind,
    alpha: float,
    src3: _Kind | None,
    beta: float,
    dst: _Kind | None = None,
    flags: int = 0,
) -> _Kind: ...
def matmul(
    src1: _Kind,
    src2: _Kind,
    alpha: float = 1.0,
    src3: _Kind | None = None,
    beta: float = 0.0,
    dst: _Kind | None = None,
    flags: int = 0,
    engine: Literal["auto", "own", "blas"] = "auto",
) -> _Kind: ...
