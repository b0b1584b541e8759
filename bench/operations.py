"""The contest of an operation: its row's call in each library that has one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from types import ModuleType
from typing import Any

import cv2
import numpy as np
from contest import CHECKED, OURS, OURS_NEW, Contender, Contest
from numpy.typing import NDArray
from places import Places, Stock, installed
from rows import Row
from timing import Bind, Call

import foveal.cv

VIPS_FORMATS = {"uint8": "uchar", "uint16": "ushort", "int16": "short", "float32": "float"}


def as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


@dataclass(frozen=True)
class Work:
    row: Row
    inputs: list[NDArray[Any]]
    expected: Any
    as_views: bool

    @property
    def outputs(self) -> tuple[NDArray[Any], ...]:
        return () if self.row.reduces or self.row.reads_dst else as_tuple(self.expected)

    def binder(
        self, stock: Stock, bind: Callable[[list[Any], Any], Call], dst: bool = True
    ) -> Bind:
        """`bind` takes a set's inputs and its dst. What the checked set writes is new."""
        read, written = self.inputs, self.outputs if dst else ()
        if self.row.reads_dst:
            read, written = read[:-1], read[-1:]
        copies = [stock.rotation(array, self.as_views) for array in read]
        for i, array in enumerate(written):
            key = i, array.shape, array.dtype, self.row.reads_dst
            copies.append(stock.rotation(array, self.as_views, key))

        def bind_to(inputs: list[Any], outputs: list[Any]) -> Call:
            if self.row.reads_dst or not outputs:
                return bind(inputs + outputs, None)
            return bind(inputs, tuple(outputs) if len(outputs) > 1 else outputs[0])

        @cache  # Binding takes longer than a small image does on a GPU.
        def bind_copies(*picks: int) -> Call:
            images = [each[pick] for each, pick in zip(copies, picks, strict=True)]
            return bind_to(images[: len(read)], images[len(read) :])

        def bind_set(number: int) -> Call:
            if number != CHECKED:
                return bind_copies(*(number % len(each) for each in copies))
            starts = written if self.row.reads_dst else map(np.zeros_like, written)
            outputs = [stock.new(each, 1, self.as_views)[0] for each in starts]
            return bind_to([each[-1] for each in copies[: len(read)]], outputs)

        return bind_set

    def calling(self, stock: Stock, function: Callable[..., Any], dst: bool = True) -> Bind:
        return self.binder(stock, lambda inputs, out: partial(function, *inputs, out), dst)


def in_vips(work: Work, host: Stock, function: Callable[..., Any]) -> Contender:
    def wrap(array: NDArray[Any]) -> Any:
        height, width, bands = np.atleast_3d(array).shape
        form = VIPS_FORMATS[array.dtype.name]
        return installed("pyvips").Image.new_from_memory(array, width, height, bands, form)

    def bind(inputs: list[Any], _: None) -> Call:
        images = list(map(wrap, inputs))
        return lambda: (image := function(*images), image.write_to_memory())

    def answer(result: Any) -> Any:
        image, memory = result
        dtype = next(key for key, form in VIPS_FORMATS.items() if form == image.format)
        return np.frombuffer(memory, dtype).reshape(image.height, image.width, -1)

    return Contender(work.binder(host, bind, dst=False), answer, allocates=True)


def in_kornia(work: Work, host: Stock, function: Callable[..., Any]) -> Contender:
    def bind(inputs: list[Any], _: None) -> Call:
        return partial(function, installed("kornia_rs"), *map(np.atleast_3d, inputs))

    return Contender(work.binder(host, bind, dst=False), np.asarray, allocates=True)


def in_npp(work: Work, tensors: Stock, written: tuple[Any, ...]) -> Contender | None:
    import npp_peer

    timed, checked = (
        work.binder(tensors, partial(npp_peer.bind, written, is_checked=x)) for x in (False, True)
    )
    if checked(CHECKED)()[0] == npp_peer.SIZE_ERROR:  # It mirrors in place only if sides are even.
        return None
    return Contender(
        lambda i: partial(npp_peer.result_of, checked(i)) if i == CHECKED else timed(i)
    )


def in_torch(work: Work, places: Places) -> Contender | None:
    torch = installed("torch")
    if not torch or not (places.on_cpu or places.tensors):
        return None
    import torch_peer

    function = torch_peer.find(work.row.name, work.expected, work.row.reduces, not places.on_cpu)
    if not function:
        return None

    def bind(inputs: list[Any], _: None) -> Call:
        return partial(function, *(map(torch.from_numpy, inputs) if places.on_cpu else inputs))

    return Contender(work.binder(places.tensors or places.ours, bind, dst=False), allocates=True)


def find_peers(family: ModuleType, work: Work, places: Places) -> dict[str, Contender | None]:
    def written_in(table: str) -> Any:
        return getattr(family, table, {}).get(work.row.label)

    row, peers = work.row, {"PyTorch": in_torch(work, places)}
    if row.in_cv2 and places.opencv:
        peers[places.opencv_name] = Contender(work.calling(places.opencv, partial(row.call, cv2)))
    if places.tensors and written_in("NPP"):
        peers["NPP"] = in_npp(work, places.tensors, written_in("NPP"))
    if not places.on_cpu:
        return peers
    if function := written_in("NUMPY") if row.in_cv2 else partial(row.call, None):
        peers["NumPy"] = Contender(work.calling(places.ours, function))
    if work.as_views:  # The others take only whole arrays.
        return peers
    if written_in("VIPS") and installed("pyvips"):
        peers["libvips"] = in_vips(work, places.ours, written_in("VIPS"))
    if written_in("KORNIA") and installed("kornia_rs"):
        peers["kornia-rs"] = in_kornia(work, places.ours, written_in("KORNIA"))
    return peers


def contest_of(
    family: ModuleType, row: Row, size: tuple[int, int], as_views: bool, places: Places
) -> Contest:
    inputs = row.make_inputs(*size)
    expected = row.call(cv2, *(x.copy() if row.reads_dst else x for x in inputs), None)
    work = Work(row, inputs, expected, as_views)
    ours = row.ours or partial(row.call, foveal.cv)
    contenders = {OURS: Contender(work.calling(places.ours, ours))}
    contenders |= {name: peer for name, peer in find_peers(family, work, places).items() if peer}
    if work.outputs:
        contenders[OURS_NEW] = Contender(work.calling(places.ours, ours, dst=False), None)
    moved = *inputs, *(inputs[-1:] if row.reads_dst else work.outputs)
    return Contest(
        contenders,
        expected,
        tolerance=row.tolerance,
        share=row.share,
        bytes=sum(array.nbytes for array in moved),
        flops=row.flops(size[0]) if row.flops else 0,
    )
