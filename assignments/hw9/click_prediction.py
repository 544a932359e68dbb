# linlab hw9, version 945d9b09. Keep this line: it says what you worked from.
"""hw9: Click prediction.

These rules hold for every exercise:

- Use only NumPy and the standard library. Loops are allowed.
- Unless an exercise says otherwise, a call gets up to 5,000 rows, 2 s of CPU time and 512 MiB.
  All such calls of one exercise get 20 s together.
- A record is a dict from field name to value, both strings.
- A sparse row is a pair (indices, values) of one-dimensional arrays of equal length. Its indices
  are distinct, ascending and at least 1. A row may be empty. `rows` is a list of n >= 1 rows.
- theta[0] is the intercept, so a row's score is theta[0] + theta[indices] @ values.
  σ(z) = 1 / (1 + exp(−z)). Logarithms are natural.
- Arrays arrive as NumPy arrays, and theta may hold integers. y is (n,) with n >= 1. Labels are the
  integers 0 and 1, and either class may be absent.
- Do not change the arguments. Take randomness only from `rng`, a `numpy.random.Generator`.
- Return a number as a Python or NumPy number, an array as anything that `np.asarray` turns into
  the stated shape, and a tuple as a tuple or a list. (n, 1) is not (n,). Indices are integers,
  though an empty array of them may have any dtype.
- Results must be correct to a relative error of 1e-6 or an absolute error of 1e-8. Warnings and
  printed output do not affect your score.
- "Stable" means that the result is finite, and meets the same accuracy, for scores from −1000 to
  1000. No other exercise is tested for overflow.
"""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Labels = NDArray[np.int64]
Indices = NDArray[np.int64]
Record = dict[str, str]
Vocabulary = dict[tuple[str, str], int]
Row = tuple[Indices, Vector]


