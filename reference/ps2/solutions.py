"""The solutions of ps2, and its known mistakes. No bundle for a class has this file."""

import numpy as np

from autograder.course.probes import Array
from autograder.course.problems.solutions import Formula, answer, value, wrong

_SIGN = "The sign is wrong. The residual decreases when the prediction increases."
_HALF = "The 2 from the square cancels the ½ in the objective."
_MEAN = "This divides by the number of examples. Here J is a sum, not a mean."
_EVERY_ENTRY = "This adds λ to every entry of the matrix. It belongs on the diagonal only."
_NO_PENALTY = "This ignores the penalty. The result must depend on λ."
_PENALTY_DOUBLED = "The penalty counts twice here. The 2 from its square cancels its ½."
_DEVIATION = "The standard deviation σ and the variance σ² are mixed up here."

FORMULAS = [
    Formula(
        "linear_rule",
        "A.T @ b",
        r"With $c = A^\top b$, the function is $c^\top \theta = \sum_j c_j \theta_j$. Its"
        r" derivative with respect to $\theta_j$ is $c_j$.",
        wrong={
            "linear_rule_untransposed": (
                "A @ b",
                "The entry j of θ multiplies column j of A, not row j.",
            ),
            "linear_rule_without_matrix": (
                "b",
                "This is the gradient with respect to Aθ, not with respect to θ.",
            ),
        },
        also=["b @ A", "sum(b[i] * A[i] for i in range(len(b)))"],
        refused=["np.array([b @ A @ (b + h) - b @ A @ b for h in 1e-3 * eye(len(b))]) / 1e-3"],
    ),
    Formula(
        "matrix_rule",
        "B @ A.T",
        r"With $C = B A^\top$, we have $g = C^\top \theta$, so $g_k = \sum_j C_{jk} \theta_j$."
        r" Then $\partial g_k / \partial \theta_j = C_{jk}$.",
        wrong={
            "matrix_rule_transposed": (
                "A @ B.T",
                "Here the rows belong to g. The question asks for one row for each entry of θ.",
            ),
            "matrix_rule_order": (
                "A.T @ B",
                "The transpose of a product reverses the order of its factors.",
            ),
        },
        also=["(A @ B.T).T", "np.einsum('jm,km->jk', B, A)"],
    ),
    Formula(
        "quadratic_rule",
        "(A + A.T) @ theta",
        r"The function is $\sum_i \sum_k A_{ik} \theta_i \theta_k$. The terms with $i = j$ give"
        r" the derivative $(A\theta)_j$, and the terms with $k = j$ give $(A^\top \theta)_j$.",
        wrong={
            "quadratic_rule_symmetric": ("2 * A @ theta", "This is right only if A is symmetric."),
            "quadratic_rule_one_side": (
                "A @ theta",
                "θ appears on both sides of A. Use the product rule.",
            ),
        },
        also=["A @ theta + theta @ A", "2 * ((A + A.T) / 2).T @ theta"],
        refused=[
            "np.array([((theta + h) @ A @ (theta + h) - (theta - h) @ A @ (theta - h)) / 2 for h"
            " in eye(len(theta))])"
        ],
    ),
    Formula(
        "expansion_matrix",
        "X.T @ X",
        r"Multiplying out gives $J = \frac{1}{2} (y^\top y - (X\theta)^\top y - y^\top X\theta +"
        r" \theta^\top X^\top X \theta)$. Only the last term is quadratic in $\theta$.",
        wrong={
            "expansion_matrix_halved": (
                "X.T @ X / 2",
                "The ½ is already written in front of θᵀAθ.",
            ),
            "expansion_matrix_averaged": ("X.T @ X / len(X)", _MEAN),
        },
        also=["sum(outer(x, x) for x in X)", "np.einsum('ij,ik->jk', X, X)"],
    ),
    Formula(
        "expansion_vector",
        "X.T @ y",
        r"The two linear terms are equal: $(X\theta)^\top y = y^\top X\theta = (X^\top y)^\top"
        r" \theta$. Their factor 2 cancels the $\frac{1}{2}$.",
        wrong={
            "expansion_vector_negated": (
                "-X.T @ y",
                "The minus sign is already written in front of bᵀθ.",
            ),
            "expansion_vector_halved": (
                "X.T @ y / 2",
                "There are two equal terms that are linear in θ.",
            ),
        },
        also=["y @ X", "sum(y[i] * X[i] for i in range(len(y)))"],
    ),
    Formula(
        "squares_gradient",
        "X.T @ X @ theta - X.T @ y",
        r"$A$ is symmetric, so $\frac{1}{2} \theta^\top A \theta$ has the gradient $A\theta$. The"
        r" term $-b^\top \theta$ has the gradient $-b$.",
        wrong={
            "squares_gradient_negated": ("X.T @ (y - X @ theta)", _SIGN),
            "squares_gradient_doubled": ("2 * X.T @ (X @ theta - y)", _HALF),
            "squares_gradient_averaged": ("X.T @ (X @ theta - y) / len(y)", _MEAN),
        },
        also=["-X.T @ (y - X @ theta)", "sum((x @ theta - label) * x for x, label in zip(X, y))"],
        refused=[
            "np.array([(norm(y - X @ (theta + h))**2 - norm(y - X @ (theta - h))**2) / 4 for h in"
            " eye(len(theta))])"
        ],
    ),
    Formula(
        "squares_minimum",
        "inv(X.T @ X) @ X.T @ y",
        r"The gradient is zero when $X^\top X \theta = X^\top y$. The columns are independent, so"
        r" $X^\top X$ has an inverse.",
        wrong={
            "squares_minimum_without_inverse": (
                "X.T @ X @ X.T @ y",
                "To move a matrix to the other side of an equation, multiply by its inverse.",
            ),
            "squares_minimum_entrywise": (
                "(1 / (X.T @ X)) @ X.T @ y",
                "1 / A divides entry by entry. The inverse of a matrix is inv(A).",
            ),
        },
        also=["solve(X.T @ X, X.T @ y)", "y @ X @ inv(X.T @ X)"],
        refused=["np.linalg.pinv(X) @ y", "np.linalg.lstsq(X, y, rcond=None)[0]"],
    ),
    Formula(
        "projection_matrix",
        "X @ inv(X.T @ X) @ X.T",
        r"The normal equation gives $\hat{\theta} = (X^\top X)^{-1} X^\top y$. Multiply by $X$ on"
        " the left.",
        wrong={
            "projection_matrix_without_inverse": (
                "X @ X.T",
                "This is right only if the columns of X are orthogonal and have the length 1.",
            ),
            "projection_matrix_identity": (
                "eye(len(X))",
                "X is not square, so the inverse of a product with X cannot be split into two"
                " inverses.",
            ),
        },
        also=["X @ solve(X.T @ X, X.T)", "np.linalg.qr(X)[0] @ np.linalg.qr(X)[0].T"],
        refused=["X @ np.linalg.pinv(X)"],
    ),
    Formula(
        "projection_square",
        "2 * t - t**2",
        r"In $HH$, the factor $X^\top X$ meets its inverse, so $HH = H$. A second projection"
        " changes nothing. The product is $I - 2tH + t^2 H$.",
        wrong={
            "projection_square_linear": (
                "2 * t",
                "The product of the two terms with H is missing.",
            ),
            "projection_square_sign": (
                "2 * t + t**2",
                "The product of two negative terms is positive, and k has a minus sign in front of"
                " it.",
            ),
        },
        also=["1 - (1 - t)**2", "t * (2 - t)"],
    ),
    Formula(
        "projection_error",
        "p - q",
        r"$H$ is symmetric and $HH = H$, so $y^\top \hat{y} = y^\top H^\top H y = q$. Then"
        r" $\|y - \hat{y}\|^2 = p - 2q + q$. This is the theorem of Pythagoras.",
        wrong={
            "projection_error_added": (
                "p + q",
                "The right angle is between the predictions and the residuals, so y is the longest"
                " side.",
            ),
            "projection_error_parallel": (
                "(sqrt(p) - sqrt(q))**2",
                "The lengths can be subtracted only if the two vectors point in the same"
                " direction.",
            ),
        },
        also=["p - 2 * q + q", "(sqrt(p) - sqrt(q)) * (sqrt(p) + sqrt(q))"],
    ),
    Formula(
        "penalised_gradient",
        "X.T @ (X @ theta - y) + lam * theta",
        r"The first term has the gradient $X^\top (X\theta - y)$. Since"
        r" $\|\theta\|^2 = \theta^\top \theta$ has the gradient $2\theta$, the penalty adds"
        r" $\lambda\theta$.",
        wrong={
            "penalised_gradient_doubled": (
                "X.T @ (X @ theta - y) + 2 * lam * theta",
                _PENALTY_DOUBLED,
            ),
            "penalised_gradient_negated": ("X.T @ (y - X @ theta) + lam * theta", _SIGN),
        },
        also=[
            "(X.T @ X + lam * eye(len(theta))) @ theta - X.T @ y",
            "lam * theta - (y - X @ theta) @ X",
        ],
        refused=[
            "np.array([(norm(y - X @ (theta + h))**2 - norm(y - X @ (theta - h))**2) / 4 for h in"
            " eye(len(theta))]) + lam * theta"
        ],
    ),
    Formula(
        "penalised_minimum",
        "inv(X.T @ X + lam * eye(d)) @ X.T @ y",
        r"The gradient is zero when $(X^\top X + \lambda I) \theta = X^\top y$. This matrix has an"
        r" inverse even if $X^\top X$ has none, because each eigenvalue is at least $\lambda$.",
        wrong={
            "penalised_minimum_every_entry": ("inv(X.T @ X + lam) @ X.T @ y", _EVERY_ENTRY),
            "penalised_minimum_subtracted": (
                "inv(X.T @ X - lam * eye(d)) @ X.T @ y",
                "Check the sign of the term with λ when you collect the terms with θ.",
            ),
            "penalised_minimum_doubled": (
                "inv(X.T @ X + 2 * lam * eye(d)) @ X.T @ y",
                _PENALTY_DOUBLED,
            ),
        },
        also=[
            "solve(X.T @ X + diag([lam] * d), y @ X)",
            "X.T @ solve(X @ X.T + lam * eye(len(y)), y)",
        ],
        refused=["np.linalg.pinv(np.vstack([X, sqrt(lam) * eye(d)])) @ np.append(y, np.zeros(d))"],
    ),
    Formula(
        "penalised_shrinkage",
        "c / (c + lam)",
        r"Write $b$ for the number $X^\top y$. The best weight is $b / (c + \lambda)$ with the"
        " penalty, and $b / c$ without it.",
        wrong={
            "penalised_shrinkage_inverted": (
                "(c + lam) / c",
                "This is larger than 1, but the penalty makes the weight smaller.",
            ),
            "penalised_shrinkage_unit_length": (
                "1 / (1 + lam)",
                "This is right only if the column has the length 1.",
            ),
        },
        also=["1 / (1 + lam / c)", "1 - lam / (lam + c)"],
    ),
    Formula(
        "noise_log_likelihood",
        "-n / 2 * log(2 * pi * sigma**2) - S / (2 * sigma**2)",
        r"Example $i$ adds $-\frac{1}{2} \log(2\pi\sigma^2) - \frac{\varepsilon_i^2}{2\sigma^2}$,"
        r" and the $\varepsilon_i^2$ add up to $S$. So a larger $\ell$ means a smaller squared"
        " error.",
        wrong={
            "noise_log_likelihood_one_constant": (
                "-log(2 * pi * sigma**2) / 2 - S / (2 * sigma**2)",
                "Each of the n examples has the factor in front of the exponential.",
            ),
            "noise_log_likelihood_without_root": (
                "-n * log(2 * pi * sigma**2) - S / (2 * sigma**2)",
                "The logarithm of a square root is half the logarithm.",
            ),
            "noise_log_likelihood_deviation": (
                "-n / 2 * log(2 * pi * sigma) - S / (2 * sigma)",
                _DEVIATION,
            ),
        },
        also=[
            "-n * log(sigma) - n * log(2 * pi) / 2 - 0.5 * S / sigma**2",
            "n * log(1 / (sigma * sqrt(2 * pi))) - S / 2 / sigma / sigma",
        ],
        refused=["log((exp(-S / n / (2 * sigma**2)) / sqrt(2 * pi * sigma**2))**n)"],
    ),
    Formula(
        "noise_gradient",
        "X.T @ (y - X @ theta) / sigma**2",
        r"$S$ has the gradient $-2X^\top (y - X\theta)$, and $\ell$ contains $-S / (2\sigma^2)$."
        r" The result is zero at the least-squares weights, for every $\sigma$.",
        wrong={
            "noise_gradient_negated": (
                "X.T @ (X @ theta - y) / sigma**2",
                "The sign is wrong. The log-likelihood increases when S decreases.",
            ),
            "noise_gradient_halved": (
                "X.T @ (y - X @ theta) / (2 * sigma**2)",
                "The derivative of a square gives a factor 2.",
            ),
        },
        also=[
            "(y @ X - X.T @ X @ theta) * sigma**-2",
            "sum((y[i] - X[i] @ theta) * X[i] for i in range(len(y))) / sigma**2",
        ],
        refused=[
            "np.array([(norm(y - X @ (theta - h))**2 - norm(y - X @ (theta + h))**2) / (4 *"
            " sigma**2) for h in eye(len(theta))])"
        ],
    ),
    Formula(
        "noise_deviation",
        "sqrt(S / n)",
        r"The derivative is $-n / \sigma + S / \sigma^3$. It is zero when $n\sigma^2 = S$.",
        wrong={
            "noise_deviation_variance": ("S / n", _DEVIATION),
            "noise_deviation_unbiased": (
                "sqrt(S / (n - 1))",
                "Dividing by n − 1 is another estimate. It does not maximise the likelihood.",
            ),
        },
        also=["(S / n)**0.5", "sqrt(n * S) / n"],
    ),
    Formula(
        "push_through",
        "G + R",
        r"The left side is $\Phi^\top + \Phi^\top R^{-1} G = \Phi^\top R^{-1} (R + G)$."
        r" Multiplying by two inverses gives $(P^{-1} + \Phi^\top R^{-1} \Phi)^{-1} \Phi^\top"
        r" R^{-1} = P \Phi^\top (G + R)^{-1}$.",
        wrong={
            "push_through_identity": (
                "G + eye(len(R))",
                "This is right only if R is the identity matrix.",
            ),
            "push_through_unfactored": (
                "eye(len(R)) + inv(R) @ G",
                "The right side already has the inverse of R in front of M.",
            ),
        },
        also=["R @ (eye(len(R)) + inv(R) @ G)", "(G @ inv(R) + eye(len(G))) @ R"],
    ),
    Formula(
        "dual_coefficients",
        "inv(K + lam * eye(n)) @ y",
        r"We have $\hat{\theta} = (\Phi^\top \Phi + \lambda I)^{-1} \Phi^\top y$. With"
        r" $P = I / \lambda$ and $R = I$, part (a) turns this into"
        r" $\frac{1}{\lambda} \Phi^\top (K / \lambda + I)^{-1} y$.",
        wrong={
            "dual_coefficients_every_entry": ("inv(K + lam) @ y", _EVERY_ENTRY),
            "dual_coefficients_unpenalised": ("inv(K) @ y", _NO_PENALTY),
            "dual_coefficients_scaled": (
                "inv(K / lam + eye(n)) @ y",
                "The factor P in front of the transposed Φ is missing.",
            ),
        },
        also=["solve(K / lam + eye(n), y) / lam", "solve(K @ K + lam * K, K @ y)"],
    ),
    Formula(
        "dual_predictions",
        "K @ inv(K + lam * eye(n)) @ y",
        r"$\Phi\hat{\theta} = \Phi\Phi^\top \alpha = K\alpha$. The features appear only in $K$, so"
        " they never need to be computed.",
        wrong={
            "dual_predictions_labels": ("y", _NO_PENALTY),
            "dual_predictions_entrywise": (
                "(K * inv(K + lam * eye(n))) @ y",
                "* multiplies two matrices entry by entry. The matrix product is @.",
            ),
        },
        also=["y - lam * solve(K + lam * eye(n), y)", "solve(eye(n) + lam * inv(K), y)"],
    ),
    Formula(
        "quadratic_scales",
        "[c, sqrt(2 * c), sqrt(2)]",
        r"The square is $c^2 + 2c\,a_1 b_1 + 2c\,a_2 b_2 + a_1^2 b_1^2 + 2 a_1 a_2 b_1 b_2 + a_2^2"
        " b_2^2$. So $u^2 = c^2$, $v^2 = 2c$ and $w^2 = 2$.",
        wrong={
            "quadratic_scales_squared": (
                "[c**2, 2 * c, 2]",
                "Each number appears in both feature vectors, so the dot product contains its"
                " square.",
            ),
            "quadratic_scales_without_twos": (
                "[c, sqrt(c), 1]",
                "In the square of a sum, each product of two different terms appears twice.",
            ),
        },
        also=["sqrt([c**2, 2 * c, 2])", "np.array([c, 2**0.5 * c**0.5, 2**0.5])"],
    ),
    Formula(
        "radial_distance",
        "2 - 2 * exp(-gamma * r**2)",
        "The squared length is $k(a, a) - 2k(a, b) + k(b, b)$, and $k(a, a) = k(b, b) = 1$.",
        wrong={
            "radial_distance_unsquared": (
                "2 - 2 * exp(-gamma * r)",
                "r is the distance, and the kernel contains its square.",
            ),
            "radial_distance_one_cross_term": (
                "2 - exp(-gamma * r**2)",
                "The dot product of the two different feature vectors appears twice.",
            ),
        },
        also=["-2 * np.expm1(-gamma * r * r)", "2 * (1 - 1 / exp(gamma)**(r**2))"],
    ),
]


