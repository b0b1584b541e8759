"""Super-resolution at x4 of a few frames, from and to host memory. No peer has it in Python.

superres_speed.py times whole clips, beside a program that runs OpenCV 4's.
"""

from functools import partial

from clips import read_clip
from contest import OURS, Contender, Contest
from places import Places

import foveal
from rows import Materials, MissingMaterialError, Tool

FRAMES, SCALE = 8, 4


def contest(preset: str, size: tuple[int, int], places: Places, materials: Materials) -> Contest:
    if not materials.clip.exists():
        raise MissingMaterialError(f"there is no {materials.clip}: name footage with --clip")
    frames = read_clip(materials.clip, (size[0] // SCALE, size[1] // SCALE), FRAMES)

    def enlarge() -> object:
        return list(foveal.superres(frames, SCALE, preset, device=places.device))[-1]

    moved = FRAMES * frames[0].nbytes * (1 + SCALE**2)
    return Contest({OURS: Contender(lambda _: enlarge)}, bytes=moved)


ROWS = [
    Tool(f"superres {preset}, {FRAMES} frames", ("1080p",), partial(contest, preset))
    for preset in ("fast", "balanced")
]
