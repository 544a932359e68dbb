"""`linlab table`: the lecture's closing table, from the course's own solutions."""

from functools import partial
from pathlib import Path

import numpy as np

from autograder.cores import start_aside
from autograder.data.example import Format
from autograder.data.shipped import shipped_path
from autograder.errors import LinlabError
from autograder.reports.terminal import make_console

from .feature_interactions import Vector
from .table_features import Split, load_split
from .table_models import MODELS, Model
from .table_report import print_data, print_scores
from .table_scores import score
from .table_tuning import tune


def run_table(
    file: Path | None, test_file: Path | None, format: Format | None, limit: int, seed: int
) -> None:
    console, progress = make_console(), make_console(stderr=True)
    with progress.status("Reading"):
        split = load_split(file or shipped_path("flights.csv.gz"), test_file, format, limit)
    print_data(console, split, file, test_file, limit)

    console.print("\nChosen on the validation rows:")
    predictions = {}
    trainings = [start_aside(partial(_train, model, split, seed)) for model in MODELS]
    for model, wait in zip(MODELS, trainings, strict=True):
        try:
            with progress.status(f"Training the {model.name}"):
                choice, predictions[model.name] = wait()
        except ChildProcessError:
            raise LinlabError("training was killed; if memory ran out, lower --rows") from None
        console.print(f"{model.name:23}{choice}")
    predictions["constant"] = np.full(len(split.test.y), split.train.y.mean())

    with progress.status("Resampling"):
        scores, differences = score(split.test.y, predictions, seed)
    del differences["constant"]
    print_scores(console, scores, differences)


def _train(model: Model, split: Split, seed: int) -> tuple[str, Vector]:
    """Return the setting that validation chose, in words, and the test rows' probabilities."""
    fit = tune(model, split.train, split.validation, split.n_features, seed, split.test.rows)
    choice = f"rate {fit.rate}, penalty {fit.lam}, epochs {fit.epochs:.4g}"
    return choice, fit.predict(split.test.rows)
