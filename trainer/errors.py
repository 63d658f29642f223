"""The one exception that voxchip raises on purpose, and the one warning."""

from collections.abc import Callable
from typing import NamedTuple


class Argument(NamedTuple):
    """A Python argument that a message names, and perhaps its value."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return f"`{self.name}`" if self.value is None else f"`{self.name}={self.value!r}`"


class Message(Exception):
    """Made of text and `Argument`s, so that the command line can name its options instead."""

    def __init__(self, *parts: str | Argument) -> None:
        super().__init__(*parts)

    def spelled(self, spell: Callable[[Argument], str]) -> str:
        return "".join(spell(part) if isinstance(part, Argument) else part for part in self.args)

    def __str__(self) -> str:
        return self.spelled(str)


class VoxchipError(Message):
    """Something the user can put right. The message names the file, the cause and the cure."""


class VoxchipWarning(Message, UserWarning):
    """Something in the user's data that does not stop the work but will cost accuracy."""


def told_apart(value: float, limit: float) -> str:
    """With one decimal place, or as many as keep it on its own side of a limit that it breaks."""
    places = next((n for n in range(1, 9) if (round(value, n) - limit) * (value - limit) > 0), 1)
    return f"{value:.{places}f}"
