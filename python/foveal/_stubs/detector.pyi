from foveal._stubs.kinds import _Pixels

# The steps of foveal.Detector.
def cascade_load(path: bytes | None) -> tuple[object, float, tuple[float, float]]: ...
def detector_create(model: object, device: str) -> object: ...
def detector_run(
    detector: object,
    image: _Pixels,
    threshold: float,
    min_height: float | None,
    max_height: float | None,
    roi: _Pixels | None,
    order: str,
    keep_overlaps: bool,
    whole_windows: bool,
) -> tuple[bytes, int]: ...
