"""Hypothesis settings under which the examples depend on the seed alone."""

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

EXAMPLES_PER_TEST = 25


def activate() -> None:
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
    # Hypothesis also draws on the constants in whichever local modules happen to be imported, and
    # has no setting against it. Should this private name go, the line does nothing.
    vars(providers)["is_local_module_file"] = lambda path: False
