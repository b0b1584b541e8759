"""Rows as PyTorch would have them written. On a GPU, pointwise ones go through torch.compile."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor


def like(model: Tensor, value: Tensor) -> Tensor:
    """Rounded and saturated to the model's dtype."""
    if model.is_floating_point():
        return value
    limits = torch.iinfo(model.dtype)
    return value.round().clamp(limits.min, limits.max).to(model.dtype)


def mask(condition: Tensor) -> Tensor:
    return condition.to(torch.uint8) * 255


def phase(x: Tensor, y: Tensor) -> Tensor:
    return torch.atan2(y, x) % (2 * math.pi)


def scale_abs(a: Tensor) -> Tensor:
    scaled = a * 60 if a.is_floating_point() else a * 1.2 - 9
    return scaled.abs().round().clamp(0, 255).to(torch.uint8)


def blend(a: Tensor, b: Tensor, u: Tensor, v: Tensor) -> Tensor:
    return like(a, (a * u[..., None] + b * v[..., None]) / (u + v + 1e-5)[..., None])


POINTWISE: dict[str, Callable[..., Any]] = {
    "add": lambda a, b: like(a, a.float() + b),
    "add mask": lambda a, b, m: torch.where(m[..., None] != 0, like(a, a.float() + b), 0),
    "subtract": lambda a, b: like(a, a.float() - b),
    "absdiff": lambda a, b: torch.maximum(a, b) - torch.minimum(a, b),
    "min": lambda a, b: torch.minimum(a, b),
    "max": lambda a, b: torch.maximum(a, b),
    "bitwise_and": lambda a, b: a & b,
    "bitwise_or": lambda a, b: a | b,
    "bitwise_xor": lambda a, b: a ^ b,
    "bitwise_not": lambda a: ~a,
    "multiply": lambda a, b: like(a, a.float() * b),
    "divide": lambda a, b: like(a, a.float() / b),
    "copyTo mask": lambda a, m: torch.where(m[..., None] != 0, a, 0),
    "convertScaleAbs": scale_abs,
    "LUT": lambda a, table: table[0][a.int()],
    "addWeighted": lambda a, b: like(a, a * 0.3 + b * 0.7 + 2),
    "scaleAdd": lambda a, b: a * 0.3 + b,
    "blendLinear": blend,
    "compare": lambda a, b: mask(a > b),
    "threshold": lambda a: torch.where(a > 2, a, 0) if a.is_floating_point() else mask(a > 99),
    "accumulate": lambda a, total: total.add_(a),
    "accumulateWeighted": lambda a, total: total.copy_(total * 0.9 + a * 0.1),
    "exp": lambda a: a.exp(),
    "log": lambda a: a.log(),
    "sqrt": lambda a: a.sqrt(),
    "pow 2.2": lambda a: a**2.2,
    "magnitude": lambda x, y: (x * x + y * y).sqrt(),
    "phase": phase,
    "cartToPolar": lambda x, y: ((x * x + y * y).sqrt(), phase(x, y)),
    "polarToCart": lambda r, angle: (r * angle.cos(), r * angle.sin()),
    "sumElems": lambda a: a.sum((0, 1)),
    "countNonZero": lambda a: (a != 0).sum(),
    "minMaxLoc": lambda a: torch.stack([a.argmin(), a.argmax()]),
    "norm L2": lambda a: a.square().sum().sqrt(),
    "norm L1 a-b": lambda a, b: (a.int() - b).abs().sum(),
    "norm INF": lambda a: a.max(),
    "dot": lambda a, b: (a * b).sum(),
    "convert to f32": lambda a: a * (1 / 255),
}


RESIZES = {"nearest": "nearest", "exact": "nearest-exact", "linear": "bilinear", "cubic": "bicubic"}


def resize(mode: str, size: tuple[int, int], image: Tensor) -> Tensor:
    planes = torch.atleast_3d(image)[None].permute(0, 3, 1, 2)
    needs_floats = image.is_cuda and mode.startswith("bi")
    resized = torch.nn.functional.interpolate(
        planes.float() if needs_floats else planes, size, mode=mode
    )
    return (like(image, resized) if needs_floats else resized)[0].permute(1, 2, 0)


def product(a: Tensor, b: Tensor) -> Tensor:
    if a.ndim == 2:
        return a @ b
    return torch.view_as_real(torch.view_as_complex(a) @ torch.view_as_complex(b))


def find(name: str, expected: Any, reduces: bool, on_gpu: bool) -> Callable[..., Any] | None:
    """A reduction's result is brought home, as the others' is."""
    first_word = name.split()[0]
    if first_word in RESIZES:
        return partial(resize, RESIZES[first_word], np.shape(expected)[:2])
    if first_word == "gemm":
        return product
    if not (function := POINTWISE.get(name)):
        return None
    if on_gpu:
        torch.compiler.reset()  # After eight shapes or depths it would stop compiling.
        function = torch.compile(function, dynamic=False)
    return (lambda *inputs: function(*inputs).tolist()) if reduces else function
