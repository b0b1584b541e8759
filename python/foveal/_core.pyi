from collections.abc import Callable
from typing import Any, Literal, NoReturn, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import DTypeLike, NDArray

from foveal._stubs.color import *
from foveal._stubs.detector import *
from foveal._stubs.filter import *
from foveal._stubs.flow import *
from foveal._stubs.gemm import *
from foveal._stubs.geometry import *
from foveal._stubs.kinds import _Kind, _Numbers, _Pixels
from foveal._stubs.layout import *
from foveal._stubs.match import *
from foveal._stubs.pointwise import *
from foveal._stubs.preprocess import *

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

# The steps of foveal.fuse.
def fuse_is_traced(value: object) -> bool: ...
def fuse_trace(
    function: Callable[..., object],
    arrays: tuple[object, ...],
    names: tuple[str, ...],
    planar: bool,
) -> object: ...
def fuse_run(trace: object, arrays: tuple[object, ...], dst: object) -> Any: ...  # noqa: ANN401

# The steps of foveal.superres.
def superres_create(
    device: str,
    start: int,
    stop: int,
    scale: int,
    preset: str,
    blur: str | float,
    align: str,
    order: str,
    radius: int,
    bits: int,
) -> object: ...
def superres_create_opencv(
    device: str,
    start: int,
    stop: int,
    scale: int,
    order: str,
    iterations: int,
    tau: float,
    lambda_: float,
    alpha: float,
    kernel_size: int,
    blur_kernel_size: int,
    blur_sigma: float,
    temporal_area_radius: int,
    pyr_scale: float,
    levels: int,
    winsize: int,
    flow_iterations: int,
    poly_n: int,
    poly_sigma: float,
    flags: int,
) -> object: ...
def superres_needs(resolver: object) -> tuple[int, int]: ...
def superres_push(
    resolver: object,
    frame: _Pixels,
    forward: _Pixels | None = None,
    backward: _Pixels | None = None,
) -> None: ...
def superres_describe(resolver: object) -> tuple[int, float, float] | None: ...
def superres_end(resolver: object) -> None: ...
def superres_pull(resolver: object) -> _Pixels | None: ...

# For foveal.distributed.
def enlarge_plane(
    src: _Kind,
    scale: int,
    is_centred: bool,
    bits: int,
    height: int,
    step_y: int,
    offset_y: float,
    width: int,
    step_x: int,
    offset_x: float,
) -> _Kind: ...
