"""The exported C is clean, self-contained, and gives the same bits however it is compiled.

Each model gets three builds, which cover every choice, and all the builds cover every pair of
choices. With VOXCHIP_EVERY_BUILD set, each model gets every build.
"""

import ctypes
import os
import re
from itertools import chain, combinations, cycle, product
from pathlib import Path
from typing import NamedTuple

import pytest
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from building import STRICT, call
from support import needs
from voxchip.codegen.driver import Driver
from voxchip.codegen.host import Host, prototypes
from voxchip.codegen.sources import Sources
from voxchip.tools.checking import check_device
from voxchip.tools.cores import CORES, Chip, build_image
from voxchip.trainer import enroll, new
from voxchip.trainer.training.methods import METHODS

LANGUAGES = {"c99": ("-std=c99",), "c++": ("-xc++", "-std=c++11")}
CHOICES = (
    ("gcc", "clang"),
    tuple(LANGUAGES),
    ("-O0", "-Os", "-O2"),
    ("-fshort-enums", "-fno-short-enums"),
    ("-fsigned-char", "-funsigned-char"),
    ("-DVOX_PORTABLE", "-UVOX_PORTABLE"),
)
COVERING = (
    (
        ("gcc", "c++", "-O0", "-fshort-enums", "-funsigned-char", "-DVOX_PORTABLE"),
        ("gcc", "c99", "-Os", "-fno-short-enums", "-fsigned-char", "-UVOX_PORTABLE"),
        ("clang", "c99", "-O2", "-fno-short-enums", "-fsigned-char", "-DVOX_PORTABLE"),
    ),
    (
        ("clang", "c99", "-O0", "-fno-short-enums", "-fsigned-char", "-UVOX_PORTABLE"),
        ("gcc", "c++", "-Os", "-fshort-enums", "-funsigned-char", "-DVOX_PORTABLE"),
        ("gcc", "c++", "-O2", "-fshort-enums", "-funsigned-char", "-DVOX_PORTABLE"),
    ),
    (
        ("clang", "c++", "-O0", "-fno-short-enums", "-funsigned-char", "-UVOX_PORTABLE"),
        ("clang", "c99", "-Os", "-fshort-enums", "-funsigned-char", "-DVOX_PORTABLE"),
        ("gcc", "c++", "-O2", "-fshort-enums", "-fsigned-char", "-UVOX_PORTABLE"),
    ),
)
MODELS = (*METHODS, "slots, decimating")
HOST_BUILDS = [
    (model, build)
    for model, builds in zip(MODELS, cycle(COVERING))
    for build in (product(*CHOICES) if os.environ.get("VOXCHIP_EVERY_BUILD") else builds)
]
CHIP_BUILDS = (
    ("gcc", "cortex-m4", "-O2", "-UVOX_PORTABLE"),
    ("gcc", "cortex-m4", "-Os", "-DVOX_PORTABLE"),
    ("zig", "cortex-m4", "-O2", "-UVOX_PORTABLE"),
)
CORTEX_M0 = ("arm-none-eabi-gcc", *CORES["cortex-m0"].gcc_flags, "-std=c99", *STRICT)
HELPERS = re.compile(
    r"mem(cpy|move|set|cmp)|__aeabi_(u?idiv(mod)?|u?ldivmod|lmul|lls[lr]|lasr|u?lcmp)"
    r"|__(clz|ctz)[sd]i2|__gnu_thumb1_case_\w+"
)
WITH_SELF_TEST = """
#include "door.c"
#ifdef __cplusplus
extern "C"
#endif
int run_self_test(void)
{
    static door_state state;
    return door_self_test(&state);
}
"""


class Export(NamedTuple):
    sources: Sources
    source: Path
    clip: tuple

    @property
    def with_self_test(self):
        return self.source.with_name("with_self_test.c")

    def assert_same_bits(self, machine):
        found = check_device(self.sources, Driver(machine, self.sources), [self.clip])
        assert found.details == ()
        assert found.frames > 10


@pytest.fixture(scope="module")
def with_slots(voices):
    return enroll(new(2, rate=8000), "voice-04", voices["voice-04"])


@pytest.fixture(params=MODELS)
def door(request, trained, with_slots, test_voices, tmp_path):
    if request.param in METHODS:
        sources = Sources.of(trained(request.param), "door")
    else:
        sources = Sources.of(with_slots, "door", mic_rate=16000)
    for name, text in (sources.files | {"with_self_test.c": WITH_SELF_TEST}).items():
        (tmp_path / name).write_text(text)
    samples, rate = test_voices["voice-04"][0]
    return Export(sources, tmp_path / "door.c", (samples[:rate], rate))


