"""Declares the commands with which staff grade a class."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from autograder.cli import marking
from autograder.cli.options import RUNNING_PANEL, CourseFolder, Encoding, Jobs, Lang
from autograder.cli.running import Commands
from autograder.errors import LinlabError

_LATE = "Lateness"

Name = Annotated[str, typer.Argument(metavar="HW", help="The assignment, such as hw6.")]
Out = Annotated[
    Path, typer.Option(metavar="DIR", file_okay=False, help="The folder for the results.")
]
Graded = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that `grade` wrote.")]
Seed = Annotated[
    int | None,
    typer.Option(
        min=0, max=2**63 - 1, help="The seed of the generated examples.", show_default="0"
    ),
]
Unconfined = Annotated[
    bool,
    typer.Option(
        "--unconfined",
        help="Run students' code with all of your rights.",
        rich_help_panel=RUNNING_PANEL,
    ),
]
IdColumn = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The column that holds the students' ids.", show_default="detected"
    ),
]
Due = Annotated[
    str | None,
    typer.Option(
        metavar="TIME",
        help="The deadline, such as '2026-03-01 23:59 +08:00'.",
        rich_help_panel=_LATE,
    ),
]
Grace = Annotated[
    str | None,
    typer.Option(
        metavar="LENGTH", help="How late is still on time, such as 15m.", rich_help_panel=_LATE
    ),
]
Penalty = Annotated[
    float | None,
    typer.Option(
        min=0,
        max=100,
        help="The percentage of the maximum score that each day begun costs.",
        rich_help_panel=_LATE,
    ),
]
Cap = Annotated[
    float | None,
    typer.Option(
        min=0, max=100, help="The largest percentage that lateness can cost.", rich_help_panel=_LATE
    ),
]
Zone = Annotated[
    str | None,
    typer.Option(
        metavar="ZONE",
        help="The time zone of the platform's times, if they have none.",
        show_default="that of --due",
        rich_help_panel=_LATE,
    ),
]
Feedback = Annotated[
    Literal["full", "minimal"] | None,
    typer.Option(
        help="With minimal, feedback leaves out the hidden inputs and the students' output.",
        show_default="full",
    ),
]
NearMiss = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT",
        help="Give at least this share of its points to an answer that is a small slip from right.",
        show_default="0",
    ),
]
Keep = Annotated[
    Literal["latest", "best"] | None,
    typer.Option(
        help="Which of a student's attempts counts. The best is judged after late penalties.",
        show_default="latest",
    ),
]
Written = Annotated[
    bool | None,
    typer.Option(
        "--written/--no-written",
        help="Add the written questions' points to the score and the maximum.",
        show_default="--no-written",
    ),
]


def grade(
    assignment: Name,
    submissions: Annotated[
        Path, typer.Argument(help="The platform's zip, a folder of submissions, or one file.")
    ],
    out: Out,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A list of students, or the platform's gradebook."),
    ] = None,
    id_column: IdColumn = None,
    feedback: Feedback = None,
    due: Due = None,
    grace: Grace = None,
    late_penalty: Penalty = None,
    late_cap: Cap = None,
    timezone: Zone = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS", help="Grade on this Dask cluster.", rich_help_panel=RUNNING_PANEL
        ),
    ] = None,
    unconfined: Unconfined = False,
    seed: Seed = None,
    encoding: Encoding = None,
    course: CourseFolder = None,
    near_miss: NearMiss = None,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Count this download's work even where later work is kept."),
    ] = False,
    keep: Keep = None,
    written: Written = None,
    suspect_lines: Annotated[
        bool | None,
        typer.Option(
            "--suspect-lines/--no-suspect-lines",
            help="Search wrong answers for the line at fault. --near-miss always needs the search.",
            show_default="--suspect-lines",
            rich_help_panel=RUNNING_PANEL,
        ),
    ] = None,
    lang: Lang = None,
) -> int:
    """Grade a class. A second run keeps the options, and grades only what has changed."""
    from autograder.cli.class_options import ClassOptions
    from autograder.cli.commands.grade import grade
    from autograder.grading.batch.options import RunOptions

    late = (due, grace, late_penalty, late_cap, timezone)
    class_options = ClassOptions(
        roster, id_column, *late, feedback, encoding, near_miss, keep, written, suspect_lines, lang
    )
    run_options = RunOptions(jobs, scheduler, confine=not unconfined)
    return grade(assignment, submissions, out, course, seed, class_options, run_options, replace)


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A graded folder, or a term's.")],
    to: Annotated[
        Literal["canvas", "moodle", "blackboard", "nbgrader", "xlsx"],
        typer.Option(case_sensitive=False, help="The platform or program that will read the file."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="The file to write.")],
    template: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The platform's own gradebook export.")
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The column to fill.", show_default="the assignment's"),
    ] = None,
    id_column: IdColumn = None,
    zero_missing: Annotated[
        bool, typer.Option("--zero-missing", help="Give 0 where there is no submission or grade.")
    ] = False,
    encoding: Encoding = None,
) -> int:
    """Write the file to upload, or put the scores in nbgrader's gradebook.db."""
    from autograder.cli.commands.export import export

    return export(folder, to, out, template, column, id_column, zero_missing, encoding)


