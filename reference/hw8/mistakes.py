"""Wrong answers to hw8. Each must work when pasted into the module in its exercise's place."""

import numpy as np

from autograder.course.catalogue import mistake

from .regularization import (
    Error,
    Fit,
    Indices,
    Labels,
    Matrix,
    Vector,
    l2_gradient,
    log_likelihood,
    soft_threshold,
)

_ZERO_ONE = "This is the formula for labels 0 and 1. Here the labels are −1 and +1."
_UNDERFLOW = (
    "For a confident wrong prediction, σ rounds to 0, and its log is −∞. Compute the result"
    " directly from the score."
)
_SPARED = "The first coefficient is not penalised. Here the penalty applies to every coefficient."


@mistake(
    "log_likelihood",
    "Your result is the mean over the examples. ℓ is their sum.",
    concept="sum or mean",
)
def averages_the_likelihood(X: Matrix, y: Labels, w: Vector) -> float:
    return float(-np.mean(np.logaddexp(0, -y * (X @ w))))


@mistake(
    "log_likelihood",
    "This is the loss. The log-likelihood is the negative of the loss, and is never above 0.",
    concept="sign",
)
def returns_the_loss(X: Matrix, y: Labels, w: Vector) -> float:
    return float(np.sum(np.logaddexp(0, -y * (X @ w))))


@mistake("log_likelihood", _ZERO_ONE, concept="coding of labels")
def likelihood_for_zero_one(X: Matrix, y: Labels, w: Vector) -> float:
    return float(np.sum(y * (X @ w) - np.logaddexp(0, X @ w)))


@mistake("log_likelihood", _UNDERFLOW, concept="overflow and underflow")
def takes_log_of_sigmoid(X: Matrix, y: Labels, w: Vector) -> float:
    return float(np.sum(np.log(1 / (1 + np.exp(-y * (X @ w))))))


@mistake(
    "log_likelihood",
    "The label multiplies the logarithm. It should multiply the score, inside the sigmoid.",
)
def label_outside_the_sigmoid(X: Matrix, y: Labels, w: Vector) -> object:
    return -np.sum(y * np.logaddexp(0, -X @ w))


@mistake(
    "l2_objective",
    "The penalty is added. This objective is maximised, so subtract the penalty.",
    concept="sign",
)
def rewards_large_weights(X: Matrix, y: Labels, w: Vector, lam: float) -> float:
    return log_likelihood(X, y, w) + lam * float(w @ w)


@mistake(
    "l2_objective",
    "The penalty is multiplied by ½, as in ridge regression. Here it is λ‖w‖².",
    concept="factor of two",
)
def halves_the_penalty(X: Matrix, y: Labels, w: Vector, lam: float) -> float:
    return log_likelihood(X, y, w) - lam / 2 * float(w @ w)


@mistake(
    "l2_objective",
    "The penalty uses the norm of w. It should use the norm's square.",
    concept="squared or not",
)
def unsquared_norm(X: Matrix, y: Labels, w: Vector, lam: float) -> float:
    return log_likelihood(X, y, w) - lam * float(np.linalg.norm(w))


@mistake("l2_objective", _SPARED, concept="the intercept")
def objective_spares_the_first(X: Matrix, y: Labels, w: Vector, lam: float) -> float:
    return log_likelihood(X, y, w) - lam * float(w[1:] @ w[1:])


@mistake(
    "l2_objective",
    "The penalty is counted once for each example. Count it only once, outside the sum.",
    concept="sum or mean",
)
def penalises_each_example(X: Matrix, y: Labels, w: Vector, lam: float) -> object:
    return log_likelihood(X, y, w) - len(y) * lam * w @ w


@mistake(
    "l2_gradient",
    "The penalty's gradient is missing a factor of 2. This penalty has no ½ that cancels it.",
    concept="factor of two",
)
def loses_the_two(X: Matrix, y: Labels, w: Vector, lam: float) -> Vector:
    return X.T @ (y / (1 + np.exp(y * (X @ w)))) - lam * w


@mistake("l2_gradient", _ZERO_ONE, concept="coding of labels")
def gradient_for_zero_one(X: Matrix, y: Labels, w: Vector, lam: float) -> Vector:
    return X.T @ (y - 1 / (1 + np.exp(-X @ w))) - 2 * lam * w


