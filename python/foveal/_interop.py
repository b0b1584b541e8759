"""What DLPack leaves out: finding a library's current stream, and making arrays of its kind.

No library is imported here. One is looked at only if the program has imported it.
"""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

# In the order of the library's depths.
_DTYPES = ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64", "float16")
_VERSION = (1, 0)
_UNORDERED = -1
_CUDA_TYPES = (2, 13)  # Device and managed memory.

Shape = tuple[int, ...]
Stream = tuple[int, object]  # A handle, and what keeps it valid or None if nothing need.


class Tensor(Protocol):
    """Any library's array that can be shared by DLPack."""

    @property
    def __dlpack__(self) -> Callable[..., object]: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


class Library(NamedTuple):
    """The extension reads these by position. The integers are depths and CUDA devices."""

    export: Callable[[Any], object]  # A capsule, with no stream ordered.
    current_stream: Callable[[int], Stream]
    empty: Callable[[Shape, Shape, int, int], object]  # Takes strides without gaps.
    from_numpy: Callable[[Any], object] | None = None
    exchange_api: object = None  # DLPack's C functions, which replace the first two.


def _torch(torch: ModuleType) -> Library:
    dtypes = [getattr(torch, name, None) for name in _DTYPES]
    # What torch.compile's code allocates with, in a third of torch.empty's time.
    guards = getattr(getattr(torch._C, "_dynamo", None), "guards", None)
    quick_empty = getattr(guards, "_empty_strided_cuda", None)
    get_device = getattr(torch._C, "_cuda_getDevice", torch.cuda.current_device)

    def current_stream(index: int) -> Stream:
        return torch.cuda.current_stream(index).cuda_stream, None

    def empty(shape: Shape, strides: Shape, depth: int, index: int) -> object:
        dtype = dtypes[depth]
        if dtype is None:
            raise TypeError(f"dtype: this PyTorch has no {_DTYPES[depth]}")
        if quick_empty and get_device() == index:
            return quick_empty(shape, strides, dtype)
        return torch.empty(shape, dtype=dtype, device=torch.device("cuda", index))

    exchange_api = getattr(torch.Tensor, "__dlpack_c_exchange_api__", None)
    return Library(torch.to_dlpack, current_stream, empty, torch.from_numpy, exchange_api)


def _cupy(cupy: ModuleType) -> Library:
    dtypes = [np.dtype(name) for name in _DTYPES]
    get_stream, get_device = cupy.cuda.get_current_stream, cupy.cuda.runtime.getDevice

    def export(array: Tensor) -> object:
        return array.__dlpack__(stream=_UNORDERED)

    def current_stream(index: int) -> Stream:
        stream = get_stream(index)
        return stream.ptr, stream

    def empty(shape: Shape, _strides: Shape, depth: int, index: int) -> object:
        if get_device() == index:
            return cupy.ndarray(shape, dtypes[depth])
        with cupy.cuda.Device(index):
            return cupy.ndarray(shape, dtypes[depth])

    return Library(export, current_stream, empty)


# Each module's type of array, and what describes the module.
_KNOWN = {"torch": ("Tensor", _torch), "cupy": ("ndarray", _cupy)}


def classify(kind: type) -> Library | bool:
    """The library of a type of array, or else whether to read the type by DLPack."""
    for name, (array_type, describe) in _KNOWN.items():
        module = sys.modules.get(name)
        if module and issubclass(kind, getattr(module, array_type, ())):
            return describe(module)
    return hasattr(kind, "__dlpack__") and not issubclass(kind, np.ndarray)


def find_stream(handle: int, index: int) -> Stream | None:
    """The stream with this handle, if it is some library's current one on the device."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    uses_cuda = torch and torch.cuda.is_initialized()
    if torch and uses_cuda and torch.cuda.current_stream(index).cuda_stream == handle:
        return handle, None
    if cupy and (stream := cupy.cuda.get_current_stream(index)).ptr == handle:
        return handle, stream
    return None


def place_of(array: Tensor) -> tuple[int, int]:
    """DLPack's type and index of the array's device."""
    kind, index = array.__dlpack_device__()
    return int(kind), int(index)


def cuda_device_of(array: object) -> str | None:
    """The name of the device, for a CUDA array of any library."""
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack_device__"):
        return None
    kind, index = place_of(cast(Tensor, array))
    return f"cuda:{index}" if kind in _CUDA_TYPES else None


def export(array: Tensor, stream: int) -> object:
    """A capsule of any producer's array, ready on our CUDA stream. That is 0 for the host."""
    options = {"stream": stream} if stream else {}
    try:
        return array.__dlpack__(max_version=_VERSION, **options)
    except TypeError:  # A producer from before DLPack 1.0.
        return array.__dlpack__(**options)
