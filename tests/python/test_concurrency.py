"""Threads, the GIL, fork and exit."""

import gc
import multiprocessing
import re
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


def test_tools_on_a_gpu_refuse_after_fork_and_can_be_freed(noise, other_device):
    frame, rows = noise((128, 64)), noise((8, 32))
    image = foveal.upload(frame, other_device)
    tools = [foveal.Detector(device=other_device), foveal.Matcher(rows, "hamming", other_device)]

    def child():
        for call in (
            lambda: tools[0].detect(frame),
            lambda: tools[1].knn(rows, k=1),
            lambda: list(foveal.superres([frame], device=other_device)),
            lambda: foveal.fuse(cv.absdiff)(image, image),
            lambda: foveal.upload(frame, other_device),
        ):
            with pytest.raises(foveal.UnavailableError, match=r"after fork.*spawn"):
                call()
        tools.clear()
        gc.collect()
        return "freed"

    assert in_forked_child(child) == "freed"


def test_a_detector_works_in_a_child_forked_while_a_thread_is_in_it(noise):
    detector, image = foveal.Detector(device="cpu"), noise((160, 120))
    inside, leave = threading.Event(), threading.Event()

    class Slow:
        """A threshold that keeps its thread inside the call that reads it."""

        def __float__(self):
            inside.set()
            leave.wait()
            return -1e9

    expected = detector.detect(image, -1e9)[1].tolist()
    other = threading.Thread(target=detector.detect, args=(image, Slow()))
    other.start()
    try:
        assert inside.wait(60)
        assert in_forked_child(lambda: detector.detect(image, -1e9)[1].tolist()) == expected
    finally:
        leave.set()
        other.join()


@pytest.mark.parametrize(
    ("device", "library", "advice"),
    [
        ("cuda", "libcuda.so.1", "install NVIDIA's display driver"),
        ("opencl", "libOpenCL.so.1", "install ocl-icd-libopencl1"),
    ],
)
def test_a_missing_driver_says_how_to_get_it(tmp_path, monkeypatch, device, library, advice):
    (tmp_path / library).touch()  # It ends the loader's search.
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    program = f"import foveal; foveal.Detector(device='{device}')"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert re.search(rf"UnavailableError: .*{advice}", run.stderr)


def test_exits_cleanly_with_work_in_flight(other_device):
    program = (
        "import foveal, numpy\n"
        f"image = foveal.upload(numpy.ones((2000, 2000, 3), 'uint8'), '{other_device}')\n"
        "results = [foveal.convert(image, 'float32') for _ in range(3)]\n"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert (run.returncode, run.stderr) == (0, b"")
