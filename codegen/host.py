"""A model's C, compiled for this computer and bound with cffi."""

import copy
import re
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cffi

from voxchip.codegen.compiler import build_library
from voxchip.codegen.driver import Driver
from voxchip.codegen.sources import Sources
from voxchip.trainer.files import scratch_folder
from voxchip.trainer.model.model import Model
from voxchip.trainer.model.recognizer import Recognizer

_PROTOTYPE = re.compile(r"^(?!static|typedef)\w[\w *]*?(\w+)\([^;{]*\);", re.MULTILINE)
_OWN_TYPE = re.compile(r"\b(\w+) \*")


def prototypes(sources: Sources, source_file: Path | None = None) -> dict[str, str]:
    """The declaration of each external function in a model's header, by name.

    With `source_file`, they are those of the header beside it, which may be an older release's.
    """
    name = f"{sources.name}.h"
    if source_file:
        header = source_file.with_name(name).read_text("ascii", errors="replace")
    else:
        header = sources.files[name]
    return {match[1]: match[0] for match in _PROTOTYPE.finditer(header)}


class Host:
    """A `Machine` that is this computer."""

    def __init__(self, library: Path, sources: Sources) -> None:
        self._ffi = cffi.FFI()
        declarations = _OWN_TYPE.sub("void *", "\n".join(prototypes(sources).values()))
        self._ffi.cdef("typedef int32_t vox_status;" + re.sub(r"\[\w+\]", "[]", declarations))
        self._library: Any = self._ffi.dlopen(str(library))
        self._blocks: list[object] = []

    def another(self) -> "Host":
        """The same library with memory of its own, which is freed with it."""
        other = copy.copy(self)
        other._blocks = []
        return other

    def allocate(self, size: int) -> int:
        self._blocks.append(block := self._ffi.new("uint64_t[]", size // 8 + 1))
        return int(self._ffi.cast("uintptr_t", block))

    def write(self, address: int, data: bytes) -> None:
        self._ffi.memmove(self._ffi.cast("void *", address), data, len(data))

    def read(self, address: int, size: int) -> bytes:
        return bytes(self._ffi.buffer(self._ffi.cast("void *", address), size))

    def call(self, function: str, *arguments: int) -> int:
        callee = getattr(self._library, function)
        kinds = self._ffi.typeof(callee).args
        typed = (self._ffi.cast(kind, value) for kind, value in zip(kinds, arguments, strict=True))
        return int(self._ffi.cast("intptr_t", callee(*typed)))


def load_host(sources: Sources, source_file: Path, flags: Sequence[str] = ()) -> Host:
    """Compile an exported `.c` file for this computer, and load it."""
    scratch = Path(tempfile.mkdtemp(prefix="voxchip-"))
    try:
        host = Host(build_library([source_file], scratch, flags), sources)
    except BaseException:
        shutil.rmtree(scratch)
        raise
    # Windows keeps a loaded library locked, so its folder goes when the host does.
    weakref.finalize(host, shutil.rmtree, scratch, ignore_errors=True)
    return host


class CompiledModel(Recognizer):
    """Answers `identify` and `verify` as its `Model` does, but in C."""

    def __init__(self, sources: Sources, host: Host) -> None:
        self.model, self._sources, self._host = sources.model, sources, host

    def _start(self) -> tuple[Model, Driver]:
        return self.model, Driver(self._host.another(), self._sources)


def compile_model(model: Model) -> CompiledModel:
    """Export a model, compile it with an installed compiler or ziglang, and load it."""
    sources = Sources.of(model)
    with scratch_folder(sources.files) as folder:
        return CompiledModel(sources, load_host(sources, folder / f"{sources.name}.c"))
