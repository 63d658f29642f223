"""Rebuild the checks that ship: python -m voxchip.tools.dev.checks SPEECH SOUND... --cache DIR

Run it in a checkout after any change to a front end's traits, with an empty cache.
"""

from pathlib import Path
from typing import Annotated

import joblib
import typer

from voxchip.tools.dev.checks.examples import Sources, examples
from voxchip.tools.dev.checks.fitting import Choices, Enrolling, fit_checks
from voxchip.trainer.frontends.interface import FrontEnd
from voxchip.trainer.frontends.logmel.presets import LOG_MEL
from voxchip.trainer.frontends.lpcc.presets import NARROW, NARROW_OVERLAPPED, WIDE
from voxchip.trainer.frontends.traits import COMMON_TRAITS
from voxchip.trainer.training.gating import ship_checks

CHOICES: dict[FrontEnd, Choices] = {
    LOG_MEL: Choices(28, 5, 0.0018, Enrolling(8, 0.025, 0.001, 358, 184)),
    WIDE: Choices(36, 5, 0.02, Enrolling(6, 0.025, 0.003, 282, 174)),
    NARROW: Choices(36, 5, 0.015, Enrolling(8, 0.02, 0.003, 282, 180)),
    WIDE.plain: Choices(36, 6, 0.02),
    NARROW.plain: Choices(36, 5, 0.015),
    NARROW_OVERLAPPED: Choices(36, 5, 0.015),
}

_SECONDS: dict[FrontEnd, float] = {LOG_MEL: 30, WIDE: 30, NARROW: 30, NARROW_OVERLAPPED: 7}
"""How much of each recording is heard. A plain front end takes the first traits of the full one."""


def rebuild(
    speech: Annotated[Path, typer.Argument(help="A folder of files for each of many speakers.")],
    sounds: Annotated[list[Path], typer.Argument(help="Other sounds, each named KIND-*.")],
    cache: Annotated[Path, typer.Option(help="Where the examples' traits are kept.")],
    only: Annotated[str, typer.Option(help="How the names of the front ends begin.")] = "",
    unverified: Annotated[
        str, typer.Option(help="How folders begin that may hold several people, as accounts do.")
    ] = "cv-",
) -> None:
    """Write the checks of each front end."""
    sources = Sources(speech, sounds, unverified)
    by_name = joblib.Memory(cache, verbose=0).cache(examples)(sources, _SECONDS)
    for front_end in (each for each in CHOICES if each.name.startswith(only)):
        columns = 2 * (COMMON_TRAITS + front_end.trait_count)
        own = [each._replace(traits=each.traits[:, :columns]) for each in by_name[front_end.name]]
        print(ship_checks(front_end, fit_checks(front_end, own, CHOICES[front_end])), flush=True)


if __name__ == "__main__":
    typer.run(rebuild)