@mistake(
    "l2_gradient",
    "Each example is weighted by the probability of its true label. Use the probability of the"
    " wrong label.",
)
def weights_by_the_hits(X: Matrix, y: Labels, w: Vector, lam: float) -> Vector:
    return X.T @ (y / (1 + np.exp(-y * (X @ w)))) - 2 * lam * w


@mistake(
    "l2_gradient", "This is the mean over the examples. ℓ is their sum.", concept="sum or mean"
)
def averages_the_gradient(X: Matrix, y: Labels, w: Vector, lam: float) -> Vector:
    return X.T @ (y / (1 + np.exp(y * (X @ w)))) / len(y) - 2 * lam * w


@mistake(
    "l2_gradient",
    "An exponential overflows at large scores, and ∞/∞ is NaN.",
    concept="overflow and underflow",
)
def gradient_overflows(X: Matrix, y: Labels, w: Vector, lam: float) -> Vector:
    odds = np.exp(-y * (X @ w))
    return X.T @ (y * odds / (1 + odds)) - 2 * lam * w


@mistake("fit_l2", "The steps decrease the objective. This objective is maximised.", concept="sign")
def descends(X: Matrix, y: Labels, lam: float, lr: float, tol: float, max_steps: int) -> Vector:
    w = np.zeros(X.shape[1])
    for _ in range(max_steps):
        if np.linalg.norm(l2_gradient(X, y, w, lam)) > tol:
            w = w - lr * l2_gradient(X, y, w, lam)
    return w


@mistake(
    "fit_l2",
    "The loop does not stop when it should. Compare the penalised objective's gradient with"
    " tol. The gradient of ℓ alone is not small at the optimum.",
)
def stops_on_the_wrong_gradient(
    X: Matrix, y: Labels, lam: float, lr: float, tol: float, max_steps: int
) -> Vector:
    w = np.zeros(X.shape[1])
    for _ in range(max_steps):
        if np.linalg.norm(l2_gradient(X, y, w, 0)) > tol:
            w = w + lr * l2_gradient(X, y, w, lam)
    return w


@mistake(
    "fit_l2",
    "The loop takes one step too many. Check the gradient before you take the step.",
    concept="off by one",
)
def tests_after_the_step(
    X: Matrix, y: Labels, lam: float, lr: float, tol: float, max_steps: int
) -> Vector:
    w = np.zeros(X.shape[1])
    for _ in range(max_steps):
        gradient = l2_gradient(X, y, w, lam)
        w = w + lr * gradient
        if np.linalg.norm(gradient) <= tol:
            break
    return w


@mistake(
    "fit_l2",
    "tol is compared with the squared norm. Compare it with the norm itself.",
    concept="squared or not",
)
def tests_the_squared_norm(
    X: Matrix, y: Labels, lam: float, lr: float, tol: float, max_steps: int
) -> Vector:
    w = np.zeros(X.shape[1])
    for _ in range(max_steps):
        if np.sum(l2_gradient(X, y, w, lam) ** 2) > tol:
            w = w + lr * l2_gradient(X, y, w, lam)
    return w


@mistake(
    "fit_l2",
    "tol is compared with the step. Compare it with the gradient, before multiplying by lr.",
)
def tests_the_step(
    X: Matrix, y: Labels, lam: float, lr: float, tol: float, max_steps: int
) -> object:
    w = np.zeros(X.shape[1])
    for _ in range(max_steps):
        if np.linalg.norm(step := lr * l2_gradient(X, y, w, lam)) > tol:
            w += step
    return w


@mistake(
    "soft_threshold",
    "This is hard thresholding. The entries that are not set to 0 must also shrink.",
)
def hard_threshold(w: Vector, t: float) -> Vector:
    return np.where(np.abs(w) > t, w, 0)


@mistake("soft_threshold", "Small entries go past 0 and change sign. They must stop at 0.")
def overshoots_zero(w: Vector, t: float) -> Vector:
    return w - t * np.sign(w)


@mistake(
    "soft_threshold", "Negative entries become positive. Keep each entry's sign.", concept="sign"
)
def loses_the_sign(w: Vector, t: float) -> Vector:
    return np.maximum(np.abs(w) - t, 0)


@mistake(
    "soft_threshold",
    "The result has the same dtype as w, so an integer w loses the fractional parts.",
    concept="integer truncation",
)
def integer_result(w: Vector, t: float) -> Vector:
    result = np.zeros_like(w)
    result[:] = np.sign(w) * np.maximum(np.abs(w) - t, 0)
    return result


