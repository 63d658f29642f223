"""Recordings in, a model out."""

import warnings
from dataclasses import replace

import msgspec

from voxchip.trainer.data.corpus import Corpus, Data, open_corpus
from voxchip.trainer.data.resampling import fills
from voxchip.trainer.errors import Argument, VoxchipError, VoxchipWarning
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.notes import digest
from voxchip.trainer.training import data_checks
from voxchip.trainer.training.background import background_of
from voxchip.trainer.training.examination import examine
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.training.gating import with_checks
from voxchip.trainer.training.method import Features, Job, Method, Options
from voxchip.trainer.training.methods import DEFAULT_METHOD, METHODS
from voxchip.trainer.training.validation import validate
from voxchip.trainer.workers import Progress, Workers

MAX_ROUNDS = 1000


def train(
    data: Data,
    method: str = DEFAULT_METHOD,
    *,
    rate: int | None = None,
    features: Features = None,
    rounds: int | None = None,
    max_flash: int | None = None,
    false_accept: float = 0.01,
    background: Data | None = None,
    seed: int = 0,
    jobs: int | None = None,
    rehearse: bool = True,
    insist: bool = False,
    progress: Progress | None = None,
) -> Model:
    """Train a model. The same recordings, options and seed give the same model.

    `data` is a folder of SPEAKER/**/audio, a manifest, or a mapping from each name to a list of
    paths or (samples, rate) pairs. The options are those of `voxchip train`. With `rehearse`,
    training runs a second time without some of the speech, to fill in `model.notes.forecast`.
    With `insist`, doubts about a speaker's recordings or name are only warnings.
    """
    if method not in METHODS:
        raise VoxchipError(Argument("method", method), f": choose from {', '.join(METHODS)}.")
    recipe, corpus = METHODS[method], open_corpus(data)
    others = None if background is None else open_corpus(background)
    if len(corpus.speakers) < recipe.least_speakers:
        raise VoxchipError(
            f"{corpus.source}: {corpus.speakers[0]} is the only speaker, and {method} tells "
            "speakers from one another. Add a second, or use ",
            Argument("method", "hybrid"),
            ".",
        )
    if others and (both := set(corpus.speakers) & set(others.speakers)):
        raise VoxchipError(
            f"{others.source}: {min(both)} is also enrolled, and a background must be other "
            "people. Remove or rename them."
        )
    front_end = _front_end(recipe, rate, corpus)
    options = Options(features, rounds, max_flash, false_accept, seed)
    _check_options(recipe, front_end, options)

    workers = Workers(jobs, progress)
    voices = background_of(others, front_end, workers, false_accept)
    cache = FeatureCache(front_end, workers)
    data_checks.require_speech(corpus, cache)
    qualities = examine(corpus, cache, insist)
    data_checks.warn_of_faults(corpus, cache, voices)

    frames = cache.by_speaker(corpus)
    noisy = cache.noisy_by_speaker(corpus) if recipe.hears_noise else ()
    job = Job(front_end, corpus.speakers, frames, voices, options, workers, noisy)
    model = recipe.fit(job)
    forecast = validate(recipe, replace(job, earlier=model), corpus, cache) if rehearse else None
    digests = tuple(tuple(digest(each.read()) for each in corpus.of(n)) for n in corpus.speakers)
    notes = msgspec.structs.replace(
        model.notes,
        forecast=forecast,
        recordings=digests,
        from_recordings=True,
        qualities=qualities,
    )
    return msgspec.structs.replace(with_checks(model), notes=notes)


def _front_end(method: Method, rate: int | None, corpus: Corpus) -> FrontEnd:
    if rate is None:
        narrowest = min(corpus.recordings, key=lambda recording: recording.rate)
        rate = next((each for each in method.front_ends if fills(narrowest.rate, each)), 8000)
        best = next(iter(method.front_ends))
        if rate not in method.front_ends:
            raise VoxchipError(
                f"{narrowest.source}: recorded at {narrowest.rate} Hz, and {method.name} needs "
                f"{best} Hz or more. Record it again, or use ",
                Argument("method", "voiceprint"),
                ".",
            )
        if rate < best and any(fills(each.rate, best) for each in corpus.recordings):
            warning = VoxchipWarning(
                f"{narrowest.source}: recorded at {narrowest.rate} Hz, so the whole model is "
                f"{rate} Hz, which is less accurate. Remove such files, or give ",
                Argument("rate", rate),
                ".",
            )
            warnings.warn(warning, stacklevel=3)
    return method.front_end_at(rate)


def _check_options(method: Method, front_end: FrontEnd, options: Options) -> None:
    for option in ("features", "rounds"):
        if getattr(options, option) is not None and option not in method.takes:
            raise VoxchipError(
                Argument(option), f": {method.name} has no use for it. Leave it out."
            )
    if options.features not in (None, "all", *range(1, front_end.feature_count + 1)):
        raise VoxchipError(
            Argument("features", options.features),
            f": give 1 to {front_end.feature_count}, or all.",
        )
    if options.rounds is not None and not 1 <= options.rounds <= MAX_ROUNDS:
        raise VoxchipError(Argument("rounds", options.rounds), f": give 1 to {MAX_ROUNDS}.")
    if options.seed < 0:
        raise VoxchipError(Argument("seed", options.seed), ": give a whole number from 0 up.")
