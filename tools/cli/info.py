"""The command that describes a model, and the description that other commands print too."""

from voxchip import trainer
from voxchip.tools.cli.parameters import Json, ModelFile
from voxchip.tools.cli.terminal import say, say_json, say_table
from voxchip.trainer.engines.embedding import EmbeddingScorer
from voxchip.trainer.model.decision import LEVELS
from voxchip.trainer.model.model import Model

_MOST_LISTED = 12


def info(model_file: ModelFile, json: Json = False) -> None:
    """Show a model's method, speakers and features."""
    model = trainer.load(model_file)
    if not json:
        say_model(model)
        say_validation(model)
        return
    rows = enumerate(zip(model.speakers, model.scorer.masks, strict=True))
    rates = [level.target_far for level in model.rule.levels]
    say_json(
        {
            "method": model.method,
            "sample_rate": model.sample_rate,
            "speakers": [
                {"name": name, "index": index, "features": [column + 1 for column in mask]}
                for index, (name, mask) in rows
                if name is not None
            ],
            "slots": model.scorer.slots,
            "feature_names": model.front_end.feature_names,
            "false_accept": dict(zip(LEVELS, rates, strict=True)),
            "forecast": model.notes.forecast,
        }
    )


def say_model(model: Model) -> None:
    names, rate = model.front_end.feature_names, model.rule.target_far
    slots = f", {model.scorer.slots} slots" if model.scorer.slots else ""
    method = model.method + " with a pass phrase" * model.has_phrase
    say(f"Method {method}, {model.sample_rate} Hz, {len(model.names)} enrolled{slots}")
    masks, qualities = model.scorer.masks, model.notes.qualities or ("",) * len(model.speakers)

    def listed(mask: tuple[int, ...]) -> str:
        return " ".join(names[n] for n in mask) if len(mask) <= _MOST_LISTED else ""

    rows = [
        (index, name, len(masks[index]), listed(masks[index]), qualities[index])
        for index, name in enumerate(model.speakers)
        if name is not None
    ]
    if rows:
        say_table(rows, ("Index", "Speaker", "Features", "", ""))
    if rate == 1:
        say("Closed set: every voice is taken for one of these, an impostor's too.")
        say("For a FAR of one in a hundred: calibrate --false-accept 1%.")
    else:
        say(f"Target false accept rate (FAR): {100 * rate:g}%")
        if model.rule.impostors is None:
            say("It is far higher where people share a microphone. Run `voxchip calibrate`.")


def say_validation(model: Model) -> None:
    if (forecast := model.notes.forecast) is None:
        return

    def share(count: int, attempts: int) -> str:
        return f"{count / attempts:.1%} ({count} of {attempts})"

    targets = "held-out sessions" if forecast.by_session else "optimistic: the same sessions"
    impostors = (
        f"{forecast.strangers_held_out} of your speakers, held out"
        if forecast.strangers_held_out
        else "optimistic: the impostors who set the thresholds"
    )
    say("\nValidation of verify, on up to 3 s of speech that a second training never saw:")
    say_table(
        [
            ("False reject rate (FRR)", share(forecast.rejected, forecast.attempts), targets),
            ("FAR", share(forecast.strangers_let_in, forecast.stranger_attempts), impostors),
            ("Closed-set errors", share(forecast.misnamed, forecast.attempts), targets),
        ]
    )
    if forecast.strangers_let_in > 2 * model.rule.target_far * forecast.stranger_attempts:
        say("For a lower FAR: calibrate --impostors, with other people on your own microphone.")
    if forecast.rejected and isinstance(model.scorer, EmbeddingScorer):
        say("For a lower FRR: more speech from more days, on the device's own microphone.")
    elif forecast.rejected:
        say("For a lower FRR: --method voiceprint or neural, or a higher --false-accept.")
    if not forecast.by_session:
        say("For truer figures, record on several days, each into SPEAKER/DAY/.")
