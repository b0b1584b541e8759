"""Starting or joining Ray, and running tasks on it."""

import logging
import operator
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, get_args
from unittest.mock import patch

import ray

from foveal import _core

Device: TypeAlias = Literal["auto", "cpu", "cuda"]
Progress: TypeAlias = Callable[[int, int], object]
_Part = TypeVar("_Part")
_Result = TypeVar("_Result")

_CPUS_FOR_A_WORKER = 4


@contextmanager
def cluster(address: str | None = None) -> Iterator[None]:
    """Keep one Ray for all the calls in a `with` block.

    That is the one that the program has joined already, or else the one at `address` or
    RAY_ADDRESS, or else a new instance that serves only this machine and ends with the block.
    """
    if ray.is_initialized():
        if address is not None:
            raise ValueError("address: cannot be joined, as this process is in a cluster already")
        yield
        return
    address = address or os.environ.get("RAY_ADDRESS") or "local"
    try:
        if address == "local":
            _start_local()
        else:
            ray.init(address)
        yield
    finally:
        ray.shutdown()


def _start_local() -> None:
    gpus = sum(name.startswith("cuda") for name in _core.devices())
    quiet = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        # Without clusters, Ray listens on loopback alone and looks for no route to the internet.
        # Its other processes read that from the environment, and this one did so on import.
        patch.dict(os.environ, quiet),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # With the dashboard and statistics off, this server's only deed is to ask the clouds'
        # metadata addresses where it runs. No option turns it off.
        patch("ray._private.node.Node.start_api_server"),
    ):
        ray.init(
            "local",
            num_cpus=_core.threads(),
            num_gpus=gpus,
            resources={"TPU": 0},  # Ray would ask the metadata server about any that it found.
            include_dashboard=False,
            logging_level=logging.WARNING,
        )


def check_count(name: str, count: int) -> int:
    if operator.index(count) < 1:
        raise ValueError(f"{name}: {count} is not 1 or more")
    return operator.index(count)


class Share(NamedTuple):
    """What one worker has."""

    device: str
    threads: int


class Crew:
    """The workers that a call asks for."""

    def __init__(self, device: Device, workers: int | None, progress: Progress | None) -> None:
        if device not in get_args(Device):
            raise ValueError(f"device: {device!r} is not auto, cpu or cuda; Ray picks the GPU")
        self._device = device
        self._workers = None if workers is None else check_count("workers", workers)
        self._progress = progress

    def share(self, nodes: Sequence[tuple[int, int]]) -> Share:
        """`nodes` has each machine's numbers of CPUs and GPUs."""
        beside_a_gpu = [cpus // gpus for cpus, gpus in nodes if gpus]
        if beside_a_gpu and self._device != "cpu":
            return Share("cuda", max(min(beside_a_gpu), 1))
        if self._device == "cuda":
            raise _core.UnavailableError("device: is cuda, but Ray has no GPU")
        counts = [cpus for cpus, _ in nodes]
        workers = self._workers or max(sum(counts) // _CPUS_FOR_A_WORKER, 1)
        sizes = range(1, max(counts) + 1)
        fitting = (size for size in sizes if sum(cpus // size for cpus in counts) >= workers)
        return Share("cpu", max(fitting, default=1))

    def run(self, work: Callable[[_Part, str], _Result], parts: Sequence[_Part]) -> list[_Result]:
        """work(part, device) for each part."""
        with cluster():
            nodes = ray.nodes()  # type: ignore[no-untyped-call]
            resources = [node["Resources"] for node in nodes if node["Alive"]]
            share = self.share([(int(r.get("CPU", 0)), int(r.get("GPU", 0))) for r in resources])
            # A GPU's threads are not reserved, since a machine may have more GPUs than CPUs.
            needs = (0, 1) if share.device == "cuda" else (share.threads, 0)
            task: Any = ray.remote(_work_on).options(num_cpus=needs[0], num_gpus=needs[1])
            shared_work = ray.put(work)
            return self._gather(lambda part: task.remote(shared_work, part, share), parts)

    def _gather(self, submit: Callable[[_Part], Any], parts: Sequence[_Part]) -> list[Any]:
        waiting = enumerate(parts)
        running: dict[Any, int] = {}
        results: list[Any] = [None] * len(parts)
        try:
            for done in range(1, len(parts) + 1):
                for index, part in islice(waiting, (self._workers or len(parts)) - len(running)):
                    running[submit(part)] = index
                (finished,), _ = ray.wait(list(running))
                results[running.pop(finished)] = ray.get(finished)
                if self._progress:
                    self._progress(done, len(parts))
        except ray.exceptions.RayTaskError as error:
            raise error.cause from error
        finally:
            # On a cluster that outlives the call, they would go on writing.
            for task in running:
                ray.cancel(task, force=True)
            ray.wait(list(running), num_returns=len(running))
        return results


def _work_on(work: Callable[[_Part, str], _Result], part: _Part, share: Share) -> _Result:
    _core.set_threads(share.threads)
    return work(part, share.device)
