"""The computer's microphone, through PortAudio."""

import math
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from typing import Any, NamedTuple, Self

import numpy as np

from voxchip.trainer.arrays import Pcm
from voxchip.trainer.errors import Argument, VoxchipError

RATE = 16000
"""It serves every model. A device that lacks it records at its own."""

_BLOCKS_A_SECOND = 20
_QUEUED_SECONDS = 60
_POLL_SECONDS = 0.1
_STALLED_SECONDS = 5
_SILENT_SECONDS = 10
"""Time to answer the system's request for permission, during which it gives zeros."""

_PERMISSION = "that the system's privacy settings let this terminal use the microphone"


class Input(NamedTuple):
    number: int
    name: str
    system: str
    """The host API, such as ALSA or WASAPI."""

    is_default: bool


def microphones() -> list[Input]:
    """Every device that can record. There is at least one."""
    portaudio = _portaudio()
    inputs = [
        Input(
            each["index"],
            each["name"],
            portaudio.query_hostapis(each["hostapi"])["name"],
            each["index"] == portaudio.default.device["input"],
        )
        for each in portaudio.query_devices()
        if each["max_input_channels"]
    ]
    if not inputs:
        raise VoxchipError(f"There is no microphone. Plug one in, and check {_PERMISSION}.")
    return inputs


class Microphone:
    """Records inside a `with` block, and holds up to a minute for a reader that falls behind.

    `device` is a number or part of a name, from `microphones`. `watch` is shown each block.
    """

    cure_for_silence = f"Check that it is the right one and is not muted, and {_PERMISSION}."
    place_of_loss = "while the computer was busy"

    def __init__(
        self, device: int | str | None = None, watch: Callable[[Pcm], object] | None = None
    ) -> None:
        self._portaudio, self._watch = _portaudio(), watch
        self._device = _find(device)
        self.name: str = self._device["name"]
        self.rate, self.lost = RATE, 0
        self._queue: Queue[tuple[Pcm, int]] = Queue(_QUEUED_SECONDS * _BLOCKS_A_SECOND)
        self._is_stopped, self._latest = False, math.inf

    def __enter__(self) -> Self:
        try:
            try:
                self._stream = self._open()
            except self._portaudio.PortAudioError:
                self.rate = round(self._device["default_samplerate"])
                self._stream = self._open()
            self._stream.start()
        except self._portaudio.PortAudioError as error:
            raise VoxchipError(
                f"{self.name}: this microphone cannot be opened ({error.args[0]}). Check that no "
                f"other program holds it, and {_PERMISSION}."
            ) from error
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        with suppress(Empty):
            self._queue.get_nowait()  # PortAudio's thread may be waiting for room.
        self._stream.close()

    def stop(self) -> None:
        """End `blocks` after what was already recorded. A signal handler may call this."""
        self._is_stopped = True

    def blocks(self, seconds: float = math.inf) -> Iterator[Pcm | None]:
        """Mono int16 samples at `rate`, with None wherever an overrun lost some."""
        count, is_silent = 0, True
        while count < seconds * self.rate and (received := self._next()):
            block, lost = received
            if lost:
                self.lost += lost
                yield None
            count, is_silent = count + len(block), is_silent and block.min() == block.max()
            if self._watch:
                self._watch(block)
            yield block
            if is_silent and count >= min(_SILENT_SECONDS, seconds) * self.rate:
                raise VoxchipError(
                    f"{self.name}: this microphone is silent: every sample is {block[0]}. "
                    + self.cure_for_silence
                )

    def _open(self) -> Any:
        return self._portaudio.RawInputStream(
            samplerate=self.rate,
            blocksize=self.rate // _BLOCKS_A_SECOND,
            device=self._device["index"],
            channels=1,
            dtype="int16",
            latency=4 / _BLOCKS_A_SECOND,
            callback=self._receive,
        )

    def _receive(self, data: Any, count: int, _: object, status: Any) -> None:
        """In PortAudio's thread. It does not say how much an overrun lost, so the clock does."""
        if self._is_stopped:
            raise self._portaudio.CallbackAbort
        now = time.monotonic()
        overdue, self._latest = (now - self._latest) * self.rate - count, now
        lost = round(max(overdue, count)) if status.input_overflow else 0
        self._queue.put((np.frombuffer(data, np.int16).copy(), lost))

    def _next(self) -> tuple[Pcm, int] | None:
        for _ in range(round(_STALLED_SECONDS / _POLL_SECONDS)):
            with suppress(Empty):
                return self._queue.get(timeout=_POLL_SECONDS)
            if self._is_stopped:
                return None
        raise VoxchipError(
            f"{self.name}: this microphone gives no more samples. Check that it is plugged in."
        )


def _find(device: int | str | None) -> Any:
    portaudio, inputs = _portaudio(), microphones()
    if isinstance(device, str) and device.isdecimal():
        device = int(device)
    try:
        return portaudio.query_devices(device, "input")
    except (ValueError, OverflowError, portaudio.PortAudioError) as error:
        fault = (Argument("device", device), ": this does not name exactly one microphone")
        raise VoxchipError(
            *(("No microphone is the default",) if device is None else fault),
            ". Give ",
            Argument("device"),
            " one of these numbers: " + "; ".join(f"{e.number} for {e.name}" for e in inputs) + ".",
        ) from error


def _portaudio() -> Any:
    if sys.platform == "linux" and "sounddevice" not in sys.modules:
        _require_safe_start()
    try:
        import sounddevice
    except ImportError as error:
        raise VoxchipError(
            "A microphone needs sounddevice, which is voxchip's `mic` extra. "
            "Run: pip install sounddevice"
        ) from error
    except OSError as error:
        raise VoxchipError(
            f"A microphone needs the PortAudio library ({error}). "
            "On Debian or Ubuntu, run: sudo apt install libportaudio2"
        ) from error
    except Exception as error:  # Its own class of error is lost with the module.
        raise VoxchipError(f"{error}. Check the system's sound settings.") from error
    return sounddevice


def _require_safe_start() -> None:
    """PortAudio 19.6 aborts without a word if ALSA has no `default`, so a child starts it first."""
    trial = subprocess.run([sys.executable, "-P", "-c", "import sounddevice"], capture_output=True)
    if trial.returncode < 0:
        raise VoxchipError(
            "PortAudio crashes as it starts, as it does when ALSA has no default device. Name one "
            'in ~/.asoundrc, such as: pcm.!default "plughw:0"'
        )
