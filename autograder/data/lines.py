"""Streams the lines of a text file, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Generator
from pathlib import Path

from autograder.errors import LinlabError

_GZIP_MAGIC = b"\x1f\x8b"


def numbered_lines(path: Path) -> Generator[tuple[int, str], None, None]:
    """Each line that is not blank, without its end. The file is read once, so a pipe will do."""
    number = 0
    try:
        with path.open("rb") as raw:
            binary = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_MAGIC) else raw
            # A value only names a category, so bytes that are not UTF-8 need only stay distinct.
            with io.TextIOWrapper(binary, encoding="utf-8-sig", errors="surrogateescape") as text:
                for number, line in enumerate(text, start=1):
                    if line.strip():
                        yield number, line.removesuffix("\n")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        fault = "cut short" if isinstance(error, EOFError) else "damaged"
        raise LinlabError(f"{path}: the gzip data is {fault}, after line {number}") from error
    except OSError as error:
        raise LinlabError(f"{path}: {error.strerror}") from error
