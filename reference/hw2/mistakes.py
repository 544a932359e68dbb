"""Wrong answers to hw2. Each must work when pasted into the module in its exercise's place."""

from collections.abc import Callable

import numpy as np

from autograder.course.catalogue import mistake

from .gradient_descent import Gradient, Indices, Matrix, Objective, Vector, batch_gradient_descent

_UPHILL = "The steps increase the objective. Check the sign of the update."
_IN_PLACE = "The update is made in place, so it changes the caller's theta. Work on a copy."


@mistake("batch_gradient_descent", _UPHILL, concept="sign")
def ascends(gradient: Gradient, theta0: Vector, lr: float, n_steps: int) -> Matrix:
    path = [theta0]
    for _ in range(n_steps):
        path.append(path[-1] + lr * gradient(path[-1]))
    return np.array(path)


@mistake(
    "batch_gradient_descent",
    "The starting point is missing. A path of n_steps steps has n_steps + 1 points.",
    concept="off by one",
)
def omits_the_start(gradient: Gradient, theta0: Vector, lr: float, n_steps: int) -> Matrix:
    path = [theta0]
    for _ in range(n_steps):
        path.append(path[-1] - lr * gradient(path[-1]))
    return np.array(path[1:])


@mistake(
    "batch_gradient_descent",
    "Every row is the last θ. The list holds the same array many times, and each step changes"
    " that array.",
    concept="changing an array in place",
)
def stores_one_array(gradient: Gradient, theta0: Vector, lr: float, n_steps: int) -> Matrix:
    theta = theta0.astype(float)
    path = [theta]
    for _ in range(n_steps):
        theta -= lr * gradient(theta)
        path.append(theta)
    return np.array(path)


@mistake(
    "batch_gradient_descent",
    "Every step uses the gradient at theta0. Compute the gradient again at each new θ.",
    concept="stale gradient",
)
def reuses_one_gradient(gradient: Gradient, theta0: Vector, lr: float, n_steps: int) -> Matrix:
    return np.array([theta0 - k * lr * gradient(theta0) for k in range(n_steps + 1)])


@mistake(
    "batch_gradient_descent",
    "The path has theta0's dtype, so each step is truncated when theta0 holds integers.",
    concept="integer truncation",
)
def integer_path(gradient: Gradient, theta0: Vector, lr: float, n_steps: int) -> Matrix:
    path = np.tile(theta0, (n_steps + 1, 1))
    for k in range(n_steps):
        path[k + 1] = path[k] - lr * gradient(path[k])
    return path


@mistake("sgd_epoch", _UPHILL, concept="sign")
def sgd_ascends(X: Matrix, y: Vector, theta: Vector, lr: float, order: Indices) -> Vector:
    for i in order:
        theta = theta - lr * (y[i] - X[i] @ theta) * X[i]
    return theta


@mistake("sgd_epoch", "The rows are visited from first to last. Follow `order`.")
def ignores_the_order(X: Matrix, y: Vector, theta: Vector, lr: float, order: Indices) -> Vector:
    for i in range(len(y)):
        theta = theta + lr * (y[i] - X[i] @ theta) * X[i]
    return theta


@mistake(
    "sgd_epoch",
    "All the errors are computed with the first θ. Each step must use the θ from the previous"
    " step.",
    concept="stale gradient",
)
def stale_errors(X: Matrix, y: Vector, theta: Vector, lr: float, order: Indices) -> Vector:
    return theta + lr * X[order].T @ (y - X @ theta)[order]


@mistake(
    "sgd_epoch",
    "The steps are divided by n. A step uses one example, so there is no mean.",
    concept="sum or mean",
)
def sgd_divides_by_n(X: Matrix, y: Vector, theta: Vector, lr: float, order: Indices) -> Vector:
    for i in order:
        theta = theta + lr * (y[i] - X[i] @ theta) * X[i] / len(y)
    return theta


