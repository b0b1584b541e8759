"""Match two photographs of one scene, and draw the matches.

cv2 finds and describes the key points, and draws. Foveal matches them. Green matches agree with one
homography, and magenta ones do not. The default photographs come with Debian's opencv-doc.
"""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np

import foveal

PHOTOS = Path("/usr/share/doc/opencv-doc/examples/data")
GREEN, MAGENTA = (80, 255, 80), (255, 0, 255)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", nargs="?", type=Path, default=PHOTOS / "graf1.png")
    parser.add_argument("second", nargs="?", type=Path, default=PHOTOS / "graf3.png")
    parser.add_argument("-o", "--output", type=Path, default=Path("matches.png"))
    parser.add_argument("--features", choices=["sift", "orb"], default="sift")
    parser.add_argument("--ratio", type=float, default=0.75)
    parser.add_argument("--lines", type=int, default=60, help="how many matches to draw")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    is_sift = options.features == "sift"
    detector = cv2.SIFT_create() if is_sift else cv2.ORB_create(5000)

    photos, places, descriptors = [], [], []
    for path in options.first, options.second:
        photo = cv2.imread(str(path)) if path.is_file() else None
        if photo is None:
            sys.exit(f"{path}: is not a picture that can be read")
        points, rows = detector.detectAndCompute(photo, None)
        if not points:
            sys.exit(f"{path}: has no key points")
        photos.append(photo)
        places.append(cv2.KeyPoint_convert(points))
        descriptors.append(rows)

    matcher = foveal.Matcher(descriptors[1], "l2" if is_sift else "hamming", options.device)
    indices, _ = matcher.match(descriptors[0], ratio=options.ratio, cross_check=True)
    starts, ends = places[0][indices >= 0], places[1][indices[indices >= 0]]

    agrees = np.zeros(len(starts), bool)
    if len(starts) >= 4:
        agrees = cv2.findHomography(starts, ends, cv2.RANSAC, 8)[1].ravel() > 0

    height = max(photo.shape[0] for photo in photos)
    picture = np.hstack([np.pad(p, [(0, height - p.shape[0]), (0, 0), (0, 0)]) for p in photos])
    lines = np.stack([starts, np.add(ends, (photos[0].shape[1], 0))], 1).round().astype("int32")
    for i in np.random.default_rng(0).permutation(len(lines))[: options.lines]:
        (start, end), colour = lines[i].tolist(), GREEN if agrees[i] else MAGENTA
        cv2.line(picture, start, end, colour, 1, cv2.LINE_AA)
        cv2.circle(picture, start, 4, colour, 2, cv2.LINE_AA)
        cv2.circle(picture, end, 4, colour, 2, cv2.LINE_AA)
    if not cv2.haveImageWriter(str(options.output)) or not cv2.imwrite(
        str(options.output), picture
    ):
        sys.exit(f"{options.output}: could not be written")
    print(
        f"{len(places[0])} and {len(places[1])} key points, {len(starts)} matches on "
        f"{matcher.device}, {agrees.sum()} on one homography: {options.output}"
    )


if __name__ == "__main__":
    main()
