"""Computer vision and video super-resolution on CPU SIMD, CUDA and OpenCL.

Work runs where its inputs live: NumPy arrays on the CPU, an Image on its device.
The functions that cv2 also has are in foveal.cv.
"""

from foveal import cv
from foveal._core import (
    Image,
    UnavailableError,
    __version__,
    btv_gradient,
    convert,
    device_info,
    devices,
    dot,
    flow_dis,
    matmul,
    motion_map,
    preprocess,
    set_threads,
    set_to,
    sign_of_difference,
    synchronize,
    threads,
    upload,
    upscale_with_zeros,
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
    "btv_gradient",
    "convert",
    "cv",
    "device_info",
    "devices",
    "dot",
    "flow_dis",
    "fuse",
    "matmul",
    "motion_map",
    "preprocess",
    "set_threads",
    "set_to",
    "sign_of_difference",
    "superres",
    "synchronize",
    "threads",
    "upload",
    "upscale_with_zeros",
]
