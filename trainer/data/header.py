"""What an audio file's header tells: its rate and length, or why it cannot be used."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import soundfile

from voxchip.trainer.data.riff import is_blank, mended, truncated
from voxchip.trainer.data.search import UNREADABLE
from voxchip.trainer.data.splicing import Content, Spliced
from voxchip.trainer.errors import VoxchipError, VoxchipWarning, told_apart

MAX_RATE = 384_000
MAX_CHANNELS = 32
MAX_HOURS = 6
MAX_FRAMES = MAX_HOURS * 3600 * 48_000  # about 4 GB as float32

_UNKNOWN_LENGTH = 2**63 - 1
_HEAD_BYTES = 4096  # enough for any fixed header
_TAG_BYTES = 2048  # what may follow the sound without being sound
_LONGEST_OGG_PAGE = 27 + 255 + 255 * 255
_CHUNK_NAME = re.compile(rb"\0?[A-Za-z][A-Za-z0-9 ]{3}")
_SHORTFALL = re.compile(
    r"^\s*(?:data|SSND|Data Size|riff|Riff size)\s*: (\d+) \(should be (\d+)\)", re.MULTILINE
)


@dataclass(frozen=True)
class Header:
    """The shape of a file that is whole, as far as its header can show, and within the limits."""

    rate: int
    frames: int
    channels: int


def read_header(path: str) -> Header:
    """Check a file without decoding it."""
    with explained(path):
        file = Path(path)
        if file.exists() and not file.is_file():
            raise VoxchipError(f"{path}: this is not a file. Give the name of an audio file.")
        head = _read_head(path)
        if not head:
            raise VoxchipError(f"{path}: the file is empty. Record it again, or remove it.")
        if head.startswith(b"NIST_1A") and b"embedded-shorten" in head:
            raise VoxchipError(
                f"{path}: this SPHERE file is compressed with Shorten. {how_to_convert(path)}"
            )
        if file.suffix.lower() in (".raw", ".pcm"):
            raise VoxchipError(
                f"{path}: raw samples do not state their rate or width. Convert them, as in: "
                "ffmpeg -f s16le -ar 16000 -i IN.raw OUT.wav"
            )
        with open_sound(path) as sound:
            frames = sound.frames
            if frames == _UNKNOWN_LENGTH or (not frames and len(head) == _HEAD_BYTES):
                raise VoxchipError(
                    f"{path}: the file does not state its length, as when it is truncated, joined "
                    f"from several or written to a pipe. {how_to_convert(path)}"
                )
            check_limits(path, frames, sound.samplerate, sound.channels)
            if not head.startswith(b"RIFF") and _is_cut_short(file, head, sound):
                raise truncated(path)
            if not frames:
                raise VoxchipError(
                    f"{path}: the file is empty but for its header. Record it again, or remove it."
                )
            if is_blank(file, head):
                message = (
                    f"{path}: its header was never written, so it is read as 16-bit mono at "
                    f"{sound.samplerate} Hz, which lasts {frames / sound.samplerate:.1f} s. If "
                    "that is wrong, state the format, as in: "
                    "ffmpeg -f s16le -ar 44100 -ac 2 -i IN OUT.wav"
                )
                warnings.warn(message, VoxchipWarning, stacklevel=1)
            return Header(sound.samplerate, frames, sound.channels)


def check_limits(source: str, frames: int, rate: int, channels: int) -> None:
    """Refuse audio that no recorder makes, or that would exhaust the memory."""
    if not 0 < rate <= MAX_RATE:
        raise VoxchipError(
            f"{source}: the sample rate is {rate} Hz, and must be from 1 to {MAX_RATE}. "
            "Correct the rate, or resample to 16000 Hz."
        )
    if channels > MAX_CHANNELS:
        raise VoxchipError(
            f"{source}: there are {channels} channels, and the limit is {MAX_CHANNELS}. "
            "Keep the one with the speech; in an array, each channel is a column."
        )
    longest = min(MAX_HOURS * 3600 * rate, MAX_FRAMES)
    if frames > longest:
        hours, limit = frames / rate / 3600, longest * 100 // (3600 * rate) / 100
        raise VoxchipError(
            f"{source}: this lasts {told_apart(hours, limit)} hours, and the limit at {rate} Hz "
            f"is {limit:g}. Cut it into shorter files."
        )


@contextmanager
def open_sound(path: str) -> Iterator[soundfile.SoundFile]:
    """A decoder of all the audio that a file holds, whatever a WAV's header claims."""
    with Path(path).open("rb", buffering=0) as file:
        source = mended(Path(path), Content(file))
        file.seek(0)
        with soundfile.SoundFile(source or os.dup(file.fileno())) as sound:
            yield sound


