"""Timing calls beside each other."""

import itertools
import statistics
import time
from collections.abc import Callable, Sequence

Call = Callable[[], object]


def microseconds(
    contenders: Sequence[Sequence[Call]],
    wait: Call = lambda: None,
    seconds: float = 0.02,
    rounds: int = 7,
) -> list[float]:
    """The median time of a call, for each contender. They take turns, so noise hits all alike.

    A contender is the same call on several sets of inputs, which it goes through in a cycle so that
    no cache holds them. `wait` blocks until the calls' work is done.
    """

    def time_calls(calls: Sequence[Call], count: int) -> float:
        wait()
        start = time.perf_counter()
        for call in itertools.islice(itertools.cycle(calls), count):
            call()
        wait()
        return (time.perf_counter() - start) / count

    counts = []
    for calls in contenders:
        time_calls(calls, 1)  # Compiles kernels.
        is_slow = time_calls(calls, 1) > seconds  # Then no cache matters.
        counts.append(
            1 if is_slow else max(len(calls), int(seconds / time_calls(calls, len(calls))))
        )
    times = [
        [time_calls(*pair) for pair in zip(contenders, counts, strict=True)] for _ in range(rounds)
    ]
    return [1e6 * statistics.median(column) for column in zip(*times, strict=True)]
