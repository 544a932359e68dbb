"""Wrong answers to hw7. Each must work when pasted into the module in its exercise's place."""

from collections.abc import Callable

import numpy as np

from autograder.course.catalogue import mistake

from .multiclass import (
    Array,
    Labels,
    Matrix,
    Vector,
    log_softmax,
    one_hot,
    softmax,
    softmax_gradient,
)

_OVERFLOW = (
    "exp overflows at large scores. Adding one number to a whole row changes no probability, and"
    " can prevent this."
)
_ONE_SHIFT = (
    "One number is subtracted from the whole matrix, so a row of low scores underflows. Each row"
    " needs its own number."
)


@mistake(
    "one_hot",
    "The number of columns comes from the largest label here. Higher classes may be absent from y.",
)
def width_from_the_labels(y: Labels, n_classes: int) -> Matrix:
    return np.eye(y.max() + 1)[y]


@mistake(
    "one_hot", "Only the classes that occur get a column. An absent class needs a column of zeros."
)
def columns_for_present_classes(y: Labels, n_classes: int) -> Labels:
    return (y[:, None] == np.unique(y)).astype(int)


@mistake(
    "one_hot",
    "This is the transpose. Each example is a row, and each class a column.",
    concept="wrong axis",
)
def one_column_for_each_example(y: Labels, n_classes: int) -> Matrix:
    return np.eye(n_classes)[:, y]


@mistake("softmax", _OVERFLOW, concept="overflow and underflow")
def softmax_overflows(scores: Array) -> Array:
    return np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)


@mistake("softmax", _ONE_SHIFT, concept="overflow and underflow")
def shifts_by_one_maximum(scores: Array) -> Array:
    weights = np.exp(scores - scores.max())
    return weights / weights.sum(axis=-1, keepdims=True)


@mistake(
    "softmax", "The whole matrix sums to 1 here. Each row should sum to 1.", concept="wrong axis"
)
def normalises_the_whole_matrix(scores: Array) -> Array:
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()


@mistake(
    "softmax",
    "The columns sum to 1 here. The classes are along the last axis.",
    concept="wrong axis",
)
def normalises_the_columns(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(axis=0))
    return weights / weights.sum(axis=0)


@mistake(
    "softmax",
    "A (K,) vector has no axis 1. Refer to the last axis in a way that works for both shapes.",
    concept="wrong axis",
)
def needs_a_matrix(scores: Array) -> Array:
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


@mistake(
    "log_softmax",
    "A tiny probability rounds to 0 before its log is taken. Take the log on paper first.",
    concept="overflow and underflow",
)
def takes_the_log_afterwards(scores: Array) -> Array:
    return np.log(softmax(scores))


@mistake("log_softmax", _OVERFLOW, concept="overflow and underflow")
def log_softmax_overflows(scores: Array) -> Array:
    return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))


@mistake("log_softmax", "The scores are shifted inside the sum but not outside it. Shift both.")
def shifts_only_the_sum(scores: Array) -> Array:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return scores - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


@mistake(
    "log_softmax",
    "The shift changes the caller's array, as -= does. Make a new array.",
    concept="changing an array in place",
)
def shifts_in_place(scores: Array) -> Array:
    scores -= scores.max(axis=-1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True))


@mistake(
    "softmax_loss",
    "Your result is the sum over the examples. The loss is their mean.",
    concept="sum or mean",
)
def sums_the_loss(X: Matrix, y: Labels, W: Matrix) -> float:
    return float(-np.sum(log_softmax(X @ W)[np.arange(len(y)), y]))


@mistake("softmax_loss", "This is a mean over all n·K entries. Average over the n examples only.")
def averages_over_classes_too(X: Matrix, y: Labels, W: Matrix) -> float:
    return float(-np.mean(one_hot(y, W.shape[1]) * log_softmax(X @ W)))


@mistake(
    "softmax_loss",
    "This pairs every example with every label. Row i needs only column y[i].",
    concept="shapes and broadcasting",
)
def picks_whole_columns(X: Matrix, y: Labels, W: Matrix) -> float:
    return float(-np.mean(log_softmax(X @ W)[:, y]))


