"""Time descriptor matching beside cv2, faiss and PyTorch, with the data already on the device.

Times are milliseconds. A peer's column is its time over ours; one that is not installed
is left out. ORB and SIFT rows are cv2's, from the photographs of Debian's opencv-doc; --save keeps
them in a file, and --load reads it on a machine that lacks them. --million times 10,000 queries
against ever more rows, with the memory that the search takes beyond its inputs.
"""

import argparse
import ctypes
import importlib
import importlib.util
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from timing import Call, microseconds

import foveal

PHOTOS = Path("/usr/share/doc/opencv-doc/examples/data")
SIZE = 10_000
CV_NORMS = {
    "l1": cv2.NORM_L1,
    "l2": cv2.NORM_L2,
    "hamming": cv2.NORM_HAMMING,
    "hamming2": cv2.NORM_HAMMING2,
}

Rows = NDArray[Any]


class Case(NamedTuple):
    data: str
    norm: str
    queries: int = SIZE
    rows: int = SIZE
    k: int = 2
    cross_check: bool = False
    radius: float = 0

    def __str__(self) -> str:
        kind = "cross-check" if self.cross_check else f"k={self.k}"
        kind = f"radius {self.radius}" if self.radius else kind
        return f"{self.data} {self.norm} {self.queries}x{self.rows} {kind}"


CASES = [
    Case("orb", "hamming"),
    Case("bytes32", "hamming"),
    Case("sift", "l2"),
    Case("uniform128", "l2"),
    Case("normal128", "l2"),
    Case("bytes61", "hamming"),
    Case("orb", "hamming2"),
    Case("sift-u8", "l2"),
    Case("sift", "l1"),
    Case("normal512", "l2", 4000, 4000),
    Case("sift", "l2", k=32),
    Case("orb", "hamming", k=1, cross_check=True),
    Case("sift", "l2", radius=200),
    Case("orb", "hamming", 1000, 1000),
    Case("sift", "l2", 1000, 1000),
    Case("sift", "l2", 1),
    Case("bytes32", "hamming", 5, 100_000),
    Case("uniform3", "l2", 20_000, 10),
    Case("far-apart128", "l2", 4000, 4000),
]


def describe_photos() -> dict[str, Rows]:
    """Queries and train rows come from different photographs, some of them of one scene."""
    pairs = [
        ("graf1.png", "graf3.png"),
        ("leuvenA.jpg", "leuvenB.jpg"),
        ("aero1.jpg", "aero3.jpg"),
        ("building.jpg", "baboon.jpg"),
        ("aloeL.jpg", "aloeR.jpg"),
    ]
    found = {}
    for name, detector in ("orb", cv2.ORB_create(3000)), ("sift", cv2.SIFT_create(3000)):
        sides = []
        for files in zip(*pairs, strict=True):
            photos = [cv2.imread(str(PHOTOS / file), cv2.IMREAD_GRAYSCALE) for file in files]
            sides.append(np.vstack([detector.detectAndCompute(p, None)[1] for p in photos])[:SIZE])
        found[name] = np.stack(sides).astype("uint8")  # SIFT's floats are whole bytes.
    return found


def make_rows(data: str, count: int, side: int, real: Callable[[], dict[str, Rows]]) -> Rows:
    if data.startswith(("orb", "sift")):
        rows = real()[data.removesuffix("-u8")][side, :count]
        return rows.astype("float32") if data == "sift" else rows
    random = np.random.default_rng(side)
    kind = data.rstrip("0123456789")
    shape = count, int(data.removeprefix(kind))
    if kind == "bytes":
        return random.integers(0, 256, shape, "uint8")
    if kind == "normal":
        return random.standard_normal(shape, "float32")
    rows = random.random(shape, "float32")
    if kind == "far-apart":  # Two tight clusters: the screen can only tell which a row is in.
        rows += 1e4 * random.integers(0, 2, (count, 1))
    return rows


def bf_matcher_call(module: Any, case: Case, query: Any, train: Any) -> Call:
    matcher = module.BFMatcher(CV_NORMS[case.norm], case.cross_check)
    if case.radius:
        return partial(matcher.radiusMatch, query, train, case.radius)
    return partial(matcher.knnMatch, query, train, case.k)


def opencv_call(case: Case, query: Rows, train: Rows, device: str) -> Call | None:
    if device != "cpu":
        query, train = cv2.UMat(query), cv2.UMat(train)
    return bf_matcher_call(cv2, case, query, train)


def faiss_call(case: Case, query: Rows, train: Rows, device: str) -> Call | None:
    if device != "cpu" or case.norm == "hamming2" or case.cross_check:
        return None
    faiss = importlib.import_module("faiss")
    faiss.omp_set_num_threads(foveal.threads())
    if case.norm == "hamming":
        index = faiss.IndexBinaryFlat(8 * train.shape[1])
    else:
        metric = faiss.METRIC_L1 if case.norm == "l1" else faiss.METRIC_L2
        index = faiss.IndexFlat(train.shape[1], metric)
        query, train = query.astype("float32"), train.astype("float32")
    index.add(train)
    if case.radius:
        return partial(index.range_search, query, case.radius**2)
    return partial(index.search, query, case.k)