def _ridge(gram: Array, lam: float, right_side: Array) -> Array:
    return np.linalg.solve(gram + lam * np.eye(2), right_side)


# Fitting a line.


@answer(
    r"Give $X$ the rows $(1, x_i)$. Then $A = X^\top X$ holds $n$, $\sum_i x_i$ and"
    r" $\sum_i x_i^2$, and $b = X^\top y = (\sum_i y_i,\ \sum_i x_i y_i)$."
)
def line_system(x: Array, y: Array) -> Array:
    return np.array([[4, x.sum(), y.sum()], [x.sum(), x @ x, x @ y]])


@wrong("line_system", "Every example adds 1 to the first entry of A.")
def line_system_with_one(line_system: Array) -> Array:
    return line_system - np.array([[3, 0, 0], [0, 0, 0]])


@wrong("line_system", "The minus sign is already written in front of b.")
def line_system_negated(line_system: Array) -> Array:
    return line_system * np.array([1, 1, -1])


@wrong("line_system", _MEAN)
def line_system_averaged(line_system: Array) -> Array:
    return line_system / 4


@value
def line_matrix(line_system: Array) -> Array:
    return line_system[:, :2]


@value
def line_vector(line_system: Array) -> Array:
    return line_system[:, 2]


@value
def line_determinant(line_matrix: Array) -> float:
    return np.linalg.det(line_matrix)


