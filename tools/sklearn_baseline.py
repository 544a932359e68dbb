"""Prints scikit-learn's logistic regression beside ours, on the features of `linlab table`.

Run it from the root of the checkout: python -m tools.sklearn_baseline [FILE]
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from autograder.data.example import Format
from autograder.data.shipped import shipped_path
from autograder.errors import LinlabError
from autograder.messages.text import one_line
from autograder.reports.terminal import make_console
from reference.hw10.table_features import Split, load_split
from reference.hw10.table_models import LOGISTIC
from reference.hw10.table_report import print_data, print_scores
from reference.hw10.table_scores import score
from reference.hw10.table_sparse import as_matrix
from reference.hw10.table_tuning import tune

STRENGTHS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100)


def predict_with_sklearn(split: Split) -> tuple[float, NDArray[np.float64]]:
    """The C with the lowest validation log loss, and that model's test predictions."""
    train, validation, test = (
        as_matrix(part.rows, split.n_features)
        for part in (split.train, split.validation, split.test)
    )
    best = min(
        (LogisticRegression(C=C, max_iter=2000).fit(train, split.train.y) for C in STRENGTHS),
        key=lambda model: log_loss(split.validation.y, model.predict_proba(validation)),
    )
    return best.C, best.predict_proba(test)[:, 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--test", type=Path)
    parser.add_argument("--format", type=Format, choices=list(Format))
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    file = options.file or shipped_path("flights.csv.gz")
    try:
        split = load_split(file, options.test, options.format, options.rows)
    except LinlabError as error:
        parser.exit(2, f"{one_line(str(error))}\n")
    console = make_console()
    print_data(console, split, options.file, options.test, options.rows)
    ours = tune(LOGISTIC, split.train, split.validation, split.n_features, options.seed)
    C, theirs = predict_with_sklearn(split)
    predictions = {LOGISTIC.name: ours.predict(split.test.rows), f"scikit-learn, C={C}": theirs}
    print_scores(console, *score(split.test.y, predictions, options.seed))


if __name__ == "__main__":
    main()
