"""CUDA arrays of PyTorch and CuPy: no copies, no waiting, and stream order."""

import gc
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import foveal
from foveal import cv

SHAPE = (270, 480, 3)
STALL_CYCLES = 400_000_000  # About a quarter of a second.


class Torch:
    def __init__(self):
        self.xp = pytest.importorskip("torch", reason="PyTorch is not installed")
        if not self.xp.cuda.is_available():
            pytest.skip("PyTorch sees no CUDA device")
        self.kind = self.xp.Tensor

    def put(self, array):
        return self.xp.from_numpy(array).cuda()

    def get(self, array):
        return array.cpu().numpy()

    def address(self, array):
        return array.data_ptr()

    def copy(self, array):
        return array.clone()

    def new_stream(self):
        return self.xp.cuda.Stream()

    def default_stream(self):
        return self.xp.cuda.default_stream()

    def stall(self):
        self.xp.cuda._sleep(STALL_CYCLES)

    def is_busy(self, stream):
        return not stream.query()


class CuPy:
    def __init__(self):
        self.xp = pytest.importorskip("cupy", reason="CuPy is not installed")
        self.kind = self.xp.ndarray
        self.spin = self.xp.RawKernel(
            """extern "C" __global__ void spin(long long cycles) {
                for (long long start = clock64(); clock64() - start < cycles;) {}
            }""",
            "spin",
        )

    def put(self, array):
        return self.xp.asarray(array, blocking=True)

    def get(self, array):
        return array.get()

    def address(self, array):
        return array.data.ptr

    def copy(self, array):
        return array.copy()

    def new_stream(self):
        return self.xp.cuda.Stream(non_blocking=True)

    def default_stream(self):
        return self.xp.cuda.Stream.null

    def stall(self):
        self.spin((1,), (1,), (np.int64(STALL_CYCLES),))

    def is_busy(self, stream):
        return not stream.done


