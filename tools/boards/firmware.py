"""Building a model's firmware, and refusing one that does not fit its board."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from intelhex import IntelHex

from voxchip.codegen.output_directory import write_folder
from voxchip.tools.boards import uf2
from voxchip.tools.boards.catalogue import find_board
from voxchip.tools.boards.executable import Executable
from voxchip.tools.boards.project import FLAGS, Project
from voxchip.tools.boards.stack import deepest_stack
from voxchip.tools.cores import find_toolchain
from voxchip.trainer.engines.neural.scorer import NeuralScorer
from voxchip.trainer.engines.phrase.scorer import PhraseScorer
from voxchip.trainer.errors import Argument, VoxchipError
from voxchip.trainer.files import StrPath, scratch_folder
from voxchip.trainer.model.model import Model
from voxchip.trainer.training.encoders import SIZES, shipped_encoder
from voxchip.trainer.training.methods import METHODS

_AMPLE = 1 << 27
"""The linker is given this much of each memory, so that an excess can be put in plain words."""

_BESIDE_THE_MODEL = 8000
"""More flash than the firmware's own code and a decimator take."""


class TooLargeError(VoxchipError):
    """A firmware does not fit its board."""

    @property
    def max_flash(self) -> int | None:
        """The budget that the message advises, if it advises one."""
        arguments = dict(part for part in self.args if isinstance(part, Argument))
        return cast(int | None, arguments.get("max_flash"))


@dataclass(frozen=True)
class Firmware:
    project: Project
    compiler: str
    elf: bytes = field(repr=False)
    binary: bytes = field(repr=False)
    """What goes into flash, from its first address."""

    static_ram_bytes: int
    stack_bytes: int
    """A bound: the deepest chain of calls, with the deepest interrupt on top."""

    @property
    def flash_bytes(self) -> int:
        """With the pages that store voiceprints."""
        return len(self.binary) + self.project.store_bytes

    @property
    def ram_bytes(self) -> int:
        return self.static_ram_bytes + self.stack_bytes

    @property
    def images(self) -> dict[str, bytes]:
        board, records, text = self.project.board, IntelHex(), io.StringIO()
        records.frombytes(self.binary, offset=board.flash.origin)
        records.write_hex_file(text)
        images = {
            "firmware.elf": self.elf,
            "firmware.hex": text.getvalue().encode(),
            "firmware.bin": self.binary,
        }
        if board.uf2_family:
            images["firmware.uf2"] = uf2.encode(self.binary, board.flash.origin, board.uf2_family)
        return images

    def write(self, folder: StrPath) -> list[Path]:
        """Write the project and its images, and return their paths."""
        files = {name: text.encode() for name, text in self.project.files(self.stack_bytes).items()}
        readers = self.project.sources.model.readers
        return write_folder(Path(folder), "voxchip firmware", files | self.images, readers=readers)


def build_firmware(model: Model, board: str) -> Firmware:
    """Compile the reference firmware of a board around a model."""
    project = Project.of(model, find_board(board))
    toolchain = find_toolchain(project.core)
    draft = project.code | {"link.ld": project.linker_script(_AMPLE, _AMPLE, stack_bytes=0)}
    with scratch_folder(draft) as folder:
        toolchain.build(
            [folder / unit for unit in project.units],
            folder / "firmware.elf",
            linker_script=folder / "link.ld",
            keep=["reset"],
            flags=[*FLAGS, f"-ffile-prefix-map={folder}=."],
        )
        elf = (folder / "firmware.elf").read_bytes()
    executable = Executable(elf, project.board.flash.origin)
    firmware = Firmware(
        project,
        toolchain.description,
        elf,
        executable.binary,
        static_ram_bytes=executable.address("stack_bottom") - project.board.ram.origin,
        stack_bytes=deepest_stack(executable),
    )
    _require_fit(firmware)
    return firmware


def _has_smaller_encoder(model: Model, budget: int) -> bool:
    voice = model.scorer.voice if isinstance(model.scorer, PhraseScorer) else model.scorer
    if not isinstance(voice, NeuralScorer):
        return False
    smallest = shipped_encoder(SIZES[-1]).flash_bytes
    return smallest < min(voice.encoder.flash_bytes, budget)


def _require_fit(firmware: Firmware) -> None:
    project = firmware.project
    board, model = project.board, project.sources.model
    takes = METHODS[model.method].takes if model.method in METHODS else frozenset()
    budget = (board.flash.size - project.store_bytes - _BESIDE_THE_MODEL) // 1000 * 1000
    cures: dict[tuple[str | Argument, ...], bool]
    if firmware.flash_bytes > board.flash.size:
        need, room = f"{firmware.flash_bytes:,} bytes of flash", board.flash.size
        cures = {
            ("fewer ", Argument("slots")): project.store_bytes > 0,
            # A budget shrinks a model by its rounds of boosting or its encoder, and refuses others.
            (Argument("max_flash", budget),): ("rounds" in takes and budget > 0)
            or _has_smaller_encoder(model, budget),
            ("fewer ", Argument("features")): "features" in takes,
            ("fewer speakers",): len(model.names) > 1,
        }
    elif firmware.ram_bytes > board.ram.size:
        need = f"{firmware.ram_bytes:,} bytes of RAM, {firmware.stack_bytes:,} of them stack"
        room = board.ram.size
        budget = min(budget, len(firmware.binary) // 2000 * 1000)  # It picks the small encoder.
        cures = {
            (Argument("rate", 8000),): model.sample_rate > 8000 and model.method != "neural",
            (Argument("max_flash", budget),): _has_smaller_encoder(model, budget),
            ("fewer ", Argument("slots") if model.scorer.slots else "speakers"): True,
        }
    else:
        return
    raise TooLargeError(
        f"{board.name}: this model's firmware needs {need}, and the board has {room:,}. Use ",
        *(part for cure, helps in cures.items() if helps for part in (*cure, ", or ")),
        "a larger board.",
    )