def require_all_read(path: str, sound: soundfile.SoundFile, frames: int) -> None:
    """After decoding so many frames: libsndfile stops in silence where a file or its count ends."""
    if frames < sound.frames and _states_length(path, sound):
        raise truncated(path)
    if (magic := _read_head(path)[:4]) == b"RIFF" or not isinstance(sound.name, int):
        return  # `mended` has accounted for every byte.
    rest = os.read(sound.name, 2 * _TAG_BYTES)
    is_metadata = _CHUNK_NAME.match(rest) and not rest.startswith(magic)
    if len(rest.strip(b"\0")) > _TAG_BYTES and not is_metadata:
        cure = "If it was joined from several, give those. If not, save it again from its recorder."
        raise VoxchipError(
            f"{path}: this file is longer than its header says, so its end cannot be read. "
            + (how_to_convert(path) if sound.format == "MP3" else cure)
        )


@contextmanager
def explained(path: str) -> Iterator[None]:
    """Turn the failures of the disk and of libsndfile into messages with a cure."""
    try:
        yield
    except OSError as error:
        raise VoxchipError(
            f"{path}: cannot be read ({error.strerror}). Check the path and its permissions."
        ) from error
    except soundfile.LibsndfileError as error:
        suffix = Path(path).suffix.lower()
        if _read_head(path)[4:8] == b"ftyp":
            cause = "this is MPEG-4 (m4a) audio, which voxchip does not decode"
        elif UNREADABLE.search(path):
            cause = f"voxchip does not decode {suffix} files"
        else:
            reason = error.error_string.removeprefix("Error : ").rstrip(".")
            cause = f"the file is truncated, damaged or not audio ({reason})"
        raise VoxchipError(f"{path}: {cause}. {how_to_convert(path)}") from error


def how_to_convert(path: str) -> str:
    """A command for the whole folder. Only a plain suffix enters it, never a user's text."""
    suffix = Path(path).suffix
    if suffix.lower() == ".flac" or not re.fullmatch(r"\.[A-Za-z0-9]+", suffix):
        return "Convert it with: ffmpeg -i IN OUT.wav"
    if os.name == "nt":
        command = f'for /r %f in (*{suffix}) do ffmpeg -i "%f" "%f.flac"'
    else:
        command = f"find . -name '*{suffix}' -exec ffmpeg -i {{}} {{}}.flac \\;"
    return f"Convert such files, then move the originals away. In their folder, run: {command}"


def _read_head(path: str) -> bytes:
    with Path(path).open("rb") as file:
        return file.read(_HEAD_BYTES)


def _states_length(path: str, sound: soundfile.SoundFile) -> bool:
    """Whether `sound.frames` is a promise, and not an MP3's estimate that grows with the file."""
    if sound.format != "MP3":
        return not sound.subtype.startswith("MPEG")
    with Path(path).open("rb") as file:
        content = Content(file)
        twice = Spliced(content, 2 * [range(len(content))])
        return bool(soundfile.info(twice).frames == sound.frames)


def _is_cut_short(path: Path, head: bytes, sound: soundfile.SoundFile) -> bool:
    """libsndfile reads what is left of a truncated file. No call reports the loss."""
    if sound.format == "NIST":
        count = re.search(rb"sample_count -i (\d+)", head)
        return count is not None and int(count[1]) > sound.frames * sound.channels
    if sound.format == "OGG":  # Even its log is the same for half a page as for a trailing tag.
        with path.open("rb") as file:
            file.seek(max(path.stat().st_size - _LONGEST_OGG_PAGE, 0))
            page = b"".join(file.read().rpartition(b"OggS")[1:])
        # A page is 27 bytes that end in a count of segments, their sizes, and the segments.
        return len(page) < 27 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
    return any(
        int(present) + 1 < int(promised) < 0x7F000000  # larger sizes stand for "unknown"
        for promised, present in _SHORTFALL.findall(sound.extra_info)
    )
