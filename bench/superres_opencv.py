"""The opencv preset beside OpenCV's own BTV-L1: agreement and speed, both at their defaults.

opencv_peer.py says what the peer is. Here it must also take `pad=0`, and a picture pattern for `-`.
"""

import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

import foveal


def read_clip(path: Path, count: int, grey: bool) -> list[np.ndarray]:
    capture = cv2.VideoCapture(str(path))
    frames: list[np.ndarray] = []
    while len(frames) < count and (frame := capture.read()[1]) is not None:
        frames.append(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) if grey else frame)
    return frames


def cv2_flow(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    a, b = (cv2.cvtColor(f, cv2.COLOR_BGR2GRAY) if f.ndim == 3 else f for f in (a, b))
    return cv2.calcOpticalFlowFarneback(a, b, None, 0.5, 5, 13, 10, 5, 1.1, 0)


def run_peer(arguments: argparse.Namespace, count: int) -> tuple[np.ndarray, float]:
    with tempfile.TemporaryDirectory() as folder:
        settings = f"pad=0 frames={count} gray={arguments.grey:d} iterations={arguments.iterations}"
        command = [
            arguments.peer.resolve(),
            arguments.clip,
            f"{folder}/%04d.png",
            *settings.split(),
        ]
        said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        files = sorted(Path(folder).iterdir())
        results = np.array([cv2.imread(str(file), cv2.IMREAD_UNCHANGED) for file in files])
    return results, float(re.findall(r"wall_s_per_frame=(\S+)", said)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--frames", type=int, default=9)
    parser.add_argument("--iterations", type=int, default=180)
    parser.add_argument("--grey", action="store_true")
    arguments = parser.parse_args()

    frames = read_clip(arguments.clip, arguments.frames, arguments.grey)
    options = {"preset": "opencv", "device": arguments.device, "iterations": arguments.iterations}
    list(foveal.superres(frames[:2], **options | {"iterations": 1}))  # Compiles the kernels.
    start = time.perf_counter()
    ours = np.array(list(foveal.superres(frames, **options)))
    seconds = (time.perf_counter() - start) / len(frames)
    print(f"Foveal: {seconds:.4f} s a frame of {ours.shape[2]}x{ours.shape[1]}")
    if not arguments.peer:
        return

    theirs, their_seconds = run_peer(arguments, len(frames))
    print(f"OpenCV: {their_seconds:.3f} s, which is {their_seconds / seconds:.1f} times as long")
    with_theirs = np.array(list(foveal.superres(frames, optical_flow=cv2_flow, **options)))
    for name, results in (("cv2's flow", with_theirs), ("our flow", ours)):
        worst = min(map(cv2.PSNR, results, theirs))
        largest = np.abs(results.astype(int) - theirs).max()
        print(f"With {name}: the worst frame is at {worst:.1f} dB, the largest error {largest}")


if __name__ == "__main__":
    main()
