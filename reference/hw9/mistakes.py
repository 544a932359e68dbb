"""Wrong answers to hw9. Each must work when pasted into the module in its exercise's place."""

import numpy as np

from autograder.course.catalogue import mistake

from .click_prediction import Indices, Labels, Record, Row, Vector, Vocabulary, sparse_sgd_epoch


@mistake(
    "build_vocabulary",
    "The indices start at 0, but 0 is reserved for the intercept.",
    concept="off by one",
)
def counts_from_zero(records: list[Record]) -> Vocabulary:
    pairs = sorted({pair for record in records for pair in record.items()})
    return {pair: index for index, pair in enumerate(pairs)}


@mistake(
    "build_vocabulary", "The pairs are numbered in the order in which they appear. Sort them first."
)
def numbers_as_met(records: list[Record]) -> Vocabulary:
    pairs = dict.fromkeys(pair for record in records for pair in record.items())
    return {pair: index for index, pair in enumerate(pairs, start=1)}


@mistake("build_vocabulary", "A repeated pair takes several numbers. Remove the repeats first.")
def counts_the_repeats(records: list[Record]) -> Vocabulary:
    pairs = sorted(pair for record in records for pair in record.items())
    return {pair: index for index, pair in enumerate(pairs, start=1)}


@mistake(
    "build_vocabulary",
    "Only the first record's fields are used. Other records may have more fields.",
)
def trusts_the_first_record(records: list[Record]) -> Vocabulary:
    pairs = {pair for record in records for pair in record.items() if pair[0] in records[0]}
    return {pair: index for index, pair in enumerate(sorted(pairs), start=1)}


@mistake("encode", "The indices are in the order of the record's fields. They must be ascending.")
def unsorted_row(record: Record, vocabulary: Vocabulary) -> Row:
    indices = [vocabulary[pair] for pair in record.items() if pair in vocabulary]
    return np.array(indices, dtype=int), np.ones(len(indices))


@mistake("encode", "New data can have pairs that are not in the vocabulary. Leave them out.")
def fails_on_unseen_pairs(record: Record, vocabulary: Vocabulary) -> Row:
    return np.array(sorted(vocabulary[pair] for pair in record.items())), np.ones(len(record))


@mistake(
    "encode",
    "A pair that is not in the vocabulary gets index 0, which is the intercept's. Leave it out.",
    concept="the intercept",
)
def unseen_becomes_zero(record: Record, vocabulary: Vocabulary) -> Row:
    indices = sorted(vocabulary.get(pair, 0) for pair in record.items())
    return np.array(indices), np.ones(len(indices))


@mistake(
    "encode",
    "There is a value even for a field that is left out. indices and values must have the same"
    " length.",
)
def too_many_values(record: Record, vocabulary: Vocabulary) -> Row:
    indices = sorted(vocabulary[pair] for pair in record.items() if pair in vocabulary)
    return np.array(indices, dtype=int), np.ones(len(record))


@mistake(
    "parse_libsvm_line",
    "The label is returned as it was written. Any label that is not positive should be 0.",
    concept="coding of labels",
)
def keeps_minus_one(line: str) -> object:
    label, *items = line.partition("#")[0].split()
    pairs = sorted((int(i), float(v)) for i, v in (item.split(":") for item in items))
    return int(float(label)), [i for i, _ in pairs], [v for _, v in pairs]


@mistake("parse_libsvm_line", "The indices stay in the line's order. They must be ascending.")
def keeps_the_order(line: str) -> object:
    label, *items = line.partition("#")[0].split()
    pairs = [(int(i), float(v)) for i, v in (item.split(":") for item in items)]
    return int(float(label) > 0), [i for i, _ in pairs], [v for _, v in pairs]


