from collections.abc import Callable, Sequence
from typing import Any, Literal, NoReturn, TypeAlias, TypedDict, TypeVar, final, type_check_only

import numpy as np
from numpy.typing import DTypeLike, NDArray

from foveal._interop import Tensor

_Pixels: TypeAlias = NDArray[Any] | Image | Tensor
_Kind = TypeVar("_Kind", NDArray[Any], Image, Tensor)  # A result is of its inputs' kind.
_Scalar: TypeAlias = tuple[float, float, float, float]
_Numbers: TypeAlias = float | np.number[Any] | Sequence[float] | NDArray[Any]  # A scalar operand.
_Extremes: TypeAlias = tuple[float, float, tuple[int, int], tuple[int, int]]

__version__: str

class UnavailableError(RuntimeError): ...

@final
class Image:
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def dtype(self) -> np.dtype[Any]: ...
    @property
    def device(self) -> str: ...
    def numpy(self) -> NDArray[Any]: ...
    def __getitem__(self, key: int | slice | tuple[int | slice, ...], /) -> Image: ...
    def __dlpack__(
        self,
        /,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...
    def __array__(self, *args: object, **kwargs: object) -> NoReturn: ...

@type_check_only
class _DeviceInfo(TypedDict):
    name: str
    backend: str
    description: str
    driver: str
    memory_bytes: int
    compute_units: int
    is_gpu: bool
    has_f64: bool

# Devices.
def devices() -> list[str]: ...
def device_info(device: str = "auto") -> _DeviceInfo: ...
def upload(array: _Pixels, device: str = "auto") -> Image: ...
def synchronize() -> None: ...
def set_threads(count: int) -> None: ...
def threads() -> int: ...

# Operations of our own.
def convert(
    src: _Kind, dtype: DTypeLike, alpha: float = 1.0, beta: float = 0.0, dst: _Kind | None = None
) -> _Kind: ...
def set_to(dst: _Kind, value: _Numbers, mask: _Kind | None = None) -> _Kind: ...
def dot(src1: _Kind, src2: _Kind) -> float: ...
def flow_dis(
    a: _Kind, b: _Kind, order: Literal["bgr", "rgb"] = "bgr", dst: _Kind | None = None
) -> _Kind: ...

# Operations of foveal.cv.
def add(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
    dtype: int = -1,
) -> _Kind: ...
def subtract(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
    dtype: int = -1,
) -> _Kind: ...
def multiply(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    scale: float = 1.0,
    dtype: int = -1,
) -> _Kind: ...
def divide(
    src1: _Kind | _Numbers | None = None,
    src2: _Kind | _Numbers | None = None,
    dst: _Kind | None = None,
    scale: float = 1.0,
    dtype: int = -1,
) -> _Kind: ...
def absdiff(src1: _Kind | _Numbers, src2: _Kind | _Numbers, dst: _Kind | None = None) -> _Kind: ...
def min(src1: _Kind | _Numbers, src2: _Kind | _Numbers, dst: _Kind | None = None) -> _Kind: ...
def max(src1: _Kind | _Numbers, src2: _Kind | _Numbers, dst: _Kind | None = None) -> _Kind: ...
def addWeighted(
    src1: _Kind | _Numbers,
    alpha: float,
    src2: _Kind | _Numbers,
    beta: float,
    gamma: float,
    dst: _Kind | None = None,
    dtype: int = -1,
) -> _Kind: ...
def scaleAdd(src1: _Kind, alpha: float, src2: _Kind, dst: _Kind | None = None) -> _Kind: ...
def blendLinear(
    src1: _Kind, src2: _Kind, weights1: _Kind, weights2: _Kind, dst: _Kind | None = None
) -> _Kind: ...
def convertScaleAbs(
    src: _Kind, dst: _Kind | None = None, alpha: float = 1.0, beta: float = 0.0
) -> _Kind: ...
def accumulate(src: _Kind, dst: _Kind, mask: _Kind | None = None) -> _Kind: ...
def accumulateSquare(src: _Kind, dst: _Kind, mask: _Kind | None = None) -> _Kind: ...
def accumulateProduct(src1: _Kind, src2: _Kind, dst: _Kind, mask: _Kind | None = None) -> _Kind: ...
def accumulateWeighted(
    src: _Kind, dst: _Kind, alpha: float, mask: _Kind | None = None
) -> _Kind: ...
def copyTo(src: _Kind, mask: _Kind | None, dst: _Kind | None = None) -> _Kind: ...
def LUT(src: _Kind, lut: _Kind, dst: _Kind | None = None) -> _Kind: ...
def bitwise_not(src: _Kind, dst: _Kind | None = None, mask: _Kind | None = None) -> _Kind: ...
def bitwise_and(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
) -> _Kind: ...
def bitwise_or(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
) -> _Kind: ...
def bitwise_xor(
    src1: _Kind | _Numbers,
    src2: _Kind | _Numbers,
    dst: _Kind | None = None,
    mask: _Kind | None = None,
) -> _Kind: ...
def compare(
    src1: _Kind | _Numbers, src2: _Kind | _Numbers, cmpop: int, dst: _Kind | None = None
) -> _Kind: ...
def inRange(
    src: _Kind, lowerb: _Kind | _Numbers, upperb: _Kind | _Numbers, dst: _Kind | None = None
) -> _Kind: ...
def threshold(
    src: _Kind, thresh: float, maxval: float, type: int, dst: _Kind | None = None
) -> tuple[float, _Kind]: ...
def normalize(
    src: _Kind,
    dst: _Kind | None = None,
    alpha: float = 1.0,
    beta: float = 0.0,
    norm_type: int = 4,
    dtype: int = -1,
    mask: _Kind | None = None,
) -> _Kind: ...
def exp(src: _Kind, dst: _Kind | None = None) -> _Kind: ...
def log(src: _Kind, dst: _Kind | None = None) -> _Kind: ...
def sqrt(src: _Kind, dst: _Kind | None = None) -> _Kind: ...
def pow(src: _Kind, power: float, dst: _Kind | None = None) -> _Kind: ...
def magnitude(x: _Kind, y: _Kind, magnitude: _Kind | None = None) -> _Kind: ...
def phase(
    x: _Kind, y: _Kind, angle: _Kind | None = None, angleInDegrees: bool = False
) -> _Kind: ...
def cartToPolar(
    x: _Kind,
    y: _Kind,
    magnitude: _Kind | None = None,
    angle: _Kind | None = None,
    angleInDegrees: bool = False,
) -> tuple[_Kind, _Kind]: ...
def polarToCart(
    magnitude: _Kind | None,
    angle: _Kind,
    x: _Kind | None = None,
    y: _Kind | None = None,
    angleInDegrees: bool = False,
) -> tuple[_Kind, _Kind]: ...
def mean(src: _Kind, mask: _Kind | None = None) -> _Scalar: ...
def meanStdDev(
    src: _Kind,
    mean: NDArray[np.float64] | None = None,
    stddev: NDArray[np.float64] | None = None,
    mask: _Kind | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
def countNonZero(src: _Pixels) -> int: ...
def minMaxLoc(src: _Kind, mask: _Kind | None = None) -> _Extremes: ...
def minMaxIdx(src: _Kind, mask: _Kind | None = None) -> _Extremes: ...
def norm(
    src1: _Kind,
    src2: _Kind | int | None = None,
    normType: int | _Kind = 4,
    mask: _Kind | None = None,
) -> float: ...
def sumElems(src: _Pixels) -> _Scalar: ...
def resize(
    src: _Kind,
    dsize: Sequence[int] | None,
    dst: _Kind | None = None,
    fx: float = 0.0,
    fy: float = 0.0,
    interpolation: int = 1,
) -> _Kind: ...

# The steps of foveal.fuse.
def fuse_is_traced(value: object) -> bool: ...
def fuse_trace(
    function: Callable[..., object], arrays: tuple[object, ...], names: tuple[str, ...]
) -> object: ...
def fuse_run(trace: object, arrays: tuple[object, ...], dst: object) -> Any: ...  # noqa: ANN401

# The steps of foveal.superres.
def superres_create(
    device: str, scale: int, preset: str, blur: str | float, align: str, order: str
) -> object: ...
def superres_push(resolver: object, frame: _Pixels) -> None: ...
def superres_end(resolver: object) -> None: ...
def superres_pull(resolver: object) -> _Pixels | None: ...
