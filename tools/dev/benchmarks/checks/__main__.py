"""This command prints the tables of docs/checks.md, and rewrites them there."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from typer import Option

from voxchip.tools.dev.benchmarks.checks.faulty import faults
from voxchip.tools.dev.benchmarks.checks.subjects import Device, Subject, Training
from voxchip.tools.dev.benchmarks.checks.tables import Tables
from voxchip.tools.dev.benchmarks.checks.unseen import UNSEEN
from voxchip.tools.dev.benchmarks.page import rewrite, table
from voxchip.tools.dev.benchmarks.page import rows as rows_of
from voxchip.tools.dev.checks.faults import FITTED
from voxchip.trainer import new, train
from voxchip.trainer.recordings.synthetic import voices
from voxchip.trainer.training.method import Features

_SLOTS = 8

Column = TypeVar("Column")


@cache
def _blank(method: str, rate: int) -> Device:
    return Device(new(_SLOTS, method=method, rate=rate))


def _trained(method: str, rate: int, features: Features = "all") -> Device:
    """Who is enrolled has no bearing on whether a sound gets a verdict."""
    return Device(
        train(voices(2, 2, 8), method, rate=rate, features=features, jobs=1, rehearse=False)
    )


_BLANKS: dict[str, Callable[[], Device]] = {
    "`neural`": lambda: _blank("neural", 16000),
    "`voiceprint`": lambda: _blank("voiceprint", 16000),
    "`voiceprint`, 8 kHz": lambda: _blank("voiceprint", 8000),
}
_LISTENERS: dict[str, Callable[[], Device]] = _BLANKS | {
    "`gaussian`, 16 kHz": lambda: _trained("gaussian", 16000),
    "`gaussian`": lambda: _trained("gaussian", 8000),
    "`trees`": lambda: _trained("trees", 8000, None),
}
_ENROLLERS: dict[str, Callable[[], Subject]] = {**_BLANKS, "`train`": Training}


def measure(
    speech: Annotated[Path, typer.Argument(exists=True, help="See tools/dev/conditions.py.")],
    only: Annotated[list[str] | None, Option(help="The name of a table; repeat it.")] = None,
    column: Annotated[
        list[int] | None, Option(help="A column's number, from 0; repeat it. The rest stay.")
    ] = None,
    page: Path = Path("docs/checks.md"),
) -> None:
    def run(
        name: str,
        rows: Iterable[tuple[str, Callable[[Column], str]]],
        makers: Mapping[str, Callable[[], Column]],
    ) -> None:
        if only and name not in only:
            return
        chosen = {n: make() for n, make in enumerate(makers.values()) if not column or n in column}
        earlier = {title: cells for title, *cells in rows_of(page, name)}
        lines = [
            [
                title,
                *(
                    cell(chosen[n]) if n in chosen else earlier[title][n]
                    for n in range(len(makers))
                ),
            ]
            for title, cell in rows
        ]
        print(f"\n{name}\n{(text := table(('', *makers), lines))}", flush=True)
        rewrite(page, {name: text})

    tables = Tables(speech)
    run("enrollments", tables.enrollments(), _ENROLLERS)
    run("verdicts", tables.verdicts(), _LISTENERS)
    run("unseen_faults", faults(speech, UNSEEN), _ENROLLERS)
    run("fitted_faults", faults(speech, FITTED), _ENROLLERS)


if __name__ == "__main__":
    typer.run(measure)
