"""New thresholds for a model that exists. Its speakers, scores and voiceprints stay as they are."""

import warnings
from collections.abc import Sequence

from msgspec.structs import replace

from voxchip.trainer.arrays import Frames
from voxchip.trainer.data.bandwidth import warn_of_losses
from voxchip.trainer.data.corpus import Data, open_corpus
from voxchip.trainer.engines.embedding import EmbeddingScorer
from voxchip.trainer.engines.interface import FrameScorer
from voxchip.trainer.errors import VoxchipError, VoxchipWarning
from voxchip.trainer.frontends.stream import Extracted
from voxchip.trainer.model.checks.statistics import Statistics
from voxchip.trainer.model.decision import DecisionRule
from voxchip.trainer.model.model import Model
from voxchip.trainer.training import frame_trials, phrases
from voxchip.trainer.training.background import shipped
from voxchip.trainer.training.calibration import require_rate, with_thresholds
from voxchip.trainer.training.embedding_trials import LEAST_SECONDS, Calibration, on_one_device
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.training.gating import shipped_checks, with_checks
from voxchip.trainer.training.methods import METHODS
from voxchip.trainer.training.population import LEAST_SPEAKERS
from voxchip.trainer.workers import Progress, Workers

_GOOD_SPEAKERS = 20
_MOST_SECONDS = 60
"""Of one impostor's speech."""


def calibrate(
    model: Model,
    impostors: Data | None = None,
    *,
    false_accept: float | None = None,
    progress: Progress | None = None,
) -> Model:
    """The model with thresholds for another false accept rate, or for your own device.

    `impostors` are people who are not enrolled, recorded as the device will hear them. The model
    remembers how they scored, so a later change of rate needs them no more. Without `false_accept`
    the rate stays. A model of format 2 also gains all that newer models check. Training's forecast
    is dropped with the thresholds that it measured.
    """
    if false_accept is None:
        false_accept = model.rule.target_far
    else:
        require_rate(false_accept)
    if model.has_phrase:
        return phrases.recalibrated(model, impostors, false_accept)
    if isinstance(model.scorer, EmbeddingScorer):
        model = model.changed(scorer=model.scorer.upgraded)
    if impostors is not None:
        rule = _from_impostors(model, _speech_of(model, impostors, Workers(progress=progress)))
    else:
        rule = model.rule if model.rule.impostors else _from_background(model)
    ratio_q8 = METHODS[model.method].ratio_q8 if model.method in METHODS else rule.ratio_q8
    rule, notes = with_thresholds(rule, false_accept, ratio_q8), model.notes
    if notes.forecast and rule != model.rule:
        # In format 2 the forecast was the only sign that training made every speaker.
        notes = replace(notes, forecast=None, from_recordings=True)
    model = model.changed(rule=rule, notes=notes)
    checked = with_checks(model)
    return model.changed(checks=checked.checks, endpointing=checked.endpointing)


def _from_background(model: Model) -> DecisionRule:
    background = shipped(model.front_end)
    if isinstance(model.scorer, FrameScorer):
        return frame_trials.without_enrollments(model.rule, model.scorer, background)
    return background.calibration_for(model).applied_to(model.rule)


def _from_impostors(model: Model, speech: Sequence[Frames]) -> DecisionRule:
    scorer, rule = model.scorer, model.rule
    if isinstance(scorer, FrameScorer):
        return frame_trials.against(rule, scorer, speech)
    if rule.lift and rule.impostors:
        known = Calibration(rule.lift, rule.impostors)
    else:
        known = shipped(model.front_end).calibration_for(model)
    return on_one_device(model, known, speech).applied_to(rule)


def _is_speech(model: Model, heard: Extracted) -> bool:
    """Other sounds may score low, and would bring the thresholds down."""
    if not (checks := shipped_checks(model.front_end)):
        return True
    (statistics := Statistics(heard.traits.shape[1] // 2, checks.pairs)).add(heard.traits)
    return checks.speech.passes(statistics.values)


def _speech_of(model: Model, impostors: Data, workers: Workers) -> list[Frames]:
    corpus, front_end = open_corpus(impostors), model.front_end
    if both := set(corpus.speakers) & set(model.names):
        raise VoxchipError(
            f"{corpus.source}: {min(both)} is also enrolled, and impostors must be other people. "
            "Remove or rename them."
        )
    cache = FeatureCache(front_end, workers)
    least, most = map(front_end.frames_in, (LEAST_SECONDS, _MOST_SECONDS))
    cache.heard(corpus.recordings)
    people = (Extracted.joined(cache.heard(corpus.of(name))) for name in corpus.speakers)
    speech = [
        x.features[:most] for x in people if len(x.features) >= least and _is_speech(model, x)
    ]
    if len(speech) < LEAST_SPEAKERS:
        raise VoxchipError(
            f"{corpus.source}: only {len(speech)} people speak for {LEAST_SECONDS} s or more, "
            f"pauses aside, and calibration needs {LEAST_SPEAKERS}. Record more; "
            f"{_GOOD_SPEAKERS} people for 15 s each is good."
        )
    warn_of_losses(cache.bandwidths, front_end.rate)
    if len(speech) < _GOOD_SPEAKERS:
        message = f"{corpus.source}: {len(speech)} people give rough thresholds. Record more."
        warnings.warn(message, VoxchipWarning, stacklevel=3)
    return speech
