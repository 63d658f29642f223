"""Under the flags that SDKs pass, a chip gives Python's numbers within the header's stack.

A few builds combine the flags. With VOXCHIP_EVERY_BUILD set, each set is built for each core with
each compiler.
"""

import os
import re
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import phrases
import pytest
from unicorn import arm_const

from building import STRICT, call
from stored import LATEST
from support import needs
from voxchip.codegen.compiler import Compiler
from voxchip.codegen.driver import Driver
from voxchip.codegen.host import prototypes
from voxchip.codegen.slots import Slots
from voxchip.codegen.sources import Sources
from voxchip.tools.checking import check_device
from voxchip.tools.cores import CORES, Chip, image
from voxchip.tools.cores.catalogue import THUMB
from voxchip.tools.cores.chip import STACK_TOP
from voxchip.tools.cores.toolchain import Toolchain
from voxchip.tools.equivalence.enrollment import compare_enrollments
from voxchip.trainer import load, new
from voxchip.trainer.data.audio import Audio
from voxchip.trainer.recordings.synthetic import speak
from voxchip.trainer.training.methods import METHODS

FIVE = ("-fstack-protector-all", "-flto", "-fno-omit-frame-pointer", "-fPIC", "-Og")
FLAGS = {
    **{flag: flag for flag in FIVE},
    "all five": " ".join(FIVE),
    "debug": "-O0 -fstack-protector-all -fno-omit-frame-pointer",
    "size": "-Os -fno-common -fno-strict-aliasing -fno-jump-tables -fshort-enums -fwrapv -Wshadow",
    "speed": "-O3 -flto -funroll-loops",
    "traced": "-Os -finstrument-functions -ftrivial-auto-var-init=pattern",
}
ARM_FLAGS = {"guarded": "-Os -ffixed-r9 -mno-unaligned-access"}
FEW = (
    ("gcc", "cortex-m0", "all five"),
    ("clang", "cortex-m4", "all five"),
    ("gcc", "rv32imc", "debug"),
)
EVERY = (
    *product(("gcc", "clang"), ("cortex-m0", "cortex-m4"), FLAGS | ARM_FLAGS),
    *product(("gcc",), ("rv32imc",), FLAGS),
)
SDK = """
#include <stdint.h>
__attribute__((used)) uintptr_t __stack_chk_guard = 0x5AFE5AFE;
#define HOOK __attribute__((used, no_instrument_function)) void
HOOK __stack_chk_fail(void) { __builtin_trap(); }
HOOK __cyg_profile_func_enter(void *to, void *from) { (void)to, (void)from; }
HOOK __cyg_profile_func_exit(void *to, void *from) { (void)to, (void)from; }
"""
MACROS = {
    **dict.fromkeys(("identify", "verify", "scores", "enroll"), "VERDICT"),
    **dict.fromkeys(("listen", "push_take"), "LISTEN"),
    "self_test": "SELF_TEST",
}
PAINT = b"\xa5" * 16384
CALLEE_SAVED = [getattr(arm_const, f"UC_ARM_REG_R{n}") for n in range(4, 12)]


class WatchedChip(Chip):
    """Notes the most stack that is used under each macro, and that the caller's registers last."""

    def __init__(self, linked):
        super().__init__(linked, instruction_limit=0)  # To count would take three times as long.
        self.stack = Counter()
        self._saved = CALLEE_SAVED if linked.core.architecture is THUMB else []
        for register in self._saved:
            self._emulator.reg_write(register, register)

    def call(self, function, *arguments):
        self.write(STACK_TOP - len(PAINT), PAINT)
        result = super().call(function, *arguments)
        used = len(self.read(STACK_TOP - len(PAINT), len(PAINT)).lstrip(PAINT[:1]))
        self.stack |= {MACROS.get(function.removeprefix("door_"), "PUSH"): used}
        assert [self._emulator.reg_read(each) for each in self._saved] == self._saved
        return result


def toolchain(compiler, core, flags):
    """Debian's clang borrows gcc's integer helpers, and has -flto only for a Linux target."""
    gcc = core.architecture.gcc_names[0]
    if compiler == "gcc":
        return Toolchain(core, Compiler(gcc, (gcc,)))
    helpers = Path(call(gcc, *core.gcc_flags, "-print-libgcc-file-name").strip()).parent
    target = "arm-linux-gnueabi" if "-flto" in flags else "arm-none-eabi"
    linking = ("-fuse-ld=lld", "-static", "-fno-pie", f"-L{helpers}", "-Wl,-z,norelro")
    return Toolchain(core, Compiler("clang", ("clang", f"--target={target}", *linking)))


@pytest.fixture(scope="module", params=[*METHODS, "slots", "slots, decimating", "phrase"])
def sources(request):
    if request.param == "phrase":
        return Sources.of(phrases.blank(), "door")
    if request.param in METHODS:
        return Sources.of(load(LATEST / f"{request.param}.vox"), "door")
    options = {"max_flash": 160_000} if request.param == "slots" else {"rate": 8000}
    return Sources.of(new(2, **options), "door", 16000)


@pytest.fixture(scope="module")
def voice():
    return speak(3, 15)


@needs("arm-none-eabi-gcc", "riscv64-unknown-elf-gcc", "clang", "ld.lld")
@pytest.mark.parametrize(
    "build", EVERY if os.environ.get("VOXCHIP_EVERY_BUILD") else FEW, ids=", ".join
)
def test_the_same_bits_within_the_stated_stack(sources, build, voice, tmp_path, monkeypatch):
    compiler, core, flags = build
    flags = (FLAGS | ARM_FLAGS)[flags].split()
    monkeypatch.setattr(image, "find_toolchain", lambda core: toolchain(compiler, core, flags))
    for name, text in (sources.files | {"sdk.c": SDK}).items():
        (tmp_path / name).write_text(text)
    files, keep = [tmp_path / "door.c", tmp_path / "sdk.c"], [*prototypes(sources)]
    linked = image.build_image(CORES[core], files, tmp_path, keep=keep, flags=[*flags, *STRICT])
    driver = Driver(chip := WatchedChip(linked), sources)

    assert driver.call("self_test") == 0
    found = check_device(sources, driver, [(voice[:16000], 16000)])
    assert (found.details, found.frames > 10) == ((), True)
    second = sources.capture(Audio.of(np.pad(voice[:16000], (0, 16000)), 16000, "voice"))
    driver.init()
    reference = sources.reference()
    assert driver.listen(second) == reference.listen(second)
    if sources.model.scorer.slots:
        slots, audio = Slots(driver, sources.model), Audio.of(voice, 16000, "voice")
        assert [*compare_enrollments(sources, driver, slots, [audio])] == []

    stated = dict(re.findall(r"#define DOOR_(\w+)_STACK_BYTES (\d+)", sources.files["door.h"]))
    assert stated.keys() == chip.stack.keys()
    print({name: f"{used} of {stated[name]}" for name, used in chip.stack.items()})
    assert {name: used for name, used in chip.stack.items() if used > int(stated[name])} == {}
    least = int(stated["LISTEN"]) / (4 if core == "cortex-m4" else 3)  # Its frame is half as wide.
    assert chip.stack["LISTEN"] > least, "the header asks for far too much"
