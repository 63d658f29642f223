"""A model's accuracy and error rates on labelled recordings."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from voxchip.trainer.arrays import Ints
from voxchip.trainer.data.bandwidth import Bandwidth, warn_of_losses
from voxchip.trainer.data.corpus import Corpus, Data, Recording, open_corpus
from voxchip.trainer.errors import VoxchipWarning, told_apart
from voxchip.trainer.evaluation.fairness import require_roles
from voxchip.trainer.evaluation.metrics import Count, Rate, bootstrap, equal_error_rate, share
from voxchip.trainer.evaluation.trial import Trial
from voxchip.trainer.frontends.stream import FeatureStream
from voxchip.trainer.model.capture import capture
from voxchip.trainer.model.decision import LevelName, level_index
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.notes import digest
from voxchip.trainer.workers import Progress, Workers

TITLES = {
    "accuracy": "Closed-set accuracy",
    "eer": "Equal error rate (EER)",
    "verify_frr": "FRR of verify",
    "verify_far": "FAR of verify",
    "identify_frr": "FRR of identify",
    "identify_far": "FAR of identify",
}


@dataclass(frozen=True)
class Evaluation:
    """Each file is one attempt. A target's file with too little speech counts as an error."""

    model: Model
    targets: Sequence[Trial]
    """The clips of enrolled speakers."""

    impostors: Sequence[Trial] = ()
    level: LevelName = "standard"
    training_clips: int = 0
    """How many of the clips the model was trained or enrolled on."""

    @property
    def target_far(self) -> float:
        return self.model.rule.levels[level_index(self.level)].target_far

    @property
    def accuracy(self) -> Rate:
        """Targets' clips whose closed-set winner is right."""
        return _share([1 - each.value for each in self._errors["accuracy"]], self.targets)

    @property
    def verify_frr(self) -> Rate:
        """Targets' clips that `verify` refuses under their own name."""
        return _share([each.value for each in self._errors["verify_frr"]], self.targets)

    @property
    def identify_frr(self) -> Rate:
        """Targets' clips for which `identify` names nobody, or somebody else."""
        return _share([each.value for each in self._errors["identify_frr"]], self.targets)

    @property
    def verify_far(self) -> Rate | None:
        """Impostors' claims that `verify` accepts, each clip claiming every name."""
        shares = [each.value for each in self._errors["verify_far"]]
        return _share(shares, self.impostors) if shares else None

    @property
    def identify_far(self) -> Rate | None:
        """Impostors' clips for which `identify` names somebody."""
        shares = [each.value for each in self._errors["identify_far"]]
        return _share(shares, self.impostors) if shares else None

    @property
    def _errors(self) -> dict[str, list[Count]]:
        return _errors_by_clip(self.targets, self.impostors)

    @property
    def target_scores(self) -> Ints:
        return np.array([each.score(each.speaker) for each in self.targets])

    @property
    def impostor_scores(self) -> Ints:
        """A row an impostor's clip, or with no impostors a target's, under every false name."""
        names, trials = self.model.names, self.impostors or self.targets
        return np.array([[t.score(name) for name in names if name != t.speaker] for t in trials])

    @property
    def eer(self) -> Rate | None:
        """The equal error rate of the scores alone. None if there is nobody to be an impostor."""
        targets, impostors = self.target_scores, self.impostor_scores
        if not impostors.size:
            return None
        return bootstrap(
            lambda own, other: equal_error_rate(targets[own], impostors[other]),
            [each.speaker for each in self.targets],
            [each.speaker for each in self.impostors or self.targets],
        )

    def rates(self) -> dict[str, Rate]:
        """Every figure that these recordings can give, by the name of its property."""
        names = [name for name in TITLES if name != "accuracy" or len(self.model.names) > 1]
        return {name: rate for name in names if (rate := getattr(self, name))}

    def counts(self) -> dict[str, Count]:
        """The errors behind each of `rates` but the EER."""
        counts = count_errors(self.targets, self.impostors)
        return {n: each for n, each in counts.items() if n != "accuracy" or self.model.names[1:]}

    @property
    def missed(self) -> dict[str, Count]:
        """Each FAR that came out above the target."""
        fars = {name: each for name, each in self.counts().items() if name.endswith("_far")}
        return {name: each for name, each in fars.items() if each.value > self.target_far}

    def cautions(self) -> Iterator[str]:
        """In words, whatever a reader of the figures must not overlook."""
        target = f"the target of {100 * self.target_far:g}%"
        for name, count in self.missed.items():
            percent = told_apart(100 * count.value, 100 * self.target_far)
            yield f"The {TITLES[name]} misses {target}: it is {percent}%."
        if self.missed:
            yield "To lower it, run `calibrate` on other impostors recorded with this microphone."
        elif not self.impostors:
            yield "No impostors were tested, so the FAR is unknown, and any EER is optimistic."
        elif self.counts()["verify_far"].at_most > self.target_far:
            yield f"The FAR may still be above {target}. It takes more impostors' clips to tell."
        if self.training_clips:
            yield (
                f"The model was trained or enrolled on {self.training_clips} of these clips, so "
                "the figures are too good. Test on other recordings."
            )


