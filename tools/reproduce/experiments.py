"""Checking the two corpora, and running each paper's experiment on them."""

from voxchip.tools.reproduce.selection import selection_tables
from voxchip.tools.reproduce.table import Table
from voxchip.tools.reproduce.verification import verification_tables
from voxchip.trainer.data.corpus import Corpus, Data, open_corpus
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.evaluation.fairness import require_unseen
from voxchip.trainer.frontends.lpcc.presets import NARROW, NARROW_OVERLAPPED
from voxchip.trainer.training.data_checks import require_speech
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.training.methods.trees import ROUNDS
from voxchip.trainer.training.pipeline import MAX_ROUNDS
from voxchip.trainer.workers import Progress, Workers

MAX_SEEDS = 100


def reproduce(
    data: Data,
    test: Data,
    *,
    seeds: int = 3,
    rounds: int = ROUNDS,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> list[Table]:
    """Enroll on `data`, and make both papers' tables from `test`, in which a file is an attempt.

    The genetic search runs once for each of `seeds`. The trees involve no chance, and their paper
    does not give its number of `rounds`.
    """
    if not 1 <= seeds <= MAX_SEEDS:
        raise VoxchipError(Argument("seeds", seeds), f": give 1 to {MAX_SEEDS}.")
    if not 1 <= rounds <= MAX_ROUNDS:
        raise VoxchipError(Argument("rounds", rounds), f": give 1 to {MAX_ROUNDS}.")
    workers = Workers(jobs, progress)
    enroll, clips = open_corpus(data), open_corpus(test)
    _check_corpora(enroll, clips)
    adjacent = FeatureCache(NARROW.plain, workers)
    overlapped = FeatureCache(NARROW_OVERLAPPED, workers)
    require_speech(enroll, adjacent)
    return [
        *selection_tables(enroll, clips, adjacent, seeds),
        *verification_tables(enroll, clips, overlapped, rounds),
    ]


def _check_corpora(enroll: Corpus, test: Corpus) -> None:
    if len(enroll.speakers) < 2:
        raise VoxchipError(
            f"{enroll.source}: {enroll.speakers[0]} is the only speaker, and both papers tell "
            "speakers from one another. Add a second."
        )
    if unknown := [name for name in test.speakers if name not in enroll.speakers]:
        raise VoxchipError(
            f"{test.source}: {unknown[0]} is not in {enroll.source}, and both papers test enrolled "
            "speakers only. Enroll them, or leave them out."
        )
    require_unseen(enroll, test)
