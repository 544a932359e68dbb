"""`linlab table`, on small simulated files."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

from autograder.errors import LinlabError
from reference.hw9 import click_prediction as hw9
from reference.hw10 import feature_interactions as hw10
from reference.hw10 import table
from reference.hw10.table_features import load_split
from reference.hw10.table_models import FM, LOGISTIC, NETWORK
from reference.hw10.table_scores import score
from reference.hw10.table_sparse import as_matrix
from reference.hw10.table_steps import Weights
from reference.hw10.table_tuning import tune
from tests.support import linlab
from tools.sklearn_baseline import predict_with_sklearn


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


def numbered(n):
    """Row i alone has feature i + 1, and every row has feature 0."""
    return [f"{i % 2} 0:{i + 1} {i + 1}:1" for i in range(n)]


def xor(n):
    bits = np.random.default_rng(0).integers(2, size=(n, 3))
    return ["a,b,c,y", *(f"{a},{b},{c},{a ^ b}" for a, b, c in bits)]


def test_the_split_is_in_file_order_and_features_come_from_training_alone(tmp_path):
    split = load_split(write(tmp_path / "log", numbered(300)), limit=200)
    parts = split.train, split.validation, split.test
    assert ([len(part.y) for part in parts], split.n_features) == ([160, 20, 20], 161)
    scaled = [values[0] for part in parts for _, values in part.rows]
    assert_allclose(scaled, np.arange(1, 201) / 160)


def test_a_test_file_leaves_nine_tenths_for_training(tmp_path):
    split = load_split(write(tmp_path / "a", numbered(200)), write(tmp_path / "b", numbered(7)))
    assert [len(part.y) for part in split[:3]] == [180, 20, 7]


@pytest.mark.parametrize(
    ("lines", "test_lines", "message"),
    [
        (numbered(99), None, "a has 99 rows; the table needs at least 100"),
        (["0 1:1"] * 100, None, "a: the rows read (100) are all negative"),
        (["1 1:1"] * 80 + numbered(20), None, "a: the training rows (80) are all positive"),
        (numbered(80) + ["0 1:1"] * 20, None, "a: the validation rows (10) are all negative"),
        (numbered(90) + ["0 1:1"] * 10, None, "a: the test rows (10) are all negative"),
        (numbered(100), ["1 1:1"], "b: the test rows (1) are all positive"),
        (numbered(100), xor(20), "b: no test row has a feature of the training rows"),
    ],
)
def test_data_that_cannot_give_a_table(tmp_path, lines, test_lines, message):
    with pytest.raises(LinlabError, match=re.escape(message)):
        load_split(write(tmp_path / "a", lines), test_lines and write(tmp_path / "b", test_lines))


def random_weights(model, n_features, settings):
    rng = np.random.default_rng(0)
    shapes = (each.shape for each in model.start(n_features, 0, rng))
    return Weights(*(rng.normal(size=(rows, settings, columns)) for rows, columns in shapes))


def parameters_of(model, weights, column):
    return model.parameters(*(each[:, column].copy() for each in weights))


# The last setting diverges, which must spoil no other.
RATES, PENALTIES = np.array([0.1, 0.03, np.inf]), np.array([0, 0.5, 0.1])


@pytest.mark.parametrize(
    ("model", "dense_score", "dense_gradients"),
    [(FM, hw10.fm_score, hw10.fm_gradients), (NETWORK, hw10.network_score, hw10.network_gradients)],
)
@np.errstate(all="ignore")
def test_each_setting_takes_the_step_that_hw10_gives_on_the_whole_matrix(
    tmp_path, model, dense_score, dense_gradients
):
    train, *_, d = load_split(write(tmp_path / "log", ["1", *numbered(100)]))
    X = np.zeros((len(train.y), d + 1))
    for dense, (indices, values) in zip(X, train.rows, strict=True):
        dense[indices] = values
    weights, batch = random_weights(model, d, 3), np.array([0, 9, 4])
    starts = [parameters_of(model, weights, column) for column in (0, 1)]
    model.learn(weights, as_matrix(train.rows, d)[batch], train.y[batch], RATES, PENALTIES)
    is_active = X[batch].any(axis=0)[:, None]
    for column, first in enumerate(starts):
        assert_allclose(model.predict(first, train.rows), expit(dense_score(X, *first)))
        stepped = parameters_of(model, weights, column)
        gradients = dense_gradients(X[batch], train.y[batch], *first)
        for new, old, gradient in zip(stepped, first, gradients, strict=True):
            penalty = PENALTIES[column] * old * is_active if old.ndim == 2 else 0
            assert_allclose(new, old - RATES[column] * (len(batch) * gradient + penalty))
        scores = model.scores(weights, as_matrix(train.rows, d))
        assert_allclose(scores[:, column], dense_score(X, *stepped))


@np.errstate(all="ignore")
def test_each_setting_of_logistic_regression_runs_the_epoch_of_hw9(tmp_path):
    train, *_, d = load_split(write(tmp_path / "log", ["1", *numbered(100)]))
    weights, order = random_weights(LOGISTIC, d, 3), np.random.default_rng(0).permutation(80)
    starts = [parameters_of(LOGISTIC, weights, column) for column in (0, 1)]
    LOGISTIC.learn(weights, as_matrix(train.rows, d)[order], train.y[order], RATES, PENALTIES)
    for column, [theta] in enumerate(starts):
        setting = RATES[column], PENALTIES[column]
        expected = hw9.sparse_sgd_epoch(train.rows, train.y, theta, *setting, order)
        assert_allclose(*parameters_of(LOGISTIC, weights, column), expected)


def test_logistic_regression_matches_scikit_learns(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 5))
    y = rng.logistic(size=len(X)) < X @ [1, -1, 0.5, 0, 0] - 1
    X *= [1000, 1, 0.001, 1, 1]
    items = (" ".join(f"{j}:{value}" for j, value in enumerate(row)) for row in X)
    split = load_split(write(tmp_path / "log", map("{:d} {}".format, y.tolist(), items)))
    ours = tune(LOGISTIC, split.train, split.validation, split.n_features, 0)
    p, (_, theirs) = ours.predict(split.test.rows), predict_with_sklearn(split)
    assert roc_auc_score(split.test.y, p) > 0.75
    for measure in (roc_auc_score, log_loss):
        assert measure(split.test.y, p) == pytest.approx(measure(split.test.y, theirs), abs=0.01)


@pytest.mark.parametrize("model", [LOGISTIC, FM, NETWORK])
def test_tuning_only_for_the_test_rows_predicts_them_the_same(tmp_path, model):
    rng = np.random.default_rng(0)
    lines = [f"{i % 2} {1 + i % 2}:1 {3 + rng.integers(150)}:1" for i in range(200)]
    train, validation, test, d = load_split(write(tmp_path / "log", lines))
    whole, part = (tune(model, train, validation, d, 0, rows) for rows in (None, test.rows))
    assert whole[1:] == part[1:]
    assert_allclose(part.predict(test.rows), whole.predict(test.rows))
    assert not np.allclose(part.predict(train.rows), whole.predict(train.rows))


def test_training_that_is_killed_is_an_error_that_says_what_to_do(monkeypatch):
    def killed():
        raise ChildProcessError

    monkeypatch.setattr(table, "start_aside", lambda work: killed)
    with pytest.raises(LinlabError, match="lower --rows"):
        table.run_table(None, None, None, 2000, 0)


def test_intervals_have_the_textbook_width_and_differences_are_paired():
    rng = np.random.default_rng(0)
    p = rng.uniform(0.05, 0.95, 1000)
    y = (rng.random(1000) < p).astype(int)
    scores, differences = score(y, {"true": p, "squared": p**2}, 0)
    assert scores["true"].auc.value == pytest.approx(roc_auc_score(y, p))
    assert differences["squared"].auc == (0, 0, 0)  # The ranking is the same in every resample.
    true, squared = (-np.log(np.where(y, q, 1 - q)) for q in (p, p**2))
    for (value, low, high), losses in [
        (scores["true"].log_loss, true),
        (differences["squared"].log_loss, squared - true),
    ]:
        assert value == pytest.approx(losses.mean())
        assert high - low == pytest.approx(2 * 1.96 * losses.std() / 1000**0.5, rel=0.1)


def test_one_positive_is_enough_to_resample():
    scores, _ = score(np.array([0, 0, 1]), {"right": np.array([0.1, 0.2, 0.9])}, 0)
    assert scores["right"].auc == (1, 1, 1)


def test_the_command_shows_that_only_the_linear_model_misses_xor(tmp_path):
    file = write(tmp_path / "[bold]\x1b.csv", xor(1200))
    done = linlab("table", file, "--rows", 1000)
    assert (done.returncode, done.stderr) == (0, "")
    aucs = dict(re.findall(r"^(\w[\w ]+?) +(\d\.\d{4}) \(", done.stdout, re.M))
    assert float(aucs["logistic regression"]) < 0.7
    assert aucs["factorization machine"] == aucs["network"] == "1.0000"
    assert "[bold]\\x1b.csv" in done.stdout
    assert "stopped at 1,000 rows" in done.stdout and "figures are rough" in done.stdout


def test_a_bad_row_is_one_line_and_exit_2(tmp_path):
    file = write(tmp_path / "log", ["1 1:1", "\x1b[31m 1:1"])
    done = linlab("table", file)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == f"linlab: {file}, line 2: the label is '\\x1b[31m', not 0, 1, -1 or +1\n"
