"""Sets this folder up, and runs things in it. It needs Python 3.11 or later, and nothing else.

`python start.py help` lists the commands.
"""

# An older Python must be able to parse this file, so that it can say what is wrong. `update` must
# need no other file, since students copy this one into a folder of an earlier release.

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SETUP = HERE / "setup"
VENV = HERE / ".venv"
# This folder has a file for each part that is installed, with a hash of what was asked for.
STAMPS = VENV / "linlab"
IS_WINDOWS = sys.platform == "win32"
PYTHON = VENV / ("Scripts/python.exe" if IS_WINDOWS else "bin/python")
ACTIVATE = r".venv\Scripts\activate" if IS_WINDOWS else "source .venv/bin/activate"
PIP = [str(PYTHON), "-P", "-m", "pip", "install", "--disable-pip-version-check"]
OLDEST = (3, 11)
PARTS = ("check", "lab")
# A release fills this in. It has each text in the folder's language, and then in English.
TEXTS: "dict[str, list[str]]" = {}


def text(name: str, **values: object) -> str:
    """Return a text in the folder's language, or in English if the console cannot show that."""
    try:
        TEXTS[name][0].encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        return TEXTS[name][-1].format(**values)
    return TEXTS[name][0].format(**values)


def set_up(*parts: str) -> None:
    """Install those of the parts that are missing, or that a later release has changed."""
    if not (SETUP.is_dir() and (HERE / "autograder").is_dir()):
        sys.exit(text("not_whole", folder=HERE))
    if not (STAMPS.is_dir() and PYTHON.exists() and base_python_exists()):
        make_environment()
    [link] = SETUP.glob("*.whl")
    for part in parts:
        sources = (SETUP / f"{part}.txt", SETUP / "constraints.txt")
        if not is_stamped(part, *sources):
            say(text(f"installing_{part}"))
            install(*sources)
            stamp(part, *sources)
    if not is_stamped("link", link):
        if subprocess.call([*PIP, "--quiet", "--no-index", "--force-reinstall", str(link)]):
            sys.exit(text("failed"))
        stamp("link", link)


def base_python_exists() -> bool:
    """Say whether the Python that made .venv is there. On another computer it may not be."""
    settings = VENV / "pyvenv.cfg"
    lines = settings.read_text("utf-8", "replace").splitlines() if settings.exists() else []
    return any(Path(line[7:]).is_dir() for line in lines if line.startswith("home = "))


def make_environment() -> None:
    say(text("making_environment"))
    if subprocess.call([sys.executable, "-P", "-m", "venv", "--clear", str(VENV)]):
        sys.exit(text("failed"))
    # pip finds the user's own settings anywhere, but those of a Python only in that Python.
    for settings in (Path(sys.prefix, "pip.conf"), Path(sys.prefix, "pip.ini")):
        if settings.is_file():
            shutil.copyfile(settings, VENV / settings.name)
    STAMPS.mkdir()
    (STAMPS / "folder").write_bytes(bytes(HERE))


def install(requirements: Path, constraints: Path) -> None:
    """Install the pinned versions, or others if those do not exist for this computer."""
    # A package that had to be compiled would fail slowly, on a computer that has no compiler.
    any_version = [*PIP, "--prefer-binary", "--requirement", str(requirements)]
    pinned = [*any_version, "--only-binary", ":all:", "--constraint", str(constraints)]
    if subprocess.call(pinned) == 0:
        return
    say(text("finding_cause"))
    if not can_resolve(pinned) and can_resolve(any_version):
        say(text("other_versions"))
        if subprocess.call(any_version) == 0:
            return
    sys.exit(text("no_download") + ("\n\n" + text("long_path") if IS_WINDOWS else ""))


def can_resolve(command: "list[str]") -> bool:
    trial = [*command, "--dry-run", "--retries", "0"]
    return subprocess.run(trial, capture_output=True).returncode == 0


def digest(sources: "tuple[Path, ...]") -> bytes:
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


def is_stamped(name: str, *sources: Path) -> bool:
    return (STAMPS / name).exists() and (STAMPS / name).read_bytes() == digest(sources)


def stamp(name: str, *sources: Path) -> None:
    (STAMPS / name).write_bytes(digest(sources))


