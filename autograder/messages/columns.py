"""Lines text up in a terminal, where a Chinese character takes two columns."""

import re
import textwrap

from rich.cells import cell_len

_WIDE = "\u2e80-\u9fff\uac00-\ud7a3\uff00-\uff60"
# A line may end after any wide character, but no line starts with closing punctuation.
_UNBREAKABLE = rf"\s*[（“《]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[，。、；：？！）”》]*"


def padded(text: str, width: int) -> str:
    """Render a message or plain text, with spaces after it up to a width."""
    text = str(text)
    return text + " " * (width - cell_len(text))


def wrapped(text: str, width: int) -> list[str]:
    """Break one paragraph into lines of a width."""
    text = str(text)
    if not re.search(f"[{_WIDE}]", text):
        return textwrap.wrap(text, width)
    lines = [""]
    for piece in re.findall(_UNBREAKABLE, text.replace("\n", " ")):
        if lines[-1] and cell_len(lines[-1] + piece) > width:
            lines.append(piece.lstrip())
        else:
            lines[-1] += piece
    return lines
