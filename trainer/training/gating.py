"""Setting what turns away sounds that are not speech, and speech that is not fit to enroll."""

from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from voxchip.trainer.arrays import Floats, Frames, Ints
from voxchip.trainer.engines.embedding import EmbeddingScorer
from voxchip.trainer.files import write_file
from voxchip.trainer.frontends.interface import FrontEnd, SpeechGate
from voxchip.trainer.model.checks.limits import Checks
from voxchip.trainer.model.decision import GateLimits
from voxchip.trainer.model.endpointing import LoudnessLimits
from voxchip.trainer.model.model import Model
from voxchip.trainer.training.background import SHIPPED, Background
from voxchip.trainer.training.calibration import lengths_of

_LOSS = 0.02
"""The share of speech that each of the gate's limits turns away, before any slack."""

_TARGETS_SLACK = 1.1
_MOST_SLACK = 4
_MOST_ATTEMPTS = 900

_DECIBEL_Q8 = 85
_RISE_DB, _FALL_DB = 11, 17
_SETTLING_SECONDS = 0.75
_PEAK_RISE_DB_A_SECOND = 22


def with_checks(model: Model) -> Model:
    """The model with today's checks, and a listener that tells a near voice from a distant one.

    Its speakers, scores and voiceprints stay as they are. A closed set still accepts any sound.
    """
    front_end, checks = model.front_end, shipped_checks(model.front_end)
    if checks and not isinstance(model.scorer, EmbeddingScorer):
        checks = replace(checks, enrollment=None)
    if checks and model.rule.target_far == 1:
        passes_all = replace(checks.speech, limit=2**31 - 1)
        checks = replace(checks, speech=passes_all) if checks.enrollment else None
    loudness = LoudnessLimits(
        rise_q8=_RISE_DB * _DECIBEL_Q8,
        fall_q8=_FALL_DB * _DECIBEL_Q8,
        settling_frames=front_end.frames_in(_SETTLING_SECONDS),
        peak_rise_q8=_PEAK_RISE_DB_A_SECOND * _DECIBEL_Q8 // front_end.frames_in(1),
    )
    return replace(model, checks=checks, endpointing=replace(model.endpointing, loudness=loudness))


def shipped_checks(front_end: FrontEnd) -> Checks | None:
    """Those that come with voxchip for this front end, if any do."""
    path = _path(front_end)
    return msgspec.json.decode(path.read_bytes(), type=Checks) if path.exists() else None


def ship_checks(front_end: FrontEnd, checks: Checks) -> Path:
    write_file(_path(front_end), msgspec.json.encode(checks) + b"\n")
    return _path(front_end)


def _path(front_end: FrontEnd) -> Path:
    return SHIPPED / f"checks-{front_end.name}-{front_end.trait_count}.json"


def fit_gate(
    front_end: FrontEnd,
    background: Background,
    columns: Collection[int],
    slack: float = 1,
    targets: Sequence[Frames] = (),
) -> GateLimits:
    """For a model that reads these features: limits for a sound `slack` times steadier than speech.

    Rooms and noise steady a voice, so the gate opens further if the targets' recordings need it.
    """
    size, lengths = front_end.gate_size(columns), lengths_of(front_end)
    gate, rows = front_end.gate(size), []
    impostors, own = _running(gate, background.impostors), _running(gate, targets)
    for length in lengths:
        usual = _least(gate, impostors, length)
        needed = gate.eased(_least(gate, own, length), _TARGETS_SLACK)
        widest = gate.eased(usual, max(slack, _MOST_SLACK))
        rows.append(np.clip(needed, widest, gate.eased(usual, slack)))
    least = np.minimum(rows, 2**29).astype(np.int64).T.tolist()
    return GateLimits(size, tuple(map(tuple, least)))


def _running(gate: SpeechGate, voices: Sequence[Frames]) -> list[Ints]:
    """Each voice's totals before its first frame, and after each."""
    return [np.pad(np.cumsum(gate.terms(frames), axis=0), ((1, 0), (0, 0))) for frames in voices]


def _least(gate: SpeechGate, running: Sequence[Ints], length: int) -> Floats:
    """The measures that nearly all attempts of that length reach."""
    step = max(sum(len(each) - 1 for each in running) // _MOST_ATTEMPTS, length // 3)
    totals = [(each[length:] - each[:-length])[::step] for each in running if len(each) > length]
    if not totals:
        return np.array(np.inf)
    return np.asarray(np.quantile(gate.measures(np.vstack(totals), length), _LOSS, axis=0))