def get_ready() -> int:
    # This file's commands work in a folder that has moved, but `activate` and `linlab` do not.
    if (STAMPS / "folder").exists() and (STAMPS / "folder").read_bytes() != bytes(HERE):
        make_environment()
    set_up("check")
    say(text("ready", activate=ACTIVATE))
    return 0


def update(words: "list[str]") -> int:
    """Have a new release, zipped or not, bring itself into this folder."""
    if len(words) != 1 or words[0].startswith("-"):
        sys.exit(text("name_the_release"))
    release = Path(words[0]).expanduser().resolve()
    if not release.exists():
        sys.exit(text("no_release", release=release))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = release if release.is_dir() else unpack(release, Path(scratch))
        updaters = [*folder.glob("autograder/update"), *folder.glob("*/autograder/update")]
        if len(updaters) != 1:
            sys.exit(text("not_a_release", release=release))
        # The release's own code does the work, so a half-updated folder here cannot stop it.
        command = [sys.executable, "-E", "-S", "-B", "-m", "autograder.update", str(HERE)]
        return run(command, updaters[0].parents[1])


def unpack(release: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(release) as archive:
            archive.extractall(folder)
    except Exception as error:  # A damaged zip raises errors of many kinds.
        sys.exit(text("damaged_release", release=release, error=error))
    return folder


def run(command: "list[str]", folder: "Path | None" = None) -> int:
    # Ctrl-C is for the command, which may want to ask before it stops.
    before = signal.signal(signal.SIGINT, lambda number, frame: None)
    try:
        return subprocess.call(command, cwd=folder)
    finally:
        signal.signal(signal.SIGINT, before)


def menu() -> int:
    """Ask what to do, until the student leaves."""
    while True:
        choice = input(f"\n{text('menu')} ").strip()
        if not choice:
            return 0
        words = words_for(int(choice) if choice.isdecimal() else 0)
        if words:
            # An update may have replaced this file, so each command starts it anew.
            run([sys.executable, str(HERE / "start.py"), *words], HERE)


def words_for(choice: int) -> "list[str]":
    """Return the command for a choice from the menu, and ask for whatever it needs."""
    if choice in (2, 3):
        names = [path.parent.name for path in HERE.glob("course/*/assignment.toml")]
        names.sort(key=lambda name: (len(name), name))
        typed = input(text("which_assignment", names=", ".join(names)) + " ").replace(" ", "")
        # A student may type HW1, or only 1.
        meant = [name for name in names if typed.lower() in (name.lower(), name.lstrip("hw"))]
        name = meant[0] if meant else typed
        return ["check" if choice == 2 else "submit", name] if name else []
    if choice == 4:
        typed = input(text("drag") + " ").strip()
        return ["update", dragged_path(typed)] if typed else []
    return {1: ["lab"], 5: ["list"]}.get(choice, [])


def dragged_path(typed: str) -> str:
    """Return a path without the quotes or backslashes that a terminal adds to a dragged file."""
    if IS_WINDOWS or Path(typed).exists():
        return typed.strip('"')
    try:
        return " ".join(shlex.split(typed))
    except ValueError:
        return typed


def say(line: str) -> None:
    print(line, flush=True)


def main(words: "list[str]") -> int:
    if sys.version_info < OLDEST:
        sys.exit(text("old_python", version=sys.version.split()[0]))
    if not words:
        return get_ready()
    if words[0] in ("help", "-h"):
        say(text("help"))
        return 0
    if words[0] == "menu":
        return menu()
    if words[0] == "update":
        return update(words[1:])
    # To read a notebook, or to run a module as it is, `check` needs the notebooks' packages too.
    needs_lab = words[0] == "lab" or any(word.endswith((".ipynb", "--debug")) for word in words)
    set_up(*(PARTS if needs_lab else ["check"]))
    special = {"lab": ["jupyterlab", str(HERE / "assignments")], "pytest": ["pytest"]}
    command = [*special[words[0]], *words[1:]] if words[0] in special else ["autograder", *words]
    os.environ["LINLAB_COMMAND"] = "python start.py"
    # -P, so that a file such as random.py in the current folder shadows nothing.
    return run([str(PYTHON), "-P", "-m", *command])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except OSError as error:
        sys.exit(text("system_error", error=error))
    except (KeyboardInterrupt, EOFError):
        sys.exit("\n" + text("stopped"))
