"""Wrong answers to hw3. Each must work when pasted into the module in its exercise's place."""

import numpy as np

from autograder.course.catalogue import mistake

from .least_squares import Matrix, Vector, normal_equation

_ENTRYWISE = "A power of −1, or 1/A, inverts each entry. That is not the inverse of a matrix."
_FREE_INTERCEPT = (
    "The first coefficient is not penalised. Here the penalty includes every coefficient."
)
_MEAN = "The errors are averaged. This objective sums them."


@mistake("normal_equation", "This solves Xθ = y, which needs a square X. Minimise the error.")
def inverts_x(X: Matrix, y: Vector) -> Vector:
    return np.linalg.solve(X, y)


@mistake("normal_equation", _ENTRYWISE, concept="entrywise or matrix operation")
def inverts_entrywise(X: Matrix, y: Vector) -> Vector:
    return (X.T @ X) ** -1 @ X.T @ y


@mistake(
    "normal_equation",
    "An intercept is added. X already has all the features that are needed.",
    concept="the intercept",
)
def adds_an_intercept(X: Matrix, y: Vector) -> Vector:
    return np.linalg.lstsq(np.column_stack([np.ones(len(X)), X]), y)[0]


@mistake(
    "normal_equation",
    "A small number is added to the diagonal, as in ridge regression. This changes the result"
    " when the values in X are small.",
    varying=(1e-5, 1e-6, 1e-8, 1e-9, 1e-10, 1e-12),
)
def adds_a_small_ridge(X: Matrix, y: Vector, little: float = 1e-8) -> Vector:
    return np.linalg.solve(X.T @ X + little * np.eye(X.shape[1]), X.T @ y)


@mistake(
    "normal_equation",
    "Each column is fitted separately. This ignores the correlation between the columns.",
)
def fits_each_column_alone(X: Matrix, y: Vector) -> object:
    return X.T @ y / np.sum(X**2, axis=0)


@mistake("hat_matrix", "This matrix maps y to θ. H maps y to the fitted values, so it is n × n.")
def stops_at_the_pseudoinverse(X: Matrix) -> Matrix:
    return np.linalg.solve(X.T @ X, X.T)


@mistake(
    "hat_matrix",
    "XXᵀ is the projection only if the columns are orthonormal. The middle factor is missing.",
)
def omits_the_inverse(X: Matrix) -> Matrix:
    return X @ X.T


@mistake("hat_matrix", "This is I − H, which gives the residuals. H gives the fitted values.")
def projects_onto_the_residuals(X: Matrix) -> Matrix:
    return np.eye(len(X)) - X @ np.linalg.solve(X.T @ X, X.T)


@mistake("hat_matrix", _ENTRYWISE, concept="entrywise or matrix operation")
def hat_inverts_entrywise(X: Matrix) -> Matrix:
    return X @ (X.T @ X) ** -1 @ X.T


@mistake(
    "has_collinear_columns",
    "The answer changes with the scale of X, as it does when a determinant is compared with a"
    " fixed bound. Think about the rank.",
)
def small_determinant(X: Matrix) -> bool:
    return bool(abs(np.linalg.det(X.T @ X)) < 1e-10)


@mistake(
    "has_collinear_columns",
    "The answer is wrong when X has fewer rows than columns. Its rank is then always less than d.",
)
def misses_a_wide_matrix(X: Matrix) -> bool:
    return bool(np.linalg.matrix_rank(X) < min(X.shape))


@mistake(
    "has_collinear_columns",
    "This checks whether the rows are dependent. The question is about the columns.",
    concept="wrong axis",
)
def tests_the_rows(X: Matrix) -> bool:
    return bool(np.linalg.matrix_rank(X) < len(X))


@mistake("has_collinear_columns", "The answer is reversed. Full rank means not collinear.")
def reversed_answer(X: Matrix) -> bool:
    return bool(np.linalg.matrix_rank(X) == X.shape[1])


@mistake(
    "has_collinear_columns",
    "This finds only a column that is a multiple of another column. A column may also be a"
    " combination of several.",
)
def compares_pairs_only(X: Matrix) -> bool:
    pairs = zip(*np.triu_indices(X.shape[1], k=1), strict=True)
    return any(np.linalg.matrix_rank(X[:, [i, j]]) < 2 for i, j in pairs)


@mistake("ridge_objective", _MEAN, concept="sum or mean")
def averages_the_errors(X: Matrix, y: Vector, theta: Vector, lam: float) -> float:
    return float(np.mean((y - X @ theta) ** 2) + lam * theta @ theta) / 2


@mistake("ridge_objective", "The ½ is missing from the penalty.", concept="factor of two")
def penalty_without_the_half(X: Matrix, y: Vector, theta: Vector, lam: float) -> float:
    return float(np.sum((y - X @ theta) ** 2) / 2 + lam * theta @ theta)


@mistake(
    "ridge_objective",
    "The penalty uses the norm of θ. It should use the norm's square.",
    concept="squared or not",
)
def unsquared_norm(X: Matrix, y: Vector, theta: Vector, lam: float) -> float:
    return float(np.sum((y - X @ theta) ** 2) + lam * np.linalg.norm(theta)) / 2


@mistake("ridge_objective", _FREE_INTERCEPT, concept="the intercept")
def objective_spares_the_first(X: Matrix, y: Vector, theta: Vector, lam: float) -> float:
    return float(np.sum((y - X @ theta) ** 2) + lam * theta[1:] @ theta[1:]) / 2


