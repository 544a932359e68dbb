"""A right answer that works on all the rows at once, and trains in full batches."""

import re

import numpy as np


def flatten(rows):
    owners = np.repeat(np.arange(len(rows)), [len(indices) for indices, _ in rows])
    return owners, *(np.concatenate(part) for part in zip(*rows, strict=True))


def build_vocabulary(records):
    pairs = sorted(set().union(*(record.items() for record in records)), reverse=True)
    return dict(zip(pairs, np.arange(len(pairs), 0, -1), strict=True))


def encode(record, vocabulary):
    indices = np.unique([vocabulary.get(pair, 0) for pair in record.items()])
    return indices[indices > 0], np.ones_like(indices[indices > 0])


def parse_libsvm_line(line):
    numbers = np.array(re.findall(r"[^\s:]+", re.sub("#.*", "", line)), dtype=float)
    order = np.argsort(numbers[1::2])
    return np.int64(numbers[0] > 0), numbers[1::2][order].astype(int), numbers[2::2][order]


def format_libsvm_line(label, indices, values):
    texts = [np.format_float_positional(value, trim="-") for value in values]
    return str(label) + "".join(map(" {}:{}".format, indices, texts))


def split_by_time(timestamps):
    n = timestamps.size
    return np.array_split(np.lexsort((np.arange(n), timestamps)), np.array([8, 9]) * n // 10)


def downsample_negatives(y, rate, rng):
    negatives = np.where(y == 0)[0]
    chosen = rng.choice(negatives, int(rate * len(negatives)), replace=False)
    return np.union1d(np.where(y == 1)[0], chosen)


def recalibrate(p, rate):
    return 1 / (1 + (1 - p) / p / rate)


def sparse_predict(rows, theta):
    owners, indices, values = flatten(rows)
    return 1 / (1 + np.exp(-theta[0] - np.bincount(owners, theta[indices] * values, len(rows))))


def sparse_sgd_epoch(rows, y, theta, lr, lam, order):
    theta = theta + 0.0
    for i in order:
        step = lr * (y[i] - sparse_predict([rows[i]], theta)[0])
        theta[rows[i][0]] *= 1 - lr * lam
        np.add.at(theta, rows[i][0], step * rows[i][1])
        theta[0] += step
    return theta


def log_loss(y, p):
    clipped = np.minimum(np.maximum(p, 1e-15), 1 - 1e-15)
    return -np.where(y == 1, np.log(clipped), np.log1p(-clipped)).mean()


def train_ctr_model(rows, y, n_features, rng):
    owners, indices, values = flatten(rows)
    theta = np.zeros(n_features + 1)
    for _ in range(300):
        scores = theta[0] + np.bincount(owners, theta[indices] * values, len(y))
        errors = (y - 1 / (1 + np.exp(-scores))) / len(y)
        theta += np.bincount(indices, errors[owners] * values, len(theta)) - 1e-4 * theta
        theta[0] += errors.sum()
    return theta
