"""The `voxchip` command. Each subcommand is a thin call of a Python function."""

import sys
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from voxchip.tools.cli import terminal
from voxchip.trainer.errors import VoxchipError, VoxchipWarning

_MODULES = {
    "demo": "demo",
    "train": "train",
    "new": "enroll",
    "enroll": "enroll",
    "remove": "enroll",
    "calibrate": "calibrate",
    "info": "info",
    "split": "split",
    "identify": "identify",
    "verify": "identify",
    "listen": "identify",
    "evaluate": "evaluate",
    "compare": "compare",
    "reproduce": "reproduce",
    "export": "export",
    "check": "check",
    "profile": "check",
    "firmware": "firmware",
    "flash": "firmware",
    "record": "record",
    "microphones": "record",
}
"""Each command is the function of its name, in that module here."""


class _Commands(Mapping[str, Any]):
    """A command is loaded when it is asked for, so that none waits for the others' libraries."""

    def __getitem__(self, name: str) -> Any:
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command()(getattr(import_module(f"{__name__}.{_MODULES[name]}"), name))
        return typer.main.get_command(single)

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


class _Group(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands: Any = _Commands()


app = typer.Typer(
    cls=_Group,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib import metadata  # It is slow to load.

        terminal.say(f"voxchip {metadata.version('voxchip')}")
        raise typer.Exit


@app.callback()
def _voxchip(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Speaker recognition for microcontrollers: train in Python, ship bit-exact integer C."""


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 for a mismatch, 2 for bad input or no room, and 3 for a bug."""
    terminal.escape_what_cannot_be_shown()
    with warnings.catch_warnings():
        warnings.simplefilter("default", VoxchipWarning)
        warnings.showwarning = terminal.show_warning
        try:
            _run(arguments)
        except VoxchipError as error:
            terminal.fail(2, error)
        except OSError as error:
            terminal.fail(2, _in_words(error))
        except (MemoryError, BrokenExecutor):  # The system kills a worker that takes too much.
            terminal.fail(2, "there is too little memory. Use shorter files, or fewer --jobs.")
        except Exception as error:
            if sys.flags.dev_mode:
                raise
            terminal.fail(3, f"unexpected {error!r}. Set PYTHONDEVMODE=1 to see where it arose.")


def _run(arguments: list[str] | None) -> None:
    try:
        app(arguments, prog_name="voxchip")
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Typer and Rich would exit with 1.
            raise stop.__context__ from None
        if sys.stdout:
            sys.stdout.flush()
        raise


def _in_words(error: OSError) -> str:
    """The libraries explain the files that a user names. This is any other, or the output."""
    cause = error.strerror or error
    if error.filename:
        return f"{error.filename}: cannot be used ({cause}). Check its disk and its permissions."
    return f"the output was cut short ({cause}). Check the disk, or the program that reads it."
