"""Which method to choose, and why."""

from collections.abc import Sequence

from voxchip.tools.boards import Board
from voxchip.tools.comparing.entry import Entry

_FAR_WEIGHT = 10
"""A false accept is taken to be so many times worse than a false reject."""

_CLOSE = 0.01
"""Within this much of the lowest penalty, the least flash wins."""


def recommend(entries: Sequence[Entry], board: Board | None) -> tuple[str | None, str]:
    """A method's name, or None if the board can take none, and the reason."""
    suited = [each for each in entries if each.misfit is None]
    if not suited:
        return None, "No method suits this board."
    best = min(suited, key=_penalty)
    close = [each for each in suited if _penalty(each) <= _penalty(best) + _CLOSE]
    chosen = min(close, key=lambda each: each.flash_bytes)
    among = f"the methods that suit the {board.title}" if board else "these methods"
    if len(suited) == 1:
        reason = f"It is the only one of {among}." if board else "No other could be trained."
        return chosen.method, reason
    errors = "closed-set errors plus FRR"
    if chosen.verify_far:
        errors += f" plus {_FAR_WEIGHT} times FAR"
    if len(close) > 1:
        names = ", ".join(each.method for each in close)
        return chosen.method, (
            f"Of {among}, {names} come within a point of the fewest errors ({errors}), "
            f"and {chosen.method} takes the least flash of them."
        )
    second = min((each for each in suited if each is not best), key=_penalty)
    return chosen.method, (
        f"Of {among}, it makes the fewest errors: {100 * _penalty(best):.1f} points, against "
        f"{100 * _penalty(second):.1f} for {second.method} ({errors})."
    )


def _penalty(entry: Entry) -> float:
    far = entry.verify_far.value if entry.verify_far else 0
    return entry.closed_set_errors.value + entry.verify_frr.value + _FAR_WEIGHT * far
