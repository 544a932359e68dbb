import shutil

import pytest

from tests.languages import WIDE, fill, run_here, wide
from tests.support import ROOT


@pytest.fixture(scope="session")
def translated_course(tmp_path_factory):
    """An instructor's course that inherits hw6, and adds a language for it and for the engine."""
    folder = tmp_path_factory.mktemp("translated")
    (folder / "course.toml").write_text('format = 1\ninherit = ["hw6"]\n')
    assert run_here("translate", WIDE, "engine", "hw6", "--course", folder) == 0
    for path in folder.rglob("*.po"):
        fill(path)
    handout = wide((ROOT / "reference/hw6/handout.md").read_text("utf-8"))
    (folder / f"reference/hw6/handout.{WIDE}.md").write_text(handout, "utf-8")
    assert run_here("translate", WIDE, "hw6", "--stamp", "--course", folder) == 0
    return folder


@pytest.fixture
def course(translated_course, tmp_path):
    """A copy of that course, for a test to edit."""
    return shutil.copytree(translated_course, tmp_path / "course")
