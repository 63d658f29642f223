"""The command that sets the methods side by side."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from voxchip.tools import comparing
from voxchip.tools.boards import BOARDS
from voxchip.tools.cli import terminal
from voxchip.tools.cli.evaluate import as_json
from voxchip.tools.cli.parameters import Data, Jobs, Json, Seed, Strangers


def compare(
    data: Data,
    test: Annotated[
        str | None,
        Option(
            metavar="DATA",
            help="Other recordings of the same speakers.",
            show_default="a quarter of DATA, held out",
        ),
    ] = None,
    strangers: Strangers = None,
    board: Annotated[
        str | None, Option(metavar="B", help=f"Choose for one of {', '.join(BOARDS)}.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Train every method, show their errors and costs side by side, and recommend one."""
    with terminal.progress() as progress:
        comparison = comparing.compare(
            data, test, strangers, board=board, seed=seed, jobs=jobs, progress=progress
        )
    if json:
        methods = [as_json(vars(entry)) for entry in comparison.methods]
        terminal.say_json(as_json(vars(comparison) | {"methods": methods}))
    else:
        _say_comparison(comparison)


def _say_comparison(comparison: comparing.Comparison) -> None:
    terminal.say(
        f"{comparison.attempts} attempts by targets, {comparison.impostor_attempts} by impostors. "
        f"Costs are for {comparison.target}, emulated."
    )
    columns = [[*_cells(entry, comparison.board)] for entry in comparison.methods]
    rows = [(row[0][0], *(cell for _, cell in row)) for row in zip(*columns, strict=True)]
    terminal.say_table(rows, ("", *(entry.method for entry in comparison.methods)))
    terminal.say()
    for method, why in comparison.skipped.items():
        terminal.say(f"{method} was skipped: ", why)
    for entry in comparison.methods:
        if entry.misfit:
            terminal.say(f"{entry.method} does not suit ", entry.misfit)
    terminal.say(comparison.basis)
    if not comparison.impostor_attempts:
        terminal.say("To measure the FAR, give other people as --strangers.")
    choice = ""
    for entry in comparison.methods:
        if entry.method == comparison.recommended:
            budget = f" --max-flash {entry.max_flash}" if entry.max_flash else ""
            choice = f"Recommended: --method {entry.method}{budget}. "
    terminal.say(f"\n{choice}{comparison.reason}")


def _cells(entry: comparing.Entry, board: str | None) -> Iterator[tuple[str, str]]:
    """A method's column, with the title of each row."""
    for title, rate in (
        ("Closed-set errors", entry.closed_set_errors),
        ("FRR of verify", entry.verify_frr),
        ("FAR of verify", entry.verify_far),
    ):
        yield title, f"{rate.value:.1%}" if rate else "not tested"
        if rate:
            yield "  95% interval", rate.interval_text
    yield "Sample rate, Hz", str(entry.sample_rate)
    yield "Flash, bytes", f"{entry.flash_bytes:,}"
    yield "RAM with stack, bytes", f"{entry.ram_bytes + entry.stack_bytes:,}"
    yield "Instructions/s", f"{entry.instructions_per_second:,}"
    yield "Est. MHz, less verdicts", f"{entry.estimated_clock_hz / 1e6:.1f}"
    if board:
        yield "--max-flash", str(entry.max_flash or "default")
        for title, size in (
            ("Firmware's flash", entry.firmware_flash_bytes),
            ("Firmware's RAM", entry.firmware_ram_bytes),
        ):
            yield title, f"{size:,}" if size else "no fit"
