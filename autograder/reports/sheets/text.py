"""Writes a sheet's formulas in plain Unicode, for a terminal and for comments."""

import re
import unicodedata
from xml.etree.ElementTree import Element, fromstring

from autograder.reports.sheets.pages import as_mathml
from autograder.reports.sheets.values import MATHS

_RAISED = dict(zip("0123456789+−in⊤()′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿᵀ⁽⁾′*", strict=True))
_LOWERED = dict(zip("0123456789ijkm", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘ", strict=True))
_SPACED = set("=≈≠<>≤≥∈∼←→⇒∣×⊙")
_SIGNS = set("+−±")
_NAMED = re.compile(r"[a-z]{2,}|[∑∏∫]")


def plain_maths(markdown: str, *, escape: bool = False) -> str:
    """Return Markdown with each formula as text. `escape` keeps that text from being markup."""
    pieces = MATHS.split(markdown)
    for index in range(1, len(pieces), 2):
        tree = fromstring(as_mathml(pieces[index].strip("$")))
        text = re.sub(r" +", " ", _text(tree)).replace("( ", "(").replace(" )", ")").strip()
        pieces[index] = re.sub(r"[\\*_<>\[\]|`]", r"\\\g<0>", text) if escape else text
    return "".join(pieces)


def _kind(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element) -> str:
    kind, parts = _kind(element), [_text(child) for child in element]
    for index, child in enumerate(element):
        if kind == "mrow" and _kind(child) == "mfrac" and _is_a_factor(parts, index):
            parts[index] = f"({parts[index].strip()})"
    match kind, parts:
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)} "
        case "msqrt", _:
            return f"√{_grouped(_row(parts))}"
        case "mover", [base, "^" | "ˆ" | "¯" | "―" | "~" as mark]:
            accent = {"^": "\u0302", "ˆ": "\u0302", "~": "\u0303"}.get(mark, "\u0304")
            return unicodedata.normalize("NFC", base + accent)
        case "msup" | "mover", [base, above]:
            return _scripted(base, "", above)
        case "msub" | "munder", [base, below]:
            return _scripted(base, below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return _scripted(base, below, above)
        case "mtable", _:
            return ", ".join(f"({row})" if len(element[0]) > 1 else row for row in parts)
        case "mtr", _:
            return ", ".join(part.strip() for part in parts)
        case "mspace", _:
            return " "
        case _, []:
            # The script ℓ is kept, because a plain l looks like the digit 1.
            letters = (element.text or "").replace("\u2061", "").split("ℓ")
            text = "ℓ".join(unicodedata.normalize("NFKC", piece) for piece in letters)
            return f" {text} " if kind != "mtext" and _NAMED.fullmatch(text) else text
    return _row(parts)


def _is_a_factor(parts: list[str], index: int) -> bool:
    """Say whether a fraction needs brackets on one line, as in (1/2)x and log (p/q)."""
    before, after = "".join(parts[:index]), "".join(parts[index + 1 :]).strip()
    return bool(re.search(r"[a-z]{2} +$", before) or re.match(r"[\w(‖∑∇]", after))


def _row(parts: list[str]) -> str:
    text = ""
    for part in parts:
        follows_a_value = bool(text.strip()) and text.strip()[-1] not in {*"([,;", *_SPACED}
        if part in _SPACED or (part in _SIGNS and follows_a_value):
            text += f" {part} "
        else:
            text = text.rstrip() if part in ",." and part else text
            text += ", " if part == "," else part
    return text


def _grouped(text: str) -> str:
    text = text.strip()
    is_one_thing = re.fullmatch(r"[\d.]+|∂?[^\W\d][₀-₉ᵢⱼₖₘ²]?|\([^()]*\)", text)
    return text if is_one_thing else f"({text})"


def _scripted(base: str, below: str, above: str) -> str:
    text = base.rstrip()
    for script, small, mark in ((below, _LOWERED, "_"), (above, _RAISED, "^")):
        script = script.replace(" ", "")
        if set(script) <= small.keys():
            text += "".join(small[one] for one in script)
        else:
            is_a_name = mark == "_" and script.isalpha()
            text += mark + (script if is_a_name else _grouped(script))
    return text + " " * (base.endswith(" ") or bool(re.search(r"[_^]\w+$", text)))