@answer(
    r"Solve $<<line_matrix>> \theta = <<line_vector:column>>$. The determinant of the matrix is"
    " $<<line_determinant>>$.",
    denominator=10,
)
def line_weights(line_matrix: Array, line_vector: Array) -> Array:
    return np.linalg.solve(line_matrix, line_vector)


@wrong("line_weights", "The two weights are in the wrong order. The intercept comes first.")
def line_weights_swapped(line_weights: Array) -> Array:
    return line_weights[::-1]


@wrong("line_weights", "This is the best constant prediction. The best line has a slope.")
def line_weights_flat(y: Array) -> Array:
    return np.array([y.mean(), 0])


@wrong("line_weights", "Each equation contains both unknowns. Solve the two equations together.")
def line_weights_diagonal(line_matrix: Array, line_vector: Array) -> Array:
    return line_vector / np.diag(line_matrix)


@value
def line_predictions(x: Array, line_weights: Array) -> Array:
    return line_weights[0] + line_weights[1] * x


@answer(
    "The predictions are $<<line_predictions>>$. Subtract them from the labels. The residuals add"
    " up to 0, as they must."
)
def line_residuals(y: Array, line_predictions: Array) -> Array:
    return y - line_predictions


@wrong("line_residuals", "These are the predictions minus the labels. Subtract the other way.")
def line_residuals_negated(line_residuals: Array) -> Array:
    return -line_residuals


