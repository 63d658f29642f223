"""The whole path in one command: train, test, export, cross-check and profile."""

from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated

import typer
from typer import Argument, Option

from voxchip import codegen, trainer
from voxchip.codegen.compiler import HOST_COMPILERS, find_compiler
from voxchip.tools import checking, profiling
from voxchip.tools.cli.check import say_check, say_profile
from voxchip.tools.cli.evaluate import say_evaluation
from voxchip.tools.cli.info import say_model
from voxchip.tools.cli.terminal import progress, say
from voxchip.tools.cores import CORES, find_toolchain
from voxchip.tools.targets import TARGETS
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.data.corpus import open_corpus
from voxchip.trainer.recordings import synthetic
from voxchip.trainer.recordings.holdout import hold_out

_CLIPS, _SECONDS = 4, 5


def demo(
    data: Annotated[
        str | None,
        Argument(metavar="[DATA]", help="Your recordings, in place of synthetic voices."),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="DIR",
            help="For the model and its C.",
            show_default="a new folder",
        ),
    ] = None,
) -> None:
    """Train, test, export, cross-check and profile, on synthetic voices or on your recordings."""
    find_compiler(HOST_COMPILERS)  # A missing compiler is reported before the slow work.
    for core in CORES.values():
        find_toolchain(core)
    if data is None:
        say("These voices are synthetic: they show the path, and say nothing of real accuracy.")
    held = hold_out(open_corpus(data or synthetic.voices(4, clips=12, seconds=3)), 0.25, seed=0)

    say("\n1. Train on three quarters of the audio")
    with progress() as tell:
        model = trainer.train(held.enroll, rehearse=False, progress=tell)
    say_model(model)

    kind = "other sessions" if held.by_session else "the same sessions, so this is optimistic"
    say(f"\n2. Test on the rest: {kind}")
    say_evaluation(trainer.evaluate(model, held.test))

    folder = output or Path(mkdtemp(prefix="voxchip-demo-"))
    codegen.export(model, folder / "door", "door")
    model.save(folder / "demo.vox")
    say(f"\n3. Export: the model is {folder / 'demo.vox'}, and its C is in {folder / 'door'}")

    say("\n4. Compare that C with Python, on this computer and on emulated cores")
    clips = [held.test.of(name)[0].read() for name in held.test.speakers[:_CLIPS]]
    clips = [Audio(each.samples[: _SECONDS * each.rate], each.rate, each.source) for each in clips]
    for target in TARGETS:
        with progress() as tell:
            report = checking.check(
                model, clips, target, source=folder / "door/door.c", progress=tell
            )
        say_check(report, target)
        if report.mismatches:
            raise typer.Exit(1)

    say("\n5. Profile")
    with progress() as tell:
        costs = profiling.profile(model, clips, "cortex-m0", progress=tell)
    say_profile(costs)
