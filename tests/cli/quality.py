"""The reductions and the score by which super-resolution is judged.

Frames are uint8 [count, y, x, channel]. `align` is the command's: low-resolution pixel i lies on
scale * i + (scale - 1) / 2 for "center", and on scale * i for "corner".
"""

import math

import numpy as np

BORDER = 8  # Pixels left out of the score on each side.
END_FRAMES = 2  # Frames left out at each end.


def keys_cubic(distance):
    t = np.abs(distance)
    near, far = 1.5 * t**3 - 2.5 * t**2 + 1, -0.5 * t**3 + 2.5 * t**2 - 4 * t + 2
    return np.select([t <= 1, t < 2], [near, far])


def resample(frames, positions, kernel, radius):
    """Samples both axes at positions(length), with mirrored edges (cba|abc)."""
    values = frames.astype(float)
    for axis in (1, 2):
        length = values.shape[axis]
        places = np.arange(-radius, length + radius)
        weights = kernel(positions(length)[:, None] - places)
        mirrored = np.pad(np.eye(length), ((radius, radius), (0, 0)), "symmetric")
        matrix = weights @ mirrored / weights.sum(axis=1, keepdims=True)
        values = np.moveaxis(np.tensordot(matrix, values, (1, axis)), 0, axis)
    return np.floor(values + 0.5).clip(0, 255).astype(np.uint8)


def origin(scale, align):
    return (scale - 1) / 2 if align == "center" else 0


def reduce_centred(frames, scale, kernel):
    """On the "center" grid. The kernel takes distances in the large frames' pixels."""
    return resample(
        frames,
        lambda length: scale * np.arange(length // scale) + origin(scale, "center"),
        kernel,
        2 * scale,
    )


def reduce_bicubic(frames, scale):
    """Antialiased, as MATLAB's imresize."""
    return reduce_centred(frames, scale, lambda distance: keys_cubic(distance / scale))


def reduce_gaussian(frames, scale):
    """A blur of sigma 0.4 * scale, then every scale-th pixel: the "corner" grid."""
    sigma, radius = 0.4 * scale, math.ceil(1.5 * scale)
    return resample(
        frames,
        lambda length: scale * np.arange(length // scale),
        lambda distance: np.exp(-0.5 * (distance / sigma) ** 2) * (np.abs(distance) <= radius),
        radius,
    )


def enlarge_bicubic(frames, scale, align="center"):
    return resample(
        frames,
        lambda length: (np.arange(length * scale) - origin(scale, align)) / scale,
        keys_cubic,
        3,
    )


def luma_psnr(truth, frames):
    """In dB for each frame, on unrounded BT.601 Y. Frames are grey or RGB."""
    error = (truth.astype(float) - frames)[:, BORDER:-BORDER, BORDER:-BORDER]
    weights = [65.481, 128.553, 24.966] if error.shape[3] == 3 else [219]
    luma_error = error @ np.array(weights) / 255
    return 10 * np.log10(255**2 / np.mean(luma_error**2, axis=(1, 2)))


def gains(truth, reduced, result, align):
    """Each frame's PSNR over that of bicubic enlargement."""
    scale = truth.shape[1] // reduced.shape[1]
    return luma_psnr(truth, result) - luma_psnr(truth, enlarge_bicubic(reduced, scale, align))


def mean_gain(frame_gains):
    return frame_gains[END_FRAMES:-END_FRAMES].mean()
