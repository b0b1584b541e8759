"""Time x4 super-resolution of colour frames in host memory: transfers count, and codecs do not.

--opencv names the peer; see opencv_peer.py. It gets the same frames and threads.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import opencv_peer
from clips import Frame, parse_size, read_clip, write_clip

import foveal


def time_foveal(frames: list[Frame], device: str, preset: str, blur: str) -> float:
    """Seconds a frame over the whole clip, allocation included."""
    start = time.perf_counter()
    count = sum(1 for _ in foveal.superres(frames, preset=preset, blur=blur, device=device))
    return (time.perf_counter() - start) / count


def time_opencv(program: Path, frames: list[Frame], settings: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(folder, "clip.mkv")
        write_clip(clip, frames)
        command = opencv_peer.command(program, clip, f"threads={foveal.threads()} {settings}")
        report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return float(re.findall(r"wall_s_per_frame=([\d.]+)", report)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("--sizes", nargs="+", type=parse_size, default=[(480, 270)])
    parser.add_argument("--devices", nargs="+", default=["cpu"])
    parser.add_argument("--presets", nargs="+", default=["fast", "balanced", "best"])
    parser.add_argument("--blur", choices=["auto", "bicubic"], default="auto")
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--opencv", type=Path)
    options = parser.parse_args()
    foveal.set_threads(options.threads)

    for device in options.devices:
        print(f"{device}: {foveal.device_info(device)['description']}")
    print(f"{foveal.threads()} threads, {options.frames} frames, median of {options.runs} runs")
    for size in options.sizes:
        frames = read_clip(options.clip, size, options.frames)
        print(f"\n{size[0]}x{size[1]} to {4 * size[0]}x{4 * size[1]}")
        peers = {}
        for name, settings in opencv_peer.SETTINGS.items() if options.opencv else ():
            peers[name] = time_opencv(options.opencv, frames, settings)
            print(f"  {name:20}{1000 * peers[name]:10.2f} ms")
        for device in options.devices:
            time_foveal(frames[:2], device, "fast", options.blur)  # Compiles the kernels.
            for preset in options.presets:
                seconds = statistics.median(
                    time_foveal(frames, device, preset, options.blur) for _ in range(options.runs)
                )
                ratios = "".join(f"  {peer / seconds:.0f}x {name}" for name, peer in peers.items())
                label = f"{device} {preset}"
                print(f"  {label:20}{1000 * seconds:10.2f} ms {1 / seconds:8.1f} frames/s{ratios}")


if __name__ == "__main__":
    main()
