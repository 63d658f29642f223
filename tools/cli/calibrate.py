"""The command that sets new thresholds."""

from typing import Annotated

from typer import Option

from voxchip import trainer
from voxchip.tools.cli import terminal
from voxchip.tools.cli.info import say_model
from voxchip.tools.cli.parameters import ModelFile, share_option


def calibrate(
    model_file: ModelFile,
    impostors: Annotated[
        str | None,
        Option(metavar="DATA", help="People who are not enrolled, recorded on your device."),
    ] = None,
    false_accept: Annotated[
        float | None, share_option("A new false accept rate (FAR), such as 0.001 or 0.1%.")
    ] = None,
) -> None:
    """Set new thresholds in place. Speakers, scores and voiceprints stay as they are."""
    with terminal.progress() as progress:
        model = trainer.edit(
            model_file,
            lambda model: trainer.calibrate(
                model, impostors, false_accept=false_accept, progress=progress
            ),
        )
    say_model(model)
    terminal.say(f"Wrote {model_file}. Export or flash it again to give a device the thresholds.")
