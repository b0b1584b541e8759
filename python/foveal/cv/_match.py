"""Descriptor matching."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeAlias

import numpy as np

from foveal import _core
from foveal._matcher import Matcher, Norm, Rows
from foveal._places import device_of

__all__ = ["BFMatcher", "BFMatcher_create", "DMatch"]

_NORM_L2 = 4
_NORMS: dict[int, Norm] = {2: "l1", _NORM_L2: "l2", 5: "l2sqr", 6: "hamming", 7: "hamming2"}

if TYPE_CHECKING:
    from foveal._stubs.match import _DMatch as DMatch
else:
    DMatch = _core.match_class()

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
        return tuple(chain.from_iterable(self._search(queryDescriptors, sets, masks)))

    def knnMatch(self, queryDescriptors: Rows | None, *args: object, **kwargs: object) -> _Lists:
        """knnMatch(queryDescriptors, trainDescriptors, k[, mask[, compactResult]]) or
        knnMatch(queryDescriptors, k[, masks[, compactResult]])
        """
        sets, masks, given = self._read("knnMatch", args, kwargs, "k")
        if self._cross_check and given["k"] != 1:
            raise ValueError(f"k: crossCheck needs 1, not {given['k']}")
        if queryDescriptors is None or not sets:
            return ()
        lists = self._search(queryDescriptors, sets, masks, k=given["k"])
        return tuple(filter(None, lists)) if given.get("compactResult") else lists

    def radiusMatch(self, queryDescriptors: Rows | None, *args: object, **kwargs: object) -> _Lists:
        """radiusMatch(queryDescriptors, trainDescriptors, maxDistance[, mask[, compactResult]]) or
        radiusMatch(queryDescriptors, maxDistance[, masks[, compactResult]])
        """
        sets, masks, given = self._read("radiusMatch", args, kwargs, "maxDistance")
        if not given["maxDistance"] >= 0:
            raise ValueError(f"maxDistance: {given['maxDistance']} is not 0 or more")
        if queryDescriptors is None or not sets:
            return ()
        lists = self._search(queryDescriptors, sets, masks, radius=given["maxDistance"])
        return tuple(filter(None, lists)) if given.get("compactResult") else lists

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

    def _search(
        self,
        query: Any,  # noqa: ANN401
        sets: list[Any],
        masks: list[Any],
        k: int = 1,
        radius: float | None = None,
    ) -> _Lists:
        device = device_of(query) or "cpu"
        for name, arrays in ("trainDescriptors", sets), ("mask", masks):
            for array in arrays:
                if array is not None and (where := device_of(array) or "cpu") != device:
                    raise ValueError(f"{name}: is on {where}, but the work runs on {device}")
        # cv2's detectors give None for a picture without key points.
        used = [image for image, rows in enumerate(sets) if rows is not None]
        matcher = Matcher([sets[image] for image in used], _NORMS[self._norm_type], device)
        masks = [masks[image] for image in used]

        if radius is not None:
            starts, indices, distances = matcher.radius(query, radius, mask=masks)
        else:
            k = min(k, max(len(matcher), 1))
            if self._cross_check:
                indices, distances = matcher.match(query, cross_check=True, mask=masks)
            else:
                indices, distances = matcher.knn(query, k, mask=masks)
            starts = np.arange(0, query.shape[0] * k + 1, k, dtype="int32")
        sizes = (0 if rows is None else rows.shape[0] for rows in sets)
        set_starts = np.fromiter(accumulate(sizes, initial=0), "int32")
        return _core.match_objects(*map(_bytes_of, (starts, indices, distances, set_starts)))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            raise AttributeError(f"Foveal does not implement cv2.BFMatcher.{name}")


def BFMatcher_create(normType: int = _NORM_L2, crossCheck: bool = False) -> BFMatcher:
    return BFMatcher(normType, crossCheck)


def _bytes_of(array: Any) -> bytes:  # noqa: ANN401
    if array.shape[0] == 0:
        return b""
    on_host = _core.upload(array, "cpu").numpy() if device_of(array) else np.asarray(array)
    return on_host.tobytes()