@mistake(
    "fit_l1", "The threshold is λ. It must be multiplied by the learning rate, as the gradient is."
)
def thresholds_by_lambda(X: Matrix, y: Labels, lam: float, lr: float, n_steps: int) -> Vector:
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        w = soft_threshold(w + lr * l2_gradient(X, y, w, 0), lam)
    return w


@mistake("fit_l1", "The step also includes an L2 penalty. Use the gradient of ℓ alone.")
def keeps_the_l2_penalty(X: Matrix, y: Labels, lam: float, lr: float, n_steps: int) -> Vector:
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        w = soft_threshold(w + lr * l2_gradient(X, y, w, lam), lr * lam)
    return w


@mistake(
    "fit_l1",
    "Steps along −λ·sign(w) move back and forth across 0, and do not stop at 0. Use soft"
    " thresholding.",
)
def follows_the_subgradient(X: Matrix, y: Labels, lam: float, lr: float, n_steps: int) -> Vector:
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        w = w + lr * (l2_gradient(X, y, w, 0) - lam * np.sign(w))
    return w


@mistake("fit_l1", "The thresholding is done once, at the end. Do it in every step.")
def thresholds_once(X: Matrix, y: Labels, lam: float, lr: float, n_steps: int) -> object:
    w = np.zeros(X.shape[1])
    for _ in range(n_steps):
        w += lr * l2_gradient(X, y, w, 0)
    return soft_threshold(w, lr * lam)


@mistake(
    "coefficient_path",
    "The result is transposed. It should have one row for each λ.",
    concept="wrong axis",
)
def transposed_path(fit: Fit, X: Matrix, y: Labels, lams: Vector) -> Matrix:
    return np.column_stack([fit(X, y, lam) for lam in lams])


@mistake(
    "coefficient_path", "The values of λ are sorted. The rows must be in the order that is given."
)
def sorts_the_lambdas(fit: Fit, X: Matrix, y: Labels, lams: Vector) -> Matrix:
    return np.array([fit(X, y, lam) for lam in sorted(lams)])


@mistake("coefficient_path", "fit is given each λ's position in lams, not the λ itself.")
def passes_the_position(fit: Fit, X: Matrix, y: Labels, lams: Vector) -> Matrix:
    return np.array([fit(X, y, i) for i in range(len(lams))])


@mistake(
    "uncertain_fraction",
    "This is the number of such rows. Return their fraction of all the rows.",
    concept="sum or mean",
)
def counts_the_rows(X: Matrix, w: Vector, margin: float) -> float:
    return float(np.sum(np.abs(1 / (1 + np.exp(-X @ w)) - 0.5) < margin))


@mistake(
    "uncertain_fraction", "Every probability below 0.5 is counted. A distance is an absolute value."
)
def one_sided(X: Matrix, w: Vector, margin: float) -> float:
    return float(np.mean(1 / (1 + np.exp(-X @ w)) - 0.5 < margin))


@mistake(
    "uncertain_fraction",
    "The margin is applied to the score. Apply it to the probability.",
    concept="score or probability",
)
def margin_on_the_score(X: Matrix, w: Vector, margin: float) -> float:
    return float(np.mean(np.abs(X @ w) < margin))


@mistake(
    "uncertain_fraction",
    "A probability at a distance of exactly `margin` is counted. Count only those that are closer.",
    concept="ties and boundaries",
)
def includes_the_margin(X: Matrix, w: Vector, margin: float) -> float:
    return float(np.mean(np.abs(1 / (1 + np.exp(-X @ w)) - 0.5) <= margin))


@mistake(
    "overfit_models",
    "A true error above the training error is normal. To decide whether a model overfits,"
    " compare it with other models.",
)
def compares_its_own_errors(train_errors: Vector, true_errors: Vector) -> object:
    return true_errors > train_errors


@mistake(
    "overfit_models",
    "One of the comparisons accepts equal errors. Both must be strict inequalities.",
    concept="ties and boundaries",
)
def counts_a_tie(train_errors: Vector, true_errors: Vector) -> object:
    pairs = zip(train_errors, true_errors, strict=True)
    return [np.any((train_errors >= own) & (true_errors < true)) for own, true in pairs]


@mistake(
    "overfit_models",
    "Each model is compared only with the best one. Any other model can show that it overfits.",
)
def compares_with_the_best(train_errors: Vector, true_errors: Vector) -> object:
    best = np.argmin(true_errors)
    return (train_errors < train_errors[best]) & (true_errors > true_errors[best])


