"""The one way to write files: wholly or not at all, in turn, and for no more readers than meant."""

import os
import re
import secrets
import shutil
import stat
import sys
import time
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeAlias

from voxchip.trainer.errors import VoxchipError

StrPath: TypeAlias = str | os.PathLike[str]

_PATIENCE = 600
"""Seconds to wait for a lock. No draft takes as long to write."""

_DRAFT = re.compile(r"(?P<stem>\.voxchip-[0-9a-f]{6})[0-9a-f]{6}")


class Readers(NamedTuple):
    """Who may use a file. On Windows, its folder decides."""

    mask: int
    """The permission bits that it may have."""

    group: int | None = None

    @staticmethod
    def of(path: StrPath) -> "Readers":
        """Those who may read `path`. If it is missing, only the owner."""
        with suppress(OSError):
            status = Path(path).stat()
            if status.st_mode & stat.S_IROTH:
                return ANYONE
            if status.st_mode & stat.S_IRGRP:
                return Readers(0o770, status.st_gid)
        return OWNER

    def excess(self, path: Path) -> int:
        """The permission bits of `path` that let others in."""
        status = path.stat()
        mask = self.mask if self.group in (None, status.st_gid) else OWNER.mask
        return 0 if sys.platform == "win32" else status.st_mode & 0o777 & ~mask


ANYONE, OWNER = Readers(0o777), Readers(0o700)


def place_of(path: StrPath) -> Path:
    """The file that a path leads to, through any symbolic links."""
    return Path(os.path.realpath(path))


def require_regular(path: Path) -> None:
    """Only a file may be replaced by a file."""
    if path.is_dir():
        raise VoxchipError(f"{path}: this is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():
        raise VoxchipError(f"{path}: this is a device or a pipe. Give the name of a file.")


@contextmanager
def reading(path: StrPath, cure: str) -> Iterator[BufferedReader]:
    """Open a file, or a pipe that has a writer. It never waits for one to come."""
    try:
        with open(path, "rb", opener=_open_at_once) as file:
            if Path(path).is_fifo() and not file.peek():
                raise VoxchipError(f"{path}: this is a pipe with nothing in it. {cure}")
            yield file
    except OSError as error:
        raise VoxchipError(f"{path}: cannot be read ({error.strerror}). {cure}") from error


@contextmanager
def locked(path: StrPath) -> Iterator[None]:
    """Take turns at `path` with other processes and threads. A holder that dies gives it up."""
    import filelock  # It is slow to load, and most commands write nothing.

    place = place_of(path)
    file = place.with_name(f"{_stem(place)}.lock")
    # It holds nothing, and one that a killed root leaves must not keep the owner out.
    lock = filelock.FileLock(file, timeout=_PATIENCE, mode=0o666, is_singleton=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(lock)
        except filelock.Timeout as error:
            raise VoxchipError(
                f"{path}: another program has been changing it for {_PATIENCE // 60} minutes. "
                "Try again when that has finished."
            ) from error
        except OSError as error:
            raise _unwritable(path, error) from error
        try:
            yield
        finally:
            if lock.lock_counter == 1:
                _discard(file)  # While it is held: filelock then tells waiters to make another.


def write_files(contents: Mapping[Path, bytes], readers: Readers = ANYONE) -> None:
    """Write a draft beside each file, and move them in only once all are on the disk.

    A file keeps its owner and permissions, less any that go beyond `readers`.
    """
    clear_drafts(contents)
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, content in contents.items():
            require_regular(path)
            place = place_of(path)
            place.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = place.with_name(_stem(place) + secrets.token_hex(3))
            _write_draft(drafts[path], place, content, readers)
        for path, draft in drafts.items():
            draft.replace(place_of(path))
        for folder in {draft.parent for draft in drafts.values()}:
            _sync(folder)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        for draft in drafts.values():
            _discard(draft)


def write_file(path: StrPath, content: bytes, readers: Readers = ANYONE) -> None:
    """Replace `path` with `content`, wholly or not at all."""
    write_files({Path(path): content}, readers)


@contextmanager
def scratch_folder(contents: Mapping[str, str | bytes]) -> Iterator[Path]:
    """A private folder of these files, for as long as the context lasts. Text becomes UTF-8."""
    with TemporaryDirectory(prefix="voxchip-", ignore_cleanup_errors=True) as folder:
        for name, each in contents.items():
            Path(folder, name).write_bytes(each.encode() if isinstance(each, str) else each)
        yield Path(folder)


def clear_drafts(paths: Collection[Path]) -> None:
    """Remove what killed writers left: drafts of these files, and any old ones beside them."""
    places = [place_of(path) for path in paths]
    stems = {place.with_name(_stem(place)) for place in places}
    for folder in {place.parent for place in places}:
        with suppress(OSError):
            for file in folder.iterdir():
                if draft := _DRAFT.fullmatch(file.name):
                    with suppress(OSError):
                        age = time.time() - file.lstat().st_mtime
                        if folder / draft["stem"] in stems or age > _PATIENCE:
                            file.unlink()


def _stem(place: Path) -> str:
    """How the names of its lock and drafts begin. Some disks ignore letter case."""
    return f".voxchip-{zlib.crc32(os.fsencode(place.name.casefold())) >> 8:06x}"


def _write_draft(draft: Path, place: Path, content: bytes, readers: Readers) -> None:
    """Its permissions are settled before it holds anything."""
    try:
        earlier = place.stat()
    except FileNotFoundError:
        earlier = None
    mode = 0o666 & (OWNER if earlier else readers).mask
    with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
        if earlier:
            _give(file.fileno(), group=earlier.st_gid)
            _give(file.fileno(), owner=earlier.st_uid)
        if readers.group is not None:
            _give(file.fileno(), group=readers.group)
        with suppress(PermissionError):  # As on FAT, which has no permissions.
            if earlier:
                shutil.copystat(place, draft)  # On Linux, with its access control list.
            if excess := readers.excess(draft):
                draft.chmod(stat.S_IMODE(draft.stat().st_mode) & ~excess)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _give(descriptor: int, owner: int = -1, group: int = -1) -> None:
    """If the system allows it: only root may give a file to another user."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.fchown(descriptor, owner, group)


def _sync(folder: Path) -> None:
    """So that a power cut does not bring the earlier files back. Not every system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _open_at_once(path: str, flags: int) -> int:
    if sys.platform == "win32":
        return os.open(path, flags)
    descriptor = os.open(path, flags | os.O_NONBLOCK)
    os.set_blocking(descriptor, True)
    return descriptor


def _discard(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


def _unwritable(path: StrPath, error: OSError) -> VoxchipError:
    return VoxchipError(
        f"{path}: cannot be written ({error.strerror}). Make room, or choose another place."
    )
