"""How training's time and memory grow: python -m voxchip.tools.dev.benchmarks.scale SPEECH_FOLDER

It reads the peak memory from the operating system, so it runs on Linux and macOS.
"""

import resource
import sys
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import soundfile
import typer

from voxchip.tools.dev.benchmarks import page
from voxchip.trainer import train
from voxchip.trainer.data.corpus import Corpus, open_corpus
from voxchip.trainer.errors import VoxchipWarning
from voxchip.trainer.frontends.lpcc.presets import NARROW
from voxchip.trainer.training.feature_cache import FeatureCache
from voxchip.trainer.workers import Workers

_FEW, _TIMES = 4, 10
_ENROLLED = (20, 200)


@dataclass(frozen=True)
class Case:
    label: str
    corpus: Corpus
    method: str
    features: int | None = None

    def run(self) -> tuple[float, int]:
        """The CPU seconds of a whole training, with its validation, and the peak bytes."""
        warnings.simplefilter("ignore", VoxchipWarning)  # The larger corpus repeats on purpose.
        start = time.process_time()
        train(self.corpus, self.method, features=self.features, jobs=1, insist=True)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return time.process_time() - start, peak * (1 if sys.platform == "darwin" else 1024)

    def row(self) -> list[object]:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh_process:
            seconds, peak = fresh_process.submit(self.run).result()
        option = f" --features {self.features}" if self.features else ""
        minutes = round(sum(each.seconds for each in self.corpus.recordings) / 60)
        size = [len(self.corpus.speakers), minutes]
        return [f"`{self.method}{option}`", self.label, *size, round(seconds), round(peak / 1e6)]


def by_speech(corpus: Corpus) -> list[str]:
    """The speakers, those with the most speech first. Some have too little to train on."""
    extracted = FeatureCache(NARROW.plain, Workers(jobs=1)).by_speaker(corpus)
    frames = dict(zip(corpus.speakers, map(len, extracted), strict=True))
    return sorted(frames, key=lambda speaker: -frames[speaker])


def only(corpus: Corpus, speakers: Sequence[str]) -> Corpus:
    kept = (each for each in corpus.recordings if each.speaker in speakers)
    return Corpus(tuple(kept), corpus.source)


def multiplied(corpus: Corpus, times: int, folder: Path) -> Corpus:
    """Each recording so many times, each starting a sample later so that none is a copy."""
    for number, recording in enumerate(corpus.recordings):
        samples, rate = soundfile.read(recording.source, dtype="int16")
        session = Path(folder, recording.speaker, recording.session or "")
        session.mkdir(parents=True, exist_ok=True)
        for take in range(times):
            soundfile.write(session / f"{number}-{take}.wav", samples[take:], rate)
    return open_corpus(folder)


def cases(speech: Path, scratch: Path) -> list[Case]:
    readers, many = (open_corpus(speech / each) for each in ("readers/a/enroll", "background"))
    few, talkers = only(readers, readers.speakers[:_FEW]), by_speech(many)[: _ENROLLED[-1]]
    lengths = [
        (f"readers/a, {label}", multiplied(few, times, scratch / str(times)))
        for label, times in (("once", 1), (f"{_TIMES} times", _TIMES))
    ]
    methods = ("gaussian", "hybrid", "voiceprint")
    return [
        *(Case("readers/a", readers, method) for method in methods),
        *(Case(label, corpus, method) for method in methods for label, corpus in lengths),
        *(
            Case("background", only(many, talkers[:: len(talkers) // count]), method, features)
            for method, features in (("gaussian", 7), ("voiceprint", None))
            for count in _ENROLLED
        ),
    ]


def main(
    speech: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    document: Annotated[Path, typer.Option("--page", exists=True)] = page.PERFORMANCE,
) -> None:
    """Train on more and more, and rewrite the page's table."""
    rows = []
    with TemporaryDirectory(prefix="voxchip-") as scratch:
        for case in cases(speech, Path(scratch)):
            rows.append(case.row())
            print(*rows[-1], sep="\t", flush=True)
    headings = ["Method", "Audio", "Speakers", "Minutes", "CPU seconds", "Peak memory, MB"]
    page.rewrite(document, {"scale": page.table(headings, rows)})


if __name__ == "__main__":
    typer.run(main)