def torch_call(case: Case, query: Rows, train: Rows, device: str) -> Call | None:
    if case.norm == "hamming2" or case.cross_check or case.radius:
        return None
    torch = importlib.import_module("torch")
    torch.set_num_threads(foveal.threads())
    where = "cpu" if device == "cpu" else "cuda"
    if case.norm == "hamming":  # As a product of signs, which is exact in half precision.
        dtype = torch.float32 if where == "cpu" else torch.float16
        a, b = (
            torch.from_numpy(np.unpackbits(x, 1)).to(where, dtype) * 2 - 1 for x in (query, train)
        )
        search = lambda: (a @ b.T).topk(case.k)  # noqa: E731
    else:
        a, b = (torch.from_numpy(x).to(where, torch.float32) for x in (query, train))
        power = 1 if case.norm == "l1" else 2
        search = lambda: torch.cdist(a, b, power).topk(case.k, largest=False)  # noqa: E731
    return search if where == "cpu" else lambda: (search(), torch.cuda.synchronize())


def objects_call(case: Case, query: Rows, train: Rows, device: str) -> Call | None:
    if device != "cpu":
        query, train = foveal.upload(query, device), foveal.upload(train, device)
    return bf_matcher_call(foveal.cv, case, query, train)


# "foveal.cv" is our own BFMatcher, which also makes an object for each match, as cv2 must.
PEERS = {"foveal.cv": objects_call, "cv2": opencv_call, "faiss": faiss_call, "torch": torch_call}


def our_call(case: Case, query: Rows, train: Rows, device: str) -> Call:
    """Each call waits for its result, so that no launch hides behind another call's work."""
    matcher = foveal.Matcher(train, case.norm, device)
    placed = query if device == "cpu" else foveal.upload(query, device)
    search = partial(matcher.knn, placed, case.k)
    if case.cross_check:
        search = partial(matcher.match, placed, cross_check=True)
    if case.radius:
        search = partial(matcher.radius, placed, case.radius)
    return lambda: (search(), foveal.synchronize())


def milliseconds(call: Call, rounds: int) -> float:
    return microseconds([[call]], seconds=0.01, rounds=rounds)[0] / 1000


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
        query, train = (make_rows(data, n, side, dict) for side, n in enumerate([SIZE, 1_000_000]))
        if device != "cpu":
            query, train = foveal.upload(query, device), foveal.upload(train, device)
        foveal.Matcher(train[:100], norm, device).knn(query[:100], 2)  # Loads the kernels.
        inputs[data, norm] = query, train
    Path("/proc/self/clear_refs").write_text("5")  # Forgets the process's peak.
    before = used_megabytes(device)
    for (data, norm), (query, train) in inputs.items():
        for rows in 1_000_000, 300_000, 100_000:
            matcher = foveal.Matcher(train[:rows], norm, device)
            time = microseconds([[partial(matcher.knn, query, 2)]], foveal.synchronize, 0, 1)[0]
            case = Case(data, norm, rows=rows)
            print(f"{case!s:40}{time / 1000:9.2f} ms{used_megabytes(device) - before:7.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--devices", nargs="+", default=["cpu"])
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument("--only", nargs="+", default=[""], help="parts of the rows' labels")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--million", action="store_true")
    parser.add_argument("--save", type=Path)
    parser.add_argument("--load", type=Path)
    options = parser.parse_args()
    cv2.setNumThreads(foveal.threads())
    real = cache(lambda: dict(np.load(options.load)) if options.load else describe_photos())
    if options.save:
        np.savez_compressed(options.save, **real())
        return

    peers = [peer for peer in options.peers if importlib.util.find_spec(peer)]
    for device in options.devices:
        print(f"{device}: {foveal.device_info(device)['description']}, {foveal.threads()} threads")
        if options.million:
            time_million(device)
            continue
        print(f"{'':40}{'ms':>9}" + "".join(f"{peer:>10}" for peer in peers))
        for case in (case for case in CASES if any(part in str(case) for part in options.only)):
            query = make_rows(case.data, case.queries, 0, real)
            train = make_rows(case.data, case.rows, 1, real)
            ours = milliseconds(our_call(case, query, train, device), options.rounds)
            calls = (PEERS[peer](case, query, train, device) for peer in peers)
            ratios = (f"{milliseconds(c, options.rounds) / ours:.1f}" if c else "" for c in calls)
            print(f"{case!s:40}{ours:9.3f}" + "".join(f"{ratio:>10}" for ratio in ratios))


if __name__ == "__main__":
    main()
