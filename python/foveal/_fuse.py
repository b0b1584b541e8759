"""foveal.fuse: a function of pointwise calls, traced once and then run as one pass."""

import functools
import inspect
import sys
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np

from foveal._core import fuse_is_traced, fuse_run, fuse_trace

_Result = TypeVar("_Result")

_MOST_TRACES = 256  # Each new number makes one, so a long run must not keep them all.
_MOST_IN_A_SCALAR = 4


def fuse(function: Callable[..., _Result], *, planar: bool = False) -> Callable[..., _Result]:
    """The function as one pass over its images, with the same bits as its separate calls.

    It may call the pointwise functions of foveal and foveal.cv, and cv.resize on its arguments, and
    return an image, a tuple of images or one reduction. It is called only when its images' dtypes
    or channels, or the values of its other arguments, are new. The fused function also takes dst=,
    an image or a tuple of them. With planar=True, the images that it makes have channels first.
    """
    if not callable(function):
        raise TypeError(f"function: must be callable, not {type(function).__name__}")
    traces: dict[Hashable, object] = {}

    def fused(*args: object, dst: object = None, **keywords: object) -> _Result:
        values = (*args, *keywords.values()) if keywords else args
        key: list[Hashable] = [*keywords]
        images: list[object] = []
        for value in values:
            if type(value) is np.ndarray and value.size > _MOST_IN_A_SCALAR:
                key += (value.dtype, value.shape[-1] if value.ndim > 2 else 1)
                images.append(value)
            elif not fuse_is_traced(value):
                key.append(_describe(value))
                if _is_image(value, values):
                    images.append(value)
            elif dst is not None:
                raise TypeError("dst: cannot be given to a fused function inside another")
            elif planar:
                raise TypeError("planar: cannot be set for a fused function inside another")
            else:
                return function(*args, **keywords)  # It joins the function being traced.

        trace = traces.get(tuple(key))
        if trace is None:
            trace = _trace(function, values, list(keywords), planar)
            if len(traces) >= _MOST_TRACES:
                traces.clear()
            traces[tuple(key)] = trace
        result: _Result = fuse_run(trace, tuple(images), dst)
        return result

    return _Fused(fused, function, planar)


class _Fused(functools.partial[_Result]):
    """Unlike a closure it can be pickled, and unlike a __call__ method it adds no Python frame."""

    def __new__(
        cls, fused: Callable[..., _Result], function: Callable[..., _Result], planar: bool
    ) -> "_Fused[_Result]":
        return super().__new__(cls, fused)

    def __init__(
        self, fused: Callable[..., _Result], function: Callable[..., _Result], planar: bool
    ) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._planar = planar

        # Pickle finds a function by its name, which a decorator takes. This one has another.
        @functools.wraps(function)
        def undecorated(*args: object, **keywords: object) -> _Result:
            return function(*args, **keywords)

        undecorated.__qualname__ += "._undecorated"
        self._undecorated = undecorated

    def __repr__(self) -> str:
        return f"foveal.fuse({self._function!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        named: object = sys.modules.get(self.__module__)
        for part in getattr(self, "__qualname__", "").split("."):
            named = getattr(named, part, None)
        function = self._undecorated if named is self else self._function
        return functools.partial(fuse, planar=self._planar), (function,)


def _is_tiny(value: object) -> bool:
    """Whether it is an array that the bindings may take for a scalar."""
    return isinstance(value, np.ndarray) and value.size <= _MOST_IN_A_SCALAR and value.ndim < 3


def _has_axes(value: object) -> bool:
    return not isinstance(value, type) and bool(getattr(value, "shape", ()))


def _is_image(value: object, among: Sequence[object]) -> bool:
    """A tiny array is an image only if no larger one is beside it."""
    if type(value) in (int, float, tuple) or not _has_axes(value):
        return False
    return not _is_tiny(value) or all(
        _is_tiny(other) or fuse_is_traced(other) or not _has_axes(other) for other in among
    )


def _describe(value: Any) -> Hashable:  # noqa: ANN401
    """All that a trace may depend on. Unlike ==, it tells 1 from 1.0 and 0.0 from -0.0."""
    if type(value) is float:
        return value.hex(), float
    if value is None or isinstance(value, int | str | type | np.dtype):
        return type(value), value
    if isinstance(value, np.generic) or _is_tiny(value):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple | list) and not any(map(_has_axes, value)):
        return type(value), *map(_describe, value)
    if _has_axes(value):
        shape = tuple(value.shape)
        return value.dtype, shape[-1] if len(shape) > 2 else 1, _shape_if_small(shape)
    raise TypeError(
        "a fused function takes images, numbers, strings and tuples of numbers, "
        f"not this {type(value).__name__}"
    )


def _shape_if_small(shape: tuple[int, ...]) -> tuple[int, ...] | None:
    return shape if max(shape) <= _MOST_IN_A_SCALAR else None


def _parameter_names(function: Callable[..., object], count: int) -> list[str]:
    """For messages: the names of the first arguments."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        parameters = []
    names = [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return [names[i] if i < len(names) else f"argument {i + 1}" for i in range(count)]


def _frozen(value: object) -> object:
    """A trace outlives the call, so it must not see later changes to a tiny array."""
    if not isinstance(value, np.ndarray):
        return value
    copy = value.copy()
    copy.flags.writeable = False
    return copy


def _trace(
    function: Callable[..., object], values: Sequence[object], keywords: list[str], planar: bool
) -> object:
    """The last of the values are those of the keywords."""
    positional = len(values) - len(keywords)
    names = _parameter_names(function, positional) + keywords
    places = [i for i, value in enumerate(values) if _is_image(value, values)]

    def call(*traced: object) -> object:
        stand_ins = dict(zip(places, traced, strict=True))
        given = [stand_ins[i] if i in places else _frozen(each) for i, each in enumerate(values)]
        try:
            return function(
                *given[:positional], **dict(zip(keywords, given[positional:], strict=True))
            )
        except TypeError as error:
            error.add_note(
                "foveal.fuse was tracing the function; only pointwise calls can be fused"
            )
            raise

    images = tuple(values[i] for i in places)
    return fuse_trace(call, images, tuple(names[i] for i in places), planar)
