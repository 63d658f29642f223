"""Exporting a model as C."""

import re
import warnings
from pathlib import Path

from voxchip.codegen.output_directory import write_folder
from voxchip.codegen.packages import FORMATS, FormatName
from voxchip.codegen.sources import Sources
from voxchip.trainer.errors import Argument, VoxchipError, VoxchipWarning
from voxchip.trainer.files import StrPath
from voxchip.trainer.model.model import Model

_RUNTIME_HEADER = re.compile(r"\bvox(_\w+)?\.h$")


def export(
    model: Model,
    folder: StrPath,
    name: str = "model",
    *,
    format: FormatName = "c",
    mic_rate: int | None = None,
) -> list[Path]:
    """Write `name`.h, `name`.c, its tables and the runtime into `folder`, and return the paths.

    `format` lays them out as a package. `mic_rate=16000` puts a decimator in front of an 8 kHz
    model, and is the default for Arduino. An earlier export of this name is replaced; other
    exports and the user's own files stay. Only those who may read the model's file may read them.
    """
    if format not in FORMATS:
        raise VoxchipError(Argument("format", format), f": choose from {', '.join(FORMATS)}.")
    package = FORMATS[format]
    sources = Sources.of(model, name, package.mic_rate if mic_rate is None else mic_rate)
    warn_if_uncalibrated(model)
    files = package.lay_out(sources)
    runtime = [file for file in files if _RUNTIME_HEADER.search(file)]
    owner = name or sources.name  # As it was given, for two names may come to one identifier.
    return write_folder(Path(folder), owner, files, shared=runtime, readers=model.readers)


def warn_if_uncalibrated(model: Model) -> None:
    """A closed set has no target FAR, and so misses none."""
    if model.rule.impostors is None and model.rule.target_far < 1:
        message = (
            "This model has the thresholds of format 2, whose FAR is far above its target where "
            "people share a microphone. Run `voxchip calibrate` on it: nobody need enroll again."
        )
        warnings.warn(message, VoxchipWarning, stacklevel=3)
