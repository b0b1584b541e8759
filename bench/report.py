"""Printing a table of ratios."""

from statistics import geometric_mean


class Table:
    """Each line has our time, and a ratio in those columns that apply to it."""

    def __init__(self, title: str, columns: list[str]) -> None:
        self.ratios: dict[str, list[float]] = {column: [] for column in columns}
        print(f"{title:36}{'us':>9}" + "".join(f"{column:>10}" for column in columns))

    def show(self, label: str, time: str, ratios: dict[str, float]) -> None:
        cells = (f"{ratios[column]:.2f}" if column in ratios else "" for column in self.ratios)
        print(f"{label:36}{time:>9}" + "".join(f"{cell:>10}" for cell in cells), flush=True)

    def add(self, label: str, microseconds: float, ratios: dict[str, float]) -> None:
        self.show(label, f"{microseconds:.1f}", ratios)
        for column, ratio in ratios.items():
            self.ratios[column].append(ratio)

    def summarise(self) -> None:
        for name, summary in ("geometric mean", geometric_mean), ("least", min):
            self.show(name, "", {key: summary(each) for key, each in self.ratios.items() if each})
