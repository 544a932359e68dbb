"""The reference for hw8 to hw10 agrees with scikit-learn, SciPy and the optimality conditions."""

import io
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy import optimize, special
from sklearn import datasets, metrics
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import GridSearchCV, KFold, PredefinedSplit
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import PolynomialFeatures

from autograder.course.modules import import_reference
from autograder.testing.strategies import binary_problems, matrices, penalties, rankings
from tests.support import ASSIGNMENTS

penalised, clicks, crossed = (import_reference(ASSIGNMENTS[f"hw{n}"]) for n in (8, 9, 10))
RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 6))
SIGNS = np.where(X[:, :2] @ [1.5, -1] + RNG.logistic(size=60) > 0, 1, -1)
LABELS = (SIGNS + 1) // 2
V = RNG.normal(size=(6, 3)) / 2
# The objectives are sums, as scikit-learn's are. Its L2 penalty is ‖w‖²/2C, and its L1 ‖w‖₁/C.
Logistic = partial(LogisticRegression, fit_intercept=False, tol=1e-12, max_iter=10_000)


def sparse_rows(matrix):
    return [(1 + np.flatnonzero(row), row[row != 0]) for row in matrix]


@given(binary_problems(), penalties())
def test_penalised_likelihood(problem, lam):
    X, y, w = problem
    total = metrics.log_loss(y, special.expit(X @ w), normalize=False)
    assert_allclose(penalised.l2_objective(X, 2 * y - 1, w, lam), -total - lam * w @ w)
    slope = optimize.approx_fprime(w, lambda v: penalised.l2_objective(X, 2 * y - 1, v, lam))
    assert_allclose(penalised.l2_gradient(X, 2 * y - 1, w, lam), slope, atol=1e-5)


@pytest.mark.parametrize("lam", [0.1, 1.5, 10])
def test_l2_reaches_the_optimum(lam):
    expected = Logistic(C=1 / (2 * lam), solver="newton-cg").fit(X, SIGNS).coef_[0]
    assert_allclose(penalised.fit_l2(X, SIGNS, lam, 0.02, 1e-9, 10_000), expected, atol=1e-7)


@pytest.mark.parametrize("lam", [2.5, 5, 9])
def test_l1_meets_the_optimality_conditions(lam):
    w = penalised.fit_l1(X, SIGNS, lam, 0.03, 1500)
    slope, active = X.T @ (LABELS - special.expit(X @ w)), w != 0
    assert active.any() and not active.all()
    assert_allclose(slope[active], lam * np.sign(w[active]))
    assert (np.abs(slope[~active]) <= lam).all()
    model = Logistic(C=1 / lam, l1_ratio=1, solver="saga", random_state=0).fit(X, SIGNS)
    assert_allclose(w, model.coef_[0], atol=1e-6)


def test_cross_validation():
    folds = penalised.k_fold_indices(60, 7, np.random.default_rng(0))
    assert [len(fold) for fold in folds] == [len(test) for _, test in KFold(7).split(X)]
    fold_of = np.zeros(60)
    for number, fold in enumerate(folds):
        fold_of[fold] = number
    lams = np.array([0.01, 0.3, 1, 3, 30])
    search = GridSearchCV(
        Logistic(), {"C": 1 / (2 * lams)}, scoring="neg_log_loss", cv=PredefinedSplit(fold_of)
    ).fit(X, SIGNS)
    fit = partial(penalised.fit_l2, lr=0.02, tol=1e-6, max_steps=5000)

    def error(X, y, w):
        return -penalised.log_likelihood(X, y, w) / len(y)

    assert 0 < search.best_index_ < len(lams) - 1
    assert penalised.select_lambda(fit, error, X, SIGNS, lams, folds) == lams[search.best_index_]


def test_one_hot_encoding():
    records = [{"os": "mac", "ad": "7"}, {"os": "ios"}, {"ad": "10", "os": "mac"}]
    new, vocabulary = [*records, {"ad": "7", "os": "win"}], clicks.build_vocabulary(records)
    expected = sparse_rows(DictVectorizer(sparse=False).fit(records).transform(new))
    np.testing.assert_equal([clicks.encode(record, vocabulary) for record in new], expected)