@mistake("parse_libsvm_line", "The indices are sorted, but the values are not reordered with them.")
def sorts_the_indices_alone(line: str) -> object:
    label, *items = line.partition("#")[0].split()
    pairs = [(int(i), float(v)) for i, v in (item.split(":") for item in items)]
    return int(float(label) > 0), sorted(i for i, _ in pairs), [v for _, v in pairs]


@mistake("parse_libsvm_line", "The indices are sorted as text, in which 10 comes before 9.")
def sorts_as_text(line: str) -> object:
    label, *items = line.partition("#")[0].split()
    pairs = [(int(i), float(v)) for i, v in sorted(item.split(":") for item in items)]
    return int(float(label) > 0), [i for i, _ in pairs], [v for _, v in pairs]


@mistake(
    "parse_libsvm_line", "An item whose value is 0 is removed. Keep every item that is in the line."
)
def drops_zeros(line: str) -> object:
    label, *items = line.partition("#")[0].split()
    pairs = sorted((int(i), float(v)) for i, v in (item.split(":") for item in items) if float(v))
    return int(float(label) > 0), [i for i, _ in pairs], [v for _, v in pairs]


@mistake("parse_libsvm_line", "A comment is read as items. Ignore everything from the first #.")
def reads_the_comment(line: str) -> object:
    label, *items = line.split()
    pairs = sorted((int(i), float(v)) for i, v in (item.split(":") for item in items))
    return int(float(label) > 0), [i for i, _ in pairs], [v for _, v in pairs]


@mistake(
    "parse_libsvm_line",
    "Your code splits only at single spaces. Any whitespace can separate the items.",
)
def splits_on_one_space(line: str) -> object:
    label, *items = line.partition("#")[0].strip().split(" ")
    pairs = sorted((int(i), float(v)) for i, v in (item.split(":") for item in items))
    return int(float(label) > 0), [i for i, _ in pairs], [v for _, v in pairs]


@mistake(
    "format_libsvm_line", "An integer value is written with a decimal point. Write 1, not 1.0."
)
def writes_one_point_zero(label: int, indices: Indices, values: Vector) -> str:
    return " ".join([str(label), *(f"{i}:{v}" for i, v in zip(indices, values, strict=True))])


@mistake(
    "format_libsvm_line",
    "The values are rounded to a fixed number of digits, so reading them back gives different"
    " numbers.",
    varying=(6, 8, 10, 12, 15),
)
def rounds_the_values(label: int, indices: Indices, values: Vector, digits: int = 6) -> str:
    items = [f"{i}:{v:.{digits}g}" for i, v in zip(indices, values, strict=True)]
    return " ".join([str(label), *items])


@mistake(
    "format_libsvm_line",
    "Every value is converted to an integer. Convert only values that have no fractional part.",
    concept="integer truncation",
)
def truncates_the_values(label: int, indices: Indices, values: Vector) -> str:
    return " ".join([str(label), *(f"{i}:{int(v)}" for i, v in zip(indices, values, strict=True))])


@mistake(
    "format_libsvm_line", "The line ends with a newline. The code that writes the file adds that."
)
def adds_a_line_end(label: int, indices: Indices, values: Vector) -> str:
    items = [f"{i}:{v}".removesuffix(".0") for i, v in zip(indices, values, strict=True)]
    return " ".join([str(label), *items]) + "\n"


