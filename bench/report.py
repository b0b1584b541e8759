"""The scoreboard as text: a line for each row as it ends, and Markdown."""

from collections.abc import Iterable, Sequence
from statistics import geometric_mean

from board import Board, Key
from contest import Outcome
from rows import OPERATIONS, SHAPES, TOOLS

PEERS = "cv2", "cv2.dnn", "UMat", "NPP", "PyTorch", "faiss", "libvips", "kornia-rs", "NumPy"
LEGEND = (
    "A ratio is the peer's time over ours, and `~` marks a peer that does like work but gives"
    " another answer. Limit is the machine's least time over ours. [Performance](performance.md)"
    " gives the method."
)


def ratios_to(peer: str | None, outcomes: Iterable[Outcome]) -> list[float]:
    """Of the rows that have that peer. None stands for each row's best."""
    if peer is None:
        return [min(each.ratios.values()) for each in outcomes if each.ratios]
    return [each.ratios[peer] for each in outcomes if peer in each.ratios]


def figure(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def mean(values: list[float]) -> str:
    return figure(geometric_mean(values)) if values else ""


def ratio(outcome: Outcome, peer: str) -> str:
    return "~" * (peer in outcome.differing) + figure(outcome.ratios.get(peer))


def line(key: Key, outcome: Outcome) -> str:
    peers = (
        f"{x} {ratio(outcome, x)}" for x in PEERS if x in (*outcome.ratios, *outcome.differing)
    )
    limit = f"limit {outcome.limit:.2f}" if outcome.limit else ""
    return f"{key!s:44}{outcome.microseconds:10.1f} us  {limit:12}{'  '.join(peers)}"


def markdown(heading: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rows = [f"| {' | '.join(cells)} |".replace("  ", " ") for cells in (heading, *lines)]
    return "\n".join([rows[0], "|---" * len(heading) + "|", *rows[1:]]) + "\n"


def by_family(board: Board) -> str:
    def cells(name: str, outcomes: dict[Key, Outcome]) -> list[str]:
        headline = ratios_to(board.headline, outcomes.values())
        of_shapes = (
            mean(
                ratios_to(board.headline, (x for key, x in outcomes.items() if key.shape == shape))
            )
            for shape in SHAPES
        )
        return [
            name,
            str(len(outcomes)),
            mean(headline),
            *of_shapes,
            figure(min(headline, default=None)),
            mean(ratios_to(None, outcomes.values())),
            mean([each.limit for each in outcomes.values() if each.limit]),
        ]

    groups = board.families()
    for name, families in ("All operations", OPERATIONS), ("All", (*OPERATIONS, *TOOLS)):
        groups[name] = {key: x for key, x in board.outcomes.items() if key.family in families}
    heading = (
        "Family",
        "Rows",
        board.headline or "All shapes",
        *SHAPES,
        "Least",
        "Best peer",
        "Limit",
    )
    return markdown(heading, (cells(*group) for group in groups.items() if group[1]))


def by_peer(board: Board) -> str:
    lines = []
    for peer in (*PEERS, None):
        if ratios := ratios_to(peer, board.outcomes.values()):
            differing = sum(peer in each.differing for each in board.outcomes.values())
            counts = len(ratios), sum(round(x, 2) < 1 for x in ratios), differing if peer else ""
            lines.append([peer or "The best", mean(ratios), figure(min(ratios)), *map(str, counts)])
    return markdown(["Peer", "Geometric mean", "Least", "Rows", "Lost", "Other answers"], lines)


def lost(board: Board) -> str:
    losses: dict[tuple[str, str], list[str]] = {}
    for key, outcome in sorted(board.outcomes.items()):
        for peer, value in outcome.ratios.items():
            if round(value, 2) < 1:
                losses.setdefault((key.label, peer), []).append(
                    f"{key.shape} {ratio(outcome, peer)}"
                )
    lines = ([*pair, ", ".join(shapes)] for pair, shapes in losses.items())
    return markdown(["Row", "Lost to", "Where"], lines)


def summary(board: Board) -> str:
    return f"{by_family(board)}\n{by_peer(board)}"


def in_full(outcomes: dict[Key, Outcome]) -> str:
    peers = [peer for peer in PEERS if ratios_to(peer, outcomes.values())]
    labels = list(dict.fromkeys(key.label for key in outcomes))
    lines = (
        [
            key.label,
            key.shape,
            figure(each.microseconds),
            figure(each.limit),
            figure(min(each.ratios.values(), default=None)),
            *(ratio(each, peer) for peer in peers),
        ]
        for key, each in sorted(outcomes.items(), key=lambda pair: labels.index(pair[0].label))
    )
    return markdown(["Row", "Shape", "µs", "Limit", "Best peer", *peers], lines)


def table(board: Board) -> str:
    parts = [f"# Scoreboard\n\n{board.machine}\n\n{LEGEND}\n", summary(board)]
    parts.append(f"## Rows that we lose\n\n{lost(board)}")
    parts += [f"## {name}\n\n{in_full(each)}" for name, each in board.families().items()]
    return "\n".join(parts)
