"""Measures and empties the folder in which a worker may write."""

import os
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

SCRATCH_MIB = 256
_MOST_FILES = 1000
_LIMIT_BYTES = SCRATCH_MIB * 2**20


def is_over_the_limit(folder: Path, pid: int) -> bool:
    """Say whether a process keeps too much in the folder, counting deleted files that it holds."""
    unlinked = _unlinked_sizes(folder, pid) if sys.platform == "linux" else []
    sizes = list(islice(chain(_listed_sizes(folder), unlinked), _MOST_FILES + 1))
    return len(sizes) > _MOST_FILES or sum(sizes) > _LIMIT_BYTES


def empty(folder: Path) -> None:
    """Remove all that is in the folder. It never recurses, since a worker can nest very deep."""
    while entries := list(folder.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            for child in entry.iterdir():
                child.rename(folder / uuid.uuid4().hex)
            entry.rmdir()


def _listed_sizes(folder: Path) -> Iterator[int]:
    pending = [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    yield entry.stat(follow_symlinks=False).st_size
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # A folder that is too deep to list could hide any amount.
            yield _LIMIT_BYTES


def _unlinked_sizes(folder: Path, pid: int) -> list[int]:
    sizes: dict[int, int] = {}
    with suppress(OSError):
        # A file that is mapped but no longer open has no size that can be read.
        mapped_before = _unlinked_mappings(folder, pid)
        for descriptor in os.listdir(f"/proc/{pid}/fd"):
            with suppress(FileNotFoundError):
                file = os.stat(f"/proc/{pid}/fd/{descriptor}")
                if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                    sizes[file.st_ino] = file.st_size
        if unmeasured := mapped_before - sizes.keys():
            sizes |= dict.fromkeys(unmeasured & _unlinked_mappings(folder, pid), _LIMIT_BYTES)
    return list(sizes.values())


def _unlinked_mappings(folder: Path, pid: int) -> set[int]:
    """Return the inodes of the folder's deleted files that the process has mapped into memory."""
    maps = Path(f"/proc/{pid}/maps").read_bytes()
    lines = maps.splitlines() if bytes(folder) in maps else []
    deleted = (line for line in lines if line.endswith(b"(deleted)"))
    return {int(line.split()[4]) for line in deleted if bytes(folder) in line}