def build_vocabulary(records: list[Record]) -> Vocabulary:
    """A dict that gives each distinct (field, value) pair in the records an index.

    The indices are 1, 2, ... in the order in which `sorted` puts those pairs. Records may have
    different fields, a value may be any string, and the list of records may be empty.

    >>> build_vocabulary([{"os": "mac", "city": "Hefei"}, {"os": "ios", "city": "Hefei"}])
    {('city', 'Hefei'): 1, ('os', 'ios'): 2, ('os', 'mac'): 3}
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def encode(record: Record, vocabulary: Vocabulary) -> Row:
    """A record's one-hot encoding (独热编码) as a sparse row, whose values are all 1.

    vocabulary maps (field, value) pairs to distinct indices of at least 1, in any order. A pair
    that is not in the vocabulary is left out. Returns (indices, values), with the indices
    ascending.

    >>> vocabulary = {("city", "Hefei"): 1, ("os", "ios"): 2, ("os", "mac"): 3}
    >>> encode({"os": "mac", "age": "30", "city": "Hefei"}, vocabulary)
    (array([1, 3]), array([1., 1.]))
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def parse_libsvm_line(line: str) -> tuple[int, Indices, Vector]:
    """Read one line of a LibSVM file: a number, then any number of index:value items.

    Returns (label, indices, values). The label is 1 if the number written is positive and 0 if not,
    since files use both 0/1 and −1/+1. Any whitespace separates the items, and may start or end the
    line. A # starts a comment, which continues to the end of the line. The indices are distinct and
    may be in any order: return them ascending, each with its value. A value of 0 is kept.

    >>> parse_libsvm_line("-1 7:0.5 2:1 # no click")
    (0, array([2, 7]), array([1. , 0.5]))
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def format_libsvm_line(label: int, indices: Indices, values: Vector) -> str:
    """A LibSVM line: the label, 0 or 1, then index:value for each entry of a sparse row.

    Single spaces separate the items, and there is no newline at the end. The values are finite.
    Reading them back must give exactly the same numbers, and any digits that do so are accepted. A
    value with no fractional part has no decimal point, however large it is. A value of 0 is kept.
    Returns a string.

    >>> format_libsvm_line(1, np.array([5, 9, 12]), np.array([1.0, 0.25, 1.0]))
    '1 5:1 9:0.25 12:1'
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def split_by_time(timestamps: Vector) -> tuple[Indices, Indices, Indices]:
    """The indices of the training, validation and test examples, split 8:1:1 by time.

    timestamps is (n,), of floats or integers. Sort the indices by time. Indices with equal times
    keep their original order. Returns the first ⌊8n/10⌋ of them, those from there up to ⌊9n/10⌋,
    and the rest, each in that order. A part may be empty.

    >>> split_by_time(np.array([50, 10, 40, 10, 30, 60, 20]))
    (array([1, 3, 6, 4, 2]), array([0]), array([5]))
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def downsample_negatives(y: Labels, rate: float, rng: np.random.Generator) -> Indices:
    """Negative down-sampling (负采样): the ascending indices of the examples to keep.

    Keep every positive, and a random fraction `rate` of the negatives, where 0 < rate <= 1. You may
    decide for each negative independently, or draw a fixed number of them, rounded up or down.
    Every negative has the same probability of being kept, and no index is repeated. y is (n,).

    >>> downsample_negatives(np.array([0, 1, 0]), 1.0, np.random.default_rng(0))
    array([0, 1, 2])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def recalibrate(p: Vector, rate: float) -> Vector:
    """p / (p + (1 − p)/rate), which corrects the effect of down-sampling on the probabilities.

    p is an array with entries from 0 to 1, both included, and 0 < rate <= 1. The result has the
    same shape.

    >>> recalibrate(np.array([0.0, 0.5, 1.0]), 0.25)
    array([0. , 0.2, 1. ])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def sparse_predict(rows: list[Row], theta: Vector) -> Vector:
    """The click-through rate (点击率) σ(score) of each sparse row. Stable.

    theta is (d + 1,), where no index is above d. Returns (n,).

    >>> rows = [(np.array([2]), np.array([0.5])), (np.array([], dtype=int), np.array([]))]
    >>> sparse_predict(rows, np.array([-1.0, 7.0, 2.0])).round(3)
    array([0.5  , 0.269])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def sparse_sgd_epoch(
    rows: list[Row], y: Labels, theta: Vector, lr: float, lam: float, order: Indices
) -> Vector:
    """θ after one sparse step on row i for each i in `order`, in turn. Stable.

    A step computes e = yᵢ − σ(score) once. Then θⱼ ← (1 − lam·lr)θⱼ + lr·e·xⱼ for each of the
    row's own indices j, with value xⱼ, and θ₀ ← θ₀ + lr·e. No other weight changes. theta is
    (d + 1,), lr > 0 and lam >= 0. order may repeat or omit rows, or be empty. Returns (d + 1,).

    Scale: the time of a step must not depend on d. For d = 5,000,000 and 20,000 rows you have
    10 s of CPU time and 2 GiB.

    >>> rows, theta = [(np.array([2]), np.array([2.0]))], np.array([-2.0, 7.0, 1.0])
    >>> sparse_sgd_epoch(rows, np.array([1]), theta, 0.5, 0.2, np.array([0]))
    array([-1.75,  7.  ,  1.4 ])
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def log_loss(y: Labels, p: Vector) -> float:
    """The mean cross-entropy −(1/n) Σ [yᵢ log pᵢ + (1 − yᵢ) log(1 − pᵢ)].

    y and p are (n,), and the entries of p are from 0 to 1, both included. First clip p to
    [1e-15, 1 − 1e-15]. Returns a number, which must be correct to a relative error of 1e-4.

    >>> round(log_loss(np.array([1, 0]), np.array([0.8, 0.4])), 4)
    0.367
    """
    # YOUR CODE HERE
    raise NotImplementedError()


def train_ctr_model(
    rows: list[Row], y: Labels, n_features: int, rng: np.random.Generator
) -> Vector:
    """Weights for `sparse_predict`, trained in any way. Returns (n_features + 1,), all finite.

    y is (n,), and no index is above n_features. The same rng state must give the same weights.

    You are given the course's 55,368 flights, which are used in place of clicks, in time order.
    They are one-hot encoded with 5,694 features, numbered in a different order from yours. You have
    60 s of CPU time and 2 GiB. The weights are graded on later flights that you do not have, at
    three levels:

    - an AUC of at least 0.60, without which the exercise gets no points;
    - an AUC of at least 0.64;
    - a log loss of at most 0.65. The later weeks differ from yours, so do not overfit.

    >>> rows = [(np.array([1]), np.ones(1)), (np.array([2]), np.ones(1))] * 50
    >>> theta = train_ctr_model(rows, np.array([1, 0] * 50), 3, np.random.default_rng(0))
    >>> theta.shape, bool(theta[1] > theta[2])
    ((4,), True)
    """
    # YOUR CODE HERE
    raise NotImplementedError()