class Stranger:
    """An array of a library that Foveal does not know."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.fixture(autouse=True)
def cuda():
    if "cuda:0" not in foveal.devices():
        pytest.skip("there is no CUDA device")
    yield
    foveal.synchronize()


@pytest.fixture(params=[Torch, CuPy])
def library(request):
    return request.param()


@pytest.fixture(params=["default_stream", "new_stream"])
def stream(request, library):
    return getattr(library, request.param)()


def rehearsed(library, scene):
    """Runs the scene with a stall, after once without: loading a kernel waits for the device."""
    for stall in (lambda: None, library.stall):
        foveal.synchronize()
        outcome = scene(stall)
    return outcome


def ones(library):
    return library.put(np.ones(SHAPE, "uint8"))


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int32", "float16", "float64"])
def test_results_are_of_the_callers_kind(library, noise, dtype):
    array = noise((5, 7, 3), dtype)
    got = foveal.convert(library.put(array), dtype, -1, 3)
    assert type(got) is library.kind
    assert got.__dlpack_device__() == (2, 0)
    assert_array_equal(library.get(got), foveal.convert(array, dtype, -1, 3), strict=True)


def test_views_and_batches_are_written_in_place(library, noise):
    array = noise((4, 20, 30, 3))
    parent = library.put(array)
    view = parent[::2, 3:17:2, 1:28]
    assert foveal.convert(view, "uint8", 0.5, dst=view) is view
    array[::2, 3:17:2, 1:28] = foveal.convert(array[::2, 3:17:2, 1:28], "uint8", 0.5)
    assert_array_equal(library.get(parent), array)


def test_reads_reversed_rows(noise):
    cupy, array = CuPy(), noise((3, 9, 11, 3), "int16")
    got = foveal.convert(cupy.put(array)[::-1, ::-1], "int32")
    assert_array_equal(cupy.get(got), array[::-1, ::-1])


def test_reads_bool_as_bytes(library, noise):
    mask = noise((9, 11)) > 100
    assert cv.sumElems(library.put(mask))[0] == mask.sum()


def test_masks_scalars_and_fused_functions_take_arrays(library, noise):
    a, b, mask = noise((9, 11, 3)), noise((9, 11, 3)), noise((9, 11)) > 100
    on_gpu = [library.put(each) for each in (a, b, mask)]
    got = cv.add(on_gpu[0], on_gpu[1], mask=on_gpu[2])
    assert_array_equal(library.get(got), cv.add(a, b, mask=mask))
    assert_array_equal(library.get(cv.subtract(200, on_gpu[0])), cv.subtract(200, a))
    fused = foveal.fuse(lambda x, y: cv.add(cv.absdiff(x, y), 5))
    assert_array_equal(library.get(fused(*on_gpu[:2])), fused(a, b))
    assert cv.norm(*on_gpu[:2], cv.NORM_L1) == cv.norm(a, b, cv.NORM_L1)


def test_refuses_what_needs_a_copy(library):
    array = ones(library)
    with pytest.raises(ValueError, match=r"^src: on a GPU each row must be contiguous"):
        foveal.convert(array[:, ::2], "uint8")
    with pytest.raises(ValueError, match=r"^dst: is on cpu, but the work runs on cuda:0"):
        foveal.convert(array, "uint8", dst=np.empty(SHAPE, "uint8"))
    with pytest.raises(ValueError, match=r"^dst: overlaps src"):
        foveal.convert(array[1:], "uint8", 2, dst=array[:-1])


ROUTES = {
    "new result": lambda xp, src, dst: foveal.convert(src, "uint8", 3),
    "dst": lambda xp, src, dst: foveal.convert(src, "uint8", 3, dst=dst),
    "Image to dst": lambda xp, src, dst: foveal.convert(
        foveal.upload(src, "cuda"), "uint8", 3, dst=dst
    ),
    "Image exported": lambda xp, src, dst: xp.from_dlpack(
        foveal.convert(foveal.upload(src, "cuda"), "uint8", 3)
    ),
    "unknown library": lambda xp, src, dst: xp.from_dlpack(
        foveal.convert(Stranger(src), "uint8", 3)
    ),
}


@pytest.mark.parametrize("route", ROUTES)
def test_runs_in_stream_order_and_does_not_wait(library, stream, route):
    src, dst = ones(library), ones(library)

    def scene(stall):
        with stream:
            stall()
            src[...] += 10
            seen = library.copy(ROUTES[route](library.xp, src, dst))
            return library.is_busy(stream), library.get(seen)

    was_busy, seen = rehearsed(library, scene)
    assert was_busy
    assert (seen == 63).all()


def test_orders_the_streams_of_two_libraries():
    torch, cupy = Torch(), CuPy()
    src, dst = ones(torch), ones(cupy)
    producer, consumer = torch.new_stream(), cupy.new_stream()

    def scene(stall):
        with producer, consumer:
            stall()
            src[...] += 10
            foveal.convert(src, "uint8", 3, dst=dst)
            return cupy.is_busy(consumer), cupy.get(dst)

    was_busy, seen = rehearsed(torch, scene)
    assert was_busy
    assert (seen == 63).all()


def test_an_unknown_librarys_dst_is_finished_on_return(library):
    src, dst = ones(library), ones(library)
    stream = library.new_stream()

    def scene(stall):
        with stream:
            stall()
            src[...] += 10
            foveal.convert(src, "uint8", 3, dst=Stranger(dst))
        return library.get(dst)

    assert (rehearsed(library, scene) == 63).all()


def test_holds_an_input_until_the_work_is_done(library):
    stream = library.new_stream()

    def scene(stall):
        src = ones(library)  # Of the default stream, which is free to reuse its memory.
        foveal.synchronize()
        watch = weakref.ref(src)
        with stream:
            stall()
            got = foveal.convert(src, "uint8", 3)
        del src
        gc.collect(0)
        return watch, got, watch() is not None, library.is_busy(stream)

    watch, got, was_held, was_busy = rehearsed(library, scene)
    assert was_held
    assert was_busy
    foveal.synchronize()
    assert watch() is None
    assert (library.get(got) == 3).all()


def test_garbage_collection_lets_go_of_finished_inputs(library):
    src = ones(library)
    watch = weakref.ref(src)
    library.get(foveal.convert(src, "uint8"))
    del src
    gc.collect()
    gc.collect()
    assert watch() is None


def test_a_long_chain_holds_bounded_memory():
    torch = Torch().xp
    image = torch.zeros((2160, 3840, 3), device="cuda")
    torch.cuda.reset_peak_memory_stats()
    for _ in range(2000):
        image = foveal.convert(image, "float32", 1, 1)
    assert (image == 2000).all()
    assert (
        torch.cuda.max_memory_allocated() < foveal.device_info("cuda")["memory_bytes"] / 8 + 2**30
    )


def test_lets_go_of_streams_that_the_caller_dropped():
    cupy = CuPy()
    src, watches = ones(cupy), []
    for _ in range(200):
        with cupy.new_stream() as stream:
            foveal.convert(src, "uint8")
            stream.synchronize()
        watches.append(weakref.ref(stream))
    assert sum(watch() is not None for watch in watches) < 20


def test_can_be_captured_in_a_graph():
    library = Torch()
    src = ones(library)
    foveal.convert(src, "uint8", 3)
    graph = library.xp.cuda.CUDAGraph()
    with library.xp.cuda.graph(graph):
        got = foveal.convert(src, "uint8", 3)
        gc.collect()
    src += 10
    graph.replay()
    assert (library.get(got) == 33).all()


def test_an_exported_image_shares_its_memory(library, noise):
    array = noise((9, 11, 3))
    image = foveal.upload(array, "cuda")
    whole, part = library.xp.from_dlpack(image), library.xp.from_dlpack(image[2:, 1:])
    assert library.address(part) - library.address(whole) == (2 * 11 + 1) * 3
    part[...] = 7
    array[2:, 1:] = 7
    assert_array_equal(image.numpy(), array)


def test_superres_keeps_frames_on_the_device(library, scene):
    frames = [scene[i : i + 48, i : i + 64].copy() for i in range(4)]
    with library.new_stream():
        got = list(foveal.superres(map(library.put, frames), scale=2, preset="fast"))
        assert {type(frame) for frame in got} == {library.kind}
        got = [library.get(frame) for frame in got]
    assert_array_equal(got, list(foveal.superres(frames, scale=2, preset="fast", device="cuda")))
