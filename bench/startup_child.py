"""One process of startup.py. It imports no module that NumPy leaves for Foveal to import."""

import ctypes
import sys
import time
from collections.abc import Callable

Handle = ctypes.c_void_p
Size = ctypes.c_size_t


def check(result: int) -> None:
    if result:
        raise RuntimeError(f"the driver gave error {result}")


def start_cuda(index: int) -> None:
    cuda = ctypes.CDLL("libcuda.so.1")
    device, context = ctypes.c_int(), Handle()
    check(cuda.cuInit(0))
    check(cuda.cuDeviceGet(ctypes.byref(device), index))
    check(cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), device))


def start_opencl(index: int) -> None:
    cl = ctypes.CDLL("libOpenCL.so.1")
    platforms, count = (Handle * 16)(), ctypes.c_uint()
    check(cl.clGetPlatformIDs(16, platforms, ctypes.byref(count)))
    devices = []
    for kind in 4, 2:  # GPUs are numbered before CPUs.
        for platform in platforms[: count.value]:
            found, number = (Handle * 64)(), ctypes.c_uint()
            cl.clGetDeviceIDs(Handle(platform), Size(kind), 64, found, ctypes.byref(number))
            devices += found[: number.value]
    result = ctypes.c_int()
    cl.clCreateContext(None, 1, (Handle * 1)(devices[index]), None, None, ctypes.byref(result))
    check(result.value)


def measure(device: str) -> dict[str, float]:
    times = {}

    def step(name: str, call: Callable[[], object]) -> None:
        start = time.perf_counter()
        call()
        times[name] = 1e3 * (time.perf_counter() - start)

    step("import numpy", lambda: __import__("numpy"))
    step("import foveal", lambda: __import__("foveal"))
    foveal = sys.modules["foveal"]
    image = sys.modules["numpy"].ones((480, 640, 3), "uint8")
    backend, _, index = device.partition(":")
    if backend == "cpu":
        step("first call", lambda: foveal.cv.GaussianBlur(image, (5, 5), 0))
        step("second call", lambda: foveal.cv.GaussianBlur(image, (5, 5), 0))
        return times
    step("driver", lambda: {"cuda": start_cuda, "opencl": start_opencl}[backend](int(index or 0)))
    if backend == "opencl":
        step("context", lambda: start_opencl(int(index or 0)))
    for name in "first call", "second call":
        step(name, lambda: foveal.cv.GaussianBlur(foveal.upload(image, device), (5, 5), 0).numpy())
    return times


if __name__ == "__main__":
    print(measure(sys.argv[1]))
