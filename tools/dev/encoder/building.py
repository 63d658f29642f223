"""From folders of speech to encoders. Each stage leaves its work in a folder, and resumes there."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from voxchip.tools.dev.encoder import material, pieces
from voxchip.tools.dev.encoder.network import Shape
from voxchip.tools.dev.encoder.quantisation import quantise
from voxchip.tools.dev.encoder.student import Size
from voxchip.tools.dev.encoder.training import Recipe, Trainer
from voxchip.trainer.engines.neural.encoder import Encoder
from voxchip.trainer.workers import Workers

RECIPE = Recipe(
    (
        Size("large", Shape(160, (1, 2, 3), 256, 39, 192), rate=0.003, decay=0.06),
        Size("small", Shape(80, (1, 2), 128, 31, 128), rate=0.005, decay=0.03),
    ),
    steps=46_000,
)

_STEPS_A_CHECKPOINT = 500


def _store(job: tuple[Sequence[pieces.Source], Path, Path]) -> None:
    pieces.write_shard(*job)


def _digest(*values: object) -> str:
    """Work is stored under a digest of what it came from, so that no other run takes it up."""
    return f"{zlib.crc32(repr(values).encode()):08x}"


@dataclass(frozen=True)
class Builder:
    sources: Sequence[pieces.Source]
    noises: Sequence[Path]
    teacher: Path
    work: Path
    workers: Workers

    @property
    def folder(self) -> Path:
        return self.work / _digest(self.sources, zlib.crc32(self.teacher.read_bytes()))

    def material(self) -> material.Material:
        (folder := self.folder).mkdir(parents=True, exist_ok=True)
        shards = {folder / f"{n:04}.npz": each for n, each in enumerate(pieces.deal(self.sources))}
        jobs = [(each, self.teacher, path) for path, each in shards.items() if not path.exists()]
        self.workers.map("Asking the teacher", _store, jobs)
        return material.load([*shards])[0]

    def checkpoint(self, recipe: Recipe) -> Path:
        return self.folder / f"{_digest(recipe, self.noises)}.pt"

    def build(self, recipe: Recipe) -> dict[str, Encoder]:
        trainer = Trainer(recipe, self.material(), self.noises)
        if (checkpoint := self.checkpoint(recipe)).exists():
            trainer.resume(checkpoint)
        while trainer.step < recipe.steps:
            count = min(_STEPS_A_CHECKPOINT, recipe.steps - trainer.step)
            cosine = sum(trainer.advance() for _ in range(count)) / count
            trainer.save(checkpoint)
            if self.workers.progress:
                self.workers.progress(f"Training, cosine {cosine:.3f}", trainer.step, recipe.steps)
        crops = trainer.sample()
        for student in trainer.students:
            student.network.whiten(crops)
        return {each.size.name: quantise(each.network, crops) for each in trainer.students}
