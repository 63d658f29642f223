"""Training, testing and profiling each method in turn."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from voxchip.tools.boards.catalogue import find_board
from voxchip.tools.comparing.advice import recommend
from voxchip.tools.comparing.entry import Entry
from voxchip.tools.comparing.fitting import Candidate, fit
from voxchip.tools.comparing.protocol import Protocol
from voxchip.tools.cores import CORES, find_toolchain
from voxchip.trainer.data.corpus import Data
from voxchip.trainer.errors import Argument, Message, VoxchipError, VoxchipWarning
from voxchip.trainer.model.model import Model
from voxchip.trainer.training.methods import DEFAULT_METHOD, METHODS
from voxchip.trainer.training.pipeline import train
from voxchip.trainer.workers import Progress

_DEFAULT_TARGET = "cortex-m0"


@dataclass(frozen=True)
class Comparison:
    methods: tuple[Entry, ...]
    skipped: Mapping[str, Message]
    """Each method that could not be trained, and why."""

    recommended: str | None
    reason: str
    target: str
    board: str | None
    attempts: int
    impostor_attempts: int
    optimistic: bool
    basis: Message


def compare(
    data: Data,
    test: Data | None = None,
    strangers: Data | None = None,
    *,
    board: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Train every method with its defaults, measure each on the same attempts, and choose one.

    Without `test`, about a quarter of `data` is held out, in whole recording sessions where it has
    them. Costs are for the core of `board`, or else for a Cortex-M0. A method that is too large for
    the board is trained again with a `max_flash`, if one can make it fit.
    """
    device = None if board is None else find_board(board)
    target = device.core if device else _DEFAULT_TARGET
    find_toolchain(CORES[target])  # A missing compiler is reported before the slow work.
    protocol = Protocol.of(data, test, strangers, seed)

    entries: list[Entry] = []
    skipped: dict[str, Message] = {}

    def trained(method: str, max_flash: int | None = None) -> Model:
        with warnings.catch_warnings():
            if entries or max_flash:  # The faults of the recordings have been told.
                warnings.simplefilter("ignore", VoxchipWarning)
            return train(
                protocol.enroll,
                method,
                max_flash=max_flash,
                seed=seed,
                jobs=jobs,
                rehearse=False,
                progress=_prefixed(progress, method),
            )

    for method in METHODS:
        try:
            model = trained(method)
        except VoxchipError as refusal:
            skipped[method] = refusal
            continue
        candidate = fit(model, board, partial(trained, method)) if board else Candidate(model)
        entries.append(Entry.of(candidate, protocol, target, device, _prefixed(progress, method)))
    if not entries:
        held_out = " Without ", Argument("test"), ", a quarter of the speech is kept from training."
        raise VoxchipError(*skipped[DEFAULT_METHOD].args, *(held_out if test is None else ()))

    return Comparison(
        tuple(entries),
        skipped,
        *recommend(entries, device),
        target=target,
        board=board,
        attempts=len(protocol.targets.recordings),
        impostor_attempts=len(protocol.impostors.recordings) if protocol.impostors else 0,
        optimistic=protocol.optimistic,
        basis=protocol.basis,
    )


def _prefixed(progress: Progress | None, method: str) -> Progress:
    return lambda stage, done, total: progress and progress(f"{method}: {stage}", done, total)
