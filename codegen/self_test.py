"""The answer that a model's C self-test must reach, worked out by the Python reference."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from voxchip.trainer.arrays import Pcm
from voxchip.trainer.engines.embedding import EmbeddingScorer
from voxchip.trainer.engines.phrase.takes import TAKES
from voxchip.trainer.model.decision import beats_rivals, level_index
from voxchip.trainer.model.enroller import Enroller, embedding_scorer
from voxchip.trainer.model.phrase.enroller import PhraseEnroller
from voxchip.trainer.model.reference import Reference
from voxchip.trainer.model.references import enroller_of, reference_of
from voxchip.trainer.model.result import Result
from voxchip.trainer.model.schema import Schema

_BLOCK, _PARTS = 64, (32, 208, 80)
_BLOCKS_A_MARGIN, _MADE_UP_SCORE = 16, 4096

_REMEMBERED = 32
"""Models. A digest is most of the work of an export, and each check or firmware makes one."""


@cache
def probe(noise: int = 0) -> Pcm:
    """The signal of vox_self_test.h."""
    samples = [0, 0]
    for time in range(_BLOCK * sum(_PARTS)):
        syllable, is_loud = time // 2048, time % 2048 >= 512
        pulse = 4096 if is_loud and time % (48 + 7 * syllable) == 0 else 0
        feedback_q8 = 400 - 60 * (syllable * 3 % 10)
        noise = (noise * 1664525 + 1013904223) % 2**32
        hiss = noise >> (23 if is_loud else 28)
        samples.append(pulse + hiss + int((feedback_q8 * samples[-1] - 200 * samples[-2]) / 256))
    return np.array(samples[2:], dtype=np.int16)


@lru_cache(_REMEMBERED)
def expected_digest(model: Schema, decimate: bool) -> int:
    """Each step below has its twin, and its reason, in vox_self_test.h."""
    device = (enroller_of if model.scorer.slots else reference_of)(model, decimate)
    return _digest(_answers(device, len(model.speakers) + model.scorer.slots))


@lru_cache(_REMEMBERED)
def expected_phrase_digest(model: Schema, decimate: bool) -> int:
    """That of vox_phrase_self_test.h."""
    device = PhraseEnroller(model, decimate)
    return _digest(chain(_takes(device), _phrases(device)))


def _digest(values: Iterable[int]) -> int:
    digest = 0
    for value in values:
        digest = (digest * 1000003 + int(value)) % 2**32
    return digest


def _answers(device: Reference, indices: int) -> Iterator[int]:
    dropped, enrolled, after = np.split(probe().reshape(-1, _BLOCK), np.cumsum(_PARTS[:-1]))
    yield from _features(device, dropped)
    yield device.scores() is not None
    device.reset()
    yield False  # No speech merits no verdict.
    yield from _features(device, enrolled)
    if isinstance(device, Enroller) and not isinstance(device, PhraseEnroller):
        yield from _blending(embedding_scorer(device.model))
        yield from _enrolling(device)
    device.gap()
    yield from _features(device, after)
    yield from _scores(device)
    if (checks := device.model.checks) and device.scores() is not None:
        yield int(checks.speech.departures(device.statistics.values))
    yield from _verdicts(device, indices)
    yield from _refusing(device, indices)
    yield from _choosing(device.model, indices)
    yield from _tables(device.model, indices)


def _features(device: Reference, blocks: Pcm) -> Iterator[int]:
    for number, block in enumerate(blocks):
        device.push(block)
        count, features = device.features()
        yield from (count, *features)
        if number % _BLOCKS_A_MARGIN == 0:
            yield from device.model.scorer.margins(np.array([features], np.int8))[0]


def _blending(scorer: EmbeddingScorer) -> Iterator[int]:
    made_up = bytes(n * n % 256 for n in range(scorer.layout.size))
    blend = scorer.blended(made_up[2:], made_up)
    yield from (int.from_bytes(each, "little") >> 1 for each in (blend[12:16], blend[-4:]))


def _enrolling(device: Enroller) -> Iterator[int]:
    yield from (device.enroll_progress(), device.enroll()[0])
    if device.scores() is None:
        return
    yield from _attaching(device)
    yield True  # A voiceprint that changes is no longer attached.


def _attaching(device: Enroller) -> Iterator[int]:
    voiceprint = bytearray(device.voiceprint())
    yield from voiceprint
    for _ in range(2):
        voiceprint[len(voiceprint) // 2] ^= 1
        yield device.attach(device.model.scorer.slots - 1, bytes(voiceprint))


def _takes(device: PhraseEnroller) -> Iterator[int]:
    for saying in range(TAKES):
        device.push_take(probe(saying)[: _BLOCK * _PARTS[1]])
        is_short = device.utterance.heard < device.scorer.limits.least_take_frames
        if device.scores() is None or is_short:
            return
        yield from (device.judge_take(), device.add_take(device.take()))
        device.start_take()
    yield device.enroll()[0]
    yield from _attaching(device)


def _phrases(device: PhraseEnroller) -> Iterator[int]:
    def standing() -> tuple[int, ...]:
        return device.utterance.count, device.words.leader_age, *device.words.scores

    device.reset()
    samples = probe(TAKES)[: _BLOCK * sum(_PARTS[1:])]
    while len(samples):
        consumed, result = device.listen(samples)
        yield from _fields(result) if result.outcome else ()
        samples = samples[consumed:]
    yield from standing()
    device.reset()
    device.push(probe(TAKES)[: _BLOCK * _PARTS[1]])
    yield from standing()
    yield from _scores(device)
    yield from _verdicts(device, len(device.words.scores))


def _scores(device: Reference) -> Iterator[int]:
    if scores := device.scores():
        measures = device.utterance.gate_measures
        yield from (*scores, *measures)
        yield device.model.rule.is_speech(measures, device.utterance.count)


def _verdicts(device: Reference, indices: int) -> Iterator[int]:
    yield from _fields(device.identify())
    if scores := device.scores():
        device.set_level(level_index("strict"))
        yield from _fields(device.judge_best(scores))
        device.set_level(level_index("lenient"))
        yield from _fields(device.judge_claim(scores, indices - 1))


def _fields(result: Result) -> tuple[int, ...]:
    return result.outcome, result.best, result.score, result.threshold


def _refusing(device: Reference, indices: int) -> Iterator[int]:
    rule, utterance = device.model.rule, device.utterance
    utterance.gate_totals[:] = 0
    yield device.scores() is not None and rule.is_speech(utterance.gate_measures, utterance.count)
    yield from _fields(device.verify(indices - 1))
    if device.model.scorer.slots:
        yield True  # A detached slot is empty.


def _choosing(model: Schema, indices: int) -> Iterator[int]:
    for winner in (0, indices - 1):
        scores = [_MADE_UP_SCORE * (index == winner) for index in range(indices)]
        yield model.scorer.choose(np.array([scores]))[0]
        yield beats_rivals(scores, 0, model.rule.ratio_q8)
    yield bisect_left(model.rule.crowds, indices)


def _tables(model: Schema, indices: int) -> Iterator[int]:
    rule = model.rule
    crowds = bisect_left(rule.crowds, indices) + 1
    for length in rule.lengths:
        yield from (length, rule.limit(rule.gate.least[0], length + 1))
    rows = [rule.crowds[:crowds], *rule.gate.least]
    for level in rule.levels:
        rows += [level.verify, *level.identify[:crowds], level.floors]
    rows.append(rule.speaker_lifts)
    if model.scorer.slots and model.checks and (limits := model.checks.enrollment):
        rows += [*limits.microphone.units, limits.voices.most_spreads, *limits.bounds]
    for row in rows:
        yield from row
    yield from "".join(name or "" for name in model.speakers).encode()
