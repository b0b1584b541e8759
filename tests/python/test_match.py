"""foveal.Matcher against cv2's exhaustive search, on real and on awkward descriptors."""

import functools
import re
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import foveal

PHOTOS = Path("/usr/share/doc/opencv-doc/examples/data")
EXAMPLE = Path(__file__).parents[2] / "examples/match_photos.py"
NORMS = {
    name: getattr(cv2, f"NORM_{name.upper()}")
    for name in ("l1", "l2", "l2sqr", "hamming", "hamming2")
}

needs_photos = pytest.mark.skipif(not PHOTOS.is_dir(), reason="Debian's opencv-doc is missing")


@functools.cache
def described(kind):
    detector = cv2.ORB_create(1000) if kind == "orb" else cv2.SIFT_create(1000)
    photos = [cv2.imread(str(PHOTOS / name)) for name in ("graf1.png", "graf3.png")]
    rows = [detector.detectAndCompute(photo, None)[1] for photo in photos]
    return [each.astype("uint8") for each in rows] if kind == "sift-u8" else rows


def made_up(kind, count, seed):
    random = np.random.default_rng(seed)
    if kind == "bytes":
        return random.integers(0, 256, (count, 61), "uint8")
    if kind == "tied-bytes":
        return random.integers(0, 2, (count, 5), "uint8")
    originals = np.random.default_rng(0).random((7, 128))[random.integers(0, 7, count)]
    noise = random.standard_normal((count, 128))
    return {
        "floats": noise[:, :70],
        "tied-floats": noise[:, :4].round(),
        "near-duplicates": originals + 1e-7 * noise,
        "large-offset": 1e5 + noise,
        "far-clusters": 1e4 * originals + noise,
    }[kind].astype("float32")


def opencv_knn(query, train, norm, k):
    lists = cv2.BFMatcher(NORMS[norm]).knnMatch(query, train, k)
    indices = np.array([[m.trainIdx for m in each] for each in lists], "int32")
    return indices, np.array([[m.distance for m in each] for each in lists], "float32")


