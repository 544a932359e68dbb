"""A right answer with loops and lists, a fixed count of negatives, and AdaGrad."""

import random
from math import ceil, exp, log, sqrt


def sigmoid(z):
    return 1 / (1 + exp(-z)) if z >= 0 else exp(z) / (1 + exp(z))


def score(row, theta):
    return theta[0] + sum(theta[j] * x for j, x in zip(*row, strict=True))


def build_vocabulary(records):
    vocabulary = {}
    for field in sorted({field for record in records for field in record}):
        for value in sorted({record[field] for record in records if field in record}):
            vocabulary[field, value] = len(vocabulary) + 1
    return vocabulary


def encode(record, vocabulary):
    found = [index for (field, value), index in vocabulary.items() if record.get(field) == value]
    return [sorted(found), [1] * len(found)]


def parse_libsvm_line(line):
    words = line.split("#")[0].replace(":", " ").split()
    entries = {int(words[k]): float(words[k + 1]) for k in range(1, len(words), 2)}
    return float(words[0]) > 0, sorted(entries), [entries[index] for index in sorted(entries)]


def format_libsvm_line(label, indices, values):
    texts = [f"{value:.16e}" if value % 1 else f"{value:.0f}" for value in values]
    return f"{label} " + " ".join(f"{i}:{text}" for i, text in zip(indices, texts, strict=True))


def split_by_time(timestamps):
    order = sorted(range(len(timestamps)), key=lambda i: timestamps[i])
    first, second = int(0.8 * len(order)), int(0.9 * len(order))
    return order[:first], order[first:second], order[second:]


def downsample_negatives(y, rate, rng):
    negatives = [i for i, label in enumerate(y) if label == 0]
    chosen = random.Random(int(rng.integers(2**62))).sample(negatives, ceil(rate * len(negatives)))
    return sorted(chosen + [i for i, label in enumerate(y) if label == 1])


def recalibrate(p, rate):
    return [q * rate / (q * rate + (1 - q)) for q in p]


def sparse_predict(rows, theta):
    return [sigmoid(score(row, theta)) for row in rows]


def sparse_sgd_epoch(rows, y, theta, lr, lam, order):
    theta = [float(weight) for weight in theta]
    for i in order:
        error = y[i] - sigmoid(score(rows[i], theta))
        theta[0] += lr * error
        for j, x in zip(*rows[i], strict=True):
            theta[j] += lr * (error * x - lam * theta[j])
    return theta


def log_loss(y, p):
    chances = [q if label else 1 - q for label, q in zip(y, p, strict=True)]
    return -sum(log(min(max(q, 1e-15), 1 - 1e-15)) for q in chances) / len(y)


def train_ctr_model(rows, y, n_features, rng):
    theta, squares = [0.0] * (n_features + 1), [1e-8] * (n_features + 1)
    for _ in range(2):
        for i in rng.permutation(len(y)):
            row = [part.tolist() for part in rows[i]]
            error = int(y[i]) - sigmoid(score(row, theta))
            for j, x in [(0, 1), *zip(*row, strict=True)]:
                squares[j] += (error * x) ** 2
                theta[j] += 0.05 * error * x / sqrt(squares[j])
    return theta
