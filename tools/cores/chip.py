"""An emulated chip whose C functions are called from Python."""

import struct
from ctypes import c_int32

from unicorn import unicorn_const as unicorn
from unicorn.unicorn_py3.unicorn import Uc, UcError

from voxchip.tools.cores.image import Image
from voxchip.trainer.errors import VoxchipError

MEBIBYTE = 1 << 20

# Flash and static RAM are those of image.ld. The gaps between the regions fault.
FLASH = range(0x0800_0000, 0x0800_0000 + 16 * MEBIBYTE)
STATIC_RAM = range(0x2000_0000, 0x2000_0000 + 16 * MEBIBYTE)
STACK = range(0x2200_0000, 0x2200_0000 + 64 * 1024)
HEAP = range(0x2400_0000, 0x2400_0000 + 128 * MEBIBYTE)

STACK_TOP = STACK.stop - 64  # Arguments that do not fit in registers lie above it.
RETURN_ADDRESS = FLASH.stop - 4
INSTRUCTION_LIMIT = 200_000_000

FAULTS = {
    unicorn.UC_ERR_READ_UNMAPPED: "read from outside memory",
    unicorn.UC_ERR_WRITE_UNMAPPED: "wrote outside memory, or overflowed the stack",
    unicorn.UC_ERR_WRITE_PROT: "wrote to flash",
    unicorn.UC_ERR_FETCH_UNMAPPED: "jumped outside flash",
    unicorn.UC_ERR_FETCH_PROT: "jumped outside flash",
    unicorn.UC_ERR_INSN_INVALID: "ran an instruction that the core lacks",
}


class Chip:
    """Holds an image in emulated memory, which lasts from one call to the next.

    A call that runs more than `instruction_limit` instructions is taken for an endless loop.
    With 0 there is no limit, and no time goes into counting.
    """

    def __init__(self, image: Image, *, instruction_limit: int = INSTRUCTION_LIMIT) -> None:
        self.image = image
        self._instruction_limit = instruction_limit
        self._architecture = image.core.architecture
        self._addresses = image.addresses
        self._next_free = HEAP.start
        self._emulator = Uc(self._architecture.unicorn_arch, self._architecture.unicorn_mode)
        self._emulator.ctl_set_cpu_model(image.core.unicorn_model)
        self._emulator.mem_map(FLASH.start, len(FLASH), unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        for ram in (STATIC_RAM, STACK, HEAP):
            self._emulator.mem_map(
                ram.start, len(ram), unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE
            )
        for address, content in image.contents.items():
            self.write(address, content)
        self._emulator.hook_add(unicorn.UC_HOOK_INTR, _raise_exception)

    def allocate(self, size: int) -> int:
        """The address of `size` zeroed bytes, aligned to 8. They are never freed."""
        address = self._next_free
        if address + size > HEAP.stop:
            raise VoxchipError(
                f"{self.image.core.name}: the emulated {len(HEAP) // MEBIBYTE} MiB of RAM are "
                "used up. Pass the data in smaller pieces, through one buffer."
            )
        self._next_free += (size + 7) // 8 * 8
        self.write(address, bytes(size))
        return address

    def write(self, address: int, data: bytes) -> None:
        self._emulator.mem_write(address, data)

    def read(self, address: int, size: int) -> bytes:
        """Bytes of RAM or flash."""
        return bytes(self._emulator.mem_read(address, size))

    def call(self, function: str, *arguments: int) -> int:
        """Run `function` on 32-bit integers or addresses, and return its signed 32-bit result."""
        if function not in self._addresses:
            raise VoxchipError(f"{self.image.path}: has no function {function}. Add it to `keep`.")
        architecture, emulator = self._architecture, self._emulator
        words = [argument & 0xFFFF_FFFF for argument in arguments]
        for register, word in zip(architecture.argument_registers, words, strict=False):
            emulator.reg_write(register, word)
        if stacked := words[len(architecture.argument_registers) :]:
            self.write(STACK_TOP, struct.pack(f"<{len(stacked)}I", *stacked))
        bit = architecture.code_address_bit
        emulator.reg_write(architecture.stack_pointer, STACK_TOP)
        emulator.reg_write(architecture.return_address, RETURN_ADDRESS | bit)
        try:
            emulator.emu_start(
                self._addresses[function] | bit, RETURN_ADDRESS, count=self._instruction_limit
            )
        except UcError as error:
            raise self._fault(function, FAULTS.get(error.errno, f"stopped: {error}")) from error
        except _CoreException as exception:
            (number,) = exception.args
            cause = architecture.exceptions.get(number, f"raised exception {number}")
            raise self._fault(function, cause) from None
        if emulator.reg_read(architecture.program_counter) != RETURN_ADDRESS:
            raise self._fault(
                function, f"did not return within {self._instruction_limit:,} instructions"
            )
        return c_int32(emulator.reg_read(architecture.argument_registers[0])).value

    def _fault(self, function: str, cause: str) -> VoxchipError:
        address = self._emulator.reg_read(self._architecture.program_counter)
        return VoxchipError(
            f"{function}: on the emulated {self.image.core.name} it {cause}, near {address:#010x}. "
            "Check the C and its arguments."
        )


class _CoreException(Exception):
    """Carries the number of a processor exception out of the emulator."""


def _raise_exception(_emulator: Uc, number: int, _data: None) -> None:
    raise _CoreException(number)