@mistake(
    "softmax_loss",
    "At large scores, a probability rounds to 0. Use its log in every step.",
    concept="overflow and underflow",
)
def takes_the_log_of_the_softmax(X: Matrix, y: Labels, W: Matrix) -> float:
    return float(-np.mean(np.log(softmax(X @ W)[np.arange(len(y)), y])))


@mistake("softmax_loss", _OVERFLOW, concept="overflow and underflow")
def loss_overflows(X: Matrix, y: Labels, W: Matrix) -> float:
    return float(np.mean(np.log(np.exp(X @ W).sum(axis=1)) - (X @ W)[np.arange(len(y)), y]))


@mistake("softmax_loss", _ONE_SHIFT, concept="overflow and underflow")
def loss_shifts_by_one_maximum(X: Matrix, y: Labels, W: Matrix) -> float:
    shifted = X @ W - (X @ W).max()
    return float(np.mean(np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(y)), y]))


@mistake(
    "softmax_loss",
    "Clipping the probabilities, or adding a small number to them, makes the loss of a confident"
    " wrong prediction too small. Use their logs in every step.",
    varying=(1e-7, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15),
    concept="overflow and underflow",
)
def clips_probabilities(X: Matrix, y: Labels, W: Matrix, eps: float = 1e-12) -> float:
    return float(-np.mean(np.log(softmax(X @ W)[np.arange(len(y)), y].clip(eps))))


@mistake(
    "softmax_gradient",
    "Your result is the sum over the examples. The loss is their mean.",
    concept="sum or mean",
)
def sums_the_gradient(X: Matrix, y: Labels, W: Matrix) -> Matrix:
    return X.T @ (softmax(X @ W) - one_hot(y, W.shape[1]))


@mistake(
    "softmax_gradient",
    "This is the gradient of the log-likelihood. The gradient of the loss has the opposite sign.",
    concept="sign",
)
def ascends_the_likelihood(X: Matrix, y: Labels, W: Matrix) -> Matrix:
    return X.T @ (one_hot(y, W.shape[1]) - softmax(X @ W)) / len(y)


@mistake(
    "softmax_gradient",
    "Only the true class gets a gradient here. The sum in the denominator contains every class's"
    " score.",
)
def updates_only_the_true_class(X: Matrix, y: Labels, W: Matrix) -> Matrix:
    return X.T @ (one_hot(y, W.shape[1]) * (softmax(X @ W) - 1)) / len(y)


@mistake(
    "softmax_gradient",
    "Each class gets its own sigmoid here. In the softmax, each probability depends on all the"
    " scores.",
)
def sigmoid_for_each_class(X: Matrix, y: Labels, W: Matrix) -> object:
    return X.T @ (1 / (1 + np.exp(-X @ W)) - one_hot(y, W.shape[1])) / len(y)


@mistake(
    "fit_softmax",
    "These steps increase the loss. The gradient points in the direction in which the loss"
    " increases.",
    concept="sign",
)
def steps_uphill(X: Matrix, y: Labels, n_classes: int, lr: float, n_steps: int) -> Matrix:
    W = np.zeros((X.shape[1], n_classes))
    for _ in range(n_steps):
        W += lr * softmax_gradient(X, y, W)
    return W


@mistake(
    "fit_softmax",
    "This takes one step too few. Check where the loop starts and stops.",
    concept="off by one",
)
def one_step_short(X: Matrix, y: Labels, n_classes: int, lr: float, n_steps: int) -> Matrix:
    W = np.zeros((X.shape[1], n_classes))
    for _ in range(1, n_steps):
        W -= lr * softmax_gradient(X, y, W)
    return W


@mistake(
    "fit_softmax",
    "The number of classes is taken from y here. Use n_classes, because some classes may be"
    " absent.",
)
def counts_classes_in_y(X: Matrix, y: Labels, n_classes: int, lr: float, n_steps: int) -> Matrix:
    W = np.zeros((X.shape[1], y.max() + 1))
    for _ in range(n_steps):
        W -= lr * softmax_gradient(X, y, W)
    return W


