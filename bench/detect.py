"""The people detector beside OpenCV's HOG, on frames of a clip.

    PYTHONPATH=build/python python bench/detect.py CLIP [--device D] [--threads N] [--sizes WxH...]

OpenCV 5 keeps HOG in opencv-contrib-python-headless; with another cv2 its column is left out. It
runs with detectMultiScale's defaults on as many threads as we do, and through OpenCL beside a GPU.
On a GPU, times include the upload from a NumPy array and the download of the boxes.
"""

import argparse
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from clips import Frame, parse_size, read_clip
from timing import Call, microseconds

import foveal

SIZES = ["640x480", "1280x720", "1920x1080", "3840x2160"]
VGA_PIXELS = 640 * 480


def hog_calls(frames: list[Frame], on_gpu: bool) -> list[Call]:
    hog = cv2.HOGDescriptor()
    hog.setSVMDetector(cv2.HOGDescriptor.getDefaultPeopleDetector())
    cv2.ocl.setUseOpenCL(on_gpu)

    def detect(frame: Frame) -> object:
        return hog.detectMultiScale(cv2.UMat(frame) if on_gpu else frame)

    return [partial(detect, frame) for frame in frames]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clip", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=foveal.threads())
    parser.add_argument("--sizes", nargs="+", default=SIZES)
    parser.add_argument("--frames", type=int, default=8, help="how many to go through in turn")
    parser.add_argument("--batch", type=int, default=1, help="frames in each of our calls")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--hog-up-to", default="1280x720", help="HOG takes seconds on more")
    options = parser.parse_args()

    foveal.set_threads(options.threads)
    cv2.setNumThreads(options.threads)
    info = foveal.device_info(options.device)
    detector = foveal.Detector(options.model, options.device)
    print(
        f"{info['description']} ({info['name']}), {options.threads} threads, cv2 {cv2.__version__}"
    )
    print(
        f"{'size':>10}{'boxes':>7}{'ms':>9}{'frames/s':>10}{'ms/VGA':>9}{'HOG ms':>9}{'ratio':>7}"
    )
    for size in map(parse_size, options.sizes):
        frames = read_clip(options.clip, size, options.frames * options.batch)
        boxes = np.mean([len(detector.detect(frame)[0]) for frame in frames])
        inputs = np.split(np.stack(frames), options.frames) if options.batch > 1 else frames
        contenders: list[list[Call]] = [[partial(detector.detect, each) for each in inputs]]
        pixels = size[0] * size[1]
        if hasattr(cv2, "HOGDescriptor") and pixels <= np.prod(parse_size(options.hog_up_to)):
            contenders.append(hog_calls(frames[: options.frames], info["is_gpu"]))
        ours, *theirs = (time / 1000 for time in microseconds(contenders, seconds=0.1, rounds=5))
        ours /= options.batch
        print(
            f"{size[0]:>5}x{size[1]:<4}{boxes:7.1f}{ours:9.3f}{1000 / ours:10.0f}"
            f"{ours * VGA_PIXELS / pixels:9.3f}"
            + "".join(f"{time:9.1f}{time / ours:7.1f}" for time in theirs),
            flush=True,
        )


if __name__ == "__main__":
    main()
