"""NVIDIA's NPP on PyTorch tensors, for the rows of operations.py that it has."""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch

# A function's name, then its arguments: a and b are inputs, m is the last input and d is dst, each
# a pointer and a stride; "size" is theirs; t is scratch memory and r a result on the device.
CALLS: dict[str, tuple[Any, ...]] = {
    "add u8c1": ("Add_8u_C1RSfs", "a", "b", "d", "size", 0),
    "add u8c3": ("Add_8u_C3RSfs", "a", "b", "d", "size", 0),
    "add s16c1": ("Add_16s_C1RSfs", "a", "b", "d", "size", 0),
    "add f32c1": ("Add_32f_C1R", "a", "b", "d", "size"),
    "add scalar u8c3": ("AddC_8u_C3RSfs", "a", bytes([10, 20, 30]), "d", "size", 0),
    "subtract u8c3": ("Sub_8u_C3RSfs", "b", "a", "d", "size", 0),
    "absdiff u8c3": ("AbsDiff_8u_C3R", "a", "b", "d", "size"),
    "bitwise_and u8c3": ("And_8u_C3R", "a", "b", "d", "size"),
    "bitwise_or u8c3": ("Or_8u_C3R", "a", "b", "d", "size"),
    "bitwise_xor u8c3": ("Xor_8u_C3R", "a", "b", "d", "size"),
    "bitwise_not u8c3": ("Not_8u_C3R", "a", "d", "size"),
    "multiply u8c3": ("Mul_8u_C3RSfs", "a", "b", "d", "size", 0),
    "multiply f32c1": ("Mul_32f_C1R", "a", "b", "d", "size"),
    "divide u8c3": ("Div_8u_C3RSfs", "b", "a", "d", "size", 0),
    "divide f32c1": ("Div_32f_C1R", "b", "a", "d", "size"),
    "copyTo mask u8c3": ("Copy_8u_C3MR", "a", "d", "size", "m"),
    "copyTo mask f32c3": ("Copy_32f_C3MR", "a", "d", "size", "m"),
    "compare u8c1": ("Compare_8u_C1R", "a", "b", "d", "size", 4),
    "compare f32c1": ("Compare_32f_C1R", "a", "b", "d", "size", 4),
    "threshold u8c1": ("CompareC_8u_C1R", "a", 99, "d", "size", 4),
    "accumulateSquare u8c1": ("AddSquare_8u32f_C1IR", "a", "m", "size"),
    "accumulateProduct u8c1": ("AddProduct_8u32f_C1IR", "a", "b", "m", "size"),
    "exp f32c1": ("Exp_32f_C1R", "a", "d", "size"),
    "log f32c1": ("Ln_32f_C1R", "a", "d", "size"),
    "sqrt f32c1": ("Sqrt_32f_C1R", "a", "d", "size"),
    "sumElems u8c3": ("Sum_8u_C3R", "a", "size", "t", "r"),
    "sumElems f32c1": ("Sum_32f_C1R", "a", "size", "t", "r"),
    "norm L2 f32c1": ("Norm_L2_32f_C1R", "a", "size", "r", "t"),
    "norm L1 a-b u8c3": ("NormDiff_L1_8u_C3R", "a", "b", "size", "r", "t"),
    "norm INF u8c3": ("Norm_Inf_8u_C3R", "a", "size", "r", "t"),
}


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
    parts = (ctypes.CDLL(f"libnppi{part}.so.{major}") for part in ("al", "dei", "tc", "st"))
    return next(
        getattr(part, f"nppi{name}_Ctx") for part in parts if hasattr(part, f"nppi{name}_Ctx")
    )


@cache
def workspace() -> tuple[torch.Tensor, torch.Tensor]:
    return torch.empty(1 << 24, device="cuda"), torch.empty(4, dtype=torch.float64, device="cuda")


def bind(label: str, inputs: list[torch.Tensor], dst: Any) -> Callable[[], object]:
    """The call, with its arguments converted beforehand. A reduction's result is brought home."""
    name, *wanted = CALLS[label]
    gpu = torch.cuda.get_device_properties(0)
    scratch, result = workspace()
    images = {"a": inputs[0], "b": inputs[1 % len(inputs)], "m": inputs[-1], "d": dst}
    others = {
        "size": Size(inputs[0].shape[1], inputs[0].shape[0]),
        "t": ctypes.c_void_p(scratch.data_ptr()),
        "r": ctypes.c_void_p(result.data_ptr()),
    }
    arguments: list[Any] = []
    for each in wanted:
        if (image := images.get(each)) is not None:
            arguments += [ctypes.c_void_p(image.data_ptr()), image.stride(0) * image.itemsize]
        else:
            arguments.append(others.get(each, each))
    limits = 0, gpu.multi_processor_count, gpu.max_threads_per_multi_processor, 1024
    context = StreamContext(None, limits, gpu.shared_memory_per_block, (gpu.major, gpu.minor, 0, 0))
    call = partial(find(name), *arguments, context)
    if status := call():
        raise RuntimeError(f"nppi{name} gave status {status}")
    return (lambda: (call(), result.tolist())) if "r" in wanted else call
