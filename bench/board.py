"""A run's results, written as they come so that it can be resumed.

The file is JSON lines: a version and the machine, then a row's key and outcome on each line.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from contest import Outcome
from rows import OPERATIONS, TOOLS

VERSION = 1


class Key(NamedTuple):
    family: str
    label: str
    shape: str

    def __str__(self) -> str:
        return f"{self.label}, {self.shape}"


class Board:
    def __init__(self, path: Path, machine: str) -> None:
        self.path, self.machine = path, machine
        self.outcomes: dict[Key, Outcome] = {}
        self.heading = json.dumps({"version": VERSION, "machine": machine})

    def resume(self) -> None:
        if not self.path.exists():
            return
        heading, *lines = self.path.read_text("utf-8").splitlines()
        if heading != self.heading:
            raise SystemExit(f"{self.path}: is from another machine, version or set of libraries")
        for line in lines:
            key, outcome = json.loads(line)
            self.outcomes[Key(*key)] = Outcome(**outcome)

    def add(self, key: Key, outcome: Outcome) -> None:
        if not self.outcomes:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text(self.heading + "\n", "utf-8")
        self.outcomes[key] = outcome
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps([key, asdict(outcome)]) + "\n")

    def families(self) -> dict[str, dict[Key, Outcome]]:
        grouped: dict[str, dict[Key, Outcome]] = {name: {} for name in (*OPERATIONS, *TOOLS)}
        for key, outcome in self.outcomes.items():
            grouped[key.family][key] = outcome
        return {name: each for name, each in grouped.items() if each}

    @property
    def headline(self) -> str | None:
        """The peer that the summary is about: cv2 on the CPU, and otherwise each row's best."""
        return "cv2" if any("cv2" in each.ratios for each in self.outcomes.values()) else None