@mistake(
    "split_by_time",
    "The rows are split in their original order. Put them in time order first.",
    concept="held-out data",
)
def ignores_the_times(timestamps: Vector) -> object:
    n = len(timestamps)
    return np.split(np.arange(n), [8 * n // 10, 9 * n // 10])


@mistake(
    "split_by_time",
    "Two sizes are rounded down, and then added. Compute ⌊9n/10⌋ with only one rounding.",
)
def rounds_twice(timestamps: Vector) -> object:
    n = len(timestamps)
    return np.split(np.argsort(timestamps, kind="stable"), [8 * n // 10, 8 * n // 10 + n // 10])


@mistake(
    "split_by_time", "The split positions are rounded to the nearest integer. Round them down."
)
def rounds_to_nearest(timestamps: Vector) -> object:
    n = len(timestamps)
    return np.split(np.argsort(timestamps, kind="stable"), [round(0.8 * n), round(0.9 * n)])


@mistake(
    "split_by_time",
    "Rows with equal times change order. Use a stable sort. NumPy's default sort is not stable.",
    named_by_test=True,
    concept="ties and boundaries",
)
def unstable_sort(timestamps: Vector) -> object:
    n = len(timestamps)
    return np.split(np.argsort(timestamps, kind="heapsort"), [8 * n // 10, 9 * n // 10])


@mistake(
    "downsample_negatives",
    "Some positives are removed too. Positives are rare, so keep all of them.",
    named_by_test=True,
)
def thins_the_positives(y: Labels, rate: float, rng: np.random.Generator) -> Indices:
    return np.flatnonzero(rng.random(len(y)) < rate)


@mistake(
    "downsample_negatives",
    "rate is the fraction to keep, not the fraction to remove.",
    named_by_test=True,
)
def keeps_the_complement(y: Labels, rate: float, rng: np.random.Generator) -> Indices:
    return np.flatnonzero((y == 1) | (rng.random(len(y)) > rate))


@mistake(
    "downsample_negatives",
    "An example is drawn twice. By default, rng.choice draws with replacement.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def draws_with_replacement(y: Labels, rate: float, rng: np.random.Generator) -> Indices:
    negatives = rng.choice(np.flatnonzero(y == 0), round(rate * np.sum(y == 0)))
    return np.sort(np.append(np.flatnonzero(y == 1), negatives))


@mistake(
    "downsample_negatives",
    "The indices are not ascending, so the sample would lose its time order.",
    named_by_test=True,
)
def unsorted_sample(y: Labels, rate: float, rng: np.random.Generator) -> Indices:
    negatives = np.flatnonzero((y == 0) & (rng.random(len(y)) < rate))
    return np.append(np.flatnonzero(y == 1), negatives)


@mistake(
    "downsample_negatives",
    "The randomness does not come from rng, so a run cannot be repeated. Use rng's own methods.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def ignores_rng(y: Labels, rate: float, rng: np.random.Generator) -> Indices:
    return np.flatnonzero((y == 1) | (np.random.rand(len(y)) < rate))


@mistake(
    "downsample_negatives",
    "Some negatives are more likely to be kept than others. Use rng to give each the same"
    " probability.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def keeps_fixed_negatives(y: Labels, rate: float, rng: np.random.Generator) -> Indices:
    return np.flatnonzero((y == 1) | (np.cumsum(y == 0) <= rate * np.sum(y == 0)))


@mistake("recalibrate", "This increases p. But removing negatives has already made p too high.")
def corrects_the_wrong_way(p: Vector, rate: float) -> Vector:
    return p / (p + (1 - p) * rate)


@mistake("recalibrate", "The rate multiplies the odds, p/(1 − p), not the probability itself.")
def scales_the_probability(p: Vector, rate: float) -> Vector:
    return p * rate


@mistake("recalibrate", "Only p is divided by the rate. All of 1 − p should be divided by it.")
def misplaces_a_bracket(p: Vector, rate: float) -> Vector:
    return p / (p + 1 - p / rate)


@mistake(
    "sparse_predict", "The intercept, theta[0], is missing from the score.", concept="the intercept"
)
def omits_the_intercept(rows: list[Row], theta: Vector) -> Vector:
    return 1 / (1 + np.exp(-np.array([theta[i] @ v for i, v in rows])))


@mistake("sparse_predict", "Every value is assumed to be 1. That is true only for one-hot rows.")
def ignores_the_values(rows: list[Row], theta: Vector) -> Vector:
    return 1 / (1 + np.exp(-np.array([theta[0] + theta[i].sum() for i, _ in rows])))


@mistake(
    "sparse_predict",
    "The indices are reduced by one. Index j refers to theta[j], with no shift.",
    concept="off by one",
)
def shifts_the_indices(rows: list[Row], theta: Vector) -> Vector:
    return 1 / (1 + np.exp(-np.array([theta[0] + theta[i - 1] @ v for i, v in rows])))


@mistake(
    "sparse_predict",
    "These are the scores. The sigmoid turns them into probabilities.",
    concept="score or probability",
)
def returns_the_scores(rows: list[Row], theta: Vector) -> Vector:
    return np.array([theta[0] + theta[i] @ v for i, v in rows])


@mistake(
    "sparse_predict",
    "An exponential overflows at large scores, and ∞/∞ is NaN.",
    concept="overflow and underflow",
)
def overflows(rows: list[Row], theta: Vector) -> Vector:
    odds = np.exp(np.array([theta[0] + theta[i] @ v for i, v in rows]))
    return odds / (1 + odds)


@mistake(
    "sparse_sgd_epoch",
    "Every weight decays at each step. Only the weights of the row's features should decay.",
)
def decays_every_weight(
    rows: list[Row], y: Labels, theta: Vector, lr: float, lam: float, order: Indices
) -> Vector:
    theta = theta.astype(float)
    for i in order:
        indices, values = rows[i]
        error = y[i] - 1 / (1 + np.exp(-theta[0] - theta[indices] @ values))
        theta[1:] *= 1 - lam * lr
        theta[indices] += lr * error * values
        theta[0] += lr * error
    return theta


@mistake(
    "sparse_sgd_epoch",
    "The intercept also decays. It should not be penalised.",
    concept="the intercept",
)
def decays_the_intercept(
    rows: list[Row], y: Labels, theta: Vector, lr: float, lam: float, order: Indices
) -> Vector:
    theta = theta.astype(float)
    for i in order:
        indices, values = np.append(0, rows[i][0]), np.append(1, rows[i][1])
        error = y[i] - 1 / (1 + np.exp(-theta[indices] @ values))
        theta[indices] = (1 - lam * lr) * theta[indices] + lr * error * values
    return theta


@mistake(
    "sparse_sgd_epoch",
    "The intercept never changes. It should be updated for every row.",
    concept="the intercept",
)
def freezes_the_intercept(
    rows: list[Row], y: Labels, theta: Vector, lr: float, lam: float, order: Indices
) -> Vector:
    theta = theta.astype(float)
    for i in order:
        indices, values = rows[i]
        error = y[i] - 1 / (1 + np.exp(-theta[0] - theta[indices] @ values))
        theta[indices] = (1 - lam * lr) * theta[indices] + lr * error * values
    return theta


@mistake(
    "sparse_sgd_epoch",
    "The decay is applied after the gradient step, so it also shrinks the step. Apply it to the"
    " old weight.",
)
def decays_the_step(
    rows: list[Row], y: Labels, theta: Vector, lr: float, lam: float, order: Indices
) -> Vector:
    theta = theta.astype(float)
    for i in order:
        indices, values = rows[i]
        error = y[i] - 1 / (1 + np.exp(-theta[0] - theta[indices] @ values))
        theta[indices] = (1 - lam * lr) * (theta[indices] + lr * error * values)
        theta[0] += lr * error
    return theta


@mistake(
    "sparse_sgd_epoch",
    "Something in each step costs as much as all of theta, such as a copy or a dense row.",
    exhausts="test_sparse_epoch_at_scale",
    concept="time and memory",
)
def copies_at_each_step(
    rows: list[Row], y: Labels, theta: Vector, lr: float, lam: float, order: Indices
) -> Vector:
    for i in order:
        indices, values = rows[i]
        theta = theta.astype(float)
        error = y[i] - 1 / (1 + np.exp(-theta[0] - theta[indices] @ values))
        theta[indices] = (1 - lam * lr) * theta[indices] + lr * error * values
        theta[0] += lr * error
    return theta


@mistake(
    "log_loss",
    "Your result is the sum over the examples. The loss is their mean.",
    concept="sum or mean",
)
def sums_the_loss(y: Labels, p: Vector) -> float:
    p = np.clip(p, 1e-15, 1 - 1e-15)
    return float(-np.sum(y * np.log(p) + (1 - y) * np.log(1 - p)))


@mistake(
    "log_loss",
    "A probability of 0 or 1 leads to log 0. Clip it first.",
    concept="zero in a division or a log",
)
def never_clips(y: Labels, p: Vector) -> float:
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


@mistake(
    "log_loss",
    "Only the low end is clipped. At p = 1, log(1 − p) is also log 0.",
    concept="zero in a division or a log",
)
def clips_one_end(y: Labels, p: Vector) -> float:
    p = np.maximum(p, 1e-15)
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


@mistake(
    "log_loss",
    "The clipping bound is not the stated one, so the loss of a completely wrong prediction is"
    " too small.",
    varying=(1e-7, 1e-8, 1e-9, 1e-10, 1e-12),
)
def clips_elsewhere(y: Labels, p: Vector, bound: float = 1e-12) -> float:
    p = np.clip(p, bound, 1 - bound)
    return float(-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)))


@mistake(
    "log_loss",
    "The examples with y = 0 add nothing to the loss. Their term is missing.",
    concept="forgetting the negatives",
)
def counts_only_the_clicks(y: Labels, p: Vector) -> object:
    return -np.mean(y * np.log(np.clip(p, 1e-15, 1 - 1e-15)))


@mistake(
    "train_ctr_model",
    "The model ranks worse than random guessing, so it has learned the reverse order. Check the"
    " sign of the step.",
    named_by_test=True,
    concept="sign",
)
def learns_backwards(
    rows: list[Row], y: Labels, n_features: int, rng: np.random.Generator
) -> Vector:
    return -sparse_sgd_epoch(rows, y, np.zeros(n_features + 1), 0.005, 0, rng.permutation(len(y)))


@mistake(
    "train_ctr_model",
    "The model ranks about as well as random guessing. Do you return the trained weights, each"
    " at its own index, with the intercept first?",
    named_by_test=True,
)
def learns_no_ranking(
    rows: list[Row], y: Labels, n_features: int, rng: np.random.Generator
) -> Vector:
    theta = np.zeros(n_features + 1)
    sparse_sgd_epoch(rows, y, theta, 0.005, 0, rng.permutation(len(y)))
    return theta


@mistake(
    "train_ctr_model",
    "The model ranks well, but its probabilities are inaccurate. Possible causes are large"
    " final steps, unshuffled rows, overfitting, and down-sampling without recalibration.",
    named_by_test=True,
)
def poorly_calibrated(
    rows: list[Row], y: Labels, n_features: int, rng: np.random.Generator
) -> Vector:
    return sparse_sgd_epoch(rows, y, np.zeros(n_features + 1), 0.01, 0, np.arange(len(y)))


@mistake(
    "train_ctr_model",
    "Some weights are NaN or infinite. Look for an overflow, a division by a count of 0, or steps"
    " that are too large.",
    named_by_test=True,
)
def diverges(rows: list[Row], y: Labels, n_features: int, rng: np.random.Generator) -> Vector:
    return sparse_sgd_epoch(rows, y, np.zeros(n_features + 1), 1, 5, rng.permutation(len(y)))


@mistake(
    "train_ctr_model",
    "The randomness does not come from rng, so a run cannot be repeated. Use rng's own methods.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def trains_without_rng(
    rows: list[Row], y: Labels, n_features: int, rng: np.random.Generator
) -> Vector:
    order = np.random.permutation(len(y))
    return sparse_sgd_epoch(rows, y, np.zeros(n_features + 1), 0.005, 0, order)
