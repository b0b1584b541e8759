"""Threads, the GIL, fork and exit."""

import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal
from foveal import cv

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture(autouse=True)
def default_threads():
    yield
    foveal.set_threads(0)


def in_forked_child(function):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function()))
    child.start()
    sender.close()
    try:
        assert receiver.poll(60), "the child hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


def test_thread_count_changes_no_result(noise):
    src = noise((700, 900), "float32")
    sums = set()
    for count in (1, 3, 8):
        foveal.set_threads(count)
        assert foveal.threads() == count
        sums.add(cv.sumElems(src))
    assert len(sums) == 1


def test_refuses_a_negative_thread_count():
    with pytest.raises(ValueError, match=r"^threads: -1"):
        foveal.set_threads(-1)


def test_python_threads_can_share_a_device(place, noise):
    def there_and_back(src):
        return place.get(foveal.convert(foveal.convert(place.put(src), "float32"), "uint8"))

    sources = [noise((200, 320, 3)) for _ in range(24)]
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(there_and_back, sources)), sources)


def test_other_threads_run_during_a_call():
    src = np.broadcast_to(np.ones(1 << 14, "uint8"), (1 << 12, 1 << 14))
    go, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now the GIL changes hands only when it is given up.
    try:
        other.start()
        go.set()
        assert any(cv.sumElems(src) and ran.is_set() for _ in range(500))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_the_cpu_works_after_fork(noise):
    foveal.set_threads(4)
    src = noise((1500, 2000))
    expected = cv.sumElems(foveal.convert(src, "int16"))  # Starts the pool's threads.
    assert in_forked_child(lambda: cv.sumElems(foveal.convert(src, "int16"))) == expected


def test_a_gpu_refuses_after_fork_and_still_works_in_the_parent(noise, other_device):
    src = noise((4, 6))
    images = [foveal.upload(src, other_device)]

    def child():
        with pytest.raises(foveal.UnavailableError, match="after fork"):
            images[0].numpy()
        images.clear()
        foveal.synchronize()
        return foveal.devices(), foveal.upload(src, "auto").device

    assert in_forked_child(child) == (["cpu"], "cpu")
    foveal.synchronize()
    assert_array_equal(images[0].numpy(), src)


def test_exits_cleanly_with_work_in_flight(other_device):
    program = (
        "import foveal, numpy\n"
        f"image = foveal.upload(numpy.ones((2000, 2000, 3), 'uint8'), '{other_device}')\n"
        "results = [foveal.convert(image, 'float32') for _ in range(3)]\n"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, b"")
