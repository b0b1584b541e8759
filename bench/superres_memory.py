"""Measure the peak resident memory of `foveal superres` on the CPU, codecs included.

The output is 1080p. --opencv names the peer (see opencv_peer.py), which runs one iteration on the
shortest clip: its memory does not depend on their number.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import opencv_peer
from clips import read_clip, write_clip


def peak_megabytes(command: list[str | Path]) -> float:
    # A child of this process would start with this process's peak, so GNU time stands between.
    timed = ["/usr/bin/time", "--format=%M", *command]
    report = subprocess.run(timed, check=True, capture_output=True, text=True).stderr
    return int(report.split()[-1]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the foveal command")
    parser.add_argument("clip", type=Path)
    parser.add_argument("--scale", type=int, default=4)
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--lengths", nargs="+", type=int, default=[25, 200])
    parser.add_argument("--opencv", type=Path)
    options = parser.parse_args()

    size = 1920 // options.scale, 1080 // options.scale
    flags = f"-y -q --device cpu --scale {options.scale} --preset {options.preset}".split()
    peer = None
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(folder, "clip.mkv")
        for length in sorted(options.lengths):
            write_clip(clip, read_clip(options.clip, size, length))
            if options.opencv and peer is None:
                settings = f"scale={options.scale} iterations=1"
                peer = peak_megabytes(opencv_peer.command(options.opencv, clip, settings))
                print(f"OpenCV {length:5} frames       {peer:6.0f} MB")
            for suffix in ".mkv", ".mp4":
                output = Path(folder, "result" + suffix)
                ours = peak_megabytes([options.command, "superres", clip, output, *flags])
                ratio = f"  {ours / peer:.2f} of OpenCV's" if peer else ""
                print(f"Foveal {length:5} frames {suffix}  {ours:6.0f} MB{ratio}")


if __name__ == "__main__":
    main()
