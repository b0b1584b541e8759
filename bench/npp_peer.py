"""NVIDIA's NPP on PyTorch tensors.

A call is written as a function's name, then its arguments:
  "a", "b", "m", "d"     the first, second and last input, and dst: each a pointer and a stride
  "size", "dsize"        the first input's, and dst's
  "t", "r"               scratch memory, and a result on the device
  a function             of the inputs and dst, which gives a tuple of arguments; tensors among them
                         become pointers
Anything else goes to ctypes as it is.
"""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch

PARTS = "al", "dei", "tc", "st", "f", "g", "m", "cc"
SIZE_ERROR = -6


class Size(ctypes.Structure):
    _fields_ = (("width", ctypes.c_int), ("height", ctypes.c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device_and_limits", ctypes.c_int * 4),
        ("shared_bytes", ctypes.c_size_t),
        ("capability_and_flags", ctypes.c_int * 4),
    )


@cache
def find(name: str) -> Any:
    major = str(torch.version.cuda).split(".")[0]
    parts = (ctypes.CDLL(f"libnppi{part}.so.{major}") for part in PARTS)
    return next(
        getattr(part, f"nppi{name}_Ctx") for part in parts if hasattr(part, f"nppi{name}_Ctx")
    )


@cache
def workspace() -> tuple[torch.Tensor, torch.Tensor]:
    return torch.empty(1 << 24, device="cuda"), torch.empty(4, dtype=torch.float64, device="cuda")


@cache
def stream_context() -> StreamContext:
    gpu = torch.cuda.get_device_properties(0)
    limits = 0, gpu.multi_processor_count, gpu.max_threads_per_multi_processor, 1024
    return StreamContext(None, limits, gpu.shared_memory_per_block, (gpu.major, gpu.minor, 0, 0))


def bind(
    written: tuple[Any, ...], inputs: list[torch.Tensor], dst: Any, is_checked: bool
) -> Callable[[], object]:
    """The call, with its arguments converted beforehand. A reduction's result is brought home."""
    name, *wanted = written
    scratch, result = workspace()
    first, last = inputs[0], inputs[-1]
    images = {"a": first, "b": inputs[1 % len(inputs)], "m": last, "d": dst}
    sized = {"size": first, "dsize": dst}
    values: list[Any] = []
    for each in wanted:
        if callable(each):
            values += each(inputs, dst)
        elif not isinstance(each, str):
            values.append(each)
        elif each in images:
            values += [images[each], images[each].stride(0) * images[each].itemsize]
        elif each in sized:
            values.append(Size(sized[each].shape[1], sized[each].shape[0]))
        else:
            values.append({"t": scratch, "r": result}[each])
    arguments = [ctypes.c_void_p(x.data_ptr()) if torch.is_tensor(x) else x for x in values]
    call = partial(find(name), *arguments, stream_context())
    call.tensors = values  # They must outlive their pointers.
    if "r" in wanted:
        return lambda: (call(), result.tolist()[: first.shape[2] if first.ndim == 3 else 1])
    if is_checked:
        return lambda: (call(), last if dst is None else dst)
    return call


def result_of(call: Callable[[], Any]) -> Any:
    """Of a call that was bound to be checked."""
    status, result = call()
    if status < 0:
        raise RuntimeError(f"NPP gave status {status}")
    return result