@mistake("sgd_epoch", _IN_PLACE, concept="changing an array in place")
def sgd_in_place(X: Matrix, y: Vector, theta: Vector, lr: float, order: Indices) -> Vector:
    for i in order:
        theta += lr * (y[i] - X[i] @ theta) * X[i]
    return theta


@mistake(
    "sgd_epoch",
    "The error is recomputed for each weight. Update all the weights together, with the same"
    " error.",
)
def updates_one_weight_at_a_time(
    X: Matrix, y: Vector, theta: Vector, lr: float, order: Indices
) -> object:
    theta = theta.astype(float)
    for i in order:
        for j in range(len(theta)):
            theta[j] += lr * (y[i] - X[i] @ theta) * X[i, j]
    return theta


@mistake(
    "make_minibatches",
    "Some examples are in no batch. The remaining examples form a shorter last batch.",
    named_by_test=True,
    concept="uneven batches",
)
def drops_the_last_batch(n: int, batch_size: int, rng: np.random.Generator) -> list[Indices]:
    order = rng.permutation(n)
    return [order[k * batch_size : (k + 1) * batch_size] for k in range(n // batch_size)]


@mistake(
    "make_minibatches",
    "Some examples occur twice. Do not sample with replacement, and do not pad a batch. Shuffle"
    " once, and split the result.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def repeats_examples(n: int, batch_size: int, rng: np.random.Generator) -> list[Indices]:
    order = rng.choice(n, n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]


@mistake(
    "make_minibatches",
    "There is an empty batch. When n is a multiple of batch_size, no examples remain.",
    named_by_test=True,
    concept="uneven batches",
)
def empty_last_batch(n: int, batch_size: int, rng: np.random.Generator) -> list[Indices]:
    order = rng.permutation(n)
    return [order[k * batch_size : (k + 1) * batch_size] for k in range(n // batch_size + 1)]


@mistake(
    "make_minibatches",
    "The sizes are made nearly equal, as np.array_split does. Only the last batch may be shorter.",
    named_by_test=True,
    concept="uneven batches",
)
def evens_out_the_sizes(n: int, batch_size: int, rng: np.random.Generator) -> list[Indices]:
    return np.array_split(rng.permutation(n), -(-n // batch_size))


@mistake(
    "make_minibatches",
    "The randomness does not come from rng, so a run cannot be repeated. Use rng's own methods.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def ignores_rng(n: int, batch_size: int, rng: np.random.Generator) -> list[Indices]:
    order = np.random.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]


@mistake(
    "make_minibatches",
    "The batches are the same for every rng. Shuffle with rng before you split.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def never_reshuffles(n: int, batch_size: int, rng: np.random.Generator) -> list[Indices]:
    return [np.arange(n)[start : start + batch_size] for start in range(0, n, batch_size)]


@mistake(
    "make_minibatches",
    "The shuffle is only partial, so some examples keep their neighbours or their position."
    " Shuffle all n indices before you split.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def shuffles_in_part(n: int, batch_size: int, rng: np.random.Generator) -> list[Indices]:
    batches = [np.arange(n)[start : start + batch_size] for start in range(0, n, batch_size)]
    full = n // batch_size
    return [batches[k] for k in rng.permutation(full)] + batches[full:]


@mistake(
    "minibatch_epoch",
    "Each step uses the sum over its batch. The objective is the mean.",
    concept="sum or mean",
)
def sums_each_batch(
    X: Matrix, y: Vector, theta: Vector, lr: float, batches: list[Indices]
) -> Vector:
    for batch in batches:
        theta = theta + lr * X[batch].T @ (y[batch] - X[batch] @ theta)
    return theta


@mistake("minibatch_epoch", "Each step is divided by n. Divide by the size of its own batch.")
def divides_by_n(X: Matrix, y: Vector, theta: Vector, lr: float, batches: list[Indices]) -> Vector:
    for batch in batches:
        theta = theta + lr * X[batch].T @ (y[batch] - X[batch] @ theta) / len(y)
    return theta


@mistake(
    "minibatch_epoch",
    "Every batch is divided by the size of the first batch. The sizes may differ.",
    concept="uneven batches",
)
def assumes_equal_batches(
    X: Matrix, y: Vector, theta: Vector, lr: float, batches: list[Indices]
) -> Vector:
    for batch in batches:
        theta = theta + lr * X[batch].T @ (y[batch] - X[batch] @ theta) / len(batches[0])
    return theta


@mistake(
    "minibatch_epoch",
    "The steps are half as long as they should be. The ½ cancels the 2.",
    concept="factor of two",
)
def keeps_the_half(
    X: Matrix, y: Vector, theta: Vector, lr: float, batches: list[Indices]
) -> Vector:
    for batch in batches:
        theta = theta + lr * X[batch].T @ (y[batch] - X[batch] @ theta) / (2 * len(batch))
    return theta


@mistake("minibatch_epoch", _IN_PLACE, concept="changing an array in place")
def minibatch_in_place(
    X: Matrix, y: Vector, theta: Vector, lr: float, batches: list[Indices]
) -> Vector:
    for batch in batches:
        theta += lr * X[batch].T @ (y[batch] - X[batch] @ theta) / len(batch)
    return theta


@mistake(
    "combine_gradients",
    "Every shard has the same weight here. Every example should have the same weight.",
    concept="uneven batches",
)
def ignores_the_sizes(gradients: Matrix, sizes: Indices) -> Vector:
    return gradients.mean(axis=0)


@mistake(
    "combine_gradients",
    "This is the sum over all the examples. Return their mean.",
    concept="sum or mean",
)
def never_divides(gradients: Matrix, sizes: Indices) -> Vector:
    return sizes @ gradients


@mistake("combine_gradients", "This divides by the number of shards, not the number of examples.")
def divides_by_the_shards(gradients: Matrix, sizes: Indices) -> Vector:
    return sizes @ gradients / len(sizes)


@mistake(
    "combine_gradients",
    "The sizes are matched with the columns. A shard is a row.",
    concept="wrong axis",
)
def weights_the_columns(gradients: Matrix, sizes: Indices) -> Vector:
    return (gradients * sizes).sum(axis=0) / sizes.sum()


@mistake(
    "combine_gradients",
    "Each row is treated as its shard's sum. It is the shard's mean.",
    concept="sum or mean",
)
def takes_means_for_sums(gradients: Matrix, sizes: Indices) -> object:
    return gradients.sum(axis=0) / sizes.sum()


@mistake(
    "segment_in_set",
    "This returns True when only one point is inside. All the points must be inside.",
)
def any_point_will_do(
    contains: Callable[[Vector], bool], a: Vector, b: Vector, n_points: int
) -> bool:
    return any(contains(point) for point in np.linspace(a, b, n_points))


@mistake(
    "segment_in_set",
    "The points do not reach b. n_points points have n_points − 1 intervals between them.",
    concept="off by one",
)
def stops_short(contains: Callable[[Vector], bool], a: Vector, b: Vector, n_points: int) -> bool:
    return all(contains(a + k / n_points * (b - a)) for k in range(n_points))


@mistake("segment_in_set", "The two end points are not tested. They must be tested too.")
def skips_the_ends(contains: Callable[[Vector], bool], a: Vector, b: Vector, n_points: int) -> bool:
    return all(contains(point) for point in np.linspace(a, b, n_points)[1:-1])


@mistake("segment_in_set", "Only the end points are tested. The set may have a hole between them.")
def tries_only_the_ends(
    contains: Callable[[Vector], bool], a: Vector, b: Vector, n_points: int
) -> bool:
    return contains(a) and contains(b)


@mistake(
    "convexity_gap",
    "The sign is reversed. The gap is the chord's height minus the function's value.",
    concept="sign",
)
def negated_gap(f: Objective, a: Vector, b: Vector, t: float) -> float:
    return f(t * a + (1 - t) * b) - t * f(a) - (1 - t) * f(b)


@mistake(
    "convexity_gap", "The weights are swapped. t is the weight of a, and 1 − t is the weight of b."
)
def swaps_the_weights(f: Objective, a: Vector, b: Vector, t: float) -> float:
    return (1 - t) * f(a) + t * f(b) - f((1 - t) * a + t * b)


@mistake("convexity_gap", "Inside f, t is the weight of b. But in the chord, t is the weight of a.")
def mismatched_weights(f: Objective, a: Vector, b: Vector, t: float) -> float:
    return t * f(a) + (1 - t) * f(b) - f(a + t * (b - a))


@mistake("convexity_gap", "Keep the sign. A negative gap shows that f is not convex.")
def absolute_gap(f: Objective, a: Vector, b: Vector, t: float) -> float:
    return abs(t * f(a) + (1 - t) * f(b) - f(t * a + (1 - t) * b))


@mistake(
    "max_stable_learning_rate",
    "This is the limit for a sum. J is a mean, so divide by n.",
    concept="sum or mean",
)
def rate_for_the_sum(X: Matrix) -> float:
    return float(2 / np.linalg.eigvalsh(X.T @ X).max())


@mistake(
    "max_stable_learning_rate",
    "This is half the limit. Steps can go past the minimum and still converge.",
    concept="factor of two",
)
def half_the_rate(X: Matrix) -> float:
    return float(1 / np.linalg.eigvalsh(X.T @ X / len(X)).max())


@mistake(
    "max_stable_learning_rate",
    "This uses the smallest eigenvalue. The steepest direction sets the limit.",
)
def smallest_eigenvalue(X: Matrix) -> float:
    return float(2 / np.linalg.eigvalsh(X.T @ X / len(X))[0])


@mistake("max_stable_learning_rate", "This uses the largest entry, which is not an eigenvalue.")
def largest_entry(X: Matrix) -> float:
    return float(2 / (X.T @ X / len(X)).max())


@mistake(
    "max_stable_learning_rate",
    "This uses the covariance. The Hessian of J is XᵀX/n, in which nothing is centred.",
)
def centres_the_columns(X: Matrix) -> object:
    centred = X - X.mean(axis=0)
    return 2 / np.linalg.eigvalsh(centred.T @ centred / len(X)).max()


@mistake(
    "max_stable_learning_rate",
    "This uses the sum of the eigenvalues. Only the largest one sets the limit.",
)
def uses_the_trace(X: Matrix) -> object:
    return 2 * len(X) / np.sum(X**2)


@mistake(
    "best_of_restarts",
    "This is the end point with the highest f. Return the one with the lowest f.",
)
def picks_the_worst(
    f: Objective, gradient: Gradient, starts: Matrix, lr: float, n_steps: int
) -> Vector:
    return max((batch_gradient_descent(gradient, s, lr, n_steps)[-1] for s in starts), key=f)


@mistake(
    "best_of_restarts",
    "The run is chosen by its starting point. A run that starts higher may end lower.",
)
def judges_the_starts(
    f: Objective, gradient: Gradient, starts: Matrix, lr: float, n_steps: int
) -> Vector:
    return batch_gradient_descent(gradient, min(starts, key=f), lr, n_steps)[-1]


@mistake("best_of_restarts", "This is the lowest value of f. Return the point that has it.")
def returns_the_value(
    f: Objective, gradient: Gradient, starts: Matrix, lr: float, n_steps: int
) -> object:
    return min(f(batch_gradient_descent(gradient, s, lr, n_steps)[-1]) for s in starts)


@mistake("best_of_restarts", "This is where the best run started. Return where it ended.")
def returns_the_start(
    f: Objective, gradient: Gradient, starts: Matrix, lr: float, n_steps: int
) -> Vector:
    return min(starts, key=lambda s: f(batch_gradient_descent(gradient, s, lr, n_steps)[-1]))
