"""Timing calls beside each other."""

import itertools
import threading
import time
from collections.abc import Callable
from pathlib import Path

from places import Places

Call = Callable[[], object]
Bind = Callable[[int], Call]  # Gives the call on the set of inputs that has this number.

TURN_SECONDS = 0.003
LEAD_SECONDS = 0.002
LONGEST_SPIN_SECONDS = 0.3

_sets = itertools.count()  # Shared, so that no contender finds what the last one read in a cache.


def other_threads_run() -> bool:
    me = str(threading.get_native_id())
    for task in Path("/proc/self/task").iterdir():
        try:
            if task.name != me and (task / "stat").read_bytes().rpartition(b")")[2][1] == ord("R"):
                return True
        except OSError:  # The thread has ended.
            continue
    return False


def let_threads_rest() -> None:
    """A pool's threads spin on after a call, and would take cores from the next contender."""
    deadline = time.perf_counter() + LONGEST_SPIN_SECONDS
    while other_threads_run() and time.perf_counter() < deadline:
        time.sleep(0.0002)


def seconds_a_call(calls: list[Call], wait: Call) -> float:
    """`wait` blocks until the calls' work is done."""
    wait()
    start = time.perf_counter()
    for call in calls:
        call()
    wait()
    return (time.perf_counter() - start) / len(calls)


def take_turn(bind: Bind, places: Places, estimate: float) -> float:
    """Seconds a call, from as many as fill a turn.

    Short calls get an untimed lead, which wakes their threads and writes back what the last
    contender left in the cache.
    """
    count = max(1, round(TURN_SECONDS / estimate))
    lead = round(LEAD_SECONDS / estimate + 0.2)
    calls = [bind(next(_sets)) for _ in range(lead + count)]
    if places.on_cpu:
        let_threads_rest()
    for call in calls[:lead]:
        call()
    return seconds_a_call(calls[lead:], places.wait)
