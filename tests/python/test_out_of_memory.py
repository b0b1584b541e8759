"""Each of the interpreter's allocations fails in turn. The C tests do that to the library's."""

import itertools
import re
import sys

import numpy as np
import pytest

import foveal
from foveal import cv

testcapi = pytest.importorskip("_testcapi", reason="this Python lacks its test module")

IN_C = {
    "add": lambda a: cv.add(a, (1, 2, 3, 4)),
    "blur": lambda a: cv.sepFilter2D(a, -1, [0.5, 0.5], [1.0]),
    "split": lambda a: cv.merge(cv.split(a)),
    "minMaxLoc": lambda a: cv.minMaxLoc(a[..., 0]),
    "meanStdDev": cv.meanStdDev,
    "threshold": lambda a: cv.threshold(a, 9, 255, cv.THRESH_BINARY),
    "warp": lambda a: cv.warpAffine(a, cv.getRotationMatrix2D((1, 2), 30, 1), (8, 8)),
    "pyramid": lambda a: cv.buildPyramid(a, 2),
    "integral": cv.integral2,
    "image": lambda a: np.from_dlpack(foveal.upload(a, "cpu")[2:9, 3:]),
    "preprocess": lambda a: foveal.preprocess([a, a[2:]], (8, 8)),
    "device_info": lambda a: foveal.device_info("cpu"),
}
# When memory runs out in Python code, Python 3.11 itself can lose references and exceptions.
IN_PYTHON = {
    "fuse": lambda a: foveal.fuse(lambda x, y: cv.absdiff(cv.add(x, 1), y))(a, a),
    "knn": lambda a: foveal.Matcher(a[..., 0], "hamming", "cpu").knn(a[..., 1], k=2),
    "radius": lambda a: cv.BFMatcher(cv.NORM_HAMMING).radiusMatch(a[:2, :, 0], a[:2, :, 1], 999),
    "detect": lambda a: foveal.Detector(device="cpu").detect(a),
    "superres": lambda a: list(foveal.superres([a, a], scale=2, preset="fast", device="cpu")),
}
RIGHT_ERRORS = r"MemoryError|can't allocate lock|<function \S+ at \w+> returned NULL"


def error_without(allocation, call, image):
    testcapi.set_nomemory(allocation, allocation + 1)
    try:
        call(image)
    except BaseException as error:
        testcapi.remove_mem_hooks()
        return repr(error)
    testcapi.remove_mem_hooks()
    return None


@pytest.mark.parametrize("name", IN_C | IN_PYTHON)
def test_a_call_raises_memory_error_and_lets_go_of_its_input(name, noise):
    if name in IN_PYTHON and sys.version_info >= (3, 12):
        pytest.skip("Python 3.12 frees a function's code when it cannot allocate the function")
    call, image = (IN_C | IN_PYTHON)[name], noise((16, 16, 3))
    call(image)
    references = sys.getrefcount(image)
    errors = []
    for allocation in itertools.count():
        errors.append(error_without(allocation, call, image))
        if allocation > 20 and not any(errors[-20:]):
            break
    assert name in IN_PYTHON or sys.getrefcount(image) == references
    assert any(errors)
    assert [each for each in errors if each and not re.search(RIGHT_ERRORS, each)] == []


def test_an_interrupt_while_an_argument_is_read_is_not_blamed_on_it(noise):
    class Interrupted:
        def __float__(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        foveal.convert(noise((2, 2)), "uint8", Interrupted())
