"""Rebuild the encoders that ship with voxchip: python -m voxchip.tools.dev.encoder --help"""

from dataclasses import replace
from pathlib import Path
from time import strftime
from typing import Annotated

import torch
import typer
from typer import Argument, Option

from voxchip.tools.dev.encoder.building import RECIPE, Builder
from voxchip.tools.dev.encoder.pieces import find_sources, recordings_in
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.training.background import SHIPPED
from voxchip.trainer.training.encoders import ship_encoder
from voxchip.trainer.workers import Workers

Paths = list[Path] | None


def rebuild(
    teacher: Annotated[Path, Argument(exists=True, help="A WeSpeaker-style ONNX model.")],
    work: Annotated[Path, Argument(help="A folder for what is done so far. Run again to resume.")],
    labelled: Annotated[Paths, Option(exists=True, help="A folder of SPEAKER/**/audio.")] = None,
    unlabelled: Annotated[Paths, Option(exists=True, help="A folder of any speech.")] = None,
    noise: Annotated[Paths, Option(exists=True, help="A recording of noise, or a folder.")] = None,
    steps: Annotated[int, Option(min=1, help="Batches to learn from.")] = RECIPE.steps,
    seed: int = 0,
    jobs: Annotated[int, Option(min=1, help="Cores to use.")] = 1,
    output: Annotated[Path, Option(help="The folder for the encoders.")] = SHIPPED,
) -> None:
    """Distil the teacher into integer encoders. Each option for speech or noise may repeat.

    A quarter of the labelled speakers, chosen by name, are kept unheard for calibration.
    """
    torch.set_num_threads(jobs)
    torch.set_flush_denormal(True)
    sources = find_sources(labelled or [], unlabelled or [])
    noises = [file for path in noise or [] for file in recordings_in(path)]
    builder = Builder(sources, noises, teacher, work, Workers(jobs, _tell))
    try:
        encoders = builder.build(replace(RECIPE, seed=seed, steps=steps))
    except VoxchipError as error:
        raise SystemExit(str(error)) from error
    for name, encoder in encoders.items():
        print(ship_encoder(encoder, name, output))


def _tell(stage: str, done: int, total: int) -> None:
    print(f"{strftime('%X')} {stage}: {done} of {total}", flush=True)


if __name__ == "__main__":
    typer.run(rebuild)
