"""Running one piece of work for each speaker or file, in parallel, with progress."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from voxchip.trainer.errors import Argument, VoxchipError

Progress: TypeAlias = Callable[[str, int, int], object]
"""Told a stage's name, how many of its pieces are done, and how many there are."""

_Item = TypeVar("_Item")
_Done = TypeVar("_Done")


@dataclass(frozen=True)
class Workers:
    """`jobs` of them, or one for each core. Their number changes no result."""

    jobs: int | None = None
    progress: Progress | None = None
    prefix: str = ""

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            cure = ": give at least 1, or leave it out to use every core."
            raise VoxchipError(Argument("jobs", self.jobs), cure)

    def map(
        self,
        stage: str,
        work: Callable[[_Item], _Done],
        items: Sequence[_Item],
        *,
        threads: bool = False,
    ) -> list[_Done]:
        """`threads` suits work that is brief or mostly outside the interpreter."""
        import joblib  # It is slow to load, and most commands share out no work.

        jobs = max(min(self.jobs or joblib.cpu_count(), joblib.cpu_count(), len(items)), 1)
        backend = "threading" if threads else "loky"
        results: list[_Done] = []
        self._tell(stage, 0, len(items))
        parallel = joblib.Parallel(jobs, backend, return_as="generator")
        for result in parallel(joblib.delayed(work)(item) for item in items):
            results.append(result)
            self._tell(stage, len(results), len(items))
        return results

    def _tell(self, stage: str, done: int, total: int) -> None:
        if self.progress:
            self.progress(self.prefix + stage, done, total)