@wrong("line_residuals", "The intercept θ₀ is missing from each prediction.")
def line_residuals_without_intercept(x: Array, y: Array, line_weights: Array) -> Array:
    return y - line_weights[1] * x


# Collinear columns.


@value
def collinear_gram(X: Array) -> Array:
    return X.T @ X


@value
def collinear_moments(X: Array, y: Array) -> Array:
    return X.T @ y


@value
def collinear_ratio(X: Array) -> float:
    return X[0, 1] / X[0, 0]


@value
def collinear_sum(collinear_gram: Array, collinear_moments: Array) -> float:
    return collinear_moments[0] / collinear_gram[0, 0]


@answer(
    r"The normal equation is $<<collinear_gram>> \theta = <<collinear_moments:column>>$. Its"
    " matrix is singular, and its second row is a multiple of the first. Divide the first row by"
    " $<<collinear_gram[0][0]>>$."
)
def collinear_line(collinear_ratio: float, collinear_sum: float) -> Array:
    return np.array([collinear_ratio, collinear_sum])


@wrong("collinear_line", "Divide both sides of the equation by the number in front of θ₁.")
def collinear_line_undivided(collinear_moments: Array, collinear_ratio: float) -> Array:
    return np.array([collinear_ratio, collinear_moments[0]])


