"""Wrong answers to hw1. Each must work when pasted into the module in its exercise's place."""

from collections.abc import Callable

import numpy as np

from autograder.course.catalogue import mistake

from .linear_regression import Matrix, Vector, predict

_BROADCAST = (
    "An (n, 1) array and an (n,) array broadcast to n × n differences. Keep both arrays (n,)."
)


@mistake(
    "add_intercept",
    "The ones are in the last column. θ₀ is the intercept, so they go first.",
    concept="the intercept",
)
def ones_last(X: Matrix) -> Matrix:
    return np.column_stack([X, np.ones(len(X))])


@mistake(
    "add_intercept",
    "This adds a row, which is a new example. The intercept is a feature.",
    concept="wrong axis",
)
def adds_a_row(X: Matrix) -> Matrix:
    return np.vstack([np.ones(X.shape[1]), X])


@mistake(
    "add_intercept",
    "The new column is zeros, so its coefficient has no effect.",
    concept="the intercept",
)
def adds_zeros(X: Matrix) -> Matrix:
    return np.column_stack([np.zeros(len(X)), X])


@mistake(
    "add_intercept",
    "The ones replace the first feature. Every column of X must stay.",
    concept="the intercept",
)
def overwrites_the_first_column(X: Matrix) -> Matrix:
    return np.column_stack([np.ones(len(X)), X[:, 1:]])


@mistake(
    "standardize",
    "The statistics come from X. New data must be scaled in the same way as X_train.",
    concept="held-out data",
)
def uses_the_statistics_of_x(X_train: Matrix, X: Matrix) -> Matrix:
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) == 0, 1, X.std(axis=0))


@mistake(
    "standardize",
    "This is the sample standard deviation, which divides by n − 1. The population one divides"
    " by n.",
)
def sample_deviation(X_train: Matrix, X: Matrix) -> Matrix:
    scale = np.where(np.ptp(X_train, axis=0) == 0, 1, X_train.std(axis=0, ddof=1))
    return (X - X_train.mean(axis=0)) / scale


@mistake(
    "standardize",
    "One mean and one standard deviation are used for the whole matrix. Each column needs its own.",
    concept="wrong axis",
)
def pools_the_columns(X_train: Matrix, X: Matrix) -> Matrix:
    return (X - X_train.mean()) / X_train.std()


@mistake(
    "standardize",
    "This divides by the variance. The standard deviation is its square root.",
    concept="squared or not",
)
def divides_by_the_variance(X_train: Matrix, X: Matrix) -> Matrix:
    scale = np.where(np.ptp(X_train, axis=0) == 0, 1, X_train.var(axis=0))
    return (X - X_train.mean(axis=0)) / scale


@mistake(
    "standardize",
    "A constant column is divided by its standard deviation, which is 0. Only centre it.",
    concept="zero in a division or a log",
)
def divides_by_zero(X_train: Matrix, X: Matrix) -> Matrix:
    return (X - X_train.mean(axis=0)) / X_train.std(axis=0)


@mistake(
    "standardize",
    "Because of rounding, a constant column can have a standard deviation near 1e-17. Check"
    " whether its entries are equal, not whether the standard deviation is 0.",
    concept="zero in a division or a log",
)
def trusts_a_zero_deviation(X_train: Matrix, X: Matrix) -> Matrix:
    deviation = X_train.std(axis=0)
    return (X - X_train.mean(axis=0)) / np.where(deviation == 0, 1, deviation)


@mistake(
    "standardize", "A column of very small values is treated as constant. Compare its entries."
)
def small_counts_as_constant(X_train: Matrix, X: Matrix) -> Matrix:
    deviation = X_train.std(axis=0)
    return (X - X_train.mean(axis=0)) / np.where(deviation < 1e-12, 1, deviation)


@mistake(
    "standardize",
    "A column that is constant in X_train becomes all 0. New values in it must still be centred.",
)
def zeroes_a_constant_column(X_train: Matrix, X: Matrix) -> object:
    result = (X - X_train.mean(axis=0)) / X_train.std(axis=0)
    return np.where(np.ptp(X_train, axis=0) == 0, 0, result)


@mistake(
    "predict",
    "* multiplies entry by entry. Each row's products must also be added up.",
    concept="entrywise or matrix operation",
)
def multiplies_entrywise(X: Matrix, theta: Vector) -> Vector:
    return X * theta


