"""The options of foveal.superres's opencv preset."""

from collections.abc import Callable, Mapping
from typing import Any

from foveal import _core

# In the order that _core.superres_create_opencv takes them.
_METHOD = {
    "iterations": 180,
    "tau": 1.3,
    "lambda_": 0.03,
    "alpha": 0.7,
    "kernel_size": 7,
    "blur_kernel_size": 5,
    "blur_sigma": 0.0,
    "temporal_area_radius": 4,
}
_FARNEBACK = {
    "pyr_scale": 0.5,
    "levels": 5,
    "winsize": 13,
    "iterations": 10,
    "poly_n": 5,
    "poly_sigma": 1.1,
    "flags": 0,
}

FlowFunction = Callable[[Any, Any], Any]
OpticalFlow = FlowFunction | Mapping[str, float]


def _values(defaults: Mapping[str, float], given: Mapping[str, Any]) -> list[Any]:
    for name in given.keys() - defaults.keys():
        raise TypeError(f"{name}: is not one of {', '.join(defaults)}")
    return list({**defaults, **given}.values())


def create(
    device: str,
    span: tuple[int, int],
    scale: int,
    order: str,
    method: Mapping[str, float],
    flow: OpticalFlow | None,
) -> object:
    if not (flow is None or callable(flow) or isinstance(flow, Mapping)):
        raise TypeError("optical_flow: is neither a function nor a mapping of Farnebäck's options")
    farneback = _values(_FARNEBACK, flow if isinstance(flow, Mapping) else {})
    return _core.superres_create_opencv(
        device, *span, scale, order, *_values(_METHOD, method), *farneback
    )


class FlowSource:
    """Calls the caller's flow function, if any, both ways between each frame and the one before."""

    def __init__(self, flow: OpticalFlow | None) -> None:
        self._function = flow if callable(flow) else None
        self._before: Any = None

    def with_flows(self, frame: Any) -> tuple[Any, ...]:  # noqa: ANN401
        """The frame, and then its forward and backward flow if there are any."""
        if self._function is None:
            return (frame,)
        # Copies, because a source, and the function too, may reuse its array.
        before, self._before = self._before, _core.convert(frame, "uint8")
        if before is None:
            return (frame,)
        forward = _core.convert(self._flow(before, frame), "float32")
        return frame, forward, _core.convert(self._flow(frame, before), "float32")

    def _flow(self, a: object, b: object) -> Any:  # noqa: ANN401
        flow = self._function and self._function(a, b)
        if flow is None:
            raise TypeError("optical_flow: returned None")
        return flow
