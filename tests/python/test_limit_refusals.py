"""Past a limit of docs/limits.md, a call refuses at once and within 1 GB."""

import json
import subprocess
import sys

import pytest

# One capped process makes all the calls. Time is the CPU's, so a busy machine does not matter.
CHILD = """
import functools, gzip, json, resource, sys, time
import numpy as np
import foveal, foveal.cv as cv

def image(height, width, *channels, dtype="uint8"):
    return np.broadcast_to(np.zeros((width, *channels), dtype), (height, width, *channels))

def model(content):
    with open(sys.argv[1], "wb") as file:
        file.write(content)
    return foveal.Detector(sys.argv[1], "cpu")

def nested(depth):
    return functools.reduce(lambda inner, _: [inner], range(depth), 1)

def chain(image):
    return functools.reduce(cv.absdiff, [image] * 1_000_000)

small, huge = image(9, 9), image(40000, 40000)
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
outcomes = {}
for call in sys.argv[2:]:
    start, outcome = time.process_time(), "no error"
    try:
        eval(call)
    except Exception as error:
        outcome = f"{type(error).__name__}: {error}"
    outcomes[call] = outcome, time.process_time() - start
json.dump(outcomes, sys.stdout)
"""

REFUSALS = {
    "cv.add(huge, 1)": "MemoryError",
    "foveal.upload(huge, 'cpu')": "MemoryError",
    "cv.add(np.broadcast_to(np.uint8(0), (2**31, 1)), 1)": "an axis of 2^31",
    "cv.add(image(2, 2, 513), 1)": "channels",
    "cv.sumElems(image(2**30, 2**19))": "2^48 bytes",
    "cv.resize(small, (2**26 + 1, 1))": "2^26",
    "cv.resize(small, (2**26, 2**20))": "MemoryError",
    "cv.blur(image(2**26 + 1, 1), (3, 3))": "2^26",
    "cv.blur(small, (32768, 1))": "32767",
    "cv.GaussianBlur(small, (0, 0), 1e9)": "32767",
    "cv.erode(small, image(2000, 2000) + np.eye(2000, dtype='uint8'))": "over 1048576",
    "cv.warpAffine(small, np.eye(2, 3), (2**24 + 1, 1))": "2^24",
    "foveal.preprocess(small, (2**26 + 1, 1))": "2^26",
    "foveal.flow_dis(image(16, 32769), image(16, 32769))": "32768",
    "foveal.flow_dis(image(9000, 9000), image(9000, 9000))": "MemoryError",
    "list(foveal.superres([huge], device='cpu'))": "8192",
    "list(foveal.superres([image(8192, 8192)], device='cpu'))": "MemoryError",
    "list(foveal.superres([image(8000, 8000)], preset='opencv', device='cpu'))": "2^28",
    "foveal.Detector(device='cpu').detect(huge)": "32768",
    "foveal.Detector(device='cpu').detect(image(2000, 2000), min_height=13)": "2^27",
    "foveal.Matcher(image(1, 2**20 + 1), 'l2', device='cpu').knn(image(1, 2**20 + 1))": "1048576",
    "model(gzip.compress(b' ' * 2**20) * 4096)": "over 64 MiB",
    "model(b'<a>' * 2**22)": "too deep",
    "foveal.Detector('/dev/zero', 'cpu')": "over 64 MiB",
    "foveal.fuse(chain)(small)": "250",
    "foveal.fuse(cv.add)(small, nested(100_000))": "RecursionError",
    "cv.add(small, nested(100_000))": "TypeError",
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    command = [sys.executable, "-c", CHILD, folder / "model", *REFUSALS]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@pytest.mark.parametrize("call", REFUSALS)
def test_is_refused(outcomes, call):
    outcome, seconds = outcomes[call]
    assert REFUSALS[call] in outcome
    assert seconds < 3  # With room for a slow machine. Doing the work would take far longer.
