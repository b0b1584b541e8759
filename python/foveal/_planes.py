"""Arrays with channels first, as the library sees them: a batch of images of one channel."""

from typing import Any


def as_batch(array: Any, shape: tuple[int, ...]) -> object:  # noqa: ANN401
    """A view of dst, which must have this shape: (C, H, W) or (N, C, H, W)."""
    if not hasattr(array, "reshape"):
        raise TypeError(f"dst: must be an array or a foveal.Image, not {type(array).__name__}")
    if tuple(array.shape) != shape:
        raise ValueError(f"dst: has shape {tuple(array.shape)}, but must have {shape}")
    if len(shape) == 4 and shape[0] > 1 and shape[1] > 1:
        strides = array.stride() if hasattr(array, "stride") else array.strides
        if strides[0] != shape[1] * strides[1]:  # Reshaping would then make a copy.
            raise ValueError("dst: its planes must be evenly spaced, from image to image too")
    return array.reshape(-1, *shape[-2:], 1)
