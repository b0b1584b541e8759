"""Augment and normalise images in the forked workers of a PyTorch data loader.

The parent uses Foveal before it forks, which is what hangs libraries that are built on OpenMP.
Workers stay on the CPU, since GPU drivers do not survive a fork. Move whole batches instead.
"""

import argparse

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

import foveal
import foveal.cv as cv

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Pictures(Dataset):
    """Random pictures of many sizes. Decode your own files here."""

    def __len__(self) -> int:
        return 64

    def __getitem__(self, index: int) -> np.ndarray:
        random = np.random.default_rng(index)
        height, width = random.integers(300, 700, 2).tolist()
        picture = random.integers(0, 256, (height, width, 3), np.uint8)

        turn = cv.getRotationMatrix2D((width / 2, height / 2), random.uniform(-15, 15), 1)
        picture = cv.warpAffine(picture, turn, (width, height), borderMode=cv.BORDER_REFLECT)
        return cv.GaussianBlur(picture, (5, 5), random.uniform(0.1, 2))


def collate(pictures: list[np.ndarray]) -> torch.Tensor:
    batch = foveal.preprocess(
        pictures, (224, 224), "center_crop", shorter_side=256, scale=1 / 255, mean=MEAN, std=STD
    )
    return torch.from_numpy(batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--threads", type=int, default=1, help="in each worker")
    options = parser.parse_args()

    in_parent = list(DataLoader(Pictures(), 16, collate_fn=collate))
    loader = DataLoader(
        Pictures(),
        16,
        collate_fn=collate,
        num_workers=options.workers,
        multiprocessing_context="fork",
        # Each worker would otherwise start a thread for every core.
        worker_init_fn=lambda _: foveal.set_threads(options.threads),
    )
    for batch, expected in zip(loader, in_parent, strict=True):
        print(f"{tuple(batch.shape)} {batch.dtype}, as in the parent: {batch.equal(expected)}")


if __name__ == "__main__":
    main()
