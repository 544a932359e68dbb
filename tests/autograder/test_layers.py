"""Data flows one way: files, submissions, results, reports."""

import re

import pytest

from tests.support import ROOT


@pytest.mark.parametrize(
    ("package", "allowed"),
    [
        ("sandbox", ()),
        ("reports", ("grading.result",)),
        ("course", ("errors", "sandbox")),
        ("testing", ("course", "sandbox")),
        ("grading", ("course", "errors", "files", "sandbox", "testing")),
    ],
)
def test_a_package_imports_only_those_below_it(package, allowed):
    source = "".join(path.read_text("utf-8") for path in ROOT.glob(f"autograder/{package}/*.py"))
    imported = set(
        re.findall(r"^\s*(?:from|import) autograder(?:\.| import )([\w.]+)", source, re.M)
    )
    assert imported and not {name for name in imported if not name.startswith((package, *allowed))}
