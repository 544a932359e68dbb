"""The shipped data is what datasets/README.md says it is."""

from itertools import groupby

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import datasets
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.data.shipped import load, read_records, shipped_path
from autograder.errors import LinlabError
from tests.support import ROOT

LOAN = ["duration_in_month", "credit_amount", "age_in_years"]
WEEK = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


@pytest.mark.parametrize(
    ("name", "options"), [("diabetes", {"scaled": False}), ("breast_cancer", {}), ("digits", {})]
)
def test_scikit_learns_sets_are_exact_copies(name, options):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True, **options)
    assert_array_equal(load(name).X, X)
    assert_array_equal(load(name).y, 1 - y if name == "breast_cancer" else y)


@pytest.mark.parametrize(
    ("name", "columns", "shape", "scoring", "baseline"),
    [
        ("diabetes", None, (442, 10), "r2", 0.49),
        ("breast_cancer", None, (569, 30), "roc_auc", 0.99),
        ("digits", None, (1797, 64), "accuracy", 0.97),
        ("penguins", None, (342, 4), "accuracy", 0.99),
        ("german_credit", LOAN, (1000, 3), "neg_log_loss", -0.59),
    ],
)
def test_sizes_and_baselines(name, columns, shape, scoring, baseline):
    X, y, *_ = load(name, columns)
    model = LinearRegression() if scoring == "r2" else LogisticRegression(max_iter=1000)
    folds = KFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(
        make_pipeline(StandardScaler(), model), X, y, cv=folds, scoring=scoring
    )
    assert X.shape == shape
    assert scores.mean() == pytest.approx(baseline, abs=0.01)


def test_named_classes_are_numbered():
    penguins = load("penguins")
    assert penguins.classes == ["Adelie", "Chinstrap", "Gentoo"]
    assert np.bincount(penguins.y).tolist() == [151, 68, 123]


def test_columns_come_in_the_order_asked():
    loans = load("german_credit", LOAN[::-1])
    assert (loans.columns, loans.X[0].tolist()) == (LOAN[::-1], [67, 1169, 6])


def test_loans_as_records():
    records, y = read_records(shipped_path("german_credit.csv"))
    assert (len(records), len(records[0]), y.sum()) == (1000, 20, 700)


@pytest.mark.parametrize(
    ("path", "size", "late", "first_day", "days"),
    [
        ("datasets/flights.csv.gz", 55_368, 0.31, "Sat", 61),
        ("tests/hidden/flights_later.csv.gz", 13_097, 0.33, "Thu", 14),
    ],
)
def test_flights_are_in_time_order_and_hold_no_outcome(path, size, late, first_day, days):
    records, y = read_records(ROOT / path)
    assert (len(records), round(y.mean(), 2)) == (size, late)
    assert " ".join(records[0]) == "weekday hour carrier flight tailnum origin dest"
    by_day = [
        (day, [int(flight["hour"]) for flight in flights])
        for day, flights in groupby(records, lambda flight: flight["weekday"])
    ]
    start = WEEK.index(first_day)
    assert [day for day, _ in by_day] == [WEEK[(start + i) % 7] for i in range(days)]
    assert all(hours == sorted(hours) for _, hours in by_day)


def test_the_data_is_small_and_every_file_is_described():
    files = list(ROOT.glob("datasets/*.csv*"))
    readme = shipped_path("README.md").read_text("utf-8")
    assert len(files) == 6 and all(f"`{file.name}`" in readme for file in files)
    assert sum(file.stat().st_size for file in files) < 3_000_000


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(LinlabError, match=r"no data set 'iris'.*penguins"):
        load("iris")
    with pytest.raises(LinlabError, match=r"no numeric column 'purpose'.*credit_amount"):
        load("german_credit", ["purpose"])
