"""Time 10,000 queries against ever more rows, with the memory that the search takes."""

import argparse
import ctypes
from functools import partial
from pathlib import Path

from rows.match import SIZE, random_rows
from timing import seconds_a_call

import foveal


def used_megabytes(device: str) -> float:
    """The process's peak, or what is in use on the first CUDA device."""
    if device == "cpu":
        status = Path("/proc/self/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    if not foveal.device_info(device)["description"].startswith("NVIDIA"):
        return float("nan")
    cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    cuda.cuInit(0)
    cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    cuda.cuCtxSetCurrent(context)
    cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
    return (total.value - free.value) / 1e6


def time_million(device: str) -> None:
    """Memory is the most used so far, because freed memory is kept and reused."""
    inputs = {}
    for data, norm in ("bytes32", "hamming"), ("uniform128", "l2"):
        query, train = (random_rows(data, n, side) for side, n in enumerate([SIZE, 1_000_000]))
        if device != "cpu":
            query, train = foveal.upload(query, device), foveal.upload(train, device)
        foveal.Matcher(train[:100], norm, device).knn(query[:100], 2)  # Loads the kernels.
        inputs[data, norm] = query, train
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the process's peak.
    before = used_megabytes(device)
    for (data, norm), (query, train) in inputs.items():
        for rows in 1_000_000, 300_000, 100_000:
            matcher = foveal.Matcher(train[:rows], norm, device)
            search = partial(matcher.knn, query, 2)
            search()
            time, label = (
                1000 * seconds_a_call([search], foveal.synchronize),
                f"{data} {norm} {rows}",
            )
            print(f"{label:40}{time:9.2f} ms{used_megabytes(device) - before:7.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devices", nargs="+", default=["cpu"])
    for device in parser.parse_args().devices:
        print(f"{device}: {foveal.device_info(device)['description']}, {foveal.threads()} threads")
        time_million(device)


if __name__ == "__main__":
    main()
