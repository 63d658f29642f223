"""Building a model's C for the host or for an emulated core."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from voxchip.codegen.driver import Driver
from voxchip.codegen.host import load_host, prototypes
from voxchip.codegen.sources import Sources
from voxchip.tools.cores import CORES, Chip, Image, build_image
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.files import scratch_folder

HOST = "host"
TARGETS = (HOST, *CORES)


@contextmanager
def exported(sources: Sources) -> Iterator[Path]:
    """The `.c` file of a fresh export, in a folder that lasts as long as the context."""
    with scratch_folder(sources.files) as folder:
        yield folder / f"{sources.name}.c"


def link(
    sources: Sources,
    source_file: Path,
    core: str,
    folder: Path,
    flags: Sequence[str] = (),
    *,
    self_test: bool = False,
) -> Image:
    """Link every public function for a core, but `refusal_text`, and `self_test` unless asked."""
    if core not in CORES:
        raise VoxchipError(Argument("target", core), f": choose from {', '.join(CORES)}.")
    names = prototypes(sources, source_file)
    dropped = ["refusal_text"] if self_test else ["refusal_text", "self_test"]
    keep = [name for name in names if name.removeprefix(f"{sources.name}_") not in dropped]
    return build_image(CORES[core], [source_file], folder, keep=keep, flags=flags)


def start(
    sources: Sources, target: str, source_file: Path | None = None, flags: Sequence[str] = ()
) -> Driver:
    """A model's C, running on a target. `source_file` stands in for a fresh export."""
    if target not in TARGETS:
        raise VoxchipError(Argument("target", target), f": choose from {', '.join(TARGETS)}.")
    with exported(sources) as fresh:
        source = source_file or fresh
        if target == HOST:
            return Driver(load_host(sources, source, flags), sources)
        image = link(sources, source, target, fresh.parent, flags, self_test=True)
        return Driver(Chip(image), sources)
