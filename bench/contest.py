"""One piece of work, done by Foveal and by each peer: first compared, then timed in turns."""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cv2
import numpy as np
from places import Places, to_host
from timing import Bind, take_turn

OURS, OURS_NEW = "Foveal", "Foveal, new result"
CHECKED = -1  # The number of the set whose result is compared.
LONG_SECONDS = 1  # A call that takes longer on the CPU needs no warming up.
MOST_SECONDS = 0.25  # That a contender's rounds may take, past the first.
FAR_BEHIND = 3  # A peer that takes this many times the best one's time is not timed again.


class DisagreementError(Exception):
    pass


@dataclass(frozen=True)
class Contender:
    bind: Bind
    answer: Callable[[Any], Any] | None = to_host  # Of a call's result. None if it has no like.
    allocates: bool = False  # Cannot write into a given image, so it is set beside OURS_NEW.


@dataclass(frozen=True)
class Contest:
    contenders: dict[str, Contender]
    expected: Any = None  # The reference's answer, which ours must match.
    reference: str = ""  # Or a contender that gives it.
    tolerance: float = 0  # Beyond rounding.
    share: float = 1  # Of the elements, which must be within the tolerance.
    bytes: int = 0  # That its inputs and outputs hold.
    flops: int = 0  # Counted as f32's.


@dataclass
class Outcome:
    microseconds: float = 0
    ratios: dict[str, float] = field(default_factory=dict)  # Each peer's time over ours.
    differing: list[str] = field(default_factory=list)  # Peers whose answers are not ours.
    limit: float | None = None  # The machine's least time over ours.


class Comparison(NamedTuple):
    differing: list[str]  # Peers whose answers are not ours.
    seconds: dict[str, float]  # That each contender's first call took.


def share_within(expected: Any, got: Any, tolerance: float, step: int = 1) -> float:
    """Of the elements in every `step`th row. Integers may be 1 further off, and floats 0.001."""
    if isinstance(expected, tuple):
        got = got if isinstance(got, tuple) else (got,)
        got += (0,) * (len(expected) - len(got))  # As cv2 gives four numbers for any channels.
        if len(got) != len(expected):
            return 0
        return min(share_within(*pair, tolerance, step) for pair in zip(expected, got, strict=True))
    expected, got = (np.atleast_1d(np.squeeze(each))[::step] for each in (expected, got))
    if expected.shape != got.shape:
        return 0
    if np.array_equal(expected, got):
        return 1
    allowed = tolerance + (1 if expected.dtype.kind in "ui" else 1e-3)
    if expected.dtype == got.dtype == np.uint8 and expected.ndim > 1:  # Ten times as fast.
        return 1 - np.count_nonzero(cv2.absdiff(expected, got) > allowed) / got.size
    wide = np.result_type(expected, got, np.float32)
    errors = np.abs(np.subtract(expected, got, dtype=wide))
    if errors.max() <= allowed:
        return 1
    return np.count_nonzero(errors <= allowed + 1e-4 * np.abs(expected, dtype=wide)) / got.size


def compare(contest: Contest) -> Comparison:
    """Our answer must match the reference's.

    Peers other than the reference have borders and rounding of their own, so they pass with 90% of
    their elements within 2 levels, or 0.02 for floats.
    """
    answers, seconds = {}, {}
    for name, contender in contest.contenders.items():
        call = contender.bind(CHECKED)
        start = time.perf_counter()
        result = call()
        seconds[name] = time.perf_counter() - start
        answers[name] = contender.answer(result) if contender.answer else None

    ours = answers.pop(OURS)
    answers.pop(OURS_NEW, None)
    expected = answers.pop(contest.reference) if contest.reference else contest.expected
    if expected is not None:
        share = share_within(expected, ours, contest.tolerance)
        if share < contest.share:
            raise DisagreementError(f"{100 * (1 - share):.2g}% of the result is not as expected")
    is_integer = np.asarray(ours[0] if isinstance(ours, tuple) else ours).dtype.kind in "ui"
    loose = contest.tolerance + (1 if is_integer else 0.02)
    differing = [
        name
        for name, theirs in answers.items()
        if theirs is None or share_within(ours, theirs, loose, step=7) < 0.9
    ]
    return Comparison(differing, seconds)


def time_in_turns(
    contenders: dict[str, Contender], places: Places, rounds: int, known: dict[str, float]
) -> dict[str, float]:
    """Seconds a call in each contender's best turn, since other work only ever adds time.

    `known` has the times of calls that are too long to repeat.
    """
    samples = {name: [seconds] for name, seconds in known.items()}
    estimates = dict(known)
    running = [name for name in contenders if name not in known]
    for name in running:
        estimates[name] = take_turn(contenders[name].bind, places, math.inf)
        samples[name] = [estimates[name]] if estimates[name] > 0.01 else []

    def goes_on(name: str) -> bool:
        if name == OURS_NEW:
            return not samples[name] or any(contenders[x].allocates and goes_on(x) for x in running)
        if not samples[name]:
            return True
        best = min((t for x, t in estimates.items() if x not in (OURS, OURS_NEW)), default=math.inf)
        is_far_behind = name != OURS and estimates[name] > FAR_BEHIND * best
        return not is_far_behind and sum(samples[name][1:]) < MOST_SECONDS

    for _, name in itertools.product(range(rounds), running):
        if len(samples[name]) < rounds and goes_on(name):
            samples[name].append(take_turn(contenders[name].bind, places, estimates[name]))
            estimates[name] = min(samples[name])
    return {name: min(each) for name, each in samples.items()}


def hold(contest: Contest, compared: Comparison, places: Places, rounds: int) -> Outcome:
    differing, first = compared
    if not rounds:
        return Outcome(differing=differing)
    known = {
        name: seconds for name, seconds in first.items() if places.on_cpu and seconds > LONG_SECONDS
    }
    seconds = time_in_turns(contest.contenders, places, rounds, known)
    ours = seconds.pop(OURS)
    ours_new = seconds.pop(OURS_NEW, ours)
    ratios = {
        name: theirs / (ours_new if contest.contenders[name].allocates else ours)
        for name, theirs in seconds.items()
    }
    return Outcome(1e6 * ours, ratios, differing)
