"""OpenCV's BTV-L1 super-resolution, which only its C++ interface offers, up to version 4.

The peer is any program that runs cv::superres as `PROGRAM IN - key=value...`, with the keys
below and `threads`, and prints wall_s_per_frame=SECONDS for the work without decoding.
"""

from pathlib import Path

SETTINGS = {
    "OpenCV defaults": "",
    # Grey, a 3x3 prior, a flow window of 7, and the best constants known for bicubic reductions.
    "OpenCV tuned": "gray=1 btv=3 winsize=7 centre=1 blur=9 sigma=1.4 tau=6 lambda=0.03 radius=2 "
    "iterations=60",
}


def command(program: Path, clip: Path, settings: str) -> list[str | Path]:
    return [program.resolve(), clip, "-", *settings.split()]
