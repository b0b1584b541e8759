"""One row after another, in two steps: several jobs can prepare at once, and then time in turns."""

import argparse
import gc
from dataclasses import replace
from typing import NamedTuple

import cv2
from board import Key
from clips import parse_size
from contest import OURS, OURS_NEW, Comparison, Contest, Outcome, compare, hold
from limits import limit_seconds
from operations import contest_of
from places import Places, find_places, installed
from rows import SHAPES, Materials, Tool, select

import foveal

MODULES = "cv2", "numpy", "torch", "faiss", "pyvips", "kornia_rs"


class Cost(NamedTuple):
    bytes: int
    flops: int


class Job:
    def __init__(self, options: argparse.Namespace) -> None:
        foveal.set_threads(options.threads)
        self.options = options
        self.places: Places = find_places(options.device)
        self.prepared: tuple[Contest, Comparison] | None = None

    def describe(self) -> str:
        versions = (f"{name} {each.__version__}" for name in MODULES if (each := installed(name)))
        device = foveal.device_info(self.places.device)["description"]
        return f"{device}, {foveal.threads()} threads. {', '.join(versions)}."

    def make_contest(self, key: Key) -> Contest:
        options = self.options
        family, row = next(x[1:] for x in select([key.family], "") if x[2].label == key.label)
        size = SHAPES.get(key.shape) or parse_size(key.shape)
        if isinstance(row, Tool):
            materials = Materials(options.clip, options.model, options.out)
            contest = row.contest(size, self.places, materials)
        else:
            contest = contest_of(family, row, size, key.shape == "view", self.places)
        contenders = contest.contenders
        wanted = {name: each for name, each in contenders.items() if name in options.peers}
        ours = [OURS, OURS_NEW] if any(each.allocates for each in wanted.values()) else [OURS]
        wanted |= {x: each for x, each in contenders.items() if x in (*ours, contest.reference)}
        return replace(contest, contenders=wanted)

    def prepare(self, key: Key) -> Cost:
        """Makes the inputs, compiles every library's kernels and compares the results."""
        self.prepared = None
        if not self.places.on_cpu:  # The jobs share the device's memory.
            gc.collect()
        if self.places.tensors:
            installed("torch").cuda.empty_cache()
        try:
            contest = self.make_contest(key)
            self.prepared = contest, compare(contest)
        except cv2.error as error:  # It cannot be sent to another process.
            raise RuntimeError(str(error)) from None
        self.places.wait()
        return Cost(contest.bytes, contest.flops)

    def time(self) -> Outcome:
        assert self.prepared
        return hold(*self.prepared, self.places, self.options.rounds)

    def limit_seconds(self, cost: Cost) -> float:
        return limit_seconds(*cost, self.places)


_job: Job


def start(options: argparse.Namespace) -> None:
    """Of an executor's only worker."""
    global _job
    _job = Job(options)


def call(method: str, *arguments: object) -> object:
    return getattr(_job, method)(*arguments)
