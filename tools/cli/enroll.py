"""Commands that make a model of voiceprints, and add and drop its speakers."""

import warnings
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from voxchip import trainer
from voxchip.tools.cli import live, terminal
from voxchip.tools.cli.info import say_model
from voxchip.tools.cli.parameters import (
    Background,
    FalseAccept,
    Insist,
    MaxFlash,
    ModelFile,
    ModelOutput,
    flash_bytes,
    require_file_name,
)
from voxchip.tools.recording import takes
from voxchip.tools.recording.prompting import EnrollmentSession
from voxchip.trainer.engines.prints import MOST_BYTES
from voxchip.trainer.errors import VoxchipError, VoxchipWarning
from voxchip.trainer.files import place_of, reading
from voxchip.trainer.model.model import require_replaceable
from voxchip.trainer.training.enrollment import index_for

Name = Annotated[str, Argument(metavar="NAME", help="The speaker's name.")]


def new(
    output: ModelOutput,
    slots: Annotated[int, Option(help="How many people a device can enroll.")],
    method: Annotated[
        str | None,
        Option(help="neural or voiceprint.", show_default="neural; voiceprint at 8000 Hz"),
    ] = None,
    phrase: Annotated[
        bool, Option("--phrase", help="Everyone has a pass phrase, and the words are checked too.")
    ] = False,
    rate: Annotated[int, Option(help="8000 or 16000.")] = 16000,
    max_flash: MaxFlash = None,
    false_accept: FalseAccept = 0.01,
    background: Background = None,
) -> None:
    """Make a neural or voiceprint model with nobody enrolled yet."""
    require_file_name(output)
    require_replaceable(output, slots=slots)
    with terminal.progress() as progress:
        model = trainer.new(
            slots,
            method=method,
            phrase=phrase,
            rate=rate,
            max_flash=flash_bytes(max_flash),
            false_accept=false_accept,
            background=background,
            progress=progress,
        )
    model.save(output)
    say_model(model)
    terminal.say(f"Wrote {output}")


def enroll(
    model_file: ModelFile,
    name: Name,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="PATH...", help="Their speech: files, or folders. For a phrase, three takes."
        ),
    ] = None,
    voiceprint: Annotated[
        Path | None, Option(metavar="FILE", help="A device's voiceprint, in place of speech.")
    ] = None,
    mic: live.Mic = False,
    device: live.Device = None,
    keep: Annotated[
        Path | None, Option(metavar="DIR", help="For --mic: also save the speech there.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Enroll a known name anew.")] = False,
    insist: Insist = False,
) -> None:
    """Add a speaker to a neural or voiceprint model."""
    live.require_mic(mic, device=device, keep=keep)
    if bool(paths) + bool(voiceprint) + mic != 1:
        raise VoxchipError(f"{name}: give either recordings of them, --mic or --voiceprint.")
    source, clips = str(voiceprint), list[trainer.Audio | str](paths or [])
    if mic:
        model = trainer.load(model_file)
        index_for(model, name, replace=replace, insist=insist)
        for folder in filter(None, (place_of(model_file).parent, keep)):
            takes.require_writable(folder)
        clips += _record(model, device, keep)

    def add(model: trainer.Model) -> trainer.Model:
        nonlocal source
        if voiceprint:
            return trainer.enroll(model, name, _read(voiceprint), replace=replace, insist=insist)
        made = trainer.enrollment(model, clips, insist=insist)
        source = str(made.quality)
        return trainer.enroll(model, name, made, replace=replace, insist=insist)

    say_model(trainer.edit(model_file, add))
    terminal.say(f"Enrolled {name} from {source}")


def remove(model_file: ModelFile, name: Name) -> None:
    """Drop a speaker from a neural or voiceprint model. The others keep their indices."""
    say_model(trainer.edit(model_file, lambda model: trainer.remove(model, name)))


def _record(model: trainer.Model, device: str | None, keep: Path | None) -> list[trainer.Audio]:
    """The model's file is not locked meanwhile."""
    with live.microphone(device) as (microphone, progress):
        session = EnrollmentSession.of(model, microphone)
        try:
            session.run(terminal.complain, progress)
        finally:
            for clip in session.clips:
                if keep and clip.samples.any():
                    file = takes.save(keep, clip.at(clip.rate), clip.rate)
                    terminal.complain(f"Kept {clip.seconds:.1f} s in {file}")
    if microphone.lost:
        lost = f"{microphone.lost / microphone.rate:.1f} s were lost {microphone.place_of_loss}"
        warnings.warn(f"{microphone.name}: {lost}. The rest is used.", VoxchipWarning, stacklevel=1)
    return session.clips


def _read(path: Path) -> bytes:
    with reading(path, "Give the bytes that a device enrolled.") as file:
        return file.read(MOST_BYTES + 1)
