"""The small inputs that the manual's snippets name."""

import re
import shutil
from pathlib import Path

import clips
import signs


def clip(path):
    path.parent.mkdir(exist_ok=True)
    clips.write(path, clips.scene(count=8, width=64, height=48))


def picture(path, channels=3):
    clips.write(path, clips.scene(count=1, width=64, height=48, channels=channels))


def photo(path):
    clips.write(path, signs.scene([(40, 60)], width=320, height=256)[None])


def photos(path):
    for seed in range(2):
        signs.write(path / f"{seed}.png", [(40, 30)], seed=seed)


def lessons(path):
    """Boxed signs and backgrounds to train on, and other signs to score the model on."""
    signs.write_lessons(path)
    photos(path / "test")
    rows = [f"{seed}.png,40,30,{signs.WIDTH},{signs.HEIGHT}" for seed in range(2)]
    (path / "test.csv").write_text("\n".join([signs.HEADER, *rows, ""]))


MAKERS = {
    **dict.fromkeys(["clip.mp4", "in.mkv", "street.mp4", "one.mkv", "other.mkv"], clip),
    **dict.fromkeys(["day.png", "night.png", "empty.png"], picture),
    "in/": lambda path: clip(path / "f%04d.png"),
    "out/": Path.mkdir,
    "logo.png": lambda path: picture(path, channels=4),
    "photo.jpg": photo,
    "photos": photos,
    "signs/": lessons,
}


def provide(code, store):
    """Copies the samples that the code names into the current folder. Each is made once."""
    for name, make in MAKERS.items():
        if re.search(rf"(?<![\w/.]){re.escape(name)}", code):
            if not (store / name).exists():
                (store / name).mkdir()
                make(store / name / name)
            shutil.copytree(store / name, Path(), dirs_exist_ok=True)
