"""The reference for hw5 to hw7 agrees with scikit-learn and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, special, stats
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from autograder.course.modules import import_reference
from autograder.testing.strategies import (
    binary_problems,
    distributions,
    matrices,
    multiclass_problems,
    rankings,
)
from tests.support import ASSIGNMENTS

metrics, logistic, multiclass = (import_reference(ASSIGNMENTS[f"hw{n}"]) for n in (5, 6, 7))
ANY_LABELS = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1).map(np.transpose)
ANY_RANKING = rankings() | rankings(ties=True)


def unpenalised():
    return LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12, solver="newton-cg")


def noisy_classes(n_classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    return X, np.argmax(X @ rng.normal(size=(3, n_classes)) + rng.gumbel(size=(200, n_classes)), 1)


@given(ANY_LABELS)
def test_metrics_of_labels(labels):
    tn, fp, fn, tp = sk.confusion_matrix(*labels, labels=[0, 1]).ravel()
    assert metrics.confusion_counts(*labels) == (tp, fp, fn, tn)
    assert_allclose(metrics.accuracy(*labels), sk.accuracy_score(*labels))
    assert_allclose(
        [metrics.precision(*labels), metrics.recall(*labels), metrics.f1_score(*labels)],
        sk.precision_recall_fscore_support(*labels, average="binary", zero_division=0)[:3],
    )
    false_alarms = sk.recall_score(1 - labels[0], labels[1], zero_division=0)
    assert_allclose(metrics.false_positive_rate(*labels), false_alarms)


@given(ANY_RANKING)
def test_metrics_of_scores(ranking):
    fpr, tpr, _ = sk.roc_curve(*ranking, drop_intermediate=False)
    assert_allclose(metrics.roc_curve(*ranking), (fpr, tpr))
    assert_allclose(metrics.roc_auc(*ranking), sk.roc_auc_score(*ranking), atol=1e-12)
    # scikit-learn counts a score equal to its threshold as positive.
    precisions, recalls, thresholds = sk.precision_recall_curve(*ranking)
    ours = metrics.precision_recall_at(*ranking, thresholds - 1e-9)
    assert_allclose(ours, (precisions[:-1], recalls[:-1]))


@given(distributions())
def test_information(pair):
    p, q = pair
    assert_allclose(logistic.entropy(p), stats.entropy(p))
    assert_allclose(logistic.cross_entropy(p, q), -special.xlogy(p, q).sum())
    assert_allclose(logistic.kl_divergence(p, q), stats.entropy(p, q), atol=1e-12)


@pytest.mark.parametrize("gaussians", [(0, 1, 1, 4), (0.5, 2, -1, 0.3), (-2, 0.1, -2, 5)])
def test_gaussian_kl_is_the_integral(gaussians):
    p, q = (stats.norm(mean, np.sqrt(var)) for mean, var in (gaussians[:2], gaussians[2:]))
    area, _ = integrate.quad(
        lambda x: p.pdf(x) * (p.logpdf(x) - q.logpdf(x)), *p.interval(1 - 1e-14)
    )
    assert_allclose(logistic.gaussian_kl(*gaussians), area)


@given(matrices(), st.sampled_from([1, 10, 200]))
def test_sigmoid_and_softmax(scores, scale):
    z = scale * scores
    assert_allclose(logistic.sigmoid(z), special.expit(z), atol=1e-300)
    assert_allclose(logistic.sigmoid_derivative(z), stats.logistic.pdf(z), atol=1e-14)
    assert_allclose(multiclass.softmax(z), special.softmax(z, axis=1), atol=1e-300)
    assert_allclose(multiclass.log_softmax(z), special.log_softmax(z, axis=1), atol=1e-14)


@given(binary_problems(), multiclass_problems())
def test_losses(binary, several):
    X, y, theta = binary
    assert_allclose(logistic.logistic_loss(*binary), sk.log_loss(y, special.expit(X @ theta)))
    X, y, W = several
    assert_allclose(multiclass.softmax_loss(*several), sk.log_loss(y, special.softmax(X @ W, 1)))


def test_logistic_descent_reaches_the_optimum():
    X, y = noisy_classes(2)
    model, theta = unpenalised().fit(X, y), logistic.fit_logistic(X, y, 2.0, 2000)
    assert_allclose(theta, model.coef_[0], atol=1e-6)
    assert_allclose(logistic.predict_proba(X, theta), model.predict_proba(X)[:, 1], atol=1e-6)


def test_softmax_descent_reaches_the_optimum():
    X, y = noisy_classes(4)
    model, W = unpenalised().fit(X, y), multiclass.fit_softmax(X, y, 4, 2.0, 3000)
    reduced = np.c_[multiclass.reduce_parameters(W), np.zeros(3)]
    assert_allclose(multiclass.softmax(X @ reduced), model.predict_proba(X), atol=1e-6)
    assert_allclose(multiclass.predict_class(X, W), model.predict(X))


def test_one_vs_all():
    X, y = noisy_classes(4)
    model = OneVsRestClassifier(unpenalised()).fit(X, y)
    W = multiclass.fit_one_vs_all(X, y, 4, lambda X, labels: unpenalised().fit(X, labels).coef_[0])
    assert_allclose(multiclass.one_vs_all_proba(X, W), special.expit(model.decision_function(X)))