@mistake(
    "predict",
    "The result is a column, (n, 1). It must be one-dimensional, (n,).",
    concept="shapes and broadcasting",
)
def predicts_a_column(X: Matrix, theta: Vector) -> Vector:
    return X @ theta.reshape(-1, 1)


@mistake(
    "predict", "θ is combined with the columns of X. An example is a row.", concept="wrong axis"
)
def combines_the_columns(X: Matrix, theta: Vector) -> Vector:
    return theta @ X


@mistake(
    "predict",
    "With one example, np.squeeze gives a single number. The shape must be (1,).",
    concept="shapes and broadcasting",
)
def squeezes_one_example(X: Matrix, theta: Vector) -> Vector:
    return np.squeeze(X @ theta)


@mistake(
    "predict",
    "θ₀ is added separately. It must multiply the first column, like any other weight.",
    concept="the intercept",
)
def treats_theta_0_as_an_intercept(X: Matrix, theta: Vector) -> object:
    return theta[0] + X[:, 1:] @ theta[1:]


@mistake(
    "squared_loss",
    "The ½ is missing. It is there to cancel the 2 in the derivative.",
    concept="factor of two",
)
def loss_without_the_half(y: Vector, y_pred: Vector) -> Vector:
    return (y - y_pred) ** 2


@mistake(
    "squared_loss",
    "This is the mean loss. Return one loss for each example.",
    shared_hint="Return one loss for each example.",
    concept="sum or mean",
)
def averages_the_losses(y: Vector, y_pred: Vector) -> object:
    return np.mean((y - y_pred) ** 2) / 2


@mistake(
    "squared_loss",
    "This is the total loss. Return one loss for each example.",
    shared_hint="Return one loss for each example.",
    concept="sum or mean",
)
def sums_the_losses(y: Vector, y_pred: Vector) -> object:
    return np.sum((y - y_pred) ** 2) / 2


@mistake(
    "squared_loss",
    "The ½ is squared too. Square the error first, then halve it.",
    concept="factor of two",
)
def squares_the_half(y: Vector, y_pred: Vector) -> Vector:
    return ((y - y_pred) / 2) ** 2


@mistake(
    "squared_loss",
    "Each loss is divided by n. The mean is taken later, in J.",
    concept="sum or mean",
)
def divides_each_loss_by_n(y: Vector, y_pred: Vector) -> object:
    return (y - y_pred) ** 2 / (2 * len(y))


@mistake(
    "mse_objective",
    "Your result is the sum over the examples. J is their mean.",
    concept="sum or mean",
)
def sums_the_objective(X: Matrix, y: Vector, theta: Vector) -> float:
    return float(np.sum((y - predict(X, theta)) ** 2) / 2)


@mistake(
    "mse_objective",
    "This is the plain mean squared error. J is half of it.",
    concept="factor of two",
)
def objective_without_the_half(X: Matrix, y: Vector, theta: Vector) -> float:
    return float(np.mean((y - predict(X, theta)) ** 2))


@mistake(
    "mse_objective",
    "The ½ is applied twice. Each example's loss has it already.",
    concept="factor of two",
)
def halves_twice(X: Matrix, y: Vector, theta: Vector) -> float:
    return float(np.mean((y - predict(X, theta)) ** 2) / 4)


@mistake(
    "mse_objective", "This multiplies by n: 1/2*n is n/2. Put the whole denominator in brackets."
)
def multiplies_by_n(X: Matrix, y: Vector, theta: Vector) -> float:
    return float(1 / 2 * len(y) * np.sum((y - predict(X, theta)) ** 2))


@mistake("mse_objective", _BROADCAST, concept="shapes and broadcasting")
def broadcasts_the_residuals(X: Matrix, y: Vector, theta: Vector) -> float:
    return float(np.mean((y - X @ theta.reshape(-1, 1)) ** 2) / 2)


@mistake(
    "mse_objective",
    "The mean of the residuals is subtracted first, as np.var does. An offset that all"
    " predictions share is an error too.",
)
def variance_of_the_residuals(X: Matrix, y: Vector, theta: Vector) -> object:
    return np.var(y - X @ theta) / 2


@mistake(
    "mse_gradient",
    "Your result is the sum over the examples. J is their mean.",
    concept="sum or mean",
)
def sums_the_gradient(X: Matrix, y: Vector, theta: Vector) -> Vector:
    return X.T @ (predict(X, theta) - y)


