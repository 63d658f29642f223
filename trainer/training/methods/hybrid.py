"""Both papers on each speaker's own few features, against the others and a background.

The genetic search picks the mask on which the speaker stands out most. Trees are boosted onward
from the Gaussians' likelihood ratio, so they learn only what it misses. The ratio is then refined
for whole utterances, which also lose by how far their mean lies from the speaker's. Every step
hears each voice both as recorded and in noise.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, islice
from typing import ClassVar, NamedTuple

import msgspec
import numpy as np

from voxchip.trainer.arrays import Floats, Frames, Ints
from voxchip.trainer.engines.ensemble import Ensemble, Tree
from voxchip.trainer.engines.hybrid import Distances, HybridScorer, Ratio, Unvoiced
from voxchip.trainer.engines.quadratic_form import QuadraticForm
from voxchip.trainer.engines.voiceprint.moments import PITCH, VOICING
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.frontends.lpcc.front_end import Lpcc
from voxchip.trainer.frontends.lpcc.presets import NARROW, WIDE
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.notes import Notes
from voxchip.trainer.training import flash
from voxchip.trainer.training.allocation import allocate
from voxchip.trainer.training.augmentation.band_edge import jittered, widened
from voxchip.trainer.training.augmentation.moving import as_frames
from voxchip.trainer.training.discriminant import Stretches, refined
from voxchip.trainer.training.feature_cache import stretches, thinned
from voxchip.trainer.training.gaussians import Contrast, Gaussian, Mask
from voxchip.trainer.training.genetic import Found, search, share_features
from voxchip.trainer.training.method import Job, Method, thousandths
from voxchip.trainer.training.trees.boosting import Round, balanced_weights, boost, ensemble_of
from voxchip.trainer.training.trees.budget import offers

MOST_NATS = 6
"""No frame's ratio says more either way."""

ROUNDS = 12
_SIZES = (6, 7)
"""A speaker with five features loses more than one with eight or ten gains."""

_BROOD = 150
"""The paper's 25 mutants, of so many features, often miss the best mask."""

_LEAVES = 8
_SHRINKAGE = 0.5
"""Trees fit the recording session as well as the voice, so they get less than their full say."""

_LEAST_VOICING, _UNVOICED_SHIFT = 7, 2
"""Noise covers unvoiced frames first, so they count a quarter."""

_BACKGROUND_RIVALS = 3
"""Among a speaker's others, the background counts as so many people."""

_COHORT = 0.3
"""The share of the background, nearest in pitch, that a mask must chiefly tell a speaker from."""

_OTHERS_WEIGHT = 10
"""In the refinement, against the speaker's own 1."""

_DRIFT = 0.15
"""Each stretch is moved as another day might: by so much of how some other voice differs."""

_NEAREST, _NEAREST_SHARE, _NEAREST_PEOPLE = 0.95, 0.4, 100
"""A score loses so much of that quantile of the background's, so that no model draws everyone."""

_FEW, _MANY = 4, 12
"""Speakers. The next three numbers hold in full for few, and fade to nothing at many.

They keep impostors out. Many rivals do that themselves, and a closed set is better without them.
"""

_DISTANCE_NATS = 0.6
"""What a score loses by the logarithm of its distance."""

_SEPARATION_WEIGHT = 4
"""How much a mask's fitness counts the means of stretches, beside single frames."""

_PRIOR_FRAMES = 200
"""So many of the household's and the background's join a speaker's, for their covariance."""

_PRIOR_MEANS_FRAMES = 1200
"""So many of the background's join the household's, for how the mean of a stretch varies."""

_STRETCH = 48
_OWN_STRETCHES, _BACKGROUND_STRETCHES, _RIVAL_STRETCHES = 256, 600, 2400
_OWN_FRAMES, _OTHERS_FRAMES = 5000, 8000
"""The most that the trees learn from."""


class HybridMethod(Method):
    name = "hybrid"
    front_ends: ClassVar[dict[int, FrontEnd]] = {16000: WIDE, 8000: NARROW}
    takes = frozenset({"features", "rounds"})
    hears_noise = True
    ratio_q8 = 256
    gate_slack = 1.5

    def fit(self, job: Job) -> Model:
        return self.calibrated(job, *fit_scorer(job))