@wrong(
    "collinear_line",
    "k is the second column divided by the first, not the first divided by the second.",
)
def collinear_line_inverted(collinear_ratio: float, collinear_sum: float) -> Array:
    return np.array([1 / collinear_ratio, collinear_sum])


@answer(
    r"Add $\lambda$ to the diagonal, and solve $\left(<<collinear_gram>> + <<lam>> I\right) \theta"
    " = <<collinear_moments:column>>$.",
    denominator=50,
)
def collinear_ridge(lam: int, collinear_gram: Array, collinear_moments: Array) -> Array:
    return _ridge(collinear_gram, lam, collinear_moments)


@wrong("collinear_ridge", _PENALTY_DOUBLED)
def collinear_ridge_doubled(lam: int, collinear_gram: Array, collinear_moments: Array) -> Array:
    return _ridge(collinear_gram, 2 * lam, collinear_moments)


@wrong("collinear_ridge", _EVERY_ENTRY)
def collinear_ridge_every_entry(lam: int, collinear_gram: Array, collinear_moments: Array) -> Array:
    return np.linalg.solve(collinear_gram + lam, collinear_moments)


# The likelihood of a line.


@answer(r"The noise is the residual $y - \theta_0 - \theta_1 x$.")
def likelihood_noise(x: Array, y: Array, theta: Array) -> Array:
    return y - theta[0] - theta[1] * x


