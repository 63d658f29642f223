"""One method's errors and costs."""

from dataclasses import dataclass
from typing import Self

from voxchip.tools.boards import Board
from voxchip.tools.comparing.fitting import Candidate
from voxchip.tools.comparing.protocol import Protocol
from voxchip.tools.profiling import profile
from voxchip.trainer.errors import Message
from voxchip.trainer.evaluation.figures import evaluate
from voxchip.trainer.evaluation.metrics import Rate
from voxchip.trainer.workers import Progress


@dataclass(frozen=True)
class Entry:
    method: str
    sample_rate: int
    closed_set_errors: Rate
    verify_frr: Rate
    verify_far: Rate | None
    flash_bytes: int
    ram_bytes: int
    """The state. The stack comes on top."""

    stack_bytes: int
    instructions_per_second: int
    estimated_clock_hz: int
    firmware_flash_bytes: int | None = None
    """The model with the board's reference firmware around it, if that fits."""

    firmware_ram_bytes: int | None = None
    misfit: Message | None = None
    """Why the board cannot take it."""

    max_flash: int | None = None
    """The budget that it was trained with, if its default did not fit the board."""

    @classmethod
    def of(
        cls,
        candidate: Candidate,
        protocol: Protocol,
        target: str,
        board: Board | None,
        progress: Progress,
    ) -> Self:
        model, max_flash, firmware, misfit = candidate
        evaluation = evaluate(model, protocol.targets, protocol.impostors, progress=progress)
        mic_rate = max(board.microphone_rate if board else 0, model.sample_rate)
        sample = protocol.sample().resampled(mic_rate), mic_rate  # Even upward, for a board's.
        costs = profile(model, sample, target, mic_rate=mic_rate, progress=progress)
        right = evaluation.accuracy
        return cls(
            model.method,
            model.sample_rate,
            Rate(1 - right.value, 1 - right.high, 1 - right.low),
            evaluation.verify_frr,
            evaluation.verify_far,
            costs.flash_bytes,
            costs.ram_bytes,
            costs.stack_bytes,
            costs.instructions_per_second,
            costs.estimated_clock_hz,
            firmware.flash_bytes if firmware else None,
            firmware.ram_bytes if firmware else None,
            misfit,
            max_flash,
        )
