"""Wrong answers to hw4. Each must work when pasted into the module in its exercise's place."""

import numpy as np

from autograder.course.catalogue import mistake

from .kernel_regression import Kernel, Matrix, Vector

_EVERYWHERE = "λ is added to every entry. Add it only to the diagonal."
_TRANSPOSED = (
    "The matrix is transposed. It needs a row for each row of A, and a column for each row of B."
)


@mistake("polynomial_features", "The columns are grouped by feature. Group them by power.")
def groups_by_feature(X: Matrix, degree: int) -> Matrix:
    powers = X[:, :, None] ** np.arange(1, degree + 1)
    return np.column_stack([np.ones(len(X)), powers.reshape(len(X), -1)])


@mistake(
    "polynomial_features",
    "The highest power is missing. Python's range does not include its end value.",
    concept="off by one",
)
def stops_one_power_short(X: Matrix, degree: int) -> Matrix:
    return np.column_stack([np.ones(len(X)), *(X**power for power in range(1, degree))])


@mistake(
    "polynomial_features",
    "X to the power 0 gives d columns of ones. There should be only one.",
    concept="the intercept",
)
def repeats_the_constant(X: Matrix, degree: int) -> Matrix:
    return np.hstack([X**power for power in range(degree + 1)])


@mistake("polynomial_features", "The column of ones is missing.", concept="the intercept")
def omits_the_constant(X: Matrix, degree: int) -> Matrix:
    return np.hstack([X**power for power in range(1, degree + 1)])


