"""Enlarge a video four times, reading and writing it with PyAV (pip install av)."""

import argparse
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

import foveal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output", help="lossless if it ends in .mkv, and otherwise H.264")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    if Path(options.output).exists():
        parser.error(f"{options.output} exists already")
    codec, pixels = ("ffv1", "bgr0") if options.output.endswith(".mkv") else ("h264", "yuv420p")

    with av.open(options.input) as source, av.open(options.output, "w") as sink:
        small = source.streams.video[0]
        large = sink.add_stream(codec, small.guessed_rate)
        large.width, large.height, large.pix_fmt = 4 * small.width, 4 * small.height, pixels
        large.codec_context.time_base = small.time_base
        times = deque()  # Results come a few frames late, so their times wait here.

        def frames() -> Iterator[np.ndarray]:
            for frame in source.decode(small):
                times.append(frame.pts)
                yield frame.to_ndarray(format="bgr24")

        for result in foveal.superres(frames(), scale=4, device=options.device):
            frame = av.VideoFrame.from_ndarray(result, format="bgr24")
            frame.pts, frame.time_base = times.popleft(), small.time_base
            sink.mux(large.encode(frame))
        sink.mux(large.encode(None))


if __name__ == "__main__":
    main()
