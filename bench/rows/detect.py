"""The people detector on footage. On a GPU, times include the upload and the boxes' download.

The peer is HOG with detectMultiScale's defaults, which OpenCV 5 keeps in
opencv-contrib-python-headless. It is another method, so its boxes are not compared.
"""

from functools import partial

import cv2
from clips import Frame, read_clip
from contest import OURS, Contender, Contest
from places import Places

import foveal
from rows import Materials, MissingMaterialError, Tool

FRAMES = 8
MOST_HOG_PIXELS = 1920 * 1080  # It takes seconds on more.


def contest(size: tuple[int, int], places: Places, materials: Materials) -> Contest:
    if not materials.clip.exists():
        raise MissingMaterialError(f"there is no {materials.clip}: name footage with --clip")
    frames = read_clip(materials.clip, size, FRAMES)
    detector = foveal.Detector(materials.model, places.device)
    contenders = {OURS: Contender(lambda i: partial(detector.detect, frames[i % FRAMES]))}
    if hasattr(cv2, "HOGDescriptor") and places.opencv and size[0] * size[1] <= MOST_HOG_PIXELS:
        hog = cv2.HOGDescriptor()
        hog.setSVMDetector(cv2.HOGDescriptor.getDefaultPeopleDetector())

        def detect(frame: Frame) -> object:
            return hog.detectMultiScale(frame if places.on_cpu else cv2.UMat(frame))

        peer = Contender(lambda i: partial(detect, frames[i % FRAMES]), None)
        contenders[places.opencv_name] = peer
    return Contest(contenders, bytes=frames[0].nbytes)


ROWS = [Tool("detect people", ("640x480", "1080p", "4K"), contest)]
