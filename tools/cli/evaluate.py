"""The command that measures accuracy."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from typer import Option

from voxchip import trainer
from voxchip.tools.cli import terminal
from voxchip.tools.cli.parameters import Data, Json, Level, ModelFile, Strangers, require_file_name
from voxchip.trainer.evaluation.figures import TITLES, Evaluation
from voxchip.trainer.evaluation.metrics import Rate

_JSON_KEYS = {
    "verify_frr": "owners_rejected",
    "verify_far": "strangers_let_in",
    "identify_frr": "owners_not_identified",
    "identify_far": "strangers_identified",
    "impostor_attempts": "stranger_attempts",
}


def evaluate(
    model_file: ModelFile,
    data: Data,
    strangers: Strangers = None,
    level: Level = "standard",
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a page of charts.")
    ] = None,
    json: Json = False,
) -> None:
    """Measure a model's accuracy, FAR and FRR on labelled recordings."""
    if report:
        from voxchip.tools.report import require_html_name, write_report

        require_file_name(report)
        require_html_name(report)
    model = trainer.load(model_file)
    with terminal.progress() as progress:
        evaluation = trainer.evaluate(model, data, strangers, level=level, progress=progress)
        if report:
            progress("Drawing the report", 0, 1)
            write_report(evaluation, report)
    if json:
        terminal.say_json(_evaluation_json(evaluation))
        return
    say_evaluation(evaluation)
    if report:
        terminal.say(f"Wrote {report}")


def say_evaluation(evaluation: Evaluation) -> None:
    clips = f"{len(evaluation.targets)} clips of targets, {len(evaluation.impostors)} of impostors"
    terminal.say(f"{clips}; {evaluation.level} level, target FAR {100 * evaluation.target_far:g}%")
    counts = evaluation.counts()
    rows = [(TITLES[name], rate, counts.get(name, "")) for name, rate in evaluation.rates().items()]
    terminal.say_table(rows, ("", "With a 95% interval", "Errors, with a 95% bound"))
    terminal.say("Intervals resample the speakers. Bounds take the attempts to be independent.")
    for caution in evaluation.cautions():
        terminal.say(caution)


def as_json(figures: Mapping[str, object]) -> dict[str, object]:
    """Under the keys that scripts know, with any rates' intervals apart from their values."""
    named = {_JSON_KEYS.get(name, name): value for name, value in figures.items()}
    rates = {key: rate for key, rate in named.items() if isinstance(rate, Rate)}
    intervals = {"intervals": {key: rate.interval for key, rate in rates.items()}} if rates else {}
    return named | {key: rate.value for key, rate in rates.items()} | intervals


def _evaluation_json(evaluation: Evaluation) -> dict[str, object]:
    counts = {n: c._asdict() | {"at_most": c.at_most} for n, c in evaluation.counts().items()}
    return as_json(
        {"clips": len(evaluation.targets), "stranger_clips": len(evaluation.impostors)}
        | evaluation.rates()
        | {
            "counts": as_json(counts),
            "level": evaluation.level,
            "target_far": evaluation.target_far,
            "misses_target": bool(evaluation.missed) if evaluation.impostors else None,
            "training_clips": evaluation.training_clips,
        }
    )