def check_knn(query, train, norm, k, device):
    found = foveal.Matcher(train, norm, device).knn(query, k)
    for ours, theirs in zip(found, opencv_knn(query, train, norm, k), strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


@needs_photos
@pytest.mark.parametrize(
    ("kind", "norm"),
    [("orb", "hamming"), ("orb", "hamming2"), ("sift", "l2"), ("sift", "l1"), ("sift-u8", "l2")],
)
def test_real_descriptors_match_as_in_cv2(kind, norm, device):
    check_knn(*described(kind), norm, 2, device)


@pytest.mark.parametrize(
    ("kind", "norm"),
    [(kind, norm) for kind in ("bytes", "tied-bytes") for norm in NORMS]
    + [(kind, "l2") for kind in ("floats", "near-duplicates", "large-offset", "far-clusters")]
    + [("floats", "l2sqr"), ("tied-floats", "l2"), ("tied-floats", "l1")],
)
def test_awkward_descriptors_match_as_in_cv2(kind, norm, device):
    check_knn(made_up(kind, 70, 1), made_up(kind, 900, 2), norm, 3, device)


def test_queries_may_fill_several_blocks(device):
    check_knn(made_up("large-offset", 34_000, 1), made_up("large-offset", 20, 2), "l2", 1, device)


def test_l1_on_floats_is_within_rounding_of_the_true_sum(device):
    query, train = made_up("floats", 50, 1), made_up("floats", 500, 2)
    indices, distances = foveal.Matcher(train, "l1", device).knn(query, 2)
    truth = np.abs(query[:, None].astype("float64") - train).sum(2)
    np.testing.assert_array_equal(indices, truth.argsort(1)[:, :2])
    np.testing.assert_allclose(distances, np.sort(truth, 1)[:, :2], rtol=3e-7)


def test_distances_that_round_alike_are_ties(device):
    train = np.float32([[4096, 1.5], [4096, 0]] * 20)
    check_knn(np.zeros((20, 2), "float32"), train, "l2", 2, device)


def test_the_ratio_test_is_that_on_the_two_nearest(device):
    query, train = made_up("bytes", 200, 1), made_up("bytes", 300, 2)
    indices, distances = opencv_knn(query, train, "hamming", 2)
    kept = distances[:, 0] < np.float32(0.98) * distances[:, 1]
    found, how_far = foveal.Matcher(train, "hamming", device).match(query, ratio=0.98)
    assert 20 < kept.sum() < 180
    np.testing.assert_array_equal(found, np.where(kept, indices[:, 0], -1))
    np.testing.assert_array_equal(how_far, np.where(kept, distances[:, 0], np.inf))


def test_sets_are_numbered_through(device):
    query, train = made_up("floats", 20, 1), made_up("floats", 100, 2)
    parts = np.split(train, [0, *range(5, 100, 5), 100])
    matcher = foveal.Matcher(parts[:-3], device=device)
    for part in parts[-3:]:
        matcher.add(part)
    assert (len(matcher), matcher.starts) == (100, (0, *range(0, 101, 5), 100))
    np.testing.assert_array_equal(matcher.knn(query, 4), opencv_knn(query, train, "l2", 4))


def test_results_stay_where_the_query_is(place):
    train = np.float32([[0, 5], [3, 4], [5, 0], [1, 0]])
    matcher = foveal.Matcher(place.put(train), device="auto" if place.device else "cpu")
    query = place.put(np.float32([[0, 0], [9, 9], [3, 4]]))
    mask = np.array([[1, 1, 1, 0]] * 3, bool)
    assert matcher.device == (place.device or "cpu")
    assert [place.get(each).tolist() for each in matcher.radius(query, 5, mask=mask)] == [
        [0, 3, 3, 6],
        [0, 1, 2, 1, 0, 2],
        pytest.approx([5, 5, 5, 0, 10**0.5, 20**0.5]),
    ]
    assert place.get(matcher.match(query, cross_check=True)[0]).tolist() == [3, -1, 1]
    assert place.get(matcher.knn(query, 2, radius=1)[0]).tolist() == [[3, -1], [-1, -1], [1, -1]]


def test_rows_with_nan_or_infinity_never_match(device):
    train = np.float32([[np.nan, 0], [0, np.inf], [3, 4], [3e38, 0]])
    indices, distances = foveal.Matcher(train, device=device).knn(
        np.float32([[0, 0], [np.nan, 0]]), 2
    )
    assert indices.tolist() == [[2, -1], [-1, -1]]
    assert distances.tolist() == [[5, np.inf], [np.inf, np.inf]]


def test_empty_sets_give_empty_results(device):
    rows = np.ones((3, 4), "uint8")
    for nothing in rows[:0], []:
        matcher = foveal.Matcher(nothing, device=device)
        assert matcher.knn(rows, 2)[0].tolist() == [[-1, -1]] * 3
        assert [each.tolist() for each in matcher.radius(rows, 9)] == [[0, 0, 0, 0], [], []]
    matcher = foveal.Matcher(rows, device=device)
    assert [(a.shape, a.dtype) for a in matcher.knn(rows[:0], 2)] == [
        ((0, 2), "i4"),
        ((0, 2), "f4"),
    ]
    assert matcher.match(rows[:0])[0].shape == (0,)
    assert [each.tolist() for each in matcher.radius(rows[:0], 9)] == [[0], [], []]


def test_arrays_may_have_any_strides(device):
    query, train = made_up("floats", 30, 1), made_up("floats", 90, 2)
    found = foveal.Matcher(train[::-2, ::2], device=device).knn(np.asfortranarray(query[:, ::2]))
    wanted = opencv_knn(query[:, ::2].copy(), train[::-2, ::2].copy(), "l2", 1)
    np.testing.assert_array_equal(found, wanted)


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_cuda_arrays_give_cuda_arrays(library):
    module = pytest.importorskip(library)
    if "cuda:0" not in foveal.devices():
        pytest.skip("there is no CUDA device")
    put = module.asarray if library == "cupy" else lambda array: module.from_numpy(array).cuda()
    query, train = made_up("floats", 40, 1), made_up("floats", 300, 2)
    mask = np.arange(300) % 3 > np.zeros((40, 1))
    on_host, matcher = foveal.Matcher(train, device="cpu"), foveal.Matcher(put(train))
    for count, radius in (40, 10), (40, 0), (0, 10):
        rows, allowed = query[:count], mask[:count]
        wanted = *on_host.knn(rows, 2, mask=allowed), *on_host.radius(rows, radius)
        found = *matcher.knn(put(rows), 2, mask=put(allowed)), *matcher.radius(put(rows), radius)
        assert {type(each) for each in found} == {type(put(rows))}
        assert [each.tolist() for each in found] == [each.tolist() for each in wanted]
    matches = foveal.cv.BFMatcher().match(put(query), put(train))
    assert [m.trainIdx for m in matches] == on_host.match(query)[0].tolist()
    assert foveal.cv.BFMatcher().radiusMatch(put(query), put(train), 0) == ((),) * 40


FLOATS = np.ones((3, 4), "float32")


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda m: m.knn(FLOATS[:, :3]), ValueError, "query: its descriptors have 3 elements"),
        (lambda m: m.add(FLOATS[:, :3]), ValueError, "train: its descriptors have 3 elements"),
        (lambda m: m.knn(FLOATS.astype("uint8")), TypeError, "query: is uint8, but the train"),
        (lambda m: m.knn(FLOATS.astype("float64")), TypeError, "query: is float64"),
        (lambda m: m.knn(FLOATS[0]), ValueError, "query: must have 2 axes"),
        (lambda m: m.knn(None), TypeError, "query: must be an array"),
        (lambda m: m.knn(FLOATS, 0), ValueError, "k: 0"),
        (lambda m: m.knn(FLOATS[:0], 0), ValueError, "k: 0"),
        (lambda m: m.knn(FLOATS, mask=FLOATS), ValueError, r"mask: is \(3, 4\)"),
        (lambda m: m.knn(FLOATS, mask=FLOATS[:, :3]), TypeError, "mask: is f32"),
        (lambda m: m.knn(FLOATS, mask=[None, None]), ValueError, "mask: has 2 arrays"),
        (lambda m: m.match(FLOATS, ratio=0), ValueError, "ratio: 0"),
        (lambda m: m.radius(FLOATS, -1), ValueError, "radius: -1"),
        (lambda m: foveal.Matcher(FLOATS, "hamming"), TypeError, "Hamming distances need uint8"),
        (lambda m: foveal.Matcher(FLOATS, "cosine"), ValueError, "norm: 'cosine'"),
        (lambda m: foveal.Matcher(FLOATS[:, :0]), ValueError, "train: its descriptors have no"),
    ],
)
def test_bad_input_is_named(call, error, text):
    with pytest.raises(error, match=text):
        call(foveal.Matcher(FLOATS, device="cpu"))


def test_memory_does_not_grow_with_the_pairs():
    program = """
import numpy as np, resource, foveal
rows = np.random.default_rng(0).integers(0, 256, (1_000_000, 128), "uint8")
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
indices, _ = foveal.Matcher(rows, device="cpu").knn(rows[-200:], 2)
assert indices[:, 0].tolist() == list(range(999_800, 1_000_000))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""
    assert int(subprocess.check_output([sys.executable, "-c", program])) < 20 << 10


@needs_photos
@pytest.mark.parametrize("features", ["sift", "orb"])
def test_the_example_draws_matches_that_agree(features, tmp_path):
    picture = tmp_path / "matches.png"
    options = ["-o", picture, "--features", features, "--device", "cpu"]
    report = subprocess.check_output([sys.executable, EXAMPLE, *options], text=True)
    matches, agreeing = map(int, re.findall(r"(\d+) (?:matches|on one)", report))
    assert agreeing > max(100, matches / 2)
    assert cv2.imread(str(picture)).shape == (640, 1600, 3)
