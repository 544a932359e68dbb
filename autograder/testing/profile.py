"""Sets Hypothesis up so that the examples depend on the seed alone."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

EXAMPLES_PER_TEST = 25


def activate_with_hypothesis() -> None:
    """Activate the profile now, or else as soon as Hypothesis is imported, which is slow to do."""
    if "hypothesis" in sys.modules:
        activate()
    else:
        sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "hypothesis" else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _ActivatingLoader(name, spec.origin)
        return spec


class _ActivatingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        activate()


def activate() -> None:
    """Register linlab's Hypothesis profile, and make it the current one."""
    from hypothesis import HealthCheck, settings

    settings.register_profile(
        "linlab",
        max_examples=EXAMPLES_PER_TEST,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        print_blob=False,
    )
    settings.load_profile("linlab")
    _ignore_local_constants()


@contextmanager
def in_force() -> Iterator[None]:
    """Make linlab's profile the current one for a block, whatever the caller's own tests use.

    A test takes the settings that are current when its file is imported.
    """
    from hypothesis import settings

    before = settings.get_current_profile_name()
    settings.load_profile("linlab")
    try:
        yield
    finally:
        settings.load_profile(before)


def _ignore_local_constants() -> None:
    """Stop Hypothesis from drawing on the constants in whichever local modules are imported.

    It has no setting for this, so a private function is replaced. If a version of Hypothesis lacks
    that function or its module, tests still run, though their examples may then vary.
    """
    try:
        from hypothesis.internal.conjecture import providers
    except ImportError:
        return
    vars(providers)["is_local_module_file"] = lambda path: False
