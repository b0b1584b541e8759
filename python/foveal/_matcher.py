"""Exact nearest neighbours among descriptors."""

import operator
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, Literal, TypeAlias, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from foveal import _core
from foveal._core import Image
from foveal._interop import Library, Tensor, classify, cuda_device_of, place_of
from foveal._places import device_of

Norm: TypeAlias = Literal["l2", "l2sqr", "l1", "hamming", "hamming2"]
Rows: TypeAlias = NDArray[Any] | Image | Tensor
Masks: TypeAlias = Rows | Sequence[Rows | None] | None
Kind = TypeVar("Kind", NDArray[Any], Image, Tensor)

_DEPTHS = {"int32": 4, "float32": 5}


class Matcher:
    """Finds each query's nearest rows of `train`, as an exhaustive search would.

    `train` is a uint8 or float32 array with a descriptor in each row, or a list of such sets,
    whose rows are numbered through as if they were stacked. It is moved to `device` once. A set
    that is there already is not copied, and later changes to it are seen. With "auto", the device
    is the sets' own, or for host arrays the best one there is.

    Matches come nearest first, and among equal distances the lower index first. A pair whose
    distance is NaN or infinite never matches. A `mask` has a row for each query and a column for
    each train row, and is 0 where they may not match; give a list of them for a list of sets.

    Results are of the query's kind. Those of host arrays come back to the host; the others stay on
    the matcher's device.
    """

    def __init__(
        self, train: Rows | Sequence[Rows], norm: Norm = "l2", device: str = "auto"
    ) -> None:
        if norm not in get_args(Norm):
            raise ValueError(f"norm: {norm!r} is not one of {', '.join(get_args(Norm))}")
        sets = _as_list(train)
        if device == "auto":
            device = next(filter(None, map(device_of, sets)), device)
        self._norm = norm
        self._device = _core.device_info(device)["name"]
        self._format: tuple[int, str] | None = None
        self._sets: list[Rows] = []
        self._sizes: list[int] = []
        for rows in sets:
            self.add(rows)

    @property
    def norm(self) -> Norm:
        return self._norm

    @property
    def device(self) -> str:
        return self._device

    @property
    def starts(self) -> tuple[int, ...]:
        """The index of each set's first row, and then the number of rows."""
        return tuple(accumulate(self._sizes, initial=0))

    def __len__(self) -> int:
        return sum(self._sizes)

    def add(self, train: Rows) -> None:
        """Append another set."""
        size, self._format = self._check("train", train)
        self._sets.append(self._move(train) if size else train)
        self._sizes.append(size)

    def knn(
        self, query: Kind, k: int = 1, *, mask: Masks = None, radius: float | None = None
    ) -> tuple[Kind, Kind]:
        """int32 indices and float32 distances of the k nearest rows, each (queries, k).

        Where there are fewer than k, or than k within `radius`, the rest are -1 and infinity.
        """
        return self._nearest(query, mask, k, radius, None, False)

    def match(
        self,
        query: Kind,
        *,
        ratio: float | None = None,
        cross_check: bool = False,
        mask: Masks = None,
        radius: float | None = None,
    ) -> tuple[Kind, Kind]:
        """The index and distance of the nearest row, each (queries,), or -1 and infinity.

        With `ratio`, that row must be nearer than `ratio` times the second nearest, if there is
        one. With `cross_check`, the query must also be the row's nearest. With `radius`, the row
        must be at most that far.
        """
        if ratio is not None and not 0 < ratio <= 1:
            raise ValueError(f"ratio: {ratio} is not above 0 and at most 1")
        indices, distances = self._nearest(query, mask, 1, radius, ratio, cross_check, flat=True)
        return indices, distances

    def radius(self, query: Kind, radius: float, *, mask: Masks = None) -> tuple[Kind, Kind, Kind]:
        """starts, indices and distances of all rows that are at most `radius` from each query.

        The matches of query i are indices[starts[i] : starts[i + 1]].
        """
        count, _ = self._check("query", query)
        if count:
            starts, indices, distances = _core.match_within(
                self._move(query), *self._searched(mask, count), self._norm, radius
            )
        else:
            starts, indices, distances = _empty_like(query, (1,), "int32"), None, None
            starts[0] = 0
        if indices is None:
            indices, distances = (_empty_like(query, (0,), dtype) for dtype in ("int32", "float32"))
        return _give_back(starts, query), _give_back(indices, query), _give_back(distances, query)

    def _nearest(
        self,
        query: Rows,
        mask: Masks,
        k: int,
        radius: float | None,
        ratio: float | None,
        cross_check: bool,
        flat: bool = False,
    ) -> tuple[Any, Any]:
        count, _ = self._check("query", query)
        if count == 0:
            if operator.index(k) < 1:
                raise ValueError(f"k: {k} is not 1 or more")
            shape = (0,) if flat else (0, k)
            return _empty_like(query, shape, "int32"), _empty_like(query, shape, "float32")
        train, masks = self._searched(mask, count)
        indices, distances = _core.match_nearest(
            self._move(query), train, masks, self._norm, k, radius, ratio, cross_check, flat
        )
        return _give_back(indices, query), _give_back(distances, query)

    def _check(self, name: str, rows: Rows) -> tuple[int, tuple[int, str]]:
        """The number of descriptors, and their length and dtype."""
        count, length = _shape_of(name, rows)
        dtype = _dtype_name(rows)
        if dtype not in ("uint8", "float32"):
            raise TypeError(f"{name}: is {dtype}, but must be uint8 or float32")
        if dtype != "uint8" and self._norm.startswith("hamming"):
            raise TypeError(f"{name}: is {dtype}, but Hamming distances need uint8")
        known_length, known_dtype = self._format or (length, dtype)
        if dtype != known_dtype:
            raise TypeError(f"{name}: is {dtype}, but the train rows are {known_dtype}")
        if length != known_length:
            raise ValueError(
                f"{name}: its descriptors have {length} elements, but the train rows have "
                f"{known_length}"
            )
        if length == 0:
            raise ValueError(f"{name}: its descriptors have no elements")
        return count, (length, dtype)

    def _move(self, rows: Any) -> Any:  # noqa: ANN401
        is_there = (device_of(rows) or "cpu") == self._device
        return rows if is_there else _core.upload(rows, self._device)

    def _searched(
        self, mask: Masks, queries: int
    ) -> tuple[tuple[Rows, ...], tuple[Rows | None, ...]]:
        """The sets that have rows, and their masks."""
        masks = [None] * len(self._sets) if mask is None else _as_list(mask)
        if len(masks) != len(self._sets):
            raise ValueError(f"mask: has {len(masks)} arrays for {len(self._sets)} train sets")
        for one, size in zip(masks, self._sizes, strict=True):
            if one is not None and _shape_of("mask", one) != (queries, size):
                raise ValueError(f"mask: is {tuple(one.shape)}, but must be {queries, size}")
        used = [i for i, size in enumerate(self._sizes) if size]
        return (
            tuple(self._sets[i] for i in used),
            tuple(None if masks[i] is None else self._move(masks[i]) for i in used),
        )


