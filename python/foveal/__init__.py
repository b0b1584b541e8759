"""Computer vision and video super-resolution on CPU SIMD, CUDA and OpenCL.

Work runs where its inputs live: NumPy arrays on the CPU, an Image on its device.
The functions that cv2 also has are in foveal.cv.
"""

from foveal import cv
from foveal._core import (
    Image,
    UnavailableError,
    __version__,
    convert,
    device_info,
    devices,
    dot,
    flow_dis,
    matmul,
    preprocess,
    set_threads,
    set_to,
    synchronize,
    threads,
    upload,
)
from foveal._detector import Detector
from foveal._fuse import fuse
from foveal._matcher import Matcher
from foveal._superres import superres

__all__ = [
    "Detector",
    "Image",
    "Matcher",
    "UnavailableError",
    "__version__",
    "convert",
    "cv",
    "device_info",
    "devices",
    "dot",
    "flow_dis",
    "fuse",
    "matmul",
    "preprocess",
    "set_threads",
    "set_to",
    "superres",
    "synchronize",
    "threads",
    "upload",
]