def fit_scorer(job: Job) -> tuple[HybridScorer, Notes]:
    lessons, fewness = lessons_of(job), _fewness(len(job.speakers))
    searches = [(each.frames, each.means, job.random(n)) for n, each in enumerate(lessons)]
    select = partial(_search, job.sizes(_SIZES), _SEPARATION_WEIGHT * fewness)
    found = share_features(job.workers.map("Selecting features", select, searches))
    room = _room_for_trees(job, [len(each.mask) for each in found])
    starts = [each.start(best.mask) for each, best in zip(lessons, found, strict=True)]

    learn = partial(_boost, job.options.rounds or ROUNDS)
    boosted = job.workers.map("Boosting trees", learn, [*zip(lessons, starts, strict=True)])
    chosen = allocate([offers(rounds, _gains) for rounds, _ in boosted], room)
    kept = [
        (rounds[: last + 1], errors[: last + 1])
        for (rounds, errors), last in zip(boosted, chosen, strict=True)
    ]
    ensembles = tuple(ensemble_of(rounds) for rounds, _ in kept)

    parts = [*zip(lessons, starts, ensembles, strict=True)]
    weight_q8 = math.ceil(256 * math.log(2) * _DISTANCE_NATS * fewness)
    results = job.workers.map("Refining", partial(_refine, weight_q8), parts)
    ratios, forms, offsets_q12 = zip(*results, strict=True)
    notes = Notes(
        search_milli=thousandths(np.exp(each.history) for each in found),
        boosting_milli=thousandths(errors for _, errors in kept),
    )
    unvoiced = Unvoiced(job.front_end.feature_count + VOICING, _LEAST_VOICING, _UNVOICED_SHIFT)
    distances = Distances(forms, weight_q8) if weight_q8 else None
    scorer = HybridScorer(ratios, ensembles, offsets_q12, MOST_NATS << 8, unvoiced, distances)
    return _evened(scorer, job.background.fitting), notes


def _evened(scorer: HybridScorer, people: Sequence[Frames]) -> HybridScorer:
    ratings = scorer.rate_each(people[:: math.ceil(len(people) / _NEAREST_PEOPLE)])
    scores = [scorer.scores(each.sum(axis=0), len(each)) for each in ratings]
    offsets_q12 = scorer.offsets_q12 + _NEAREST_SHARE * np.quantile(scores, _NEAREST, axis=0)
    return msgspec.structs.replace(scorer, offsets_q12=tuple(map(round, offsets_q12.tolist())))


class Pair(NamedTuple):
    own: Gaussian
    others: Gaussian


@dataclass(frozen=True)
class Lesson:
    """All that one speaker's model learns from."""

    frames: Pair
    means: Pair
    """Of stretches."""

    population: Gaussian
    groups: Sequence[tuple[Frames, float]]
    """Stretches, with their weight together. The speaker's own come first."""

    @property
    def stretches(self) -> Stretches:
        frames = np.vstack([each for each, _ in self.groups])
        weights = [np.full(len(each), weight / len(each)) for each, weight in self.groups]
        return Stretches(
            frames, _says(frames), np.arange(len(frames)) < len(weights[0]), np.hstack(weights)
        )

    def start(self, mask: Mask) -> Contrast:
        """The log-likelihood ratio of the speaker to the background, in nats."""
        contrast = Contrast.between(self.frames.own, self.population, mask)
        volumes = self.frames.own.log_volume(mask) - self.population.log_volume(mask)
        twice_nats = replace(contrast, constant=contrast.constant - volumes)
        return Contrast.of_matrix(mask, twice_nats.matrix / 2)

    def distance(self, mask: Mask) -> QuadraticForm:
        """A constant keeps its logarithm from telling the speaker's own stretches apart."""
        squared = Contrast.of_matrix(mask, self.means.own.distance(mask))
        squared = replace(squared, constant=squared.constant + len(mask) / 2)
        return squared.quantised(squared.largest_scale)


