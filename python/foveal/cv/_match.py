"""Descriptor matching."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from foveal._core import Image, upload
from foveal._matcher import Matcher, Norm, Rows, device_of

__all__ = ["BFMatcher", "BFMatcher_create", "DMatch"]

_NORM_L2 = 4
_NORMS: dict[int, Norm] = {2: "l1", _NORM_L2: "l2", 5: "l2sqr", 6: "hamming", 7: "hamming2"}
_FLT_MAX = float(np.finfo("float32").max)


class DMatch:
    """DMatch(), DMatch(queryIdx, trainIdx, distance), or with imgIdx before distance.

    cv2's own functions take only its own class: cv2.DMatch(m.queryIdx, m.trainIdx, m.distance).
    """

    __slots__ = ("distance", "imgIdx", "queryIdx", "trainIdx")

    def __init__(
        self,
        queryIdx: int = -1,
        trainIdx: int = -1,
        imgIdx: float | None = None,
        distance: float | None = None,
    ) -> None:
        if distance is None:
            imgIdx, distance = None, _FLT_MAX if imgIdx is None else imgIdx
        self.queryIdx = queryIdx
        self.trainIdx = trainIdx
        self.imgIdx: int = -1 if imgIdx is None else imgIdx  # type: ignore[assignment]
        self.distance: float = distance

    def __repr__(self) -> str:
        return f"DMatch({self.queryIdx}, {self.trainIdx}, {self.imgIdx}, {self.distance})"


_Lists: TypeAlias = tuple[tuple[DMatch, ...], ...]


class BFMatcher:
    """cv2's brute-force matcher. The search runs where the descriptors live.

    Each search has two forms: with trainDescriptors and a mask, or with the sets given to add() and
    a list of masks. foveal.Matcher gives arrays, and spares the making of an object for each match.
    """

    def __init__(self, normType: int = _NORM_L2, crossCheck: bool = False) -> None:
        if normType not in _NORMS:
            raise ValueError(
                f"normType: {normType} is not NORM_L1, NORM_L2, NORM_L2SQR, NORM_HAMMING or "
                "NORM_HAMMING2"
            )
        self._norm_type = normType
        self._cross_check = bool(crossCheck)
        self._sets: list[Rows | None] = []

    @classmethod
    def create(cls, normType: int = _NORM_L2, crossCheck: bool = False) -> Self:
        return cls(normType, crossCheck)

    def add(self, descriptors: Sequence[Rows | None]) -> None:
        if not isinstance(descriptors, list | tuple):
            raise TypeError("descriptors: must be a list of arrays, one for each image")
        self._sets += descriptors

    def clear(self) -> None:
        self._sets = []

    def clone(self, emptyTrainData: bool = False) -> Self:
        twin = self.create(self._norm_type, self._cross_check)
        twin.add([] if emptyTrainData else self._sets)
        return twin

    def empty(self) -> bool:
        return not self._sets

    def getTrainDescriptors(self) -> tuple[Rows | None, ...]:
        return tuple(self._sets)

    def isMaskSupported(self) -> bool:
        return True

    def train(self) -> None:
        """There is nothing to train."""

    def match(
        self, queryDescriptors: Rows | None, *args: object, **kwargs: object
    ) -> tuple[DMatch, ...]:
        """match(queryDescriptors, trainDescriptors[, mask]) or match(queryDescriptors[, masks])"""
        sets, masks, _ = self._read("match", args, kwargs)
        if queryDescriptors is None:
            return ()
        return self._nearest(queryDescriptors, sets, masks, 1)[0]

    def knnMatch(self, queryDescriptors: Rows | None, *args: object, **kwargs: object) -> _Lists:
        """knnMatch(queryDescriptors, trainDescriptors, k[, mask[, compactResult]]) or
        knnMatch(queryDescriptors, k[, masks[, compactResult]])
        """
        sets, masks, given = self._read("knnMatch", args, kwargs, "k")
        if self._cross_check and given["k"] != 1:
            raise ValueError(f"k: crossCheck needs 1, not {given['k']}")
        if queryDescriptors is None or not sets:
            return ()
        matches, starts = self._nearest(queryDescriptors, sets, masks, given["k"])
        return _lists(matches, starts, given.get("compactResult", False))

    def radiusMatch(self, queryDescriptors: Rows | None, *args: object, **kwargs: object) -> _Lists:
        """radiusMatch(queryDescriptors, trainDescriptors, maxDistance[, mask[, compactResult]]) or
        radiusMatch(queryDescriptors, maxDistance[, masks[, compactResult]])
        """
        sets, masks, given = self._read("radiusMatch", args, kwargs, "maxDistance")
        if not given["maxDistance"] >= 0:
            raise ValueError(f"maxDistance: {given['maxDistance']} is not 0 or more")
        if queryDescriptors is None or not sets:
            return ()
        matcher, images, masks = self._prepare(queryDescriptors, sets, masks)
        found = matcher.radius(queryDescriptors, given["maxDistance"], mask=masks)
        starts, indices, distances = map(_on_host, found)
        queries = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        matches = _objects(matcher, images, queries, indices, distances)
        return _lists(matches, starts, given.get("compactResult", False))

    def _read(
        self, method: str, args: tuple[object, ...], kwargs: dict[str, object], *needed: str
    ) -> tuple[list[Any], list[Any], dict[str, Any]]:
        """The train sets, a mask or None for each, and all arguments by name, for either form."""
        first = args[0] if args else ()
        is_train = len(getattr(first, "shape", ())) > 0 or (first is None and not self._sets)
        has_train = is_train or "trainDescriptors" in kwargs
        names = ["trainDescriptors", *needed, "mask"] if has_train else [*needed, "masks"]
        names += ["compactResult"] * len(needed)
        if len(args) > len(names):
            raise TypeError(f"{method}() got too many arguments")
        for name in kwargs:
            if name not in names[len(args) :]:
                raise TypeError(f"{method}() got '{name}' twice, or has no such argument")
        given: dict[str, Any] = dict(zip(names, args, strict=False), **kwargs)
        for name in needed:
            if name not in given:
                raise TypeError(f"{method}() needs the argument '{name}'")

        if has_train:
            return [given["trainDescriptors"]], [given.get("mask")], given
        masks = given.get("masks")
        masks = list(masks) if masks is not None and len(masks) else [None] * len(self._sets)
        if len(masks) != len(self._sets):
            raise ValueError(f"masks: has {len(masks)} arrays for {len(self._sets)} train sets")
        return self._sets, masks, given

    def _prepare(
        self, query: Rows, sets: list[Any], masks: list[Any]
    ) -> tuple[Matcher, list[int], list[Any]]:
        """A matcher of the sets that are not None, their numbers and their masks."""
        device = device_of(query) or "cpu"
        images = [image for image, rows in enumerate(sets) if rows is not None]
        for name, arrays in ("trainDescriptors", sets), ("mask", masks):
            for array in arrays:
                if array is not None and (where := device_of(array) or "cpu") != device:
                    raise ValueError(f"{name}: is on {where}, but the work runs on {device}")
        matcher = Matcher([sets[image] for image in images], _NORMS[self._norm_type], device)
        return matcher, images, [masks[image] for image in images]

    def _nearest(
        self,
        query: Any,  # noqa: ANN401
        sets: list[Any],
        masks: list[Any],
        k: int,
    ) -> tuple[tuple[DMatch, ...], NDArray[Any]]:
        """All matches, and where each query's start."""
        matcher, images, masks = self._prepare(query, sets, masks)
        if self._cross_check:
            found = matcher.match(query, cross_check=True, mask=masks)
        else:
            found = matcher.knn(query, min(k, max(len(matcher), 1)), mask=masks)
        indices, distances = map(_on_host, found)
        kept = indices >= 0
        queries = np.nonzero(kept)[0]
        matches = _objects(matcher, images, queries, indices[kept], distances[kept])
        return matches, np.searchsorted(queries, np.arange(len(indices) + 1))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(f"Foveal does not implement cv2.BFMatcher.{name}")


def BFMatcher_create(normType: int = _NORM_L2, crossCheck: bool = False) -> BFMatcher:
    return BFMatcher(normType, crossCheck)


def _on_host(array: Any) -> NDArray[Any]:  # noqa: ANN401
    if isinstance(array, Image) or device_of(array):
        return upload(array, "cpu").numpy() if array.shape[0] else np.empty(array.shape, "int32")
    return np.asarray(array)


def _objects(
    matcher: Matcher,
    images: list[int],
    queries: NDArray[Any],
    indices: NDArray[Any],
    distances: NDArray[Any],
) -> tuple[DMatch, ...]:
    starts = np.array(matcher.starts)
    sets = np.searchsorted(starts, indices, "right") - 1
    columns = queries, indices - starts[sets], np.array(images, "int64")[sets], distances
    return tuple(map(DMatch, *(column.tolist() for column in columns)))


def _lists(matches: tuple[DMatch, ...], starts: NDArray[Any], compact: bool) -> _Lists:
    lists = [matches[start:end] for start, end in pairwise(starts.tolist())]
    return tuple(filter(None, lists) if compact else lists)
