"""Commands that give verdicts: identify, verify and listen."""

import math
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from io import BufferedIOBase
from typing import Annotated, TypeVar, cast

from typer import Argument, Option

from voxchip import trainer
from voxchip.tools.cli import live, terminal
from voxchip.tools.cli.parameters import Json, Level, ModelFile, Paths
from voxchip.tools.recording import Microphone
from voxchip.tools.recording.pipe import piped_blocks
from voxchip.trainer import Model, Verdict
from voxchip.trainer.arrays import Pcm
from voxchip.trainer.data.bandwidth import Bandwidth, BandwidthWarning, warn_of_losses
from voxchip.trainer.data.search import find_audio
from voxchip.trainer.data.stream import Stream
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.model.decision import ALWAYS, LevelName
from voxchip.trainer.model.result import Spoken

_Answer = TypeVar("_Answer")


def identify(
    model_file: ModelFile, paths: Paths, level: Level = "standard", json: Json = False
) -> None:
    """Say who is speaking in each file."""
    model = trainer.load(model_file)
    for file, verdict in _ask(model, paths, lambda audio: model.identify(audio, level=level)):
        if json:
            terminal.say_json({"file": file, **_identified(verdict)})
        else:
            terminal.say(f"{file}: {_in_words(model, verdict)}")


def verify(
    model_file: ModelFile,
    name: Annotated[str, Argument(help="The speaker who is claimed.")],
    paths: Paths,
    level: Level = "standard",
    json: Json = False,
) -> None:
    """Say whether NAME is speaking in each file. The exit status is 0 either way."""
    model = trainer.load(model_file)
    for file, verdict in _ask(model, paths, lambda audio: model.verify(name, audio, level=level)):
        if json:
            fields = ("outcome", "accepted", "score", "threshold", "speech_ms")
            terminal.say_json({"file": file} | {field: getattr(verdict, field) for field in fields})
        else:
            word = "accepted" if verdict else "refused"
            terminal.say(f"{file}: {word}, {_why(model, verdict)}")


def listen(
    model_file: ModelFile,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="PATH...",
            help="Audio files or folders. Or -, for 16-bit little-endian samples at the model's "
            "rate on standard input.",
        ),
    ] = None,
    mic: live.Mic = False,
    device: live.Device = None,
    seconds: Annotated[
        float | None, Option(help="For --mic: how long.", show_default="until Ctrl-C")
    ] = None,
    level: Level = "standard",
    json: Json = False,
) -> None:
    """Find the utterances in recordings or live audio, and say who spoke each and when."""
    live.require_mic(mic, device=device, seconds=seconds)
    if mic == bool(paths) or (paths and "-" in paths and len(paths) > 1):
        raise VoxchipError("Give one of these to listen to: recordings, - for a pipe, or --mic.")
    if not (seconds is None or seconds > 0):
        raise VoxchipError(f"--seconds {seconds}: give more than 0.")
    model = trainer.load(model_file)
    if not paths:
        _listen_to_microphone(model, device, seconds or math.inf, level, json)
    elif paths == ["-"]:
        _listen_to_pipe(model, level, json)
    else:
        for file, spoken in _ask(model, paths, lambda audio: [*model.listen(audio, level=level)]):
            _say_spoken(model, file, spoken, json)


def _listen_to_microphone(
    model: Model, device: str | None, seconds: float, level: LevelName, json: bool
) -> None:
    with live.microphone(device) as (microphone, progress):
        stream = Stream.of_blocks(_told(microphone, seconds), microphone.rate, microphone.name)
        spoken = model.listen(stream, level=level)
        progress("Listening until Ctrl-C" if seconds == math.inf else "Listening", 0, 0)
        _say_spoken(model, "mic", spoken, json)


def _told(microphone: Microphone, seconds: float) -> Iterator[Pcm | None]:
    """Its blocks, and a word about each overrun. Python would remember every warning."""
    for block in microphone.blocks(seconds):
        if block is None:
            lost = f"{microphone.lost / microphone.rate:.1f} s were lost {microphone.place_of_loss}"
            terminal.show_warning(f"{microphone.name}: so far, {lost}. Listening goes on.")
        yield block


def _listen_to_pipe(model: Model, level: LevelName, json: bool) -> None:
    def hang_up() -> None:
        """The read that was waiting is tried again, and finds the end."""
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    if not sys.stdin:
        raise VoxchipError("-: standard input is closed. Pipe samples into it.")
    blocks = piped_blocks(cast(BufferedIOBase, sys.stdin.buffer), model.sample_rate)
    with live.at_ctrl_c(hang_up):
        _say_spoken(model, "-", model.listen(blocks, model.sample_rate, level), json)


def _say_spoken(model: Model, file: str, spoken: Iterable[Spoken], json: bool) -> None:
    for start, end, verdict in spoken:
        if json:
            terminal.say_json({"file": file, "start": start, "end": end} | _identified(verdict))
        else:
            terminal.say(f"{file}: {start:.2f} to {end:.2f} s: {_in_words(model, verdict)}")
        print(end="", flush=True)


def _ask(
    model: Model, paths: list[str], question: Callable[[Stream], _Answer]
) -> list[tuple[str, _Answer]]:
    """Every answer, so that nothing is printed if a later file is bad."""
    answers, bandwidths = [], dict[str, Bandwidth]()
    for file in find_audio(paths):
        audio = Stream.of(file)
        with warnings.catch_warnings(action="ignore", category=BandwidthWarning):
            answers.append((file, question(audio)))
        bandwidths |= audio.bandwidths
    warn_of_losses(bandwidths, model.sample_rate)
    return answers


def _identified(verdict: Verdict) -> dict[str, object]:
    fields = ("outcome", "speaker", "best", "scores", "threshold", "speech_ms")
    return {field: getattr(verdict, field) for field in fields}


def _in_words(model: Model, verdict: Verdict) -> str:
    if verdict.best is None:  # A refused pass phrase names nobody.
        return "unknown" if verdict.outcome == "unknown" and model.names else _why(model, verdict)
    who = verdict.best if verdict else f"unknown, nearest to {verdict.best}"
    return f"{who} ({_why(model, verdict)})"


def _why(model: Model, verdict: Verdict) -> str:
    if verdict.outcome == "no_speech":
        is_short = verdict.speech_ms < model.front_end.milliseconds(model.rule.lengths[0])
        return "too little speech" if is_short else "it does not sound like speech"
    if verdict.score is None or verdict.threshold is None:
        return "nobody is enrolled"
    if verdict.threshold == ALWAYS:
        return f"score {verdict.score}, in a closed set"
    if not verdict and verdict.score >= verdict.threshold:
        return f"score {verdict.score}, but not like speech, or more like someone else"
    return f"score {verdict.score}, threshold {verdict.threshold}"