def lessons_of(job: Job) -> list[Lesson]:
    background, front_end = job.background, _lpcc(job)
    people = [*map(_gaussian, zip(background.fitting, background.noisy, strict=True))]
    halves = np.array([[*map(_mean, np.array_split(each, 2))] for each in background.fitting])
    means, within = halves.mean(axis=1), np.cov(np.diff(halves, axis=1)[:, 0].T) / 2
    drifts = _DRIFT * (means - means.mean(axis=0))
    # Shifted by what the speakers share, the background teaches less of their microphone.
    shift = np.sum([_mean(each) - means.mean(axis=0) for each in job.frames], axis=0)
    shift /= len(job.frames) + 1
    drifts[:, PITCH] = shift[PITCH] = 0

    def group(members: Sequence[Gaussian]) -> Gaussian:
        blend = Gaussian.blend(members, [1] * len(members))
        return widened(Gaussian.around(blend.mean + shift, blend.covariance), front_end)

    population, everyone = group(people), [*map(np.vstack, (background.fitting, background.noisy))]
    strangers = _stretches(everyone, _BACKGROUND_STRETCHES, drifts + shift, job)
    pairs = [*zip(job.frames, job.noisy, strict=True)]
    runs = [_stretches(versions, _OWN_STRETCHES, drifts, job) for versions in pairs]
    samples = [thinned(each, max(_RIVAL_STRETCHES // len(runs), 2)) for each in runs]
    counts = [*map(len, job.frames)]
    voices = [widened(each, front_end) for each in _steadied(pairs, counts, people)]
    scatter = np.mean([np.cov(_mean(each).T) for each in runs], axis=0)
    scatter = np.average([scatter, within], 0, [sum(counts), _PRIOR_MEANS_FRAMES])
    scatter, between = scatter + np.eye(len(scatter)) / 4, np.cov(means.T)

    def cohort(speaker: int) -> Gaussian:
        apart = np.abs(means[:, PITCH] - voices[speaker].mean[PITCH])
        nearest = np.argsort(apart, kind="stable")[: math.ceil(_COHORT * len(people))]
        return Gaussian.blend([group([people[n] for n in nearest]), population], [2, 1])

    def lesson(speaker: int) -> Lesson:
        rivals = [n for n in range(len(voices)) if n != speaker]
        shares = [_BACKGROUND_RIVALS] + [1] * len(rivals)
        others = Gaussian.blend([cohort(speaker), *(voices[n] for n in rivals)], shares)
        own, doubt = voices[speaker], scatter * (1 + _STRETCH / counts[speaker])
        means = Gaussian.around(own.mean, doubt), Gaussian.around(others.mean, doubt + between)
        theirs = [strangers, *(samples[n] for n in rivals)]
        weights = [_OTHERS_WEIGHT * share / sum(shares) for share in shares]
        groups = [(runs[speaker], 1.0), *zip(theirs, weights, strict=True)]
        return Lesson(Pair(own, others), Pair(*means), population, groups)

    return [*map(lesson, range(len(voices)))]


def _stretches(versions: Sequence[Frames], count: int, drifts: Floats, job: Job) -> Frames:
    """Half as recorded, and half in noise."""
    versions = [each for each in versions if len(each)]
    runs = np.vstack([stretches(each, count // len(versions), _STRETCH) for each in versions])
    random = job.random(len(versions[0]))
    return jittered(runs + random.choice(drifts, len(runs))[:, None], _lpcc(job), random)


def _steadied(
    speakers: Sequence[Sequence[Frames]], counts: Sequence[int], people: Sequence[Gaussian]
) -> list[Gaussian]:
    """Each one's Gaussian. The search would prey on the chance in a short one's covariance."""
    gaussians, prior = [*map(_gaussian, speakers)], _PRIOR_FRAMES * _fewness(len(speakers))
    usual = np.mean([np.mean([x.covariance for x in each], 0) for each in (gaussians, people)], 0)
    return [
        Gaussian.around(each.mean, np.average([each.covariance, usual], 0, [count, prior]))
        for each, count in zip(gaussians, counts, strict=True)
    ]


def _fewness(speakers: int) -> float:
    return float(np.interp(speakers, (_FEW, _MANY), (1, 0)))


def _mean(frames: Frames) -> Floats:
    """Of some frames, or of each stretch."""
    says = _says(frames)
    return np.asarray(np.einsum("...i,...ij->...j", says / says.sum(-1, keepdims=True), frames))


def _gaussian(versions: Sequence[Frames]) -> Gaussian:
    gaussians = [Gaussian.of(each, _says(each)) for each in versions if len(each)]
    return Gaussian.blend(gaussians, [1] * len(gaussians))


def _lpcc(job: Job) -> Lpcc:
    assert isinstance(job.front_end, Lpcc), "the augmentation moves cepstra"
    return job.front_end


def _says(frames: Frames) -> Floats:
    """How much each frame counts."""
    return np.where(frames[..., VOICING] < _LEAST_VOICING, 0.5**_UNVOICED_SHIFT, 1)


def _search(
    sizes: Sequence[int], weight: float, speaker: tuple[Pair, Pair, np.random.Generator]
) -> list[Found]:
    """The fitness is a logarithm, so that spare features go to the speakers who stand out least."""
    frames, means, random = speaker
    known: dict[int, float] = {}

    def fitness(masks: Ints) -> Floats:
        """Most mutants have been tried before."""
        keys = (1 << masks).sum(axis=1).tolist()
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            untried = masks[[*new.values()]]
            apart = frames.own.divergence(frames.others, untried)
            apart += weight and weight * means.own.separation(means.others, untried)
            known.update(zip(new, np.log(np.maximum(apart, 1e-9)).tolist(), strict=True))
        return np.array([known[key] for key in keys])

    return [search(fitness, len(frames.own.mean), size, random, _BROOD) for size in sizes]


def _room_for_trees(job: Job, sizes: Sequence[int]) -> int:
    """The default budget is 32 KiB at 20 speakers, and stretches if `features` asks for more."""
    fixed = flash.runtime_bytes(job.front_end, job.speakers)
    fixed += flash.hybrid_bytes(sizes, has_distances=len(sizes) < _MANY)
    one_round = 4 * _LEAVES * len(sizes)
    flash.require_flash(fixed + one_round, job.options.max_flash)
    if job.options.max_flash:
        return job.options.max_flash - fixed
    return max(16384 * (20 + len(sizes)) // 20 - fixed, ROUNDS * one_round)


def _boost(most_rounds: int, task: tuple[Lesson, Contrast]) -> tuple[list[Round], list[float]]:
    """The rounds, and the balanced share of frames misjudged after each."""
    lesson, nats = task
    quotas = [_OWN_FRAMES, *(_OTHERS_FRAMES * w / _OTHERS_WEIGHT for _, w in lesson.groups[1:])]
    groups = [
        thinned(each.reshape(-1, each.shape[-1]), math.ceil(quota))
        for (each, _), quota in zip(lesson.groups, quotas, strict=True)
    ]
    frames, mask = np.vstack(groups), nats.mask
    labels = np.arange(len(frames)) < len(groups[0])
    sign, balance = np.where(labels, 1, -1), balanced_weights(labels)
    odds_q8 = ratio_of(nats).nats_q8(frames, MOST_NATS << 8)
    start = balance * _says(frames) * np.exp(-sign * odds_q8 / 512)
    rounds: list[Round] = []
    errors = []
    for taught in islice(boost(frames[:, mask], labels, start, _LEAVES), most_rounds):
        alpha_q8 = math.ceil(_SHRINKAGE * taught.alpha_q8)
        if sum(each.alpha_q8 for each in rounds) + alpha_q8 + (MOST_NATS << 8) >= 2**15:
            break
        tree = Tree(tuple(d._replace(feature=mask[d.feature]) for d in taught.tree.decisions))
        rounds.append(Round(tree, alpha_q8, taught.error))
        odds_q8 += ensemble_of(rounds[-1:]).margins_q8(frames)
        errors.append(float(np.average(sign * odds_q8 <= 0, weights=balance)))
    return rounds, errors


def _gains(factors: Sequence[float]) -> Iterable[float]:
    """Each round counts alike, for the trees only correct the Gaussians."""
    return accumulate(1 - factor for factor in factors)


def _refine(
    weight_q8: int, task: tuple[Lesson, Contrast, Ensemble]
) -> tuple[Ratio, QuadraticForm, int]:
    """The ratio, the distance and the offset."""
    lesson, start, trees = task
    cases, distance = lesson.stretches, lesson.distance(start.mask)
    margins_q8 = trees.margins_q8(cases.frames.reshape(-1, cases.frames.shape[-1]))
    losses = np.log2(distance.values(as_frames(_mean(cases.frames))).clip(1)) * weight_q8 / 256
    usual = losses[cases.is_target].mean()
    added = (margins_q8.reshape(-1, _STRETCH) * cases.says).mean(axis=1) / 256 + usual - losses
    nats, offset = refined(start, cases, added, MOST_NATS)
    return ratio_of(nats), distance, round(4096 * (offset - usual))


def ratio_of(nats: Contrast) -> Ratio:
    shift = int(math.log2(nats.largest_scale / 256))
    return Ratio(nats.quantised(256 << shift), shift)
