"""Super-resolution and detection on many workers, through Ray.

Work is cut into ranges of frames or pictures. Ray places them, and redoes a dead worker's.
"""

try:
    import av  # noqa: F401
    import ray  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"foveal.distributed needs {error.name}: pip install 'foveal[ray]'", name=error.name
    ) from None

from foveal.distributed._cluster import cluster
from foveal.distributed._detect import Detections, detect
from foveal.distributed._superres import Summary, superres

__all__ = ["Detections", "Summary", "cluster", "detect", "superres"]
