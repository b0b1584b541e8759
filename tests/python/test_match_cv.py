"""foveal.cv.BFMatcher beside cv2's."""

import pickle

import cv2
import numpy as np
import pytest

import foveal
from foveal import cv

FIELDS = ("queryIdx", "trainIdx", "imgIdx", "distance")


def plain(result):
    if type(result) is tuple:
        return [plain(each) for each in result]
    return tuple((type(getattr(result, name)), getattr(result, name)) for name in FIELDS)


def tied_in_order(lists):
    """cv2 sorts the matches within a radius by distance alone."""
    order = lambda m: (m.distance, m.imgIdx, m.trainIdx)  # noqa: E731
    return tuple(tuple(sorted(each, key=order)) for each in lists)


def sparse_mask(noise, shape):
    mask = (noise(shape) < 30).astype("uint8")
    mask[1] = 0
    return mask


@pytest.mark.parametrize(
    ("norm", "dtype", "radius"),
    [
        (cv.NORM_L2, "float32", 1000),
        (cv.NORM_L2SQR, "uint8", 2e5),
        (cv.NORM_L1, "uint8", 1700),
        (cv.NORM_HAMMING, "uint8", 88),
        (cv.NORM_HAMMING2, "uint8", 66),
    ],
)
def test_a_pair_of_sets_matches_as_in_cv2(norm, dtype, radius, noise, place):
    query, train, mask = (
        noise((30, 24), dtype),
        noise((50, 24), dtype),
        sparse_mask(noise, (30, 50)),
    )
    ours, theirs = cv.BFMatcher(norm), cv2.BFMatcher(norm)
    a, b, m = map(place.put, (query, train, mask))
    assert plain(ours.match(a, b)) == plain(theirs.match(query, train))
    assert plain(ours.match(a, b, m)) == plain(theirs.match(query, train, mask))
    assert plain(ours.knnMatch(a, b, k=2)) == plain(theirs.knnMatch(query, train, k=2))
    for compact in False, True:
        wanted = theirs.knnMatch(query, train, 7, mask, compact)
        assert plain(ours.knnMatch(a, b, 7, m, compact)) == plain(wanted)
    wanted = tied_in_order(theirs.radiusMatch(query, train, radius))
    assert 30 < sum(map(len, wanted)) < 1000
    assert plain(ours.radiusMatch(a, b, radius)) == plain(wanted)
    wanted = tied_in_order(theirs.radiusMatch(query, train, radius, mask))
    assert plain(ours.radiusMatch(a, trainDescriptors=b, maxDistance=radius, mask=m)) == plain(
        wanted
    )
    assert plain(ours.radiusMatch(a, b, radius, m, True)) == [
        each for each in plain(wanted) if each
    ]

    ours, theirs = cv.BFMatcher_create(norm, True), cv2.BFMatcher_create(norm, True)
    assert plain(ours.match(a, b)) == plain(theirs.match(query, train))
    assert plain(ours.knnMatch(a, b, 1)) == plain(theirs.knnMatch(query, train, 1))


def test_added_sets_match_as_in_cv2(noise, place):
    query, sets = noise((20, 8)), [noise((count, 8)) for count in (40, 9, 25)]
    masks = [(noise((20, len(rows))) < 128).astype("uint8") for rows in sets]
    ours, theirs = cv.BFMatcher.create(cv.NORM_HAMMING), cv2.BFMatcher.create(cv2.NORM_HAMMING)
    ours.add([place.put(sets[0])])
    ours.add([place.put(rows) for rows in sets[1:]])
    ours.train()
    theirs.add(sets)
    a, m = place.put(query), [place.put(mask) for mask in masks]
    assert plain(ours.match(a)) == plain(theirs.match(query))
    assert plain(ours.match(a, m)) == plain(theirs.match(query, masks=masks))
    assert plain(ours.knnMatch(a, 4)) == plain(theirs.knnMatch(query, k=4))
    assert plain(ours.knnMatch(a, k=4, masks=m)) == plain(theirs.knnMatch(query, k=4, masks=masks))
    wanted = tied_in_order(theirs.radiusMatch(query, maxDistance=28))
    assert plain(ours.radiusMatch(a, 28)) == plain(wanted)


def test_sets_without_rows_keep_their_numbers():
    rows = np.float32([[1, 1], [5, 5]])
    matcher = cv.BFMatcher(crossCheck=True)
    matcher.add([None, rows[:0], rows[1:], None, rows[:1]])
    assert [(m.imgIdx, m.trainIdx) for m in matcher.match(rows)] == [(4, 0), (2, 0)]