@wrong("likelihood_noise", "These are the predictions minus the labels. Subtract the other way.")
def likelihood_noise_negated(likelihood_noise: Array) -> Array:
    return -likelihood_noise


@value
def likelihood_squares(likelihood_noise: Array) -> float:
    return float(likelihood_noise @ likelihood_noise)


@answer(
    "The squares of the noise add up to $<<likelihood_squares>>$. So the log-likelihood is"
    r" $-\frac{4}{2} \log(2\pi \cdot <<variance>>) - \frac{<<likelihood_squares>>}{2 \cdot"
    " <<variance>>}$."
)
def likelihood_value(variance: int, likelihood_squares: float) -> float:
    return -2 * np.log(2 * np.pi * variance) - likelihood_squares / (2 * variance)


@wrong("likelihood_value", "The given number is already σ². Do not square it again.")
def likelihood_value_squared_again(variance: int, likelihood_squares: float) -> float:
    return -2 * np.log(2 * np.pi * variance**2) - likelihood_squares / (2 * variance**2)


@wrong("likelihood_value", "Each of the four examples has the factor in front of the exponential.")
def likelihood_value_one_constant(variance: int, likelihood_value: float) -> float:
    return likelihood_value + 1.5 * np.log(2 * np.pi * variance)


@answer(
    "The best variance is the mean of the squared noise, which is $<<likelihood_squares>> / 4$."
)
def likelihood_variance(likelihood_squares: float) -> float:
    return likelihood_squares / 4