def test_libsvm_both_ways():
    matrix = np.where(X > 0.3, X, X > 0)
    rows = sparse_rows(matrix)
    lines = [clicks.format_libsvm_line(y, *row) for y, row in zip(LABELS, rows, strict=True)]
    read, y = datasets.load_svmlight_file(io.BytesIO("\n".join(lines).encode()), zero_based=False)
    assert (read.toarray() == matrix).all() and (y == LABELS).all()
    datasets.dump_svmlight_file(matrix, SIGNS, file := io.BytesIO(), zero_based=False)
    for line, label, row in zip(file.getvalue().decode().splitlines(), LABELS, rows, strict=True):
        assert_allclose(np.hstack(clicks.parse_libsvm_line(line)), np.hstack([label, *row]))


def test_sparse_descent():
    # Without a penalty, and with dense input, scikit-learn takes the same steps.
    matrix = X * (X > 0)
    model = SGDClassifier("log_loss", penalty=None, learning_rate="constant", eta0=0.1)
    model.set_params(max_iter=1, tol=None, shuffle=False).fit(matrix, LABELS)
    theta = clicks.sparse_sgd_epoch(sparse_rows(matrix), LABELS, np.zeros(7), 0.1, 0, np.arange(60))
    assert_allclose(theta, np.append(model.intercept_, model.coef_))
    assert_allclose(
        clicks.sparse_predict(sparse_rows(matrix), theta), model.predict_proba(matrix)[:, 1]
    )


def test_sparse_decay_is_l2_when_every_feature_is_present():
    model = SGDClassifier("log_loss", alpha=0.3, learning_rate="constant", eta0=0.1)
    model.set_params(max_iter=1, tol=None, shuffle=False).fit(X, LABELS)
    theta = clicks.sparse_sgd_epoch(sparse_rows(X), LABELS, np.zeros(7), 0.1, 0.3, np.arange(60))
    assert_allclose(theta, np.append(model.intercept_, model.coef_))


@given(rankings())
def test_log_loss_and_recalibration(ranking):
    y, p = ranking
    assert_allclose(clicks.log_loss(y, p), metrics.log_loss(y, p))
    assert_allclose(clicks.recalibrate(p, 0.2), special.expit(special.logit(p) + np.log(0.2)))


@given(matrices())
def test_crosses(X):
    products = PolynomialFeatures((2, 2), interaction_only=True, include_bias=False)
    assert_allclose(crossed.cross_features(X), products.fit_transform(X))


def test_factorization_machine():
    def scores(flat):
        V = flat[7:].reshape(6, 3)
        return flat[0] + X @ flat[1:7] + np.einsum("ni,ij,nj->n", X, np.triu(V @ V.T, k=1), X)

    flat = np.concatenate([[0.3], X[0] / 2, V.ravel()])
    assert_allclose(crossed.fm_score(X, 0.3, X[0] / 2, V), scores(flat))
    slope = optimize.approx_fprime(
        flat, lambda f: metrics.log_loss(LABELS, special.expit(scores(f)))
    )
    gradients = crossed.fm_gradients(X, LABELS, 0.3, X[0] / 2, V)
    assert_allclose(np.concatenate([np.ravel(each) for each in gradients]), slope, atol=1e-6)


def test_network():
    model = MLPClassifier(3, "tanh", solver="sgd", alpha=0, momentum=0, learning_rate_init=1)
    model.set_params(random_state=0).partial_fit(X, LABELS, classes=[0, 1])

    def parameters():
        (W1, w2), (b1, b2) = model.coefs_, model.intercepts_
        return W1.copy(), b1.copy(), w2[:, 0].copy(), b2[0]

    before = parameters()
    assert_allclose(special.expit(crossed.network_score(X, *before)), model.predict_proba(X)[:, 1])
    model.partial_fit(X, LABELS)
    gradients = crossed.network_gradients(X, LABELS, *before)
    for old, gradient, new in zip(before, gradients, parameters(), strict=True):
        assert_allclose(old - gradient, new)