def test_the_chosen_builds_cover_every_pair_of_choices():
    assert all({*chain(*builds)} == {*chain(*CHOICES)} for builds in COVERING)
    for first, second in combinations(range(len(CHOICES)), 2):
        pairs = {(build[first], build[second]) for build in chain(*COVERING)}
        assert pairs == set(product(CHOICES[first], CHOICES[second]))


@needs("gcc", "g++", "clang")
@pytest.mark.parametrize(
    ("door", "build"), HOST_BUILDS, indirect=["door"], ids=lambda each: "".join(each)
)
def test_this_computer_gives_no_warning_and_the_same_bits(door, build, tmp_path):
    compiler, language, *flags = build
    library = tmp_path / "door.so"
    flags = [*LANGUAGES[language], *flags, *STRICT, "-shared", "-fPIC"]
    call(compiler, *flags, door.with_self_test, "-o", library)
    assert ctypes.CDLL(library).run_self_test() == 0
    door.assert_same_bits(Host(library, door.sources))


@needs("arm-none-eabi-gcc")
@pytest.mark.parametrize("build", CHIP_BUILDS, ids=" ".join)
def test_a_chip_gives_no_warning_and_the_same_bits(door, build, tmp_path, monkeypatch):
    compiler, core, *flags = build
    monkeypatch.setenv("VOXCHIP_COMPILER", compiler)
    keep, flags = ["run_self_test", *prototypes(door.sources)], [*flags, "-std=c99", *STRICT]
    chip = Chip(build_image(CORES[core], [door.with_self_test], tmp_path, keep=keep, flags=flags))
    assert chip.call("run_self_test") == 0
    door.assert_same_bits(chip)


@needs("arm-none-eabi-g++")
def test_the_intrinsics_are_clean_as_cplusplus(door):
    flags = [*CORES["cortex-m4"].gcc_flags, *LANGUAGES["c++"], *STRICT]
    call("arm-none-eabi-g++", *flags, "-fsyntax-only", door.with_self_test)


@needs("xtensa-lx106-elf-gcc")
def test_it_compiles_for_xtensa(door, tmp_path):
    flags = ["-std=c99", "-Os", "-ffreestanding", *STRICT]
    call("xtensa-lx106-elf-gcc", *flags, "-c", door.with_self_test, "-o", tmp_path / "door.o")
    with (tmp_path / "door.o").open("rb") as file:
        assert ELFFile(file)["e_machine"] == "EM_XTENSA"


def read_object(source, folder, *flags):
    """The external symbols that a Cortex-M0 object defines and needs, and its sections."""
    call(*CORTEX_M0, *flags, "-c", source, "-o", folder / "object.o")
    with (folder / "object.o").open("rb") as file:
        elf = ELFFile(file)
        symbols = elf.get_section_by_name(".symtab").iter_symbols()
        external = [each for each in symbols if each["st_info"]["bind"] != "STB_LOCAL"]
        needed = {each.name for each in external if each["st_shndx"] == "SHN_UNDEF"}
        sections = [each for each in elf.iter_sections() if each["sh_flags"] & SH_FLAGS.SHF_ALLOC]
        return {each.name for each in external} - needed, needed, sections


@needs("arm-none-eabi-gcc")
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_it_needs_no_library_shows_only_its_calls_and_has_no_variables(door, level, tmp_path):
    defined, needed, sections = read_object(door.source, tmp_path, level)
    assert [name for name in needed if not HELPERS.fullmatch(name)] == []
    assert defined == set(prototypes(door.sources))
    assert all(name.startswith("door_") for name in defined)
    writable = [each for each in sections if each["sh_flags"] & SH_FLAGS.SHF_WRITE]
    assert sum(each["sh_size"] for each in writable) == 0


@pytest.mark.parametrize("door", ["gaussian", "slots, decimating"], indirect=True)
def test_a_link_drops_the_self_test_unless_it_is_called(door, tmp_path):
    def symbols(*keep):
        image = build_image(CORES["cortex-m0"], [door.source], tmp_path, keep=keep)
        return {symbol.name for symbol in image.symbols}

    assert "door_self_test" in symbols("door_push", "door_self_test") - symbols("door_push")
