import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal


@pytest.fixture
def pair(scene):
    """Two pictures, the second showing everything 3 pixels right of and 2 above the first."""
    return scene[10:74, 10:106], scene[12:76, 7:103]


def test_finds_a_shift_and_is_the_same_on_every_device(place, pair):
    flow = place.get(foveal.flow_dis(*map(place.put, pair)))
    assert (flow.shape, flow.dtype) == ((64, 96, 2), np.float32)
    assert np.abs(flow[8:-8, 8:-8] - (3, -2)).mean() < 0.1
    assert_array_equal(flow, foveal.flow_dis(*pair))


def test_order_says_which_channel_is_red(pair):
    a, b = (np.dstack([grey, grey // 2, 255 - grey]) for grey in pair)
    flow = foveal.flow_dis(a, b)
    assert_array_equal(foveal.flow_dis(a[..., ::-1], b[..., ::-1], order="rgb"), flow)
    assert not np.array_equal(foveal.flow_dis(a, b, order="rgb"), flow)


def test_errors_use_the_names_that_python_has(pair):
    a, b = pair
    with pytest.raises(ValueError, match=r"^b: is 96x63"):
        foveal.flow_dis(a, b[1:])
    with pytest.raises(TypeError, match=r"^a: is f32"):
        foveal.flow_dis(a.astype("float32"), b)


def test_refuses_inputs_on_two_devices(pair, other_device):
    with pytest.raises(ValueError, match=f"^b: is on {other_device}"):
        foveal.flow_dis(pair[0], foveal.upload(pair[1], other_device))
