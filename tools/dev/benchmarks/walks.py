"""The same trees as voxchip exports them, in emlearn's tables, and as emlearn's inline code."""

import importlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from pathlib import Path
from tempfile import TemporaryDirectory

from voxchip.codegen import runtime
from voxchip.tools.cores import CORES, MeteredChip, build_image
from voxchip.tools.dev.benchmarks.peers import place, program
from voxchip.trainer.arrays import Frames
from voxchip.trainer.engines.ensemble import Ensemble
from voxchip.trainer.engines.hybrid import HybridScorer
from voxchip.trainer.engines.trees import TreesScorer
from voxchip.trainer.errors import VoxchipError
from voxchip.trainer.model.model import Model

FORMS = {"vox": "voxchip", "eml": "emlearn's tables", "inline": "emlearn's inline code"}
"""By the word that begins the names of each one's functions and tables."""

_MOST_DECISIONS = 5000
"""The first speakers are taken, up to so many. gcc takes minutes over more as inline code."""

Node = tuple[int, int, int, int]


@dataclass(frozen=True)
class Forest:
    """An ensemble as emlearn holds it. A node goes left below its threshold."""

    nodes: list[Node]
    """A child is a node's index, or -1 less a leaf's."""

    roots: list[int]

    @classmethod
    def of(cls, ensemble: Ensemble) -> "Forest":
        def child(position: int, index: int) -> int:
            return position + index - 1 if index > 1 else -1 - index

        decisions = [each for tree in ensemble.trees for each in tree.decisions]
        nodes = [
            (feature, threshold + 1, child(position, low), child(position, high))
            for position, (feature, threshold, low, high) in enumerate(decisions)
        ]
        return cls(nodes, [0, *accumulate(len(tree.decisions) for tree in ensemble.trees[:-1])])

    @property
    def relative_nodes(self) -> list[Node]:
        """In its tables, a child is a step forward."""
        return [
            (feature, threshold, left - at * (left >= 0), right - at * (right >= 0))
            for at, (feature, threshold, left, right) in enumerate(self.nodes)
        ]


@dataclass(frozen=True)
class Cost:
    speakers: int
    instructions: int
    """For one speaker and one frame."""

    flash_bytes: int
    """For them all, of code and tables."""


def measure(library: Path, core: str, model: Model, frames: Frames) -> dict[str, Cost]:
    """By form. Each must give Python's votes for `trees`, and its margins for `hybrid`."""
    assert isinstance(model.scorer, TreesScorer | HybridScorer)
    ensembles, votes = _first(model.scorer.ensembles), isinstance(model.scorer, TreesScorer)
    forests = [Forest.of(each) for each in ensembles]
    inline_code = _inline_code(library, forests, frames.shape[1])
    with TemporaryDirectory(prefix="voxchip-") as folder:
        context = {"ensembles": ensembles, "forests": forests, "inline_code": inline_code}
        source = program(Path(folder), "walks", model=model, votes=votes, **context)
        flags = [f"-I{library / 'emlearn'}", *runtime.include_flags()]
        keep = ["vox_prepare", *(f"{form}_answer" for form in FORMS)]
        chip = MeteredChip(build_image(CORES[core], [source], Path(folder), keep=keep, flags=flags))

    instructions = dict.fromkeys(FORMS, 0.0)
    answers = [each.votes(frames) if votes else each.margins_q8(frames) for each in ensembles]
    prepared = chip.allocate(2 * frames.shape[1])
    for row, frame in enumerate(frames):
        chip.call("vox_prepare", prepared, place(chip, frame))
        instructions["vox"] += chip.usage.instructions * len(ensembles) / len(model.speakers)
        widened = place(chip, frame.astype("<i2"))
        for form, speaker in product(FORMS, range(len(ensembles))):
            answer = chip.call(f"{form}_answer", speaker, prepared if form == "vox" else widened)
            if answer != answers[speaker][row]:
                raise VoxchipError(f"{FORMS[form]}: gives a wrong answer. Mend walks.c.j2.")
            instructions[form] += chip.usage.instructions
    return {
        form: Cost(
            len(ensembles),
            round(instructions[form] / len(frames) / len(ensembles)),
            sum(each.size for each in chip.image.symbols if each.name.startswith(f"{form}_")),
        )
        for form in FORMS
    }


def _first(ensembles: Sequence[Ensemble]) -> Sequence[Ensemble]:
    totals = accumulate(sum(len(tree.decisions) for tree in each.trees) for each in ensembles)
    return ensembles[: max(sum(total <= _MOST_DECISIONS for total in totals), 1)]


def _inline_code(library: Path, forests: Sequence[Forest], features: int) -> list[str]:
    """As emlearn's own generator writes it, for its default of 16-bit features."""
    if str(library) not in sys.path:
        sys.path.append(str(library))
    generate = importlib.import_module("emlearn.trees").generate_c_inlined
    return [
        generate((each.nodes, each.roots, [0, 1]), f"inline_{n}", features, 2, dtype="int16_t")
        for n, each in enumerate(forests)
    ]
