"""The command that trains a model."""

import re
from typing import Annotated

from typer import Option

from voxchip import trainer
from voxchip.tools.cli import terminal
from voxchip.tools.cli.info import say_model, say_validation
from voxchip.tools.cli.parameters import (
    Background,
    Data,
    FalseAccept,
    Insist,
    Jobs,
    MaxFlash,
    ModelOutput,
    Seed,
    flash_bytes,
    require_file_name,
)
from voxchip.trainer.data.corpus import open_corpus
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.model.model import Model, require_replaceable
from voxchip.trainer.training.method import Features
from voxchip.trainer.training.methods import DEFAULT_METHOD, METHODS

_NEURAL_FLASH = 128 << 10


def train(
    data: Data,
    output: ModelOutput,
    method: Annotated[str, Option(help=", ".join(METHODS))] = DEFAULT_METHOD,
    rate: Annotated[int | None, Option(help="8000 or 16000.", show_default="by method")] = None,
    features: Annotated[
        str | None, Option(metavar="N|all", help="For each speaker.", show_default="a mean of 6.5")
    ] = None,
    rounds: Annotated[int | None, Option(help="The most rounds of boosting.")] = None,
    max_flash: MaxFlash = None,
    false_accept: FalseAccept = 0.01,
    background: Background = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    rehearse: Annotated[
        bool, Option(help="Train once more without some speech, to estimate the FAR and FRR.")
    ] = True,
    insist: Insist = False,
) -> None:
    """Train a model on labelled recordings."""
    require_file_name(output)
    corpus = open_corpus(data)
    require_replaceable(output, corpus.speakers)
    terminal.complain(f"Speakers found: {', '.join(corpus.speakers)}")
    with terminal.progress() as progress:
        model = trainer.train(
            corpus,
            method,
            rate=rate,
            features=_features(features),
            rounds=rounds,
            max_flash=flash_bytes(max_flash),
            false_accept=false_accept,
            background=background,
            seed=seed,
            jobs=jobs,
            rehearse=rehearse,
            insist=insist,
            progress=progress,
        )
    model.save(output)
    say_model(model)
    say_validation(model)
    _say_when_neural_serves(model, flash_bytes(max_flash))
    terminal.say(f"Wrote {output}")


def _say_when_neural_serves(model: Model, max_flash: int | None) -> None:
    """Unless it was chosen, or the budget rules it out."""
    if model.method != "neural" and (max_flash or _NEURAL_FLASH) >= _NEURAL_FLASH:
        audio = "" if model.sample_rate == 16000 else "audio of 16 kHz, "
        terminal.say(
            "To keep impostors out, or in noise, --method neural makes fewer errors. "
            f"It needs {audio}{_NEURAL_FLASH >> 10} KiB of flash and 8 KiB of RAM."
        )


def _features(text: str | None) -> Features:
    if text is None or text.lower() == "all":
        return None if text is None else "all"
    if not re.fullmatch("[0-9]{1,9}", text):
        raise VoxchipError(f"--features {text}: give a whole number, or all.")
    return int(text)