@wrong(
    "likelihood_variance",
    "Dividing by n − 1 is another estimate. It does not maximise the likelihood.",
)
def likelihood_variance_unbiased(likelihood_squares: float) -> float:
    return likelihood_squares / 3


@wrong("likelihood_variance", _DEVIATION)
def likelihood_variance_deviation(likelihood_variance: float) -> float:
    return np.sqrt(likelihood_variance)


# Kernel ridge regression.


@answer(
    r"For example, $K_{12} = (<<x[0]:term>> \cdot <<x[1]:term>> + <<c>>)^2$. The matrix is"
    " symmetric."
)
def kernel_entries(x: Array, c: int) -> Array:
    return (np.outer(x, x) + c) ** 2


@wrong("kernel_entries", "The square is missing.")
def kernel_entries_unsquared(x: Array, c: int) -> Array:
    return np.outer(x, x) + c


@wrong("kernel_entries", "Add the constant first, and then take the square.")
def kernel_entries_constant_outside(x: Array, c: int) -> Array:
    return np.outer(x, x) ** 2 + c


@value
def kernel_system(lam: int, kernel_entries: Array) -> Array:
    return kernel_entries + lam * np.eye(2)


@answer(
    r"Solve $(K + \lambda I) \alpha = y$, which is $<<kernel_system>> \alpha = <<y:column>>$.",
    denominator=40,
)
def kernel_alpha(y: Array, lam: int, kernel_entries: Array) -> Array:
    return _ridge(kernel_entries, lam, y)


@wrong("kernel_alpha", _NO_PENALTY)
def kernel_alpha_unpenalised(y: Array, kernel_entries: Array) -> Array:
    return _ridge(kernel_entries, 0, y)


@wrong("kernel_alpha", _EVERY_ENTRY)
def kernel_alpha_every_entry(y: Array, lam: int, kernel_entries: Array) -> Array:
    return np.linalg.solve(kernel_entries + lam, y)


@value
def kernel_new_row(x: Array, x_new: int, c: int) -> Array:
    return (x * x_new + c) ** 2


@answer(
    "The new point has the kernel values $<<kernel_new_row>>$. Take their dot product with"
    r" $\alpha = <<kernel_alpha>>$."
)
def kernel_prediction(kernel_alpha: Array, kernel_new_row: Array) -> float:
    return float(kernel_new_row @ kernel_alpha)


@wrong("kernel_prediction", "The square in the kernel is missing.")
def kernel_prediction_unsquared(x: Array, x_new: int, c: int, kernel_alpha: Array) -> float:
    return (x * x_new + c) @ kernel_alpha


@wrong("kernel_prediction", "The kernel values are multiplied by α, not by the labels.")
def kernel_prediction_with_labels(y: Array, kernel_new_row: Array) -> float:
    return float(kernel_new_row @ y)