def count_errors(targets: Sequence[Trial], impostors: Sequence[Trial]) -> dict[str, Count]:
    """By the names of `Evaluation`'s properties. The trials may be of several models."""
    by_clip = _errors_by_clip(targets, impostors).items()
    return {name: Count(*np.sum(each, axis=0).tolist()) for name, each in by_clip if each}


def _errors_by_clip(targets: Sequence[Trial], impostors: Sequence[Trial]) -> dict[str, list[Count]]:
    return {
        "accuracy": [Count(t.verdict.best != t.speaker, 1) for t in targets],
        "verify_frr": [Count(t.speaker not in t.verified, 1) for t in targets],
        "verify_far": [Count(len(t.verified), len(t.thresholds)) for t in impostors],
        "identify_frr": [Count(t.verdict.speaker != t.speaker, 1) for t in targets],
        "identify_far": [Count(t.verdict.accepted, 1) for t in impostors],
    }


def evaluate(
    model: Model,
    data: Data,
    strangers: Data | None = None,
    *,
    level: LevelName = "standard",
    progress: Progress | None = None,
) -> Evaluation:
    """Test a model on its speakers' recordings in `data`, and on the impostors in `strangers`."""
    targets, impostors = open_corpus(data), None if strangers is None else open_corpus(strangers)
    require_roles(model.names, targets, impostors)
    bandwidths: dict[str, Bandwidth] = {}
    known, seen = {each for own in model.notes.recordings for each in own}, []

    def attempt(recording: Recording) -> Trial:
        audio = recording.read()
        bandwidths[audio.source] = Bandwidth.of(audio)
        if digest(audio) in known:
            seen.append(recording.source)
        heard = FeatureStream(model.front_end).push(capture(audio, model.front_end))
        return Trial.of(
            model, recording.source, recording.speaker, heard.features, level, heard.traits
        )

    def attempts(stage: str, corpus: Corpus) -> list[Trial]:
        return Workers(progress=progress).map(stage, attempt, corpus.recordings, threads=True)

    trials = (
        attempts("Testing enrolled speakers", targets),
        attempts("Testing impostors", impostors) if impostors else (),
    )
    warn_of_losses(bandwidths, model.sample_rate)
    if seen:
        message = f"{min(seen)}: the model was trained or enrolled on this recording. Leave it out."
        warnings.warn(message, VoxchipWarning, stacklevel=2)
    return Evaluation(model, *trials, level, len(seen))


def _share(values: Sequence[float], trials: Sequence[Trial]) -> Rate:
    return share(values, [each.speaker for each in trials])
