"""Commands that compile a model and run it: check and profile."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from voxchip import trainer
from voxchip.tools import boards, checking, profiling
from voxchip.tools.cli import terminal
from voxchip.tools.cli.parameters import Json, MicRate, ModelFile, Paths
from voxchip.tools.cli.terminal import say, say_table
from voxchip.tools.cores import CORES
from voxchip.tools.targets import HOST, TARGETS
from voxchip.trainer.errors import VoxchipError


def check(
    model_file: ModelFile,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH]...",
            help="Audio files, or folders to search for them.",
            show_default="synthetic voices",
        ),
    ] = None,
    target: Annotated[str | None, Option(help=", ".join(TARGETS), show_default=HOST)] = None,
    board: Annotated[
        str | None, Option(metavar="B", help=f"Its whole firmware: {', '.join(boards.BOARDS)}")
    ] = None,
    port: Annotated[
        str | None, Option(metavar="P", help="A real board's serial port, in place of an emulator.")
    ] = None,
    source: Annotated[
        Path | None, Option(metavar="FILE.c", help="An earlier export, in place of a fresh one.")
    ] = None,
    mic_rate: MicRate = None,
    json: Json = False,
) -> None:
    """Prove that the C gives Python's features, scores and decisions. Exits with 1 if not."""
    if board is None and port is not None:
        raise VoxchipError(f"--port {port}: say which board is there, with --board.")
    if board is not None and (target, source, mic_rate) != (None, None, None):
        raise VoxchipError(
            f"--board {board}: its firmware settles --target, --source and --mic-rate. Omit them."
        )
    model, target = trainer.load(model_file), HOST if target is None else target
    clips = paths or None
    with terminal.progress() as progress:
        if board is None:
            report = checking.check(
                model, clips, target, source=source, mic_rate=mic_rate, progress=progress
            )
        else:
            report = boards.check_board(model, clips, board, port=port, progress=progress)
            target = f"{board} on {port}" if port else f"{board}, emulated"
    if json:
        terminal.say_json(report)
    else:
        say_check(report, target)
    if report.mismatches:
        raise typer.Exit(1)


def profile(
    model_file: ModelFile,
    paths: Paths,
    target: Annotated[str, Option(help=", ".join(CORES))] = "cortex-m0",
    mic_rate: MicRate = None,
    json: Json = False,
) -> None:
    """Count the flash, RAM, stack and instructions that a model takes on an emulated core."""
    model = trainer.load(model_file)
    with terminal.progress() as progress:
        costs = profiling.profile(model, paths, target, mic_rate=mic_rate, progress=progress)
    if json:
        terminal.say_json(costs)
    else:
        say_profile(costs)
        _say_breakdown(costs)


def say_check(report: checking.Check, where: str) -> None:
    for mismatch in report.details:
        say(mismatch)
    say(f"{where}: {report.files} files, {report.frames} frames, {report.mismatches} mismatches")


def say_profile(costs: profiling.Profile) -> None:
    say(f"{costs.target}, emulated; {costs.compiler} -O2")
    ram = costs.ram_bytes + costs.stack_bytes
    say_table(
        [
            ("Flash", f"{costs.flash_bytes:,} bytes"),
            (
                "RAM",
                f"{ram:,} bytes: {costs.ram_bytes:,} of state, {costs.stack_bytes:,} of stack",
            ),
            ("Instructions", f"{costs.instructions_per_second:,} a second of this audio"),
            ("Frames scored", f"{costs.frames_scored:.0%}"),
            ("Worst frame", f"{costs.worst_frame_instructions:,} instructions"),
            (
                "Lowest clock",
                f"{costs.estimated_clock_hz / 1e6:.1f} MHz for the frames, an estimate",
            ),
            (
                "A verdict",
                f"{costs.functions['identify'].instructions:,} instructions more: "
                f"{costs.estimated_verdict_ms:,} ms at that clock, while audio must wait",
            ),
        ]
    )


def _say_breakdown(costs: profiling.Profile) -> None:
    say(f"The estimate is for no wait states, by the {costs.timing}.")
    say()
    total = costs.instructions_per_second
    rows = [(stage, f"{count:,}", f"{count / total:.0%}") for stage, count in costs.stages.items()]
    say_table(rows, ("Stage", "Instructions a second", "Share"))
    say()
    calls = [(n, f"{c.instructions:,}", c.stack_bytes) for n, c in sorted(costs.functions.items())]
    say_table(calls, ("Function", "Most instructions", "Most stack"))
