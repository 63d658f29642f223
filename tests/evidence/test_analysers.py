"""cppcheck and clang-tidy find nothing in a model of any engine, nor in the shared firmware."""

import pytest

from building import call
from encoders import model_of, random_encoder
from support import ROOT, needs
from voxchip.codegen import export
from voxchip.tools.boards.catalogue import FOLDER, find_board
from voxchip.tools.boards.project import Project

CPPCHECK = (
    *("cppcheck", "--quiet", "--error-exitcode=1", "--std=c99", "--platform=unix32"),
    *("--enable=warning,style,performance,portability", "-DVOX_PORTABLE"),
    "--suppress=shiftTooManyBitsSigned",  # vox.h asserts that a right shift keeps the sign.
    "--suppress=negativeIndex:*/vox_verdict.h",  # With one crowd, the loop never runs.
    "--suppress=negativeIndex:*/vox_scores.h",  # With no speakers, every index is a slot.
    "--suppress=redundantContinue",  # It marks a loop whose body is empty.
    "--suppress=comparePointers:*/startup.c",  # The linker's symbols bound one region.
    "--suppress=unusedStructMember:*/startup.c",  # The core reads the vectors...
    "--suppress=unusedStructMember:*/link.c",  # ...and the computer reads the greeting.
)
CLANG_TIDY = ("clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}")
TARGET = ("-std=c99", "--target=thumbv7em-none-eabi", "-ffreestanding", "-DVOX_PORTABLE")
PATHS_TO_EXPLORE = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000")


@pytest.fixture(
    scope="module", params=["gaussian", "trees", "hybrid", "neural", "slots", "phrase", "firmware"]
)
def units(request, stored, blank, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    models = stored | {"neural": model_of(random_encoder())}  # Its tables are small.
    if request.param in models:
        export(models[request.param], folder)
        return [folder / "model.c"]
    for name, text in Project.of(blank, find_board("nrf52840dk")).code.items():
        (folder / name).write_text(text)
    if request.param == "slots":
        return [folder / "model.c"]
    shared = [*FOLDER.glob("common/*.c"), *FOLDER.glob("listening/*.c")]
    return [folder / file.name for file in shared]


@needs("cppcheck")
def test_cppcheck(units):
    call(*CPPCHECK, *units)


@needs("clang-tidy")
def test_clang_tidy(units):
    call(*CLANG_TIDY, *units, "--", *TARGET, *PATHS_TO_EXPLORE)
