"""From households and their impostors to a predictor of the lift."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from voxchip.trainer.arrays import Floats, Frames
from voxchip.trainer.engines.interface import FrameScorer
from voxchip.trainer.model.decision import ImpostorScores
from voxchip.trainer.training.calibration import SECONDS, summarise
from voxchip.trainer.training.frame_trials import REACH_Q12, Measures, Predictor

_RATE = 0.01
_ATTEMPTS = 4
"""The most of one impostor at one length."""

_FITTED_SECONDS = (0.75, 1.5, 3.0)
_OUTSCORED = -(2**20)
"""Stands for the score of a claim that a rival's beats, which no threshold lets in."""

_SHARPNESS = 20
"""Of the loss's corner, over the spread of the scores."""


@dataclass(frozen=True)
class Household:
    measures: Measures
    scores: Sequence[Floats]
    """At each length: a row for each impostor's attempt, and a column for each claim."""

    @classmethod
    def tried(
        cls,
        scorer: FrameScorer,
        measures: Measures,
        impostors: Sequence[Frames],
        lengths: Sequence[int],
    ) -> Self:
        ratings = [*scorer.rate_each(impostors)]

        def scores(length: int) -> Floats:
            totals = [
                each[start : start + length].sum(axis=0)
                for each in ratings
                for start in np.linspace(
                    0, len(each) - length, min(len(each) // length, _ATTEMPTS), dtype=int
                )
            ]
            found = scorer.scores(np.reshape(totals, (-1, scorer.total_count)).astype(int), length)
            return np.where(found < found.max(axis=1, keepdims=True), _OUTSCORED, found) * 1.0

        return cls(measures, [*map(scores, lengths)])


def fit_predictor(households: Sequence[Household], people: int) -> Predictor:
    """A quantile regression gives the lift, and the tail is fitted to what that leaves."""
    weights = _regress(households)

    def left(each: Household, index: int) -> Floats:
        lifts = sum(weights[name] * term for name, term in each.measures.terms.items())
        return np.ravel((each.scores[index] - lifts) * REACH_Q12 / each.measures.reach)

    indices = range(len(households[0].scores))
    tails = [np.hstack([left(each, index) for each in households]) for index in indices]
    return Predictor(weights, summarise(tails, [people] * len(tails)))


def cautious(predictor: Predictor, margin: float, phrase_margin: float) -> Predictor:
    """Higher by so many spreads of the tail, and by so many more for a brief enrollment."""
    centres, spreads = predictor.impostors.centres, predictor.impostors.spreads
    raised = tuple(round(c + margin * s) for c, s in zip(centres, spreads, strict=True))
    brevity = predictor.weights["brevity"] + phrase_margin * spreads[SECONDS.index(1)] / REACH_Q12
    weights = predictor.weights | {"brevity": round(brevity, 3)}
    return Predictor(weights, ImpostorScores(raised, spreads))


def _regress(households: Sequence[Household]) -> dict[str, float]:
    """Every household counts alike. Two more terms stand in for the table of lengths."""
    rows, scores, shares = [], [], []
    for each in households:
        terms = np.column_stack([*each.measures.terms.values()])
        claims = [each.scores[SECONDS.index(seconds)] for seconds in _FITTED_SECONDS]
        for seconds, found in zip(_FITTED_SECONDS, claims, strict=True):
            table = np.tile(each.measures.reach * seconds ** np.array([0, -0.5]), (len(terms), 1))
            rows.append(np.tile(np.hstack([terms, table]), (len(found), 1)))
            scores.append(found.ravel())
            shares.append(np.full(found.size, 1 / sum(x.size for x in claims)))
    x, y, share = np.vstack(rows), np.hstack(scores), np.hstack(shares)
    is_best = y > _OUTSCORED
    x, y = x / y[is_best].std(), y / y[is_best].std()

    def loss(weights: Floats) -> tuple[float, Floats]:
        limits = x @ weights
        over = _SHARPNESS * (y - limits)
        losses = np.logaddexp(0, over) / _SHARPNESS + _RATE * limits
        return share @ losses, x.T @ (share * (_RATE - scipy.special.expit(over)))

    start = np.linalg.lstsq(x[is_best], y[is_best] + 2, rcond=None)[0]
    weights = scipy.optimize.minimize(loss, start, jac=True, method="BFGS").x.round(3).tolist()
    return dict(zip(households[0].measures.terms, weights[:-2], strict=True))
