"""Time pointwise operations and reductions at 4K on CUDA, beside NPP, cv2.UMat and torch.compile.

Data is on the device, and calls are made from Python. Each figure is the peer's time over ours.
"""

import argparse
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import npp_peer
import numpy as np
import torch
import torch_peer
from operations import ROWS, Row, five_steps, make_input
from timing import microseconds

import foveal
import foveal.cv

SIZE = 3840, 2160
SETS = 6  # Of inputs, which together exceed the GPU's cache.


def wait() -> None:
    foveal.synchronize()
    torch.cuda.synchronize()
    cv2.ocl.finish()


def to_torch(array: Any) -> torch.Tensor:
    return torch.from_numpy(array).cuda()


def to_foveal(array: Any) -> foveal.Image:
    return foveal.upload(array, "cuda")


def copies(row: Row, arrays: list[Any], place: Callable[[Any], Any]) -> list[tuple[list[Any], Any]]:
    """Sets of inputs and dst."""
    dst = None if row.reduces or row.reads_dst else row.call(foveal.cv, *arrays, None)

    def place_dst() -> Any:
        return (
            tuple(map(place, dst))
            if isinstance(dst, tuple)
            else None
            if dst is None
            else place(dst)
        )

    return [([place(array) for array in arrays], place_dst()) for _ in range(SETS)]


def time_row(row: Row) -> dict[str, float]:
    rng = np.random.default_rng(0)
    arrays = [make_input(kind, *SIZE, rng) for kind in row.inputs.split()]
    contenders: dict[str, list[Callable[[], object]]] = {
        name: [partial(row.call, cv, *inputs, dst) for inputs, dst in copies(row, arrays, place)]
        for name, cv, place in (("ours", foveal.cv, to_foveal), ("UMat", cv2, cv2.UMat))
    }
    tensors = copies(row, arrays, to_torch)
    if row.label in npp_peer.CALLS:
        contenders["NPP"] = [npp_peer.bind(row.label, *each) for each in tensors]
    if row.name in torch_peer.CALLS:
        function = torch_peer.compiled(row.name, row.reduces)
        contenders["torch"] = [partial(function, *inputs) for inputs, _ in tensors]
    times = microseconds(list(contenders.values()), wait, seconds=0.004, rounds=3)
    return dict(zip(contenders, times, strict=True))


def time_chain() -> None:
    rng = np.random.default_rng(0)
    arrays = [make_input("u8c3", *SIZE, rng) for _ in range(2)]
    fused = foveal.fuse(lambda a, b: five_steps(foveal.cv, a, b))
    ways = (
        (partial(five_steps, cv2), cv2.UMat),
        (partial(five_steps, foveal.cv), to_foveal),
        (fused, to_foveal),
    )
    calls = [[partial(call, *map(place, arrays)) for _ in range(SETS)] for call, place in ways]
    theirs, separate, ours = microseconds(calls, wait)
    print(f"five steps: UMat {theirs:.0f} us, separate {separate:.0f}, fused {ours:.0f}")
    print(f"fused is {theirs / ours:.1f}x UMat")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the rows' labels")
    options = parser.parse_args()
    if not cv2.ocl.useOpenCL():
        raise SystemExit("cv2 finds no OpenCL device, so UMat would run on the CPU")
    print(
        f"{foveal.device_info('cuda')['description']}; cv2 on {cv2.ocl.Device.getDefault().name()}"
    )

    peers = "NPP", "UMat", "torch"
    print(f"{'':26}{'us':>8}" + "".join(f"{peer:>8}" for peer in peers))
    for row in ROWS:
        if re.search(options.only, row.label):
            times = time_row(row)
            ratios = (
                f"{times[peer] / times['ours']:.2f}" if peer in times else "" for peer in peers
            )
            print(
                f"{row.label:26}{times['ours']:8.1f}" + "".join(f"{ratio:>8}" for ratio in ratios)
            )
    if re.search(options.only, "five steps"):
        time_chain()


if __name__ == "__main__":
    main()