@mistake("ridge_gradient", _MEAN, concept="sum or mean")
def averages_the_gradient(X: Matrix, y: Vector, theta: Vector, lam: float) -> Vector:
    return X.T @ (X @ theta - y) / len(y) + lam * theta


@mistake(
    "ridge_gradient",
    "The penalty's term is twice the correct value. Its ½ cancels the 2.",
    concept="factor of two",
)
def doubles_the_penalty(X: Matrix, y: Vector, theta: Vector, lam: float) -> Vector:
    return X.T @ (X @ theta - y) + 2 * lam * theta


@mistake(
    "ridge_gradient",
    "The errors' term has the wrong sign. y − Xθ decreases as Xθ increases.",
    concept="sign",
)
def negates_the_errors(X: Matrix, y: Vector, theta: Vector, lam: float) -> Vector:
    return X.T @ (y - X @ theta) + lam * theta


@mistake("ridge_gradient", "The penalty's term is missing.")
def omits_the_penalty(X: Matrix, y: Vector, theta: Vector, lam: float) -> Vector:
    return X.T @ (X @ theta - y)


@mistake(
    "ridge_gradient",
    "The penalty is counted once for each example. It is outside the sum.",
    concept="sum or mean",
)
def penalises_each_example(X: Matrix, y: Vector, theta: Vector, lam: float) -> object:
    return X.T @ (X @ theta - y) + len(y) * lam * theta


@mistake(
    "ridge_solution",
    "λ is added to every entry. Add it only to the diagonal.",
    concept="shapes and broadcasting",
)
def adds_lambda_everywhere(X: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.solve(X.T @ X + lam, X.T @ y)


@mistake(
    "ridge_solution",
    "This uses nλ instead of λ, which is right for a mean of the errors. This objective sums them.",
    concept="sum or mean",
)
def scales_lambda_by_n(X: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)


@mistake(
    "ridge_solution",
    "This uses λ/2 instead of λ. The ½ in both terms cancels when you differentiate.",
    concept="factor of two",
)
def halves_lambda(X: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.solve(X.T @ X + lam / 2 * np.eye(X.shape[1]), X.T @ y)


@mistake("ridge_solution", _FREE_INTERCEPT, concept="the intercept")
def solution_spares_the_first(X: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.lstsq(X.T @ X + lam * np.diag(np.arange(X.shape[1]) > 0), X.T @ y)[0]


@mistake("gaussian_log_likelihood", "The normalising constant is missing. It depends on σ².")
def drops_the_constant(X: Matrix, y: Vector, theta: Vector, sigma2: float) -> float:
    return float(-np.sum((y - X @ theta) ** 2) / (2 * sigma2))


@mistake("gaussian_log_likelihood", "The constant is counted once. Each of the n examples has it.")
def counts_the_constant_once(X: Matrix, y: Vector, theta: Vector, sigma2: float) -> float:
    return float(-np.log(2 * np.pi * sigma2) - np.sum((y - X @ theta) ** 2) / sigma2) / 2


@mistake(
    "gaussian_log_likelihood",
    "sigma2 is squared again. It is the variance already.",
    concept="squared or not",
)
def squares_the_variance(X: Matrix, y: Vector, theta: Vector, sigma2: float) -> float:
    return float(-np.sum(np.log(2 * np.pi * sigma2**2) + (y - X @ theta) ** 2 / sigma2**2) / 2)


@mistake(
    "gaussian_log_likelihood",
    "A product of many densities underflows to 0. Sum their logs.",
    concept="overflow and underflow",
)
def multiplies_the_densities(X: Matrix, y: Vector, theta: Vector, sigma2: float) -> float:
    densities = np.exp(-((y - X @ theta) ** 2) / (2 * sigma2)) / np.sqrt(2 * np.pi * sigma2)
    return float(np.log(np.prod(densities)))


@mistake(
    "gaussian_log_likelihood",
    "The density of an example far from its prediction underflows to 0. Cancel the log and the"
    " exp on paper.",
    concept="overflow and underflow",
)
def logs_each_density(X: Matrix, y: Vector, theta: Vector, sigma2: float) -> float:
    densities = np.exp(-((y - X @ theta) ** 2) / (2 * sigma2)) / np.sqrt(2 * np.pi * sigma2)
    return float(np.sum(np.log(densities)))


@mistake(
    "gaussian_log_likelihood",
    "The 2π is missing. It does not change where the maximum is, but this exercise includes the"
    " constants.",
)
def drops_two_pi(X: Matrix, y: Vector, theta: Vector, sigma2: float) -> object:
    return -np.sum(np.log(sigma2) + (y - X @ theta) ** 2 / sigma2) / 2


@mistake(
    "gaussian_mle",
    "Dividing by n − d gives the unbiased estimate, not the maximum likelihood estimate.",
)
def unbiased_variance(X: Matrix, y: Vector) -> tuple[Vector, float]:
    theta = normal_equation(X, y)
    return theta, float(np.sum((y - X @ theta) ** 2) / (len(y) - len(theta)))


@mistake(
    "gaussian_mle", "The second result is σ. Return the variance, σ².", concept="squared or not"
)
def returns_the_deviation(X: Matrix, y: Vector) -> tuple[Vector, float]:
    theta = normal_equation(X, y)
    return theta, float(np.sqrt(np.mean((y - X @ theta) ** 2)))


@mistake(
    "gaussian_mle",
    "The mean of the residuals is subtracted, as np.var does. The noise has mean 0, even if the"
    " residuals do not.",
)
def centres_the_residuals(X: Matrix, y: Vector) -> tuple[Vector, float]:
    theta = normal_equation(X, y)
    return theta, float(np.var(y - X @ theta))
