"""The scoreboard as SVG: a dot for each row, on a line for its family."""

import math
from html import escape
from statistics import geometric_mean

from board import Board
from report import ratios_to
from rows import SHAPES

WIDTH, LEFT, RIGHT, TOP, BOTTOM, LINE = 820, 100, 70, 84, 34, 34
LEAST, MOST = 0.5, 32
COLORS = dict(zip(SHAPES, ("#0072b2", "#009e73", "#e69f00", "#cc79a7"), strict=True))
OTHER_COLOR = "#777777"
LEGEND = {"4K": "4K", "1080p": "1080p", "224": "224x224", "view": "odd view", "": "other sizes"}


def x_of(ratio: float) -> float:
    """Ratios beyond the axis stand at its ends."""
    share = math.log(min(max(ratio, LEAST), MOST) / LEAST) / math.log(MOST / LEAST)
    return LEFT + share * (WIDTH - LEFT - RIGHT)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def dot(x: float, y: float, shape: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.6" fill="{COLORS.get(shape, OTHER_COLOR)}"/>'


def upright(x: float, top: float, bottom: float, color: str, width: float = 1) -> str:
    return f'<path d="M{x:.1f} {top}V{bottom}" stroke="{color}" stroke-width="{width}"/>'


def axis(bottom: int) -> list[str]:
    parts = []
    for power in range(round(math.log2(LEAST)), round(math.log2(MOST)) + 1):
        ratio = 2.0**power
        label = f"{ratio:g}x" + "+" * (ratio == MOST)
        parts.append(upright(x_of(ratio), TOP, bottom, "#555" if ratio == 1 else "#ddd"))
        parts.append(text(x_of(ratio), bottom + 18, label, 'text-anchor="middle"'))
    return parts


def draw(board: Board) -> str:
    peer = board.headline
    families = {x: each for x, each in board.families().items() if ratios_to(peer, each.values())}
    bottom = TOP + LINE * len(families)
    title = f"Foveal's speed over {'opencv-python' if peer else 'the best peer'}"
    if every := ratios_to(peer, board.outcomes.values()):
        title += f": {geometric_mean(every):.2f}x, the geometric mean of {len(every)} rows"
    parts = [text(16, 26, title, 'font-size="16" font-weight="bold"'), *axis(bottom)]
    parts.append(text(16, 46, board.machine.partition(" threads.")[0] + " threads", 'fill="#555"'))
    for i, (shape, words) in enumerate(LEGEND.items()):
        parts += [dot(LEFT + 100 * i, 66, shape), text(LEFT + 100 * i + 8, 70, words)]
    parts.append(text(WIDTH - 16, 70, "mean", 'text-anchor="end"'))

    for place, (name, outcomes) in enumerate(families.items()):
        middle = TOP + LINE * place + LINE // 2
        parts.append('<g opacity="0.6">')
        for key, outcome in outcomes.items():
            lane = list(SHAPES).index(key.shape) - 1.5 if key.shape in SHAPES else 0
            parts += [
                dot(x_of(x), middle + 6 * lane, key.shape) for x in ratios_to(peer, [outcome])
            ]
        parts.append("</g>")
        mean = geometric_mean(ratios_to(peer, outcomes.values()))
        parts.append(upright(x_of(mean), middle - 14, middle + 14, "#000", 2))
        parts.append(text(16, middle + 4, name))
        parts.append(text(WIDTH - 16, middle + 4, f"{mean:.1f}x", 'text-anchor="end"'))

    size = f'viewBox="0 0 {WIDTH} {bottom + BOTTOM}" width="{WIDTH}"'
    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    paper = '<rect width="100%" height="100%" rx="6" fill="#fff"/>'
    return "\n".join([start, f"<title>{escape(title)}</title>", paper, *parts, "</svg>\n"])