def _as_list(given: object) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _shape_of(name: str, rows: Any) -> tuple[int, int]:  # noqa: ANN401
    if not hasattr(rows, "shape") or not hasattr(rows, "dtype"):
        raise TypeError(f"{name}: must be an array or a foveal.Image, not {type(rows).__name__}")
    if len(rows.shape) != 2:
        raise ValueError(f"{name}: must have 2 axes, not {len(rows.shape)}")
    return rows.shape[0], rows.shape[1]


_dtype_names: dict[object, str] = {}  # NumPy takes microseconds to name a dtype.


def _dtype_name(rows: Any) -> str:  # noqa: ANN401
    if rows.dtype not in _dtype_names:
        _dtype_names[rows.dtype] = str(rows.dtype).removeprefix("torch.")
    return _dtype_names[rows.dtype]


def _give_back(result: Any, query: object) -> Any:  # noqa: ANN401
    """Brings the result of a host array's search on another device back to the host."""
    if not isinstance(result, Image) or device_of(query):
        return result
    return _of_host_kind(result.numpy(), query)


def _of_host_kind(array: NDArray[Any], query: object) -> object:
    library = classify(type(query))
    return (
        library.from_numpy(array) if isinstance(library, Library) and library.from_numpy else array
    )


def _empty_like(query: Any, shape: tuple[int, ...], dtype: str) -> Any:  # noqa: ANN401
    """An Image cannot be empty, so it gets a NumPy array."""
    library = classify(type(query))
    if isinstance(library, Library) and cuda_device_of(query):
        return library.empty(shape, (*shape[1:], 1), _DEPTHS[dtype], place_of(query)[1])
    return _of_host_kind(np.empty(shape, dtype), query)
