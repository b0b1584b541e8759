"""The opencv preset and its steps, beside the same method written with cv2 and NumPy."""

import cv2
import numpy as np
import pytest

import foveal


def btv_gradient(x, kernel_size, alpha):
    r = (kernel_size - 1) // 2
    height, width = x.shape[:2]

    def moved(right, down):
        return x[r + down : height - r + down, r + right : width - r + right]

    gradient = np.zeros_like(x)
    for down in range(r + 1):
        for right in range(r, -down - 1, -1):
            signs = np.sign(moved(0, 0) - moved(right, down))
            signs -= np.sign(moved(-right, -down) - moved(0, 0))
            gradient[r : height - r, r : width - r] += alpha ** (down + abs(right)) * signs
    return gradient


def enlarged(image, scale):
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)


def motion_map(flow, scale):
    motion = enlarged(flow, scale) * scale
    return motion + np.dstack(np.indices(motion.shape[:2], "float32")[::-1])


def farneback(a, b, winsize=13):
    a, b = (cv2.cvtColor(f, cv2.COLOR_BGR2GRAY) if f.ndim == 3 else f for f in (a, b))
    return cv2.calcOpticalFlowFarneback(a, b, None, 0.5, 5, winsize, 10, 5, 1.1, 0)


def btv_l1(
    frames,
    t,
    flow,
    scale=4,
    iterations=180,
    tau=1.3,
    lambda_=0.03,
    alpha=0.7,
    kernel_size=7,
    blur_kernel_size=5,
    blur_sigma=0,
    temporal_area_radius=4,
):
    first = max(t - temporal_area_radius, 0)
    window = range(first, min(first + 2 * temporal_area_radius + 1, len(frames)))
    motions = {t: np.zeros((2, *frames[t].shape[:2], 2), "float32")}
    for k in sorted(window, key=lambda k: abs(k - t))[1:]:
        j = k - np.sign(k - t)
        motions[k] = motions[j] + [flow(frames[k], frames[j]), flow(frames[j], frames[k])]
    maps = {k: [motion_map(motion, scale) for motion in motions[k]] for k in window}

    def blurred(image):
        return cv2.GaussianBlur(image, (blur_kernel_size, blur_kernel_size), blur_sigma)

    x = enlarged(frames[t].astype("float32"), scale)
    for _ in range(iterations):
        step = np.zeros_like(x)
        for k in window:
            seen = blurred(cv2.remap(x, maps[k][0], None, cv2.INTER_NEAREST))
            signs = np.zeros_like(x)
            signs[::scale, ::scale] = np.sign(frames[k] - seen[::scale, ::scale])
            step += cv2.remap(blurred(signs), maps[k][1], None, cv2.INTER_NEAREST)
        x += tau * (step - lambda_ * btv_gradient(x, kernel_size, alpha))
    kept = x[kernel_size:-kernel_size, kernel_size:-kernel_size]
    return np.rint(kept).clip(0, 255).astype("uint8")


@pytest.fixture
def clip(scene):
    """Six colour frames of a scene that turns."""
    colour = np.dstack([scene, scene[::-1], scene[:, ::-1]])
    turns = (cv2.getRotationMatrix2D((20, 30), 1.2 * i, 1) for i in range(6))
    views = (cv2.warpAffine(colour, m, (148, 116), borderMode=cv2.BORDER_REFLECT) for m in turns)
    return [cv2.resize(view, (37, 29), interpolation=cv2.INTER_AREA) for view in views]


def assert_follows_the_method(results, frames, flow, **options):
    assert len(results) == len(frames)
    for t, result in enumerate(results):
        expected = btv_l1(frames, t, flow, **options)
        assert result.shape == expected.shape
        assert cv2.norm(result, expected, cv2.NORM_INF) <= 1
        assert cv2.PSNR(result, expected) > 58


