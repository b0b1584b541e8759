"""What a call of foveal.convert costs from Python, with a new result and with dst=.

    python bench/call_cost.py [cpu] [cuda]

On the CPU, cv2.convertScaleAbs does the same work beside it. On CUDA this is the host's time for a
small image, beside each library's own one-kernel call.
"""

import importlib
import importlib.util
import sys
import timeit
from typing import Any

import numpy as np

import foveal

OURS = ("convert(src, 'uint8', 0.5)", "convert(src, 'uint8', 0.5, 0, dst)")


def microseconds(statement: str, names: dict[str, Any], calls: int) -> float:
    timer = timeit.Timer(statement, foveal.synchronize, globals=names)
    return min(timer.repeat(30, calls)) / calls * 1e6


def report(label: str, statements: tuple[str, ...], calls: int, **names: object) -> None:
    names["convert"] = foveal.convert
    times = [f"{microseconds(each, names, calls):10.2f}" for each in statements]
    print(f"{label:16}", *times)


def on_cpu() -> None:
    cv2 = importlib.import_module("cv2")
    theirs = ("peer(src, None, 0.5)", "peer(src, dst, 0.5)")
    for width, height, calls in ((64, 64, 2000), (1920, 1080, 4), (3840, 2160, 1)):
        for channels in (1, 3, 12):
            src = np.ones((height, width, channels), "uint8")
            label = f"{width}x{height}x{channels}"
            report(label, OURS + theirs, calls, src=src, dst=src.copy(), peer=cv2.convertScaleAbs)


def on_cuda() -> None:
    # Few enough calls that the driver's queue never fills.
    calls, host = 300, np.ones((64, 64, 3), "uint8")
    report("Image", OURS, calls, src=foveal.upload(host, "cuda"), dst=foveal.upload(host, "cuda"))
    theirs = ("xp.add(src, src)", "xp.add(src, src, out=dst)")
    for name in filter(importlib.util.find_spec, ("torch", "cupy")):
        xp = importlib.import_module(name)
        src, dst = (xp.from_dlpack(foveal.upload(host, "cuda")) for _ in range(2))
        report(name, OURS + theirs, calls, src=src, dst=dst, xp=xp)


if __name__ == "__main__":
    print(f"{'microseconds':16}", *(f"{x:>10}" for x in ("new", "dst=", "peer new", "peer dst=")))
    for place in sys.argv[1:] or ["cpu"]:
        {"cpu": on_cpu, "cuda": on_cuda}[place]()
