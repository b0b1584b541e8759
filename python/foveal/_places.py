"""Where pixels live, for the tools that move them."""

from foveal._core import Image
from foveal._interop import cuda_device_of


def device_of(pixels: object) -> str | None:
    """None for an array in host memory, which may go to any device."""
    return pixels.device if isinstance(pixels, Image) else cuda_device_of(pixels)
