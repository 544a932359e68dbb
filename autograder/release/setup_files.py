"""Makes the files with which a bundle sets itself up on a student's computer."""

import base64
import hashlib
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from importlib import metadata

from packaging.requirements import Requirement

from autograder.errors import LinlabError
from autograder.release.packaging import read_template
from autograder.release.texts import start_files

# `check` imports these. The students' engine is tested with no other package in reach.
_FOR_CHECK = (
    "charset-normalizer", "hypothesis", "jinja2", "landlockpy", "latex2mathml", "markdown-it-py",
    "mdit-py-plugins", "msgspec", "numpy", "platformdirs", "psutil", "pyseccomp", "pytest", "rich",
    "typer", "watchfiles",
)  # fmt: skip
# The notebooks need these, which are listed by the names under which they are imported.
_FOR_LAB = {
    "IPython": "ipython",
    "jupyterlab": "jupyterlab",
    "matplotlib": "matplotlib",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}
_LINK = "linlab_link-1"
_ENTRY_POINTS = """\
[console_scripts]
linlab = autograder.cli:main_for_students

[pytest11]
linlab = autograder.grading.plugin
"""


def setup_files(bundle: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """Yield the path and contents of each file that sets up a bundle which has these files."""
    yield from start_files()
    yield "start.cmd", read_template("bundle/start.cmd").replace(b"\n", b"\r\n")
    yield "start.command", read_template("bundle/start.command")
    yield "setup/check.txt", _requirements({*_FOR_CHECK, *_imported_by_tests(bundle)})
    yield "setup/lab.txt", _requirements(set(_FOR_LAB.values()))
    yield "setup/constraints.txt", _constraints()
    yield f"setup/{_LINK}-py3-none-any.whl", _link_wheel()


def _imported_by_tests(bundle: Mapping[str, bytes]) -> set[str]:
    """Return those of the notebooks' packages that a course's own tests or probes import."""
    imported = {
        name.decode()
        for path, data in bundle.items()
        if path.endswith(".py") and (path.startswith("tests/") or path.endswith("/probes.py"))
        for name in re.findall(rb"(?m)^\s*(?:from|import) +(\w+)", data)
    }
    return {package for name, package in _FOR_LAB.items() if name in imported}


def _requirements(packages: set[str]) -> bytes:
    """Return linlab's own requirements on these packages, as a file for pip."""
    declared = {re.sub(r"; *extra ==.*", "", line) for line in metadata.requires("linlab") or []}
    wanted = sorted(line for line in declared if Requirement(line).name in packages)
    return "".join(f"{line}\n" for line in wanted).encode()


def _constraints() -> bytes:
    """Return the versions with which linlab's own tests and notebooks are run."""
    text = metadata.distribution("linlab").read_text("extra_metadata/constraints.txt")
    if text is None:
        raise LinlabError("linlab was installed before it last changed; install it again")
    return "".join(f"{line}\n" for line in text.splitlines() if not line.startswith("#")).encode()


def _link_wheel() -> bytes:
    """Return a package that gives an environment the bundle's engine, command and plug-in."""
    info = f"{_LINK}.dist-info"
    files = {
        "autograder/__init__.py": read_template("bundle/link.py"),
        f"{info}/METADATA": b"Metadata-Version: 2.1\nName: linlab-link\nVersion: 1\n",
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": _ENTRY_POINTS.encode(),
    }
    record = [f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            # A ZipInfo has a fixed date, so that every release gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), data)
    return wheel.getvalue()


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