@mistake("reduce_parameters", "Dropping the last column changes the model. First make it zero.")
def only_drops_a_column(W: Matrix) -> Matrix:
    return W[:, :-1]


@mistake("reduce_parameters", "This makes the first column zero. The zero column goes last.")
def zeroes_the_first_column(W: Matrix) -> Matrix:
    return W[:, 1:] - W[:, :1]


@mistake("reduce_parameters", "The zero column is still there. Return only the other K − 1.")
def keeps_the_zero_column(W: Matrix) -> Matrix:
    return W - W[:, -1:]


@mistake(
    "reduce_parameters", "Each row is shifted to mean 0. The shift must make the last column 0."
)
def centres_the_rows(W: Matrix) -> object:
    return (W - W.mean(axis=1, keepdims=True))[:, :-1]


@mistake(
    "fit_one_vs_all", "This is the transpose. Each classifier is a column.", concept="wrong axis"
)
def classifiers_as_rows(X: Matrix, y: Labels, K: int, fit: Callable[..., Vector]) -> Matrix:
    return np.array([fit(X, (y == k).astype(int)) for k in range(K)])


@mistake(
    "fit_one_vs_all",
    "The other classes are labelled −1 here. fit_binary takes 0 and 1.",
    concept="coding of labels",
)
def passes_signed_labels(X: Matrix, y: Labels, K: int, fit: Callable[..., Vector]) -> Matrix:
    return np.column_stack([fit(X, np.where(y == k, 1, -1)) for k in range(K)])


@mistake(
    "fit_one_vs_all", "Only the classes that occur are fitted. An absent class needs a column too."
)
def skips_absent_classes(X: Matrix, y: Labels, K: int, fit: Callable[..., Vector]) -> Matrix:
    return np.column_stack([fit(X, (y == k).astype(int)) for k in np.unique(y)])


@mistake("one_vs_all_proba", "The rows are scaled to sum to 1. Return each sigmoid unchanged.")
def renormalises(X: Matrix, W: Matrix) -> Matrix:
    p = 1 / (1 + np.exp(-X @ W))
    return p / p.sum(axis=1, keepdims=True)


@mistake("one_vs_all_proba", "This is the softmax. Each of these classifiers has its own sigmoid.")
def uses_the_softmax(X: Matrix, W: Matrix) -> Matrix:
    return softmax(X @ W)


@mistake(
    "one_vs_all_proba",
    "exp overflows at large scores. Choose a formula that never combines two infinite values.",
    concept="overflow and underflow",
)
def sigmoid_overflows(X: Matrix, W: Matrix) -> Matrix:
    return np.exp(X @ W) / (1 + np.exp(X @ W))


@mistake(
    "one_vs_all_proba",
    "A row's scores are shifted. That does not change a softmax, but it changes a sigmoid.",
)
def shifts_before_the_sigmoid(X: Matrix, W: Matrix) -> object:
    scores = X @ W
    return 1 / (1 + np.exp(scores.max(axis=1, keepdims=True) - scores))


@mistake(
    "predict_class",
    "This finds the best example for each class. Search along the other axis.",
    concept="wrong axis",
)
def searches_the_wrong_axis(X: Matrix, W: Matrix) -> Labels:
    return np.argmax(X @ W, axis=0)


@mistake(
    "predict_class",
    "On a tie this picks the highest index. It should be the lowest.",
    concept="ties and boundaries",
)
def last_wins_a_tie(X: Matrix, W: Matrix) -> Labels:
    return np.argsort(X @ W, axis=1, kind="stable")[:, -1]


@mistake(
    "predict_class",
    "All large scores have a sigmoid of 1.0, so they tie. Compare the scores.",
    concept="overflow and underflow",
)
def compares_sigmoids(X: Matrix, W: Matrix) -> Labels:
    return np.argmax(1 / (1 + np.exp(-X @ W)), axis=1)
