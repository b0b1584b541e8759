"""The least time that this machine could take: to copy a row's bytes, or to do its arithmetic."""

import ctypes
import math
from functools import cache, partial
from typing import Any

import numpy as np
from places import Places, installed
from timing import Bind, take_turn

import foveal
import foveal.cv

LINE_BYTES = 4096
PRODUCT_SIDES = {True: 1536, False: 4096}  # By whether the device is the CPU.


def least_seconds(ways: list[Bind], places: Places) -> float:
    times = []
    for bind in ways:
        bind(0)()
        seconds = take_turn(bind, places, math.inf)
        times += [take_turn(bind, places, seconds) for _ in range(3)]
    return min(times)


def by_cuda(src: Any, dst: Any) -> Any:
    """Tensor.copy_ is slow to call."""
    addresses = (ctypes.c_uint64(each.data_ptr()) for each in (dst, src))
    return partial(
        cuda_driver().cuMemcpyDtoDAsync_v2, *addresses, ctypes.c_size_t(src.nbytes), None
    )


@cache
def cuda_driver() -> Any:
    return ctypes.CDLL("libcuda.so.1")


@cache
def copy_seconds(lines: int, places: Places) -> float:
    """By our plainest kernel, by the C library or by CUDA's driver, whichever is fastest."""
    array = np.ones((lines, LINE_BYTES), np.uint8)

    def way(stock: Any, bind: Any) -> Bind:
        count = len(sources := stock.rotation(array))
        results = stock.rotation(array, key=("copy", lines))
        return lambda i: bind(sources[i % count], results[i % count])

    ways = [way(places.ours, partial(partial, foveal.cv.bitwise_not))]
    if places.on_cpu:
        ways.append(way(places.ours, lambda src, dst: partial(np.copyto, dst, src)))
    if places.tensors:
        ways.append(way(places.tensors, by_cuda))
    return least_seconds(ways, places)


@cache
def seconds_a_flop(places: Places) -> float:
    """In a large f32 product, by us or by the device's BLAS."""
    side = PRODUCT_SIDES[not foveal.device_info(places.device)["is_gpu"]]
    array = np.ones((side, side), np.float32)
    a, dst = places.ours.new(array, 2, as_views=False)
    ways: list[Bind] = [lambda _: partial(foveal.matmul, a, a, dst=dst)]
    if places.on_cpu:
        ways.append(lambda _: partial(np.matmul, a, a, dst))
    if places.tensors:
        b, out = places.tensors.new(array, 2, as_views=False)
        ways.append(lambda _: partial(installed("torch").mm, b, b, out=out))
    return least_seconds(ways, places) / (2 * side**3)


def limit_seconds(moved: int, flops: int, places: Places) -> float:
    """A copy moves each byte twice. Sizes within a quarter of each other share a measurement."""
    lines = moved / 2 / LINE_BYTES
    near = math.ceil(1.25 ** round(math.log(lines, 1.25)))
    copying = copy_seconds(near, places) * lines / near
    return max(copying, flops * seconds_a_flop(places)) if flops else copying
