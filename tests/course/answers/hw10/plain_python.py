"""A right answer with loops and lists, which pairs each feature with the sum of those before it."""

from math import exp, tanh


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def sigmoid(z):
    return 1 / (1 + exp(-z)) if z >= 0 else exp(z) / (1 + exp(z))


def cross_features(X):
    d = len(X[0])
    return [[x[i] * x[j] for i in range(d) for j in range(i + 1, d)] for x in X]


def fm_score(X, w0, w, V):
    scores = []
    for x in X:
        score = w0 + dot(x, w)
        for f in range(V.shape[1]):
            before = 0.0
            for i in range(len(x)):
                term = V[i, f] * x[i]
                score += term * before
                before += term
        scores.append(score)
    return scores


def fm_gradients(X, y, w0, w, V):
    e = [(sigmoid(s) - t) / len(y) for s, t in zip(fm_score(X, w0, w, V), y, strict=True)]
    for_V = [
        [dot(e, [x[i] * (dot(x, column) - x[i] * column[i]) for x in X]) for column in V.T]
        for i in range(len(w))
    ]
    return [sum(e), [dot(e, column) for column in X.T], for_V]


def network_score(X, W1, b1, w2, b2):
    return [b2 + sum(w2[u] * tanh(dot(x, W1[:, u]) + b1[u]) for u in range(len(b1))) for x in X]


def network_gradients(X, y, W1, b1, w2, b2):
    scores = network_score(X, W1, b1, w2, b2)
    e = [(sigmoid(s) - t) / len(y) for s, t in zip(scores, y, strict=True)]
    units = [[tanh(dot(x, W1[:, u]) + b1[u]) for x in X] for u in range(len(b1))]
    back = [
        [slope * weight * (1 - h) * (1 + h) for slope, h in zip(e, unit, strict=True)]
        for unit, weight in zip(units, w2, strict=True)
    ]
    for_W1 = [[dot(column, each) for each in back] for column in X.T]
    return for_W1, [sum(each) for each in back], [dot(e, unit) for unit in units], sum(e)
