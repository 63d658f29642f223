"""Training a method so that it fits a board."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from voxchip.tools.boards.firmware import Firmware, TooLargeError, build_firmware
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.model.model import Model


class Candidate(NamedTuple):
    model: Model
    max_flash: int | None = None
    """The budget that it was trained with, if its default did not fit the board."""

    firmware: Firmware | None = None
    misfit: VoxchipError | None = None
    """Why the board cannot take it."""


def fit(model: Model, board: str, retrain: Callable[[int], Model]) -> Candidate:
    """The model if it fits, or else one within a budget: a smaller encoder, or fewer trees."""
    try:
        return Candidate(model, firmware=build_firmware(model, board))
    except VoxchipError as refusal:
        if isinstance(refusal, TooLargeError) and refusal.max_flash:
            with suppress(VoxchipError):
                smaller = retrain(refusal.max_flash)
                return Candidate(smaller, refusal.max_flash, build_firmware(smaller, board))
        return Candidate(model, misfit=refusal)