@mistake(
    "mse_gradient",
    "The sign is reversed. The derivative of y − θᵀx has a minus sign.",
    concept="sign",
)
def negated_gradient(X: Matrix, y: Vector, theta: Vector) -> Vector:
    return X.T @ (y - predict(X, theta)) / len(y)


@mistake(
    "mse_gradient",
    "The result is twice the correct value. The 2 from the square cancels J's ½.",
    shared_hint="The 2 from the square cancels J's ½.",
    concept="factor of two",
)
def keeps_the_two(X: Matrix, y: Vector, theta: Vector) -> Vector:
    return 2 * X.T @ (predict(X, theta) - y) / len(y)


@mistake(
    "mse_gradient",
    "The result is half the correct value. The 2 from the square cancels J's ½.",
    shared_hint="The 2 from the square cancels J's ½.",
    concept="factor of two",
)
def keeps_the_half(X: Matrix, y: Vector, theta: Vector) -> Vector:
    return X.T @ (predict(X, theta) - y) / (2 * len(y))


@mistake(
    "mse_gradient",
    "Each entry combines the residuals with a column of X, not with a row.",
    concept="wrong axis",
)
def forgets_the_transpose(X: Matrix, y: Vector, theta: Vector) -> Vector:
    return X @ (predict(X, theta) - y) / len(y)


@mistake(
    "mse_gradient",
    "The result has theta's dtype, so it is truncated when theta holds integers.",
    concept="integer truncation",
)
def integer_gradient(X: Matrix, y: Vector, theta: Vector) -> Vector:
    gradient = np.zeros_like(theta)
    gradient[:] = X.T @ (predict(X, theta) - y) / len(y)
    return gradient


@mistake(
    "mse_gradient",
    "This multiplies the mean error by the mean feature. Multiply each error by the features of"
    " its own example.",
)
def multiplies_the_means(X: Matrix, y: Vector, theta: Vector) -> object:
    return np.mean(X @ theta - y) * X.mean(axis=0)


@mistake(
    "numerical_gradient",
    "This is a forward difference. A central difference steps in both directions.",
)
def forward_difference(f: Callable[[Vector], float], theta: Vector, eps: float = 1e-6) -> Vector:
    return np.array([(f(theta + step) - f(theta)) / eps for step in eps * np.eye(len(theta))])


@mistake(
    "numerical_gradient",
    "The result is twice the correct value. How far apart are the two points?",
    concept="factor of two",
)
def divides_by_one_step(f: Callable[[Vector], float], theta: Vector, eps: float = 1e-6) -> Vector:
    steps = eps * np.eye(len(theta))
    return np.array([(f(theta + step) - f(theta - step)) / eps for step in steps])


@mistake(
    "numerical_gradient",
    "All entries change at the same time. A partial derivative changes only one.",
)
def moves_every_entry(f: Callable[[Vector], float], theta: Vector, eps: float = 1e-6) -> Vector:
    return np.full(len(theta), (f(theta + eps) - f(theta - eps)) / (2 * eps))


@mistake("numerical_gradient", "The step is always tiny. Use the eps that is passed in.")
def ignores_eps(f: Callable[[Vector], float], theta: Vector, eps: float = 1e-6) -> Vector:
    steps = 1e-6 * np.eye(len(theta))
    return np.array([(f(theta + step) - f(theta - step)) / 2e-6 for step in steps])


@mistake(
    "numerical_gradient",
    "A copy of an integer theta cannot hold theta + eps. Use floats.",
    concept="integer truncation",
)
def steps_in_integers(f: Callable[[Vector], float], theta: Vector, eps: float = 1e-6) -> Vector:
    gradient = np.zeros(len(theta))
    for j in range(len(theta)):
        above, below = theta.copy(), theta.copy()
        above[j], below[j] = theta[j] + eps, theta[j] - eps
        gradient[j] = (f(above) - f(below)) / (2 * eps)
    return gradient


@mistake(
    "numerical_gradient",
    "The two points are eps apart. Each point should be eps away from theta.",
    concept="factor of two",
)
def steps_half_way(f: Callable[[Vector], float], theta: Vector, eps: float = 1e-6) -> object:
    steps = eps / 2 * np.eye(len(theta))
    return [(f(theta + step) - f(theta - step)) / eps for step in steps]
