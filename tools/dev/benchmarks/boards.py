"""Real speech on every emulated board. This command rewrites the tables of docs/boards.md."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

import numpy as np
import typer

from voxchip.tools.boards import BOARDS, Emulator, Firmware, build_firmware, emulate
from voxchip.tools.boards.catalogue import find_board
from voxchip.tools.boards.equivalence import check_link
from voxchip.tools.boards.firmware import TooLargeError
from voxchip.tools.dev.benchmarks import page
from voxchip.tools.dev.benchmarks.costs import models_of
from voxchip.tools.profiling import profile
from voxchip.trainer import Audio, new
from voxchip.trainer.data.corpus import Corpus, open_corpus
from voxchip.trainer.engines.neural.scorer import NeuralScorer
from voxchip.trainer.model.model import Model
from voxchip.trainer.training.methods import METHODS

_STARTS, _START_SECONDS, _CLIPS = 20, 2, 2
_LARGE, _SMALL = "new --slots 4", "new --slots 4 --max-flash 128K"
_RATE = 16000

Row = Sequence[object]


class _Chip(NamedTuple):
    hz: int
    flash_cycles: int
    """What the core is taken to wait for a word of weights in flash."""


_CHIPS = {
    "microbit-v2": _Chip(64_000_000, 2),
    "nrf52840dk": _Chip(64_000_000, 2),
    "pico": _Chip(128_000_000, 52),
}

_HEADINGS = {
    "checks": ("Board", "Models", "Starts in a row", "Frames compared", "Mismatches"),
    "microphone": ("Board", "The target's clips", "Accepted", "Impostors' clips", "Accepted"),
    "shares": ("Board", "Encoder", "M instructions a second", "Share", "With waits for flash"),
    "sizes": ("Board", "Model", "Flash", "RAM, with the stack"),
}


def those_that_fit(models: Mapping[str, Model], board: str) -> dict[str, Firmware]:
    firmwares = {}
    for name, model in models.items():
        try:
            firmwares[name] = build_firmware(model, board)
        except TooLargeError as error:
            print(f"{name}: {error}", flush=True)
    return firmwares


def starts(firmwares: Sequence[Firmware], test: Corpus) -> Row:
    """Each start takes the next firmware and another speaker's clip. A hang raises an error."""
    checks = []
    for firmware, speaker in islice(zip(cycle(firmwares), cycle(test.speakers)), _STARTS):
        with emulate(firmware) as emulator:
            link, samples = emulator.link, test.of(speaker)[0].read().at(_RATE)
            clip = samples[: _START_SECONDS * _RATE], _RATE
            checks.append(check_link(firmware.project, link, link.greet(), [clip]))
    frames, mismatches = np.sum([(c.frames, c.mismatches) for c in checks], axis=0).tolist()
    return len(firmwares), len(checks), frames, mismatches


def through_the_microphone(firmware: Firmware, enroll: Corpus, test: Corpus) -> Row:
    """The first speaker enrolls. Then come their own clips, and other speakers'."""
    target, *impostors = enroll.speakers
    row: list[int] = []
    with emulate(firmware) as emulator:
        emulator.link.await_line("enrolled")
        if firmware.project.board.panel:
            emulator.press("enroll")
        else:
            emulator.link.type("enroll 1")
        emulator.link.await_line("speak now")
        _say(emulator, *(each.read() for each in enroll.of(target)))
        print(emulator.link.await_line("enrolled"), flush=True)
        for recordings in (test.of(target), [test.of(each)[0] for each in impostors]):
            verdicts = [_after_a_reset(emulator, each.read()) for each in recordings[:_CLIPS]]
            row += len(verdicts), sum(each.startswith("speaker 1") for each in verdicts)
    return row


def _after_a_reset(emulator: Emulator, clip: Audio) -> str:
    """The first verdict."""
    emulator.link.type("reset")
    emulator.link.await_line("enrolled")
    _say(emulator, clip)
    return emulator.link.await_line("speaker", "unknown")


def _say(emulator: Emulator, *clips: Audio) -> None:
    for clip in clips:
        emulator.play(np.pad(clip.at(_RATE), (0, _RATE)))


def share(model: Model, name: str, clip: Audio) -> Row:
    """Of the processor, were every frame as dear as the worst."""
    assert isinstance(model.scorer, NeuralScorer)
    board, chip, encoder = find_board(name), _CHIPS[name], model.scorer.encoder
    costs, frames = profile(model, [clip], board.core), _RATE / model.front_end.hop
    in_flash = (
        (encoder.first, encoder.pooled, encoder.paired) if board.ram_tables else encoder.layers
    )
    words_a_frame = sum(len(layer.weights) for layer in in_flash) / 4 / 2
    waits = words_a_frame * frames * chip.flash_cycles
    return (
        f"{sum(costs.speech_frame.values()) * frames / 1e6:.1f}",
        f"{costs.estimated_clock_hz / chip.hz:.0%}",
        f"{(costs.estimated_clock_hz + waits) / chip.hz:.0%}",
    )


def rows_of(
    table: str, board: str, built: Mapping[str, Firmware], enroll: Corpus, test: Corpus
) -> Iterator[Row]:
    if table == "checks":
        yield starts([each for name, each in built.items() if name != _LARGE], test)
    elif table == "sizes":
        shown = built if board == "microbit" else {_LARGE: built[_LARGE]}
        yield from ((f"`{name}`", f.flash_bytes, f.ram_bytes) for name, f in shown.items())
    elif table == "microphone" and board in _CHIPS:
        yield through_the_microphone(built[_LARGE], enroll, test)
    elif table == "shares" and board in _CHIPS:
        clip = test.of(test.speakers[0])[0].read()
        for size, name in (("Large", _LARGE), ("Small", _SMALL)):
            yield size, *share(built[name].project.sources.model, board, clip)


def replace_rows(document: Path, table: str, board: str, rows: Sequence[Row]) -> None:
    """Other boards' rows stay."""
    kept = [row for row in page.rows(document, table) if row[0] != f"`{board}`"]
    merged: list[Row] = [*kept, *((f"`{board}`", *row) for row in rows)]
    merged.sort(key=lambda row: str(row[0]).strip("`"))
    page.rewrite(document, {table: page.table(_HEADINGS[table], merged)})


def main(
    speech: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    document: Annotated[Path, typer.Option("--page", exists=True)] = Path("docs/boards.md"),
    keep: Annotated[
        Path | None, typer.Option("--models", help="Keep the models here, and reuse any found.")
    ] = None,
    boards: Annotated[list[str] | None, typer.Option("--board", help="Only this board.")] = None,
    tables: Annotated[
        list[str] | None, typer.Option("--table", help=f"Only one of {', '.join(_HEADINGS)}.")
    ] = None,
) -> None:
    """Check every method on every board, enroll through each microphone, and rewrite the tables."""
    enroll, test = (open_corpus(speech / "readers" / "a" / each) for each in ("enroll", "test"))
    tables = tables or [*_HEADINGS]
    models = {_LARGE: new(4), _SMALL: new(4, max_flash=128 * 1024)}
    boards = boards or [*BOARDS]
    if "checks" in tables or ("sizes" in tables and "microbit" in boards):
        with TemporaryDirectory(prefix="voxchip-") as scratch:
            trained = models_of(enroll, keep or Path(scratch))
        models = {method: trained[method] for method in METHODS} | models
    for board in boards:
        built = those_that_fit(models, board)
        for table in tables:
            print(f"Measuring {table} on {board}", flush=True)
            replace_rows(document, table, board, [*rows_of(table, board, built, enroll, test)])


if __name__ == "__main__":
    typer.run(main)
