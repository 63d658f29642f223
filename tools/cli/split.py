"""The command that divides a corpus into manifests."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from voxchip.tools.cli import terminal
from voxchip.tools.cli.parameters import Seed, share_option
from voxchip.trainer.recordings.split import split as split_corpus


def split(
    root: Annotated[str, Argument(help="The top folder of a corpus.")],
    pattern: Annotated[str, Option(help="Its paths, such as '{speaker}/{session}/*.flac'.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="For the manifests.")],
    strangers: Annotated[float, share_option("The share of speakers kept as impostors.")] = 0.25,
    test: Annotated[float, share_option("The share of the others' audio to test on.")] = 0.3,
    seed: Seed = 0,
) -> None:
    """Write manifests for enrollment, test and impostors."""
    parts = split_corpus(root, pattern, output, strangers=strangers, test=test, seed=seed)
    terminal.say_table(
        [
            (corpus.source, len(corpus.speakers), len(corpus.recordings))
            for corpus in (parts.enroll, parts.test, parts.strangers)
            if corpus.recordings
        ],
        ("Manifest", "Speakers", "Files"),
    )
