"""The page's figures: the class over time, who is falling behind, and the ideas."""

import shutil
from collections import Counter

import pytest

from autograder.course.catalogue import load_catalogue, read_concepts
from autograder.course.layout import Course
from autograder.term.folders import read_folders
from autograder.term.ideas import find_ideas
from autograder.term.people import find_members
from autograder.term.trends import class_over_time, falling_behind
from autograder.term.write import write_term
from tests.autograder.term.terms import Work, graded
from tests.support import ROOT


def ideas_of(*paths):
    folders = read_folders(paths)
    return find_ideas(folders, find_members(folders, None))


def test_who_is_behind_is_judged_against_the_class(tmp_path):
    scores = {f"steady{number}": [95, 55, 55] for number in range(5)}
    scores |= {
        "absent": [95, 55, "none"],
        "low": [50, 20, 20],
        "falling": [100, 35, 35],
        "recovered": [10, 70, 80],
        "pending": [95, 55, None],
    }
    folders = []
    for index in range(3):
        works = {student: own[index] for student, own in scores.items() if own[index] != "none"}
        folders.append(graded(tmp_path, f"hw{index + 1}", works))
    term = write_term(folders, tmp_path / "term")
    spreads = class_over_time(term)
    summary = [(spread.quartiles[1], spread.graded, spread.missing) for spread in spreads]
    assert summary == [(95, 10, 0), (55, 10, 0), (55, 8, 1)]
    assert [(entry.student.student, entry.reasons) for entry in falling_behind(term, spreads)] == [
        ("low", ["Averages 20% on recent assignments."]),
        ("absent", ["Nothing handed in for hw3."]),
        (
            "falling",
            [
                "Averages 35% on recent assignments.",
                "Down 25 percentage points relative to the class.",
            ],
        ),
    ]


def test_ideas_join_mistakes_of_different_names(tmp_path):
    first = {"001": Work(50, 0, "sums_the_objective"), "002": Work(50, 0, "negated_gradient")}
    second = {"001": Work(50, 0, "fm_sums"), "002": Work(50, 0, "network_sums"), "003": 50}
    found = ideas_of(
        graded(tmp_path, "hw1", first),
        graded(tmp_path, "hw5", {}),
        graded(tmp_path, "hw10", second),
    )
    assert [
        (idea.concept, idea.counts, idea.students, [member.id for member in idea.repeaters])
        for idea in found.ideas
    ] == [("sum or mean", [1, 0, 2], 2, ["001"]), ("sign", [1, None, 0], 1, [])]
    assert (found.explained, found.wrong_answers) == (4, 5)


@pytest.mark.parametrize(("concept", "works"), [("_OWN", True), ("'a' + 'b'", False)])
def test_a_courses_own_concepts_are_read_without_running_it(tmp_path, concept, works):
    course = tmp_path / "course"
    shutil.copytree(ROOT / "reference/hw1", course / "reference/hw1")
    (course / "reference/hw1/mistakes.py").write_text(
        f"raise SystemExit\n_OWN = 'units'\n@mistake('predict', 'A hint.', concept={concept})\n"
        "def sample(): ...\n"
    )
    found = ideas_of(graded(tmp_path, "hw1", {"001": Work(5, 0, "sample")}, course=str(course)))
    assert [idea.concept for idea in found.ideas] == (["units"] if works else [])
    assert any("concept of sample as text" in caution for caution in found.cautions) != works


def test_each_built_in_concept_recurs_and_is_read_as_it_is_imported():
    assignments = Counter()
    for assignment in Course.built_in().assignments():
        concepts = read_concepts(assignment)
        entries = load_catalogue(assignment)
        assert concepts == {entry.name: entry.concept for entry in entries if entry.concept}
        assignments.update(set(concepts.values()))
    assert min(assignments.values()) > 1


def test_a_course_of_one_file_inherits_the_built_in_concepts(tmp_path):
    (tmp_path / "course.toml").write_text("format = 1\n")
    works = {"001": Work(5, 0, "sums_the_objective")}
    found = ideas_of(graded(tmp_path, "hw1", works, course=str(tmp_path)))
    assert ([idea.concept for idea in found.ideas], found.cautions) == (["sum or mean"], [])
