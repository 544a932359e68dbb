"""Recognises a file's format by its first bytes, whatever its name says."""

import re

from autograder.messages import Message

# This much of a file's start is enough to recognise it.
HEAD_BYTES = 1024

# The first of these signatures that matches counts.
_BINARY = {
    "pdf": rb"%PDF",
    # An office document is a zip, whose first member shows what it is.
    "document": rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}"
    rb"(?:\[Content_Types\]|_rels/|docProps/|word/|xl/|ppt/|mimetype|Index/)",
    "data": rb"\x93NUMPY|PK\x03\x04.{26}(?:[\w. -]{1,200}\.npy|[\w. -]{1,200}/data\.pkl)",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "tar": rb".{257}ustar(?:\0|  \0)",
    "gzip": rb"\x1f\x8b\x08",
    "bzip2": rb"BZh[1-9]1AY&SY",
    "xz": rb"\xfd7zXZ\0",
    "other_archive": rb"Rar!|7z\xbc\xaf|\x28\xb5\x2f\xfd",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyphei",
    "shortcut": rb"L\0\0\0\x01\x14\x02\0|book\0\0\0\0mark|bplist00.{0,9}URL",
    "compiled": rb".[\x0d\x0e]\r\n[\0-\3]\0\0\0",
}
_TEXT = {
    "rich_text": rb"\{\\rtf",
    "shortcut": rb"\[(?:InternetShortcut|Desktop Entry|\{000214A0)|version https://git-lfs"
    rb"|<\?xml.{0,300}<key>URL</key>",
    "notebook": rb'\{\s*"(?:cells|metadata|nbformat|nbformat_minor|worksheets)"',
    "web_page": rb"(?i:<(?:!doctype html|!--|\?xml|(?:html|head|meta|body|div|pre|p|style)[\s>]))",
}
_BYTE_ORDER_MARK = rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*"
_WITH_CODE = (None, "notebook", "web_page")
_WITH_OUTPUTS = ("notebook", "web_page")


def _any_of(signatures: dict[str, bytes], before: bytes = b"") -> re.Pattern[bytes]:
    """Return a pattern in which the group that matches is named after the format."""
    groups = (
        b"(?P<%s>%s(?:%s))" % (name.encode(), before, own) for name, own in signatures.items()
    )
    return re.compile(b"|".join(groups), re.DOTALL)


_ANY_BINARY, _ANY_TEXT = _any_of(_BINARY), _any_of(_TEXT, _BYTE_ORDER_MARK)


def format_of(data: bytes) -> str | None:
    """Return the name of the format that the bytes begin in, or None if it is none of these."""
    head = data[:HEAD_BYTES]
    match = _ANY_BINARY.match(head) or _ANY_TEXT.match(ascii_of(head))
    return match.lastgroup if match else None


def ascii_of(data: bytes) -> bytes:
    """Return bytes in which an ASCII word can be sought, even if they are in UTF-16."""
    return data.replace(b"\0", b"")


def has_outputs(data: bytes) -> bool:
    """Say whether the bytes begin a notebook or a web page, which may hold large pictures."""
    return format_of(data) in _WITH_OUTPUTS


def wrong_format(data: bytes, shown: str) -> str | None:
    """Return a message that names the file's format, if code is not read from that format."""
    if (name := format_of(data)) in _WITH_CODE:
        return None
    name = "archive" if name in ("zip", "tar", "gzip", "bzip2", "xz", "other_archive") else name
    return Message("submission.wrong_format", file=shown, kind=Message(f"submission.format_{name}"))
