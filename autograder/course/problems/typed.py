"""Rewrites answers as people type them, such as `75%` or `θ^2`, into Python."""

import re
import unicodedata
from collections.abc import Callable

from autograder.sandbox.syntax import STRING_OR_COMMENT

_QUOTES = str.maketrans("“”„＂‘’＇", '""""\'\'\'')
_BEFORE = str.maketrans({"ᵀ": ".T", "²": "**2", "³": "**3", "。": ".", "、": ","})
_AFTER = str.maketrans({
    "−": "-", "–": "-", "×": "*", "⊙": "*", "÷": "/", "⁄": "/", "∕": "/", "^": "**",
    "【": "[", "】": "]", "α": "alpha", "β": "beta", "η": "eta", "θ": "theta", "λ": "lam",
    "μ": "mu", "π": "pi", "φ": "phi", "Φ": "Phi", "Θ": "Theta",
})  # fmt: skip
_REWRITES = {
    r"(?<![\w.])(\d+\.?\d*|\.\d+) *%(?= *(?:[],)]|$))": r"(\1/100)",
    r"\*\*(?:T\b|\{T\})": ".T",
    r"(?<![\w.])ln(?= *\()": "log",
    r"(?<![\w.])σ(?= *\()": "sigmoid",
    r"σ": "sigma",
}
_KEPT = re.compile(f"({STRING_OR_COMMENT})")


def as_python(source: str) -> str:
    """Return a module with mathematical and full-width symbols in their Python forms.

    Comments, strings and the numbers of the lines stay as they are.
    """
    # Curly quotes delimit strings only outside other strings, so they are found in a first pass.
    straight = _in_code(source, lambda code: code.translate(_QUOTES))
    return _in_code(straight, _rewritten)


def _in_code(source: str, rewrite: Callable[[str], str]) -> str:
    pieces = _KEPT.split(source)
    pieces[::2] = map(rewrite, pieces[::2])
    return "".join(pieces)


def _rewritten(code: str) -> str:
    code = re.sub(r"(\d*)([¼-¾⅐-⅞])", lambda mixed: f"({mixed[1] or 0} + {mixed[2]})", code)
    code = code.replace("⁻¹", "**-1").translate(_BEFORE)
    code = unicodedata.normalize("NFKC", code).translate(_AFTER)
    for pattern, replacement in _REWRITES.items():
        code = re.sub(pattern, replacement, code, flags=re.MULTILINE)
    return code