def test_the_collection_can_be_cloned_and_cleared():
    rows = np.ones((2, 3), "float32")
    matcher = cv.BFMatcher()
    matcher.add([rows])
    twin, bare = matcher.clone(), matcher.clone(True)
    matcher.clear()
    assert (matcher.empty(), twin.empty(), bare.empty()) == (True, False, True)
    assert twin.isMaskSupported()
    np.testing.assert_array_equal(twin.getTrainDescriptors(), [rows])


def test_empty_sets_and_nan_give_what_cv2_gives():
    rows = np.float32([[0, 0], [np.nan, 1], [1, 1]])
    ours, theirs = cv.BFMatcher(), cv2.BFMatcher()
    for query, train in (rows, rows), (rows[:0], rows), (rows, rows[:0]), (None, rows):
        assert plain(ours.match(query, train)) == plain(theirs.match(query, train))
        assert plain(ours.knnMatch(query, train, 3)) == plain(theirs.knnMatch(query, train, 3))
        assert plain(ours.radiusMatch(query, train, 2)) == plain(
            theirs.radiusMatch(query, train, 2)
        )
    assert (ours.match(rows), ours.knnMatch(rows, 2), ours.match(rows, None)) == ((), (), ())


def test_k_above_the_train_size_gives_every_row_with_ties_in_order(place):
    query, train = place.put(np.float32([[0, 0]])), place.put(np.float32([[0, 5], [3, 4], [5, 0]]))
    (matches,) = cv.BFMatcher().knnMatch(query, train, 5)
    assert [(m.trainIdx, m.distance) for m in matches] == [(0, 5), (1, 5), (2, 5)]


def test_300000_train_rows_are_no_trouble(place):
    train = np.arange(600_000, dtype="float32").reshape(-1, 2)
    (match,) = cv.BFMatcher().match(place.put(train[299_990:299_991] + 0.25), place.put(train))
    assert (match.trainIdx, match.imgIdx) == (299_990, 0)


@pytest.mark.parametrize("arguments", [(), (1, 2, 3.5), (1, 2, 3, 4.5)])
def test_matches_are_made_as_in_cv2(arguments):
    match = cv.DMatch(*arguments)
    assert plain(match) == plain(cv2.DMatch(*arguments))
    match.trainIdx = 7
    assert plain(pickle.loads(pickle.dumps(match))) == plain(match)
    assert repr(match).startswith(f"DMatch({match.queryIdx}, 7, ")


ROWS = np.ones((3, 4), "float32")


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: cv.BFMatcher(cv.NORM_INF), ValueError, "normType: 1"),
        (lambda: cv.BFMatcher(cv.NORM_HAMMING).match(ROWS, ROWS), TypeError, "need uint8"),
        (lambda: cv.BFMatcher().match(ROWS, ROWS[:, :2]), ValueError, "have 4 elements"),
        (
            lambda: cv.BFMatcher(crossCheck=True).knnMatch(ROWS, ROWS, 2),
            ValueError,
            "k: crossCheck",
        ),
        (lambda: cv.BFMatcher().knnMatch(ROWS, ROWS, 0), ValueError, "k: 0"),
        (lambda: cv.BFMatcher().knnMatch(ROWS, ROWS), TypeError, "needs the argument 'k'"),
        (lambda: cv.BFMatcher().knnMatch(ROWS, ROWS, 1, k=1), TypeError, "'k' twice"),
        (lambda: cv.BFMatcher().match(ROWS, ROWS, None, True), TypeError, "too many"),
        (lambda: cv.BFMatcher().radiusMatch(ROWS, ROWS, -1), ValueError, "maxDistance: -1"),
        (lambda: cv.BFMatcher().match(ROWS, [ROWS]), ValueError, "masks: has 1 arrays for 0"),
        (lambda: cv.DMatch(1, 2), TypeError, "DMatch"),
        (lambda: cv.BFMatcher().add(ROWS), TypeError, "descriptors: must be a list"),
        (lambda: cv.BFMatcher().write("file"), AttributeError, "does not implement"),
    ],
)
def test_bad_input_is_named(call, error, text):
    with pytest.raises(error, match=text):
        call()


def test_descriptors_are_not_moved_between_devices(other_device):
    with pytest.raises(ValueError, match="trainDescriptors: is on cpu"):
        cv.BFMatcher().match(foveal.upload(ROWS, other_device), ROWS)
