"""Time operations at 4K on a GPU, beside NPP, cv2.UMat, torch.compile and a plain copy.

Data is on the device, and calls are made from Python. Each figure is the peer's time over ours. The
copy moves as many bytes as the row's inputs and outputs hold, and "OpenCL" is our other back end.
"""

import argparse
import ctypes
import re
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import Any

import cv2
import npp_peer
import numpy as np
import torch
import torch_peer
from report import Table
from rows import FAMILIES, Row, make_input, select
from rows.pointwise import five_steps
from timing import Call, microseconds

import foveal
import foveal.cv

SIZE = 3840, 2160
SETS = 6  # Of inputs, which together exceed the GPU's cache.
PEERS = ["copy", "NPP", "UMat", "torch", "OpenCL"]


def wait() -> None:
    foveal.synchronize()
    torch.cuda.synchronize()
    cv2.ocl.finish()


def to_foveal(array: Any) -> foveal.Image:
    return foveal.upload(array, "cuda")


def to_opencl(array: Any) -> foveal.Image:
    return foveal.upload(array, "opencl")


placed: dict[tuple[str, Any], list[list[Any]]] = {}


def input_sets(
    row: Row, arrays: Callable[[], list[Any]], place: Callable[[Any], Any]
) -> list[list[Any]]:
    """Rows of plain noise share theirs, which take longer to place than to time."""
    key = row.inputs, place
    if row.make or row.reads_dst:
        return [[place(array) for array in arrays()] for _ in range(SETS)]
    if key not in placed:
        placed[key] = [[place(array) for array in arrays()] for _ in range(SETS)]
    return placed[key]


def bind(row: Row, cv: Any, inputs: list[Any]) -> tuple[Call, Any]:
    """The call, and the dst that it writes."""
    dst = None if row.reduces or row.reads_dst else row.call(cv, *inputs, None)
    return partial(row.call, cv, *inputs, dst), dst


def as_tensors(images: Any) -> Any:
    if isinstance(images, tuple | list):
        return type(images)(map(as_tensors, images))
    return None if images is None else torch.from_dlpack(images)


def plain_copies(inputs: list[torch.Tensor], dst: Any) -> tuple[list[Call], list[Call]]:
    """By the driver and by a kernel, since either may be faster. Tensor.copy_ is slow to call."""
    outputs = () if dst is None else dst if isinstance(dst, tuple) else (dst,)
    row = 1 << 16
    zeros = np.zeros((sum(each.nbytes for each in (*inputs, *outputs)) // 2 // row, row), np.uint8)
    first = to_foveal(zeros)
    pairs = [[foveal.cv.bitwise_not(first) for _ in range(2)] for _ in range(SETS)]
    copy, size = ctypes.CDLL("libcuda.so.1").cuMemcpyDtoDAsync_v2, ctypes.c_size_t(zeros.size)
    addresses = [[ctypes.c_uint64(x.data_ptr()) for x in as_tensors(pair)] for pair in pairs]
    by_driver: list[Call] = [partial(copy, *pair, size, None) for pair in addresses]
    return by_driver, [partial(foveal.cv.bitwise_not, *pair) for pair in pairs]


def time_row(family: ModuleType, row: Row, peers: list[str]) -> dict[str, float]:
    arrays = cache(partial(row.make_inputs, *SIZE))
    ours = [
        (inputs, *bind(row, foveal.cv, inputs)) for inputs in input_sets(row, arrays, to_foveal)
    ]
    contenders: dict[str, list[Call]] = {"ours": [call for _, call, _ in ours]}
    for name, cv, place in ("UMat", cv2, cv2.UMat), ("OpenCL", foveal.cv, to_opencl):
        if name in peers:
            contenders[name] = [bind(row, cv, each)[0] for each in input_sets(row, arrays, place)]

    tensors = [(as_tensors(inputs), as_tensors(dst)) for inputs, _, dst in ours]
    if "copy" in peers:
        contenders["copy"], contenders["copy by a kernel"] = plain_copies(*tensors[0])
    if "NPP" in peers and (written := getattr(family, "NPP", {}).get(row.label)):
        contenders["NPP"] = [npp_peer.bind(written, *each) for each in tensors]
    if "torch" in peers and row.name in torch_peer.CALLS:
        function = torch_peer.compiled(row.name, row.reduces)
        contenders["torch"] = [partial(function, *inputs) for inputs, _ in tensors]
    each = microseconds(list(contenders.values()), wait, seconds=0.004, rounds=3)
    times = dict(zip(contenders, each, strict=True))
    if "copy" in peers:
        times["copy"] = min(times["copy"], times.pop("copy by a kernel"))
    return times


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
    parser.add_argument("families", nargs="*", help=", ".join(FAMILIES))
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--only", default="", help="a regular expression for the rows' labels")
    options = parser.parse_args()
    if "UMat" in options.peers and not cv2.ocl.useOpenCL():
        raise SystemExit("cv2 finds no OpenCL device, so UMat would run on the CPU")
    print(foveal.device_info("cuda")["description"])

    table = Table("{}x{}".format(*SIZE), options.peers)
    for family, row in select(options.families, options.only):
        times = time_row(family, row, options.peers)
        ours = times.pop("ours")
        table.add(row.label, ours, {peer: time / ours for peer, time in times.items()})
    table.summarise()
    if "pointwise" in (options.families or FAMILIES) and re.search(options.only, "five steps"):
        time_chain()


if __name__ == "__main__":
    main()
