"""Descriptor matching, with the data already on the device. A shape is queries by rows.

ORB and SIFT rows are cv2's, from the photographs of Debian's opencv-doc. They are kept in the
scoreboard's folder as descriptors.npz, which serves on a machine that lacks the photographs.
Answers are compared by their distances, since equally near rows may come in any order.
"""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from contest import OURS, Contender, Contest
from numpy.typing import NDArray
from places import Places, Stock, installed, to_host

import foveal
from rows import Materials, MissingMaterialError, Tool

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
        return f"{self.data} {self.norm} {kind}"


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


def real_rows(data: str, count: int, side: int, folder: Path) -> Rows:
    if not (path := folder / "descriptors.npz").exists():
        if not PHOTOS.exists():
            raise MissingMaterialError(f"there is neither {PHOTOS} nor {path}")
        folder.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}.npz")
        np.savez(unfinished, **describe_photos())
        unfinished.replace(path)
    rows = np.load(path)[data.removesuffix("-u8")][side, :count]
    return rows.astype("float32") if data == "sift" else rows


def random_rows(data: str, count: int, side: int) -> Rows:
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


def searching(
    stock: Stock, query: Rows, search: Callable[[Any], Any], answer: Callable[[Any], Any]
) -> Contender:
    """The queries rotate. The train rows stay, as they do in use."""
    queries = stock.rotation(query)
    return Contender(lambda i: partial(search, queries[i % len(queries)]), answer)


def in_foveal(case: Case, query: Rows, train: Rows, places: Places) -> Contender:
    """Each call waits for its result, so that no launch hides behind another call's work."""
    matcher = foveal.Matcher(train, case.norm, places.device)

    def search(rows: Any) -> Any:
        if case.radius:
            found = matcher.radius(rows, case.radius)
        else:
            found = (
                matcher.match(rows, cross_check=True)
                if case.cross_check
                else matcher.knn(rows, case.k)
            )
        foveal.synchronize()
        return found

    def answer(found: Any) -> Any:
        found = to_host(found)
        return np.diff(found[0]) if case.radius else np.where(found[0] < 0, -1, found[1])

    return searching(places.ours, query, search, answer)


def in_opencv(case: Case, query: Rows, train: Rows, stock: Stock) -> Contender:
    matcher = cv2.BFMatcher(CV_NORMS[case.norm], case.cross_check)
    (rows,) = stock.new(train, 1, as_views=False)

    def answer(lists: Any) -> Any:
        if case.radius:
            return np.array(list(map(len, lists)))
        return np.float32([[match.distance for match in each] or [-1] for each in lists])

    find = matcher.radiusMatch if case.radius else matcher.knnMatch
    return searching(stock, query, lambda x: find(x, rows, case.radius or case.k), answer)


def in_faiss(case: Case, query: Rows, train: Rows, stock: Stock) -> Contender:
    faiss = installed("faiss")
    if case.norm == "hamming":
        index = faiss.IndexBinaryFlat(8 * train.shape[1])
    else:
        metric = faiss.METRIC_L1 if case.norm == "l1" else faiss.METRIC_L2
        index = faiss.IndexFlat(train.shape[1], metric)
        query, train = query.astype("float32"), train.astype("float32")
    index.add(train)
    if case.radius:
        search = partial(index.range_search, thresh=case.radius**2)
        return searching(stock, query, search, lambda found: np.diff(found[0]))
    power = 0.5 if case.norm == "l2" else 1
    return searching(stock, query, partial(index.search, k=case.k), lambda found: found[0] ** power)


def in_torch(case: Case, query: Rows, train: Rows, places: Places) -> Contender:
    torch, stock = installed("torch"), places.tensors or places.ours
    is_bits, power = case.norm == "hamming", 1 if case.norm == "l1" else 2
    if is_bits:  # As a product of signs, which is exact in half precision.
        dtype = "float32" if places.on_cpu else "float16"
        query, train = (np.unpackbits(x, 1).astype(dtype) * 2 - 1 for x in (query, train))
    else:
        query, train = query.astype("float32"), train.astype("float32")
    rows = torch.as_tensor(stock.new(train, 1, as_views=False)[0])

    def search(queries: Any) -> Any:
        queries = torch.as_tensor(queries)
        scores = queries @ rows.T if is_bits else torch.cdist(queries, rows, power)
        found = scores.topk(case.k, largest=is_bits)
        if places.tensors:
            torch.cuda.synchronize()
        return found.values

    def answer(values: Any) -> Any:
        return (train.shape[1] - to_host(values.float())) / 2 if is_bits else to_host(values)

    return searching(stock, query, search, answer)


def contest(case: Case, size: tuple[int, int], places: Places, materials: Materials) -> Contest:
    is_real = case.data.startswith(("orb", "sift"))
    make = partial(real_rows, folder=materials.folder) if is_real else random_rows
    query, train = (make(case.data, count, side) for side, count in enumerate(size))
    contenders = {OURS: in_foveal(case, query, train, places)}
    if places.opencv:
        contenders[places.opencv_name] = in_opencv(case, query, train, places.opencv)
    if case.norm != "hamming2" and not case.cross_check:
        if places.on_cpu and installed("faiss"):
            contenders["faiss"] = in_faiss(case, query, train, places.ours)
        if not case.radius and (places.tensors or (places.on_cpu and installed("torch"))):
            contenders["PyTorch"] = in_torch(case, query, train, places)
    moved = query.nbytes + train.nbytes
    if places.on_cpu:  # It takes too long to ask cv2 twice.
        return Contest(contenders, reference="cv2", bytes=moved)
    on_host = in_opencv(case, query, train, Stock())
    return Contest(contenders, on_host.answer(on_host.bind(0)()), bytes=moved)


ROWS = [Tool(str(case), (f"{case.queries}x{case.rows}",), partial(contest, case)) for case in CASES]
