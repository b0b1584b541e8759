from collections.abc import Sequence
from typing import Any, Literal, NoReturn, TypeAlias, TypedDict, TypeVar, final, type_check_only

import numpy as np
from numpy.typing import DTypeLike, NDArray

from foveal._interop import Tensor

_Pixels: TypeAlias = NDArray[Any] | Image | Tensor
_Kind = TypeVar("_Kind", NDArray[Any], Image, Tensor)  # A result is of its inputs' kind.
_Scalar: TypeAlias = tuple[float, float, float, float]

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
def flow_dis(
    a: _Kind, b: _Kind, order: Literal["bgr", "rgb"] = "bgr", dst: _Kind | None = None
) -> _Kind: ...

# Operations of foveal.cv.
def sumElems(src: _Pixels) -> _Scalar: ...
def resize(
    src: _Kind,
    dsize: Sequence[int] | None,
    dst: _Kind | None = None,
    fx: float = 0.0,
    fy: float = 0.0,
    interpolation: int = 1,
) -> _Kind: ...

# The steps of foveal.superres.
def superres_create(
    device: str, scale: int, preset: str, blur: str | float, align: str, order: str
) -> object: ...
def superres_push(resolver: object, frame: _Pixels) -> None: ...
def superres_end(resolver: object) -> None: ...
def superres_pull(resolver: object) -> _Pixels | None: ...