def test_the_callers_flow_gives_the_methods_result(device, clip):
    options = {"iterations": 10, "temporal_area_radius": 2}
    results = foveal.superres(
        clip, preset="opencv", device=device, optical_flow=farneback, **options
    )
    assert_follows_the_method(list(results), clip, farneback, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"scale": 2, "blur_kernel_size": 9, "blur_sigma": 1.4, "kernel_size": 3, "tau": 2},
        {"scale": 3, "blur_kernel_size": 11, "kernel_size": 10, "alpha": 0.5, "lambda_": 0.1},
        {"scale": 5, "blur_kernel_size": 3, "lambda_": 0, "temporal_area_radius": 1},
        {"blur_kernel_size": 1, "alpha": 0, "temporal_area_radius": 9},
        {"temporal_area_radius": 0, "kernel_size": 1, "blur_kernel_size": 7},
    ],
    ids=str,
)
def test_each_option_means_what_it_does_in_opencv(clip, options):
    grey = [frame[..., 1].copy() for frame in clip]
    options = {"iterations": 4, **options}
    results = foveal.superres(
        grey, preset="opencv", device="cpu", optical_flow=farneback, **options
    )
    assert_follows_the_method(list(results), grey, farneback, **options)


def test_the_first_estimate_breaks_ties_as_opencv_does(clip):
    # Where the picture is nearly flat, a large prior shows any last bit that differs.
    frames = [clip[0] // 32 + 200]
    options = {"iterations": 1, "temporal_area_radius": 0, "lambda_": 1}
    used_ipp = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(False)
    try:
        results = foveal.superres(frames, preset="opencv", device="cpu", **options)
        assert_follows_the_method(list(results), frames, farneback, **options)
    finally:
        cv2.ipp.setUseIPP(used_ipp)


def test_the_defaults_with_our_own_flow_are_within_40_db(clip):
    result = next(foveal.superres(clip, preset="opencv", device="cpu"))
    assert cv2.PSNR(result, btv_l1(clip, 0, farneback)) > 40


def test_farnebacks_options_and_the_channel_order_reach_the_flow(clip):
    def run(frames, **options):
        return next(foveal.superres(frames, preset="opencv", device="cpu", iterations=9, **options))

    def flow(a, b):
        a, b = (cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in (a, b))
        return foveal.cv.calcOpticalFlowFarneback(a, b, None, 0.5, 5, 7, 10, 5, 1.1, 0)

    rgb = [frame[..., ::-1] for frame in clip]
    result = run(rgb, order="rgb", optical_flow={"winsize": 7})
    np.testing.assert_array_equal(result[..., ::-1], run(clip, optical_flow=flow))


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"iterations": 0}, ValueError, "iterations"),
        ({"lambda_": -1}, ValueError, "lambda_"),
        ({"blur_kernel_size": 4}, ValueError, "blur_kernel_size"),
        ({"blur": 1.5}, ValueError, "blur_sigma"),
        ({"radius": 2}, TypeError, "radius"),
        ({"optical_flow": "tvl1"}, TypeError, "optical_flow"),
        ({"optical_flow": lambda *_: None}, TypeError, "optical_flow"),
        ({"optical_flow": lambda a, _: a}, ValueError, "forward"),
        ({"preset": "fast", "tau": 1}, TypeError, "tau"),
    ],
)
def test_bad_options_are_named(clip, options, error, message):
    with pytest.raises(error, match=message):
        next(foveal.superres(clip, **{"preset": "opencv", "device": "cpu", **options}))


def test_the_steps_match_numpy(place, noise):
    a, b = (noise((21, 35, 3), "float32").round(-2) for _ in range(2))
    flow = noise((9, 11, 2), "float32") / 100
    spread = np.zeros((63, 105, 3), "float32")
    spread[::3, ::3] = a
    for ours, expected, tolerance in [
        (foveal.sign_of_difference(place.put(a), place.put(b)), np.sign(a - b), 0),
        (foveal.upscale_with_zeros(place.put(a), 3), spread, 0),
        (foveal.btv_gradient(place.put(a)), btv_gradient(a, 7, 0.7), 1e-5),
        (foveal.motion_map(place.put(flow), 4), motion_map(flow, 4), 1e-4),
    ]:
        np.testing.assert_allclose(place.get(ours), expected, rtol=0, atol=tolerance)