@mistake(
    "overfit_models", "The two conditions are met by different models. One model must meet both."
)
def two_different_witnesses(train_errors: Vector, true_errors: Vector) -> object:
    return (train_errors < train_errors.max()) & (true_errors > true_errors.min())


@mistake(
    "k_fold_indices",
    "Some examples are in no fold. When n is not a multiple of k, some folds have one more"
    " example.",
    named_by_test=True,
    concept="uneven batches",
)
def drops_the_remainder(n: int, k: int, rng: np.random.Generator) -> list[Indices]:
    return list(rng.permutation(n)[: n // k * k].reshape(k, -1))


@mistake(
    "k_fold_indices",
    "One fold is too large or too small. Put each remaining example in a different fold.",
    named_by_test=True,
    concept="uneven batches",
)
def uneven_folds(n: int, k: int, rng: np.random.Generator) -> list[Indices]:
    return np.split(rng.permutation(n), n // k * np.arange(1, k))


@mistake(
    "k_fold_indices",
    "Some examples occur twice. Shuffle once, split the result, and return only each fold's own"
    " rows.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def folds_overlap(n: int, k: int, rng: np.random.Generator) -> list[Indices]:
    return [rng.choice(n, n // k, replace=False) for _ in range(k)]


@mistake(
    "k_fold_indices",
    "The randomness does not come from rng, so a run cannot be repeated. Use rng's own methods.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def ignores_rng(n: int, k: int, rng: np.random.Generator) -> list[Indices]:
    return np.array_split(np.random.permutation(n), k)


@mistake(
    "k_fold_indices",
    "The folds are the same for every rng. Shuffle with rng before you split.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def never_reshuffles(n: int, k: int, rng: np.random.Generator) -> list[Indices]:
    return np.array_split(np.arange(n), k)


@mistake(
    "k_fold_indices",
    "The shuffle is incomplete, so some neighbouring examples stay together. Shuffle all n"
    " indices.",
    named_by_test=True,
    concept="shuffling and sampling",
)
def shuffles_in_part(n: int, k: int, rng: np.random.Generator) -> list[Indices]:
    return np.array_split(np.roll(np.arange(n), rng.integers(n)), k)


@mistake(
    "select_lambda",
    "The fold's rows are also used for fitting. Do not fit a model on the rows that evaluate it.",
    concept="held-out data",
)
def fits_to_everything(
    fit: Fit, error: Error, X: Matrix, y: Labels, lams: Vector, folds: list[Indices]
) -> object:
    def mean_error(lam: float) -> float:
        return sum(error(X[f], y[f], fit(X, y, lam)) for f in folds)

    return min(sorted(lams, reverse=True), key=mean_error)


@mistake(
    "select_lambda",
    "On a tie, this chooses the first or the smallest λ. The largest λ gives the simplest model.",
    concept="ties and boundaries",
)
def first_of_a_tie(
    fit: Fit, error: Error, X: Matrix, y: Labels, lams: Vector, folds: list[Indices]
) -> object:
    def mean_error(lam: float) -> float:
        return sum(error(X[f], y[f], fit(np.delete(X, f, 0), np.delete(y, f), lam)) for f in folds)

    return min(lams, key=mean_error)


@mistake(
    "select_lambda",
    "Larger folds have more weight here. Take the unweighted mean of the folds' errors.",
    concept="uneven batches",
)
def weights_the_folds(
    fit: Fit, error: Error, X: Matrix, y: Labels, lams: Vector, folds: list[Indices]
) -> object:
    def mean_error(lam: float) -> float:
        fits = [fit(np.delete(X, f, 0), np.delete(y, f), lam) for f in folds]
        return sum(len(f) * error(X[f], y[f], w) for f, w in zip(folds, fits, strict=True))

    return min(sorted(lams, reverse=True), key=mean_error)


@mistake(
    "select_lambda",
    "The model is fitted only on the other folds. Fit it on every row outside this fold.",
)
def joins_the_other_folds(
    fit: Fit, error: Error, X: Matrix, y: Labels, lams: Vector, folds: list[Indices]
) -> object:
    def mean_error(lam: float) -> float:
        rests = [np.concatenate([other for other in folds if other is not f]) for f in folds]
        pairs = zip(folds, rests, strict=True)
        return sum(error(X[f], y[f], fit(X[rest], y[rest], lam)) for f, rest in pairs)

    return min(sorted(lams, reverse=True), key=mean_error)