def override(
    folder: Graded,
    reason: Annotated[str, typer.Option(help="Why. The student sees it in their feedback.")],
    student: Annotated[
        str | None, typer.Argument(help="The student's id.", show_default=False)
    ] = None,
    exercise: Annotated[
        str | None, typer.Argument(help="The exercise to score.", show_default="the final score")
    ] = None,
    score: Annotated[float | None, typer.Option(min=0, help="The score to give.")] = None,
    waive: Annotated[
        str | None,
        typer.Option(metavar="EXERCISE", help="Give the whole class full marks on this exercise."),
    ] = None,
    extend: Annotated[
        str | None,
        typer.Option(metavar="DAYS|TIME", help="Give this many more days, or a new deadline."),
    ] = None,
    days_late: Annotated[
        int | None,
        typer.Option(min=0, help="How many days late it was, if the platform gives no time."),
    ] = None,
    undo: Annotated[
        bool,
        typer.Option(
            "--undo",
            help="Withdraw a decision. If the student has several, give the exercise, or `final`,"
            " `extension` or `days-late` in its place.",
        ),
    ] = False,
    by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who decides.", show_default="your login")
    ] = None,
    attempt: Annotated[
        int | None,
        typer.Option(min=1, help="The attempt that --days-late is for.", show_default="the latest"),
    ] = None,
) -> int:
    """Set a score, waive an exercise or grant an extension. It survives regrading."""
    from autograder.cli.commands import amend

    if not undo:
        return amend.override(
            folder, student, exercise, reason, score, waive, extend, days_late, by, attempt
        )
    if (score, extend, days_late, attempt) != (None,) * 4 or (student and waive):
        raise LinlabError("--undo takes a student, or --waive, and no new score or days")
    return amend.undo(folder, student, waive or exercise, reason, by)


def comment(
    folder: Graded,
    group: Annotated[str, typer.Argument(help="The group's id, as report.html shows it.")],
    text: Annotated[str, typer.Argument(help="What each of its students will read.")],
) -> int:
    """Write one comment for all who made the same mistake. It survives regrading."""
    from autograder.cli.commands.amend import comment

    return comment(folder, group, text)


def remove(
    folder: Graded,
    student: Annotated[str, typer.Argument(help="The student's id.")],
    undo: Annotated[bool, typer.Option("--undo", help="Bring the student back.")] = False,
) -> int:
    """Take a student out of the reports and uploads. It survives regrading, and deletes no work."""
    from autograder.cli.commands.membership import remove

    return remove(folder, student, undo)


def rename(
    folder: Graded,
    student: Annotated[str, typer.Argument(help="The id that the work has now.")],
    new: Annotated[str, typer.Argument(help="The id that it should have.")],
) -> int:
    """Put a student's work and overrides under another id. It survives regrading."""
    from autograder.cli.commands.membership import rename

    return rename(folder, student, new)


def report(
    folder: Graded,
    feedback: Feedback = None,
    due: Due = None,
    grace: Grace = None,
    late_penalty: Penalty = None,
    late_cap: Cap = None,
    timezone: Zone = None,
    near_miss: NearMiss = None,
    keep: Keep = None,
    written: Written = None,
    lang: Lang = None,
) -> int:
    """Write the reports again, after editing overrides.toml or to change these options."""
    from autograder.cli.class_options import ClassOptions
    from autograder.cli.commands.amend import report

    late = (due, grace, late_penalty, late_cap, timezone)
    options = ClassOptions(None, None, *late, feedback, None, near_miss, keep, written, None, lang)
    return report(folder, options)


def replay(
    folder: Graded,
    student: Annotated[str, typer.Argument(help="The student's id.")],
    exercise: Annotated[str, typer.Argument(help="The exercise to run.")],
    unconfined: Unconfined = False,
    course: CourseFolder = None,
    show_all: Annotated[bool, typer.Option("--all", help="Show every call.")] = False,
) -> int:
    """Run one exercise of one student again, and show the failing call. It changes no score."""
    from autograder.cli.commands.replay import replay
    from autograder.grading.batch.options import RunOptions

    return replay(
        folder, student, exercise, course, RunOptions(confine=not unconfined), show_all=show_all
    )


def demo(
    assignment: Name = "hw6",
    out: Out = Path("demo"),
    jobs: Jobs = None,
    seed: Seed = None,
    course: CourseFolder = None,
    lang: Lang = None,
) -> int:
    """Make a sample class as Canvas would give it, grade it, and write the file to upload."""
    from autograder.cli.commands.demo import demo

    return demo(assignment, out, course, jobs, seed or 0, lang)


COMMANDS: Commands = {
    **{
        command.__name__: command
        for command in (grade, export, override, comment, remove, rename, report, replay, demo)
    },
    **marking.COMMANDS,
}
