"""An error handler for consoles that lack the course's symbols: θᵀx becomes theta^Tx, not ??x."""

import codecs
import unicodedata

SPELL_OUT = "linlab-spell-out"
_SYMBOLS = {
    "−": "-", "–": "-", "·": "*", "×": "x", "½": "1/2", "‖": "||", "√": "sqrt", "∞": "inf",
    "←": "<-", "∇": "grad ", "∂": "d", "±": "+-", "ℓ": "l", "ŷ": "y_hat", "λ": "lambda",
    "Σ": "sum", "⌊": "floor(", "⌋": ")", "…": "...", "⁻": "^-", "✓": "+", "✗": "x",
    "█": "#", "░": ".", "∑": "sum", "∫": "integral ", "≠": "!=", "≥": ">=", "≤": "<=", "′": "'",
    "\u0302": "_hat", "“": '"', "”": '"', "▌": "|", "─": "-",
}  # fmt: skip


def _spelled(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    name, plain = unicodedata.name(character, ""), unicodedata.normalize("NFKD", character)[0]
    if name.startswith("GREEK"):
        return name.split()[-1].lower()
    mark = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(character).split(" ")[0])
    return f"{mark or ''}{plain}" if plain.isascii() else "?"


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spelled, error.object[error.start : error.end])), error.end


codecs.register_error(SPELL_OUT, _spell_out)