@mistake(
    "ridge_dual_solution", "These are the n dual coefficients. One more matrix product gives θ."
)
def stops_at_alpha(Phi: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.solve(Phi @ Phi.T + lam * np.eye(len(y)), y)


@mistake("ridge_dual_solution", _EVERYWHERE, concept="shapes and broadcasting")
def dual_adds_lambda_everywhere(Phi: Matrix, y: Vector, lam: float) -> Vector:
    return Phi.T @ np.linalg.solve(Phi @ Phi.T + lam, y)


@mistake("ridge_dual_solution", "λ has no effect. Without it, ΦΦᵀ may not even be invertible.")
def dual_ignores_lambda(Phi: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.pinv(Phi) @ y


@mistake(
    "ridge_dual_solution",
    "The primal form gives the same θ, but uses an h × h matrix. The dual form needs only n × n.",
    exhausts="test_dual_at_scale",
    concept="time and memory",
)
def solves_the_primal(Phi: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.solve(Phi.T @ Phi + lam * np.eye(Phi.shape[1]), Phi.T @ y)


@mistake(
    "ridge_dual_solution",
    "This uses nλ instead of λ. The loss here is a sum, not a mean.",
    concept="sum or mean",
)
def dual_scales_lambda_by_n(Phi: Matrix, y: Vector, lam: float) -> object:
    return Phi.T @ np.linalg.solve(Phi @ Phi.T + len(y) * lam * np.eye(len(y)), y)


@mistake("polynomial_kernel", "coef0 is added after taking the power. Add it before.")
def adds_coef0_outside(A: Matrix, B: Matrix, degree: int, coef0: float) -> Matrix:
    return (A @ B.T) ** degree + coef0


@mistake("polynomial_kernel", "The constant is always 1. Use coef0.")
def ignores_coef0(A: Matrix, B: Matrix, degree: int, coef0: float) -> Matrix:
    return (A @ B.T + 1) ** degree


@mistake("polynomial_kernel", "The power is always 2. Use degree.")
def always_squares(A: Matrix, B: Matrix, degree: int, coef0: float) -> Matrix:
    return (A @ B.T + coef0) ** 2


@mistake("polynomial_kernel", _TRANSPOSED, concept="wrong axis")
def transposed_polynomial(A: Matrix, B: Matrix, degree: int, coef0: float) -> Matrix:
    return (B @ A.T + coef0) ** degree


@mistake(
    "polynomial_kernel",
    "The dot product is divided by d, as in some libraries. Do not divide it here.",
)
def divides_by_d(A: Matrix, B: Matrix, degree: int, coef0: float) -> object:
    return (A @ B.T / A.shape[1] + coef0) ** degree


@mistake(
    "rbf_kernel",
    "The exponent uses the distance. It should use the squared distance.",
    concept="squared or not",
)
def unsquared_distance(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    return np.exp(-gamma * np.linalg.norm(A[:, None] - B, axis=2))


@mistake("rbf_kernel", "γ is used as a width σ. Here γ only multiplies the squared distance.")
def gamma_as_a_width(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    return np.exp(-np.sum((A[:, None] - B) ** 2, axis=2) / (2 * gamma**2))


@mistake(
    "rbf_kernel",
    "The values grow with distance. The exponent's minus sign is missing.",
    concept="sign",
)
def grows_with_distance(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    return np.exp(gamma * np.sum((A[:, None] - B) ** 2, axis=2))


@mistake(
    "rbf_kernel",
    "In the expanded square, the cross term's factor of 2 is missing.",
    concept="factor of two",
)
def loses_the_two(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    return np.exp(-gamma * (np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - A @ B.T))


@mistake("rbf_kernel", _TRANSPOSED, concept="wrong axis")
def transposed_rbf(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    return np.exp(-gamma * np.sum((B[:, None] - A) ** 2, axis=2))


@mistake("rbf_kernel", "The differences are added, and then squared. Square each difference first.")
def squares_the_sum(A: Matrix, B: Matrix, gamma: float) -> object:
    return np.exp(-gamma * np.sum(A[:, None] - B, axis=2) ** 2)


@mistake(
    "quadratic_feature_map",
    "Every term appears once, but some occur twice in the expanded square. Those need a"
    " coefficient.",
)
def omits_the_weights(X: Matrix) -> Matrix:
    i, j = np.triu_indices(X.shape[1], k=1)
    return np.column_stack([np.ones(len(X)), X, X**2, X[:, i] * X[:, j]])


@mistake("quadratic_feature_map", "The products of two different features are missing.")
def omits_the_cross_terms(X: Matrix) -> Matrix:
    return np.column_stack([np.ones(len(X)), np.sqrt(2) * X, X**2])


@mistake("quadratic_feature_map", "This gives (a·b)². The + 1 adds a constant and linear terms.")
def omits_the_lower_terms(X: Matrix) -> Matrix:
    return np.array([np.outer(x, x).ravel() for x in X])


@mistake(
    "quadratic_feature_map",
    "A coefficient of 2 gives a factor of 4 in the dot product, because both vectors have it.",
    concept="squared or not",
)
def weights_of_two(X: Matrix) -> Matrix:
    i, j = np.triu_indices(X.shape[1], k=1)
    return np.column_stack([np.ones(len(X)), 2 * X, X**2, 2 * X[:, i] * X[:, j]])


@mistake("kernel_ridge_fit", _EVERYWHERE, concept="shapes and broadcasting")
def adds_lambda_everywhere(K: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.solve(K + lam, y)


@mistake("kernel_ridge_fit", "These are the fitted values Kα. Return α itself.")
def returns_the_fitted_values(K: Matrix, y: Vector, lam: float) -> Vector:
    return K @ np.linalg.solve(K + lam * np.eye(len(y)), y)


@mistake(
    "kernel_ridge_fit",
    "K is used as a matrix of features. Its entries are already the dot products of feature"
    " vectors.",
)
def treats_k_as_features(K: Matrix, y: Vector, lam: float) -> Vector:
    return np.linalg.solve(K.T @ K + lam * np.eye(len(y)), K.T @ y)


@mistake(
    "kernel_ridge_fit",
    "λ is added in place to the K that was passed in. Make a new matrix.",
    concept="changing an array in place",
)
def changes_k(K: Matrix, y: Vector, lam: float) -> Vector:
    K += lam * np.eye(len(y))
    return np.linalg.solve(K, y)


@mistake(
    "kernel_ridge_fit",
    "This uses nλ instead of λ. The loss here is a sum, not a mean.",
    concept="sum or mean",
)
def scales_lambda_by_n(K: Matrix, y: Vector, lam: float) -> object:
    return np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)


@mistake(
    "kernel_ridge_predict",
    "α is matched with the new points. Its entries are the weights of the training points.",
    concept="wrong axis",
)
def weights_the_new_points(kernel: Kernel, X_train: Matrix, alpha: Vector, X_new: Matrix) -> Vector:
    return kernel(X_train, X_new) @ alpha


@mistake("kernel_ridge_predict", "These are the predictions at the training points, not at X_new.")
def predicts_the_training_set(
    kernel: Kernel, X_train: Matrix, alpha: Vector, X_new: Matrix
) -> Vector:
    return kernel(X_train, X_train) @ alpha


@mistake(
    "kernel_ridge_predict", "This uses ordinary dot products. Call the kernel that is passed in."
)
def ignores_the_kernel(kernel: Kernel, X_train: Matrix, alpha: Vector, X_new: Matrix) -> Vector:
    return X_new @ X_train.T @ alpha
