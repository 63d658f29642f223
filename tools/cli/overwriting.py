"""Refusing, before any slow work, a model's output that is unwritable or would lose something."""

from collections.abc import Collection
from pathlib import Path

from voxchip.tools.cli.parameters import require_file_name
from voxchip.trainer import VoxchipError, load
from voxchip.trainer.scoring.envelope import require_replaceable
from voxchip.trainer.scoring.voiceprint.scorer import VoiceprintScorer


def require_room(path: Path, speakers: Collection[str] = ()) -> None:
    """For a model of these speakers. Unlike other models, a voiceprint may have no recordings."""
    require_file_name(path)
    require_replaceable(path)
    if not (path.exists() and path.stat().st_size):
        return
    try:
        earlier = load(path)
    except VoxchipError as error:
        raise VoxchipError(
            f"{path}: this model cannot be opened, so it may hold someone who would be lost. "
            "Delete it, or choose another name."
        ) from error
    is_retrained = speakers and not isinstance(earlier.scorer, VoiceprintScorer)
    if not is_retrained and (lost := [name for name in earlier.names if name not in speakers]):
        raise VoxchipError(
            f"{path}: this model has {len(lost)} enrolled who would be lost, such as {lost[0]}. "
            "Delete it, or choose another name."
        )
