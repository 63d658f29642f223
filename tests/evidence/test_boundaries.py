"""Exact ties and limits, which recordings seldom meet, on models that are made by hand."""

import numpy as np
import pytest
from msgspec.structs import replace

from voxchip.codegen.slots import Slots
from voxchip.codegen.sources import Sources
from voxchip.tools.targets import start
from voxchip.trainer.engines.ensemble import Ensemble, Tree
from voxchip.trainer.engines.hybrid import HybridScorer, Ratio
from voxchip.trainer.engines.prints import Status
from voxchip.trainer.engines.quadratic_form import QuadraticForm
from voxchip.trainer.engines.trees import TreesScorer
from voxchip.trainer.frontends import vad
from voxchip.trainer.frontends.lpcc.presets import NARROW
from voxchip.trainer.frontends.stream import extract
from voxchip.trainer.model.decision import DecisionRule, GateLimits, Level
from voxchip.trainer.model.endpointing import Endpointing
from voxchip.trainer.model.enroller import Enroller
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.result import Outcome
from voxchip.trainer.recordings.synthetic import speak

FRONT_END, HOP = NARROW.plain, NARROW.hop
SPEECH = speak(0, 10, FRONT_END.rate)
FRAMES = extract(FRONT_END, SPEECH)
LENGTHS = (20, 30, 40)
TIED_VOTE = Ensemble((Tree.leaf(True), Tree.leaf(False)), (5, 5))

both_sides = pytest.mark.parametrize("side", ["python", "c"])


def measure(count):
    return FRONT_END.gate(10).measures(FRONT_END.gate(10).terms(FRAMES[:count]).sum(axis=0), count)


def hear(device, count):
    """The first `count` frames of the speech, from a cold start."""
    device.init()
    for piece in SPEECH[: len(SPEECH) // HOP * HOP].reshape(-1, HOP):
        if device.features()[0] < count:
            device.push(piece)


@pytest.fixture(scope="module")
def tied():
    """Both speakers score 4096, which is just the standard threshold.

    The speech just passes the gate at 20 frames. It is one short in spread at 30, and in motion
    at 40.
    """
    spread, motion = np.array([measure(count) for count in LENGTHS]).T + np.eye(3, dtype=int)[1:]
    speech_gate = GateLimits(10, (tuple(spread.tolist()), tuple(motion.tolist())))
    levels = tuple(Level(1, (least,) * 3, ((least,) * 3,)) for least in (4096, 4097, 4095))
    rule = DecisionRule(LENGTHS, speech_gate, (2,), levels, 0, None, (), None)
    sources = Sources.of(
        Model(
            "trees",
            FRONT_END,
            ("a", "b"),
            TreesScorer((TIED_VOTE,) * 2),
            rule,
            Endpointing(27, 267, None),
            None,
        )
    )
    return {"python": sources.reference(), "c": start(sources, "host", flags=["-O0"])}


@pytest.fixture(scope="module")
def slotted(blank):
    """With n enrolled, the threshold of identify is n."""
    size = len(blank.rule.lengths)
    level = Level(1, (0,) * size, tuple((crowd,) * size for crowd in (1, 2, 3)))
    model = replace(
        blank, rule=replace(blank.rule, crowds=(1, 2, 3), levels=(level,) * 3, lift=None)
    )
    host = start(Sources.of(model), "host", flags=["-O0"])
    return {"python": (Enroller(model),) * 2, "c": (host, Slots(host, model))}


@both_sides
@pytest.mark.parametrize("excess", [0, 1])
def test_speech_is_above_the_margin_and_not_at_it(tied, side, excess):
    limit = FRONT_END.vad.first_floor_q8 + FRONT_END.vad.rise_q8 + FRONT_END.vad.margin_q8
    heights = (np.arange(400 * 90, 600 * 90, 9)[:, None] + np.arange(HOP) // 2) // 90
    frames = heights * np.resize([1, -1], HOP)
    frame = frames[vad.Centred.of(frames).log_energy_q8 == limit + excess][0]
    tied[side].init()
    tied[side].push(np.pad(frame, (0, 2 * HOP)).astype(np.int16))
    assert tied[side].features()[0] == excess


@both_sides
def test_a_tie_at_every_limit_accepts_the_first_speaker(tied, side):
    hear(device := tied[side], 20)
    assert device.identify() == (Outcome.SPEAKER, 0, 4096, 4096, 450)


@both_sides
@pytest.mark.parametrize(
    ("count", "outcome"), [(19, Outcome.NO_SPEECH), (30, Outcome.UNKNOWN), (40, Outcome.UNKNOWN)]
)
def test_one_short_of_any_limit_accepts_nobody(tied, side, count, outcome):
    hear(device := tied[side], count)
    assert device.identify().outcome == device.verify(1).outcome == outcome


@both_sides
def test_verify_follows_the_level(tied, side):
    hear(device := tied[side], 20)
    for level, outcome in enumerate([Outcome.SPEAKER, Outcome.UNKNOWN, Outcome.SPEAKER]):
        device.set_level(level)
        assert device.verify(1)[:4] == (outcome, 1, 4096, (4096, 4097, 4095)[level])


@both_sides
def test_the_listener_answers_after_six_tenths_of_a_second(tied, side):
    tied[side].init()
    sound = np.pad(np.resize([9000, -9000], 25 * HOP), (0, 50 * HOP)).astype(np.int16)
    consumed, result = tied[side].listen(sound)
    assert (consumed, result.outcome) == ((25 + 27) * HOP, Outcome.UNKNOWN)


@both_sides
def test_a_gap_scores_every_whole_frame_before_it(tied, side):
    tied[side].init()
    tied[side].push(np.resize([9000, -9000], 6 * HOP - 1).astype(np.int16))
    tied[side].gap()
    assert tied[side].features()[0] == 5


def test_the_gate_measures_what_floating_point_does():
    cepstra, deltas = FRAMES[:, :10] / np.arange(1, 11), FRAMES[:, 12:22] * 1.0
    expected = cepstra.var(axis=0).sum(), np.log2(16 * (deltas**2).mean(axis=0) + 16).sum()
    assert np.divide(measure(len(FRAMES)), 256) == pytest.approx(expected, rel=0.01)


def test_a_hybrid_score_is_the_clipped_ratio_and_the_margin_less_the_offset():
    ratio, trees = (
        Ratio(QuadraticForm((0,), 0, (256,), (0,)), 1),
        Ensemble((Tree.leaf(True),), (64,)),
    )
    scorer = HybridScorer((ratio,), (trees,), (1024,), 6 << 8, None, None)
    frames = np.array([[2], [127]], np.int8)
    nats = (1 + 6) / 2 + 64 / 256 - 1024 / 4096
    assert scorer.scores(scorer.tally(frames), 2).tolist() == [4096 * nats]


@both_sides
def test_clipping_ends_at_a_reset_and_each_voiceprint_joins_the_crowd(slotted, side):
    device, slots = slotted[side]
    device.push(np.clip(SPEECH * 40.0, -32768, 32767).astype(np.int16))
    assert slots.enroll()[0] == Status.CLIPPED
    device.reset()
    device.push(SPEECH)
    status, voiceprint = slots.enroll()
    assert status == Status.OK
    for slot in range(3):
        slots.attach(slot, voiceprint)
        assert device.identify().threshold == slot + 1
