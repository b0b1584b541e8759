from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike, NDArray

from foveal._stubs.kinds import _Kind, _Numbers

def GaussianBlur(
    src: _Kind,
    ksize: Sequence[int],
    sigmaX: float,
    dst: _Kind | None = None,
    sigmaY: float = 0.0,
    borderType: int = 4,
    hint: int = 0,
) -> _Kind: ...
def blur(
    src: _Kind,
    ksize: Sequence[int],
    dst: _Kind | None = None,
    anchor: Sequence[int] = (-1, -1),
    borderType: int = 4,
) -> _Kind: ...
def boxFilter(
    src: _Kind,
    ddepth: int,
    ksize: Sequence[int],
    dst: _Kind | None = None,
    anchor: Sequence[int] = (-1, -1),
    normalize: bool = True,
    borderType: int = 4,
) -> _Kind: ...
def sepFilter2D(
    src: _Kind,
    ddepth: int,
    kernelX: ArrayLike,
    kernelY: ArrayLike,
    dst: _Kind | None = None,
    anchor: Sequence[int] = (-1, -1),
    delta: float = 0.0,
    borderType: int = 4,
) -> _Kind: ...
def filter2D(
    src: _Kind,
    ddepth: int,
    kernel: ArrayLike,
    dst: _Kind | None = None,
    anchor: Sequence[int] = (-1, -1),
    delta: float = 0.0,
    borderType: int = 4,
) -> _Kind: ...
def Sobel(
    src: _Kind,
    ddepth: int,
    dx: int,
    dy: int,
    dst: _Kind | None = None,
    ksize: int = 3,
    scale: float = 1.0,
    delta: float = 0.0,
    borderType: int = 4,
) -> _Kind: ...
def Scharr(
    src: _Kind,
    ddepth: int,
    dx: int,
    dy: int,
    dst: _Kind | None = None,
    scale: float = 1.0,
    delta: float = 0.0,
    borderType: int = 4,
) -> _Kind: ...
def Laplacian(
    src: _Kind,
    ddepth: int,
    dst: _Kind | None = None,
    ksize: int = 1,
    scale: float = 1.0,
    delta: float = 0.0,
    borderType: int = 4,
) -> _Kind: ...
def erode(
    src: _Kind,
    kernel: ArrayLike | None,
    dst: _Kind | None = None,
    anchor: Sequence[int] = (-1, -1),
    iterations: int = 1,
    borderType: int = 0,
    borderValue: _Numbers | None = None,
) -> _Kind: ...
def dilate(
    src: _Kind,
    kernel: ArrayLike | None,
    dst: _Kind | None = None,
    anchor: Sequence[int] = (-1, -1),
    iterations: int = 1,
    borderType: int = 0,
    borderValue: _Numbers | None = None,
) -> _Kind: ...
def medianBlur(src: _Kind, ksize: int, dst: _Kind | None = None) -> _Kind: ...
def getGaussianKernel(ksize: int, sigma: float, ktype: int = 6) -> NDArray[Any]: ...
def getDerivKernels(
    dx: int,
    dy: int,
    ksize: int,
    kx: NDArray[Any] | None = None,
    ky: NDArray[Any] | None = None,
    normalize: bool = False,
    ktype: int = 5,
) -> tuple[NDArray[Any], NDArray[Any]]: ...
def getStructuringElement(
    shape: int, ksize: Sequence[int], anchor: Sequence[int] = (-1, -1)
) -> NDArray[Any]: ...
def pyrDown(
    src: _Kind,
    dst: _Kind | None = None,
    dstsize: Sequence[int] | None = (0, 0),
    borderType: int = 4,
) -> _Kind: ...
def pyrUp(
    src: _Kind,
    dst: _Kind | None = None,
    dstsize: Sequence[int] | None = (0, 0),
    borderType: int = 4,
) -> _Kind: ...
