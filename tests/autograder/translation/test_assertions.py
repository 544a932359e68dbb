"""What a test says is found however it reaches the assertion."""

import ast
import textwrap

import pytest

from autograder.translation.assertions import said_by_tests

IMPORTS = "from autograder.testing import assert_close, assert_parts_close, assert_that\n"


def said(source):
    tree = ast.parse(IMPORTS + textwrap.dedent(source))
    return {text: is_pattern for text, _, is_pattern in said_by_tests(tree)}


@pytest.mark.parametrize(
    "source",
    [
        'assert_that(ok, "It is bad.", x, "3")',
        'assert_close(x, "not shown text", what="It is bad.")',
        'TEXT = "It is bad."\ndef test(): assert_that(ok, TEXT, x, "3")',
        'def test():\n a, b = "It is bad.", "not shown text"\n assert_that(ok, a, b, "3")',
        'for a, b in [("not shown text", "It is bad.")]: assert_that(ok, b, x, "3")',
        'def need(ok, text): assert_that(ok, text, x, "3")\nneed("not shown text", "It is bad.")',
        'def need(ok, text="It is bad."): assert_that(ok, text, x, "3")',
        'NAMES = ["It is bad.", "theta"]\nassert_parts_close(x, y, *NAMES)',
        'assert_that(ok, "It is bad." if x else "", x, "(n, d)")',
        'text = "not shown text"\ndef test():\n text = "It is bad."\n assert_close(x, y, text)',
        'def again(text): again(text); assert_close(x, y, text)\nagain("It is bad.")',
    ],
)
def test_a_text_is_followed_back_from_its_assertion(source):
    assert said(source) == {"It is bad.": False}


def test_an_f_string_becomes_a_pattern_with_distinct_placeholders():
    source = 'assert_that(ok, f"{k} folds, not {k} or {len(x):3}", x, f"{k}")'
    assert said(source) == {"{k} folds, not {k2} or {value}": True}
