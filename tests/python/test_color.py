import re

import cv2
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from foveal import cv

NAMES = [name[6:] for name in vars(cv) if name.startswith("COLOR_")]
CODES = {getattr(cv2, f"COLOR_{name}"): name.upper().replace("YCRCB", "YCR_CB") for name in NAMES}
SPECTRUM = np.arange(0, 1 << 24, 61, dtype="<u4")[: 512 * 512].view("u1").reshape(512, 512, 4)


def is_video(name):
    return bool(re.search(r"420|NV\d|YV12|IYUV", name))


def depths_of(name):
    if is_video(name):
        return ["uint8"]
    return ["uint8", "float32"] + ([] if re.search("HSV|HLS|LAB|LUV", name) else ["uint16"])


def source_for(name, dtype, noise):
    """Whole vectors, since cv2's own results change in a row's tail."""
    start, end = re.split(r"(?<!4)2", name, maxsplit=1)
    if start == "GRAY" or (is_video(name) and start.startswith("YUV")):
        return noise((54, 128), dtype)
    channels = 4 if start in ("BGRA", "RGBA") else 3
    if dtype == "uint8":
        return SPECTRUM[..., :channels].copy()
    colors = noise((36, 128, channels), "uint16")
    if dtype == "uint16":
        return colors
    colors = colors / np.float32(65535)
    if re.fullmatch("L?(BGR|RGB)A?", start):
        return colors
    return cv2.cvtColor(colors, getattr(cv2, f"COLOR_{end.removesuffix('_FULL')}2{start}"))


def tolerance_of(name, expected):
    if expected.dtype.kind == "f":
        return 3e-7 * abs(expected).max() if re.search("GRAY|YCR|YUV|HSV2|HLS2", name) else 0
    return 1 if re.search("HSV2|HLS2|2HLS_FULL", name) else 0  # The last is IPP's own.


def assert_matches(got, expected, name):
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    assert cv2.norm(got, expected, cv2.NORM_INF) <= tolerance_of(name, expected)


@pytest.mark.parametrize(
    ("code", "dtype"),
    [pytest.param(c, d, id=f"{name}-{d}") for c, name in CODES.items() for d in depths_of(name)],
)
def test_every_code_matches_cv2(noise, code, dtype):
    src = source_for(CODES[code], dtype, noise)
    assert_matches(cv.cvtColor(src, code), cv2.cvtColor(src, code), CODES[code])


@pytest.mark.parametrize("name", ["BGR2Lab", "Lab2BGR", "BGR2HSV"])
def test_every_color_matches_cv2(name):
    src = np.arange(1 << 24, dtype="<u4").view("u1").reshape(4096, 4096, 4)[..., :3].copy()
    code = getattr(cv, f"COLOR_{name}")
    assert np.array_equal(cv.cvtColor(src, code), cv2.cvtColor(src, code))


@pytest.mark.parametrize("name", ["BGR2GRAY", "YUV2RGB_I420"])
def test_results_stay_on_the_device(place, noise, name):
    src, code = source_for(name, "uint8", noise), getattr(cv, f"COLOR_{name}")
    assert_matches(place.get(cv.cvtColor(place.put(src), code)), cv2.cvtColor(src, code), name)


@pytest.mark.parametrize("name", ["YUV2BGR_NV12", "YUV2RGBA_NV21"])
def test_two_planes_match_cv2(noise, name):
    luma, chroma = noise((18, 80))[:, 3:73], noise((9, 35, 2))
    code = getattr(cv, f"COLOR_{name}")
    expected = cv2.cvtColorTwoPlane(luma.copy(), chroma, code)
    assert_array_equal(cv.cvtColorTwoPlane(luma, chroma, code), expected, strict=True)


def test_planar_video_may_be_a_view_with_a_row_shared_by_u_and_v(noise):
    frame = noise((15, 90))[:, 7:77]
    expected = cv2.cvtColor(frame.copy(), cv2.COLOR_YUV2BGR_YV12)
    assert_array_equal(cv.cvtColor(frame, cv.COLOR_YUV2BGR_YV12), expected)


@pytest.mark.parametrize("dstCn", [0, 3, 4])
@pytest.mark.parametrize(
    "name", ["BGR2RGB", "BGR2BGRA", "BGR2HSV", "GRAY2BGR", "GRAY2BGRA", "LAB2BGR", "YUV2BGRA_NV12"]
)
def test_dstCn_means_what_it_does_to_cv2(noise, name, dstCn):
    src, code = source_for(name, "uint8", noise), getattr(cv, f"COLOR_{name}")
    assert_matches(cv.cvtColor(src, code, dstCn=dstCn), cv2.cvtColor(src, code, dstCn=dstCn), name)


@pytest.mark.parametrize("name", ["BGR2RGB", "BGR2BGRA", "BGR2GRAY", "BGR2Lab", "BGR2YUV_I420"])
def test_a_code_for_three_channels_takes_four(noise, name):
    src, code = noise((6, 10, 4)), getattr(cv, f"COLOR_{name}")
    assert_array_equal(cv.cvtColor(src, code), cv2.cvtColor(src, code), strict=True)


def test_dst_may_be_src(noise):
    image = noise((31, 203, 3))
    expected = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
    assert cv.cvtColor(image, cv.COLOR_BGR2HSV, image) is image
    assert_array_equal(image, expected)


def test_a_batch_is_converted_image_by_image(noise):
    images = noise((3, 10, 22, 3))
    expected = [cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420) for image in images]
    assert_array_equal(cv.cvtColor(images, cv.COLOR_RGB2YUV_I420)[..., 0], expected)


@pytest.mark.parametrize(
    ("shape", "code", "error", "message"),
    [
        ((4, 4), cv2.COLOR_BGR2GRAY, ValueError, "src: has 1 channel, but BGR has 3 or 4"),
        ((4, 4, 3), cv2.COLOR_GRAY2BGR, ValueError, "src: has 3 channels, but GRAY has 1"),
        ((5, 4, 3), cv2.COLOR_BGR2YUV_I420, ValueError, "src: is 4x5, but 4:2:0"),
        ((6, 5), cv2.COLOR_YUV2BGR_NV12, ValueError, "src: is 5x6, but 4:2:0"),
        ((1, 4), cv2.COLOR_YUV2GRAY_420, ValueError, "src: is 4x1, but 4:2:0"),
        ((4, 4), cv2.COLOR_BayerBG2BGR, NotImplementedError, "code: Foveal does not implement"),
        ((4, 4), -1, NotImplementedError, "code: Foveal does not implement"),
        ((4, 4), 1000, NotImplementedError, "code: Foveal does not implement"),
    ],
)
def test_bad_arguments_are_named(noise, shape, code, error, message):
    with pytest.raises(error, match=message):
        cv.cvtColor(noise(shape), code)


def test_bad_options_and_planes_are_named(noise):
    with pytest.raises(ValueError, match="dstCn: is 2"):
        cv.cvtColor(noise((4, 4, 3)), cv.COLOR_HSV2BGR, dstCn=2)
    with pytest.raises(ValueError, match="src2: is 3x2, but must be 2x2"):
        cv.cvtColorTwoPlane(noise((4, 4)), noise((2, 3, 2)), cv.COLOR_YUV2BGR_NV12)
    with pytest.raises(ValueError, match="code: must be one from NV12"):
        cv.cvtColorTwoPlane(noise((4, 4)), noise((2, 2, 2)), cv.COLOR_YUV2BGR_I420)
