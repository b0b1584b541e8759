"""The pointwise rows as PyTorch would have them written, for torch.compile."""

import math
from collections.abc import Callable
from typing import Any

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


def blend(a: Tensor, b: Tensor, u: Tensor, v: Tensor) -> Tensor:
    return like(a, (a * u[..., None] + b * v[..., None]) / (u + v + 1e-5)[..., None])


CALLS: dict[str, Callable[..., Any]] = {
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
    "convertScaleAbs": lambda a: (a * 1.2 - 9).abs().round().clamp(0, 255).to(torch.uint8),
    "LUT": lambda a, table: table[0][a.int()],
    "addWeighted": lambda a, b: like(a, a * 0.3 + b * 0.7 + 2),
    "scaleAdd": lambda a, b: a * 0.3 + b,
    "blendLinear": blend,
    "compare": lambda a, b: mask(a > b),
    "threshold": lambda a: torch.where(a > 2, a, 0),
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
}


def compiled(name: str, reduces: bool) -> Callable[..., Any]:
    """A reduction's result is brought home, as the others' is."""
    function = torch.compile(CALLS[name], dynamic=False)
    return (lambda *inputs: function(*inputs).tolist()) if reduces else function
