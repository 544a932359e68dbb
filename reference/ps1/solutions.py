"""The solutions of ps1, and its known mistakes. No bundle for a class has this file."""

import numpy as np

from autograder.course.probes import Array
from autograder.course.problems.solutions import Formula, answer, value, wrong

_SIGN = "The sign is wrong. The residual decreases when the prediction increases."
_SUM = "This is the sum over the examples. J is their mean."
_HALF = "The 2 from the square cancels the ½ in the loss."
_ASCENDS = "This step goes along the gradient. Descent goes against it."
_GAP_NEGATED = "The gap is the chord minus the function. You subtracted the other way."
_ONE_STEP_RATE = (
    "This rate reaches the minimum in one step. A larger rate goes past the minimum, and can still"
    " converge."
)
_EQUAL_SHARDS = (
    "This gives every shard the same weight. A larger shard has more examples, so it counts more."
)

FORMULAS = [
    Formula(
        "one_point_slope",
        "-(y - theta_0 - theta_1 * x) * x",
        r"$\partial J / \partial r = r$ and $\partial r / \partial \theta_1 = -x$. The chain rule"
        " multiplies them.",
        wrong={
            "one_point_slope_negated": ("(y - theta_0 - theta_1 * x) * x", _SIGN),
            "one_point_slope_without_x": (
                "theta_0 + theta_1 * x - y",
                "The inner derivative is missing. θ₁ is multiplied by the feature.",
            ),
        },
        also=[
            "theta_1 * x**2 + theta_0 * x - x * y",
            "x * (np.dot([theta_0, theta_1], [1, x]) - y)",
        ],
        refused=[
            "((y - theta_0 - (theta_1 + 1) * x)**2 - (y - theta_0 - (theta_1 - 1) * x)**2) / 4"
        ],
    ),
    Formula(
        "one_point_minimum",
        "y * np.array([1, x]) / (1 + x**2)",
        r"$J = 0$ on the line $\theta_0 + \theta_1 x = y$. The vector $(1, x)$ is perpendicular to"
        r" this line, so the nearest point is $c\,(1, x)$. The line's equation gives"
        r" $c\,(1 + x^2) = y$.",
        wrong={
            "one_point_minimum_on_axis": (
                "np.array([y, 0])",
                "This point is a minimum, but another minimum is nearer to (0, 0).",
            ),
            "one_point_minimum_unscaled": (
                "y * np.array([1, x])",
                "The direction is right, but this point is not on the line.",
            ),
        },
        also=["[y / (1 + x * x), x * y / (1 + x * x)]", "solve([[1, x], [x, -1]], [y, 0])"],
        refused=["np.linalg.pinv([[1, x]]) @ [y]"],
    ),
    Formula(
        "one_point_factor",
        "1 - eta * (1 + x**2)",
        r"The step adds $\eta r$ to $\theta_0$ and $\eta r x$ to $\theta_1$. So the prediction"
        r" increases by $\eta r (1 + x^2)$, and the residual decreases by the same amount.",
        wrong={
            "one_point_factor_fixed_intercept": ("1 - eta * x**2", "The step changes θ₀ too."),
            "one_point_factor_ascends": ("1 + eta * (1 + x**2)", _ASCENDS),
        },
        also=["1 - eta - eta * x * x", "1 - eta * norm([1, x])**2"],
    ),
    Formula(
        "example_gradient",
        "(theta @ x_i - y_i) * x_i",
        r"The residual $r_i = y_i - \theta^\top x_i$ has the gradient $-x_i$. By the chain rule,"
        r" $\frac{1}{2} r_i^2$ has the gradient $-r_i x_i$.",
        wrong={
            "example_gradient_negated": ("(y_i - theta @ x_i) * x_i", _SIGN),
            "example_gradient_doubled": ("2 * (theta @ x_i - y_i) * x_i", _HALF),
        },
        also=["outer(x_i, x_i) @ theta - y_i * x_i", "-x_i * (y_i - sum(theta * x_i))"],
        refused=[
            "np.array([((y_i - (theta + h) @ x_i)**2 - (y_i - (theta - h) @ x_i)**2) / 4 for h in"
            " eye(len(theta))])"
        ],
    ),
    Formula(
        "objective_gradient",
        "X.T @ (X @ theta - y) / n",
        r"Take the mean of part (a). The sum $\sum_i r_i x_i$ is $X^\top r$, with"
        r" $r = y - X\theta$.",
        wrong={
            "objective_gradient_summed": ("X.T @ (X @ theta - y)", _SUM),
            "objective_gradient_negated": ("X.T @ (y - X @ theta) / n", _SIGN),
        },
        also=[
            "sum((X[i] @ theta - y[i]) * X[i] for i in range(n)) / n",
            "(X.T @ X @ theta - y @ X) / n",
        ],
        refused=[
            "np.array([(norm(y - X @ (theta + h))**2 - norm(y - X @ (theta - h))**2) / (4 * n) for"
            " h in eye(len(theta))])"
        ],
    ),
    Formula(
        "objective_hessian",
        "X.T @ X / n",
        r"The gradient is $\frac{1}{n} X^\top X \theta - \frac{1}{n} X^\top y$. Its derivative is"
        r" the matrix that multiplies $\theta$.",
        wrong={
            "objective_hessian_summed": ("X.T @ X", _SUM),
            "objective_hessian_doubled": ("2 * X.T @ X / n", _HALF),
        },
        also=["sum(outer(x, x) for x in X) / n", "np.einsum('ij,ik->jk', X, X) / n"],
    ),
    Formula(
        "stochastic_matrix",
        "eye(d) - eta * outer(x_i, x_i)",
        r"The step gives $\theta - \eta (\theta^\top x_i - y_i) x_i$. Since"
        r" $(\theta^\top x_i) x_i = x_i x_i^\top \theta$, this is"
        r" $(I - \eta x_i x_i^\top)\theta + \eta y_i x_i$.",
        wrong={
            "stochastic_matrix_ascends": ("eye(d) + eta * outer(x_i, x_i)", _ASCENDS),
            "stochastic_matrix_inner": (
                "eye(d) - eta * x_i @ x_i",
                "x_i @ x_i is one number. The matrix of all products of two entries is outer(x_i,"
                " x_i).",
            ),
            "stochastic_matrix_with_one": (
                "1 - eta * outer(x_i, x_i)",
                "The number 1 is added to every entry. The identity matrix is eye(d).",
            ),
        },
        also=[
            "eye(d) - eta * x_i[:, None] * x_i",
            "np.array([e - eta * (e @ x_i) * x_i for e in eye(d)])",
        ],
    ),
    Formula(
        "two_shards",
        "(n_1 * g_1 + n_2 * g_2) / (n_1 + n_2)",
        "The gradients of the examples add up to $n_1 g_1$ in one shard, and to $n_2 g_2$ in the"
        " other. Divide the total by the number of examples.",
        wrong={
            "two_shards_unweighted": ("(g_1 + g_2) / 2", _EQUAL_SHARDS),
            "two_shards_added": (
                "g_1 + g_2",
                "Each machine returns a mean, and a sum of means is not the mean of all examples.",
            ),
        },
        also=[
            "g_1 + n_2 / (n_1 + n_2) * (g_2 - g_1)",
            "np.average([g_1, g_2], axis=0, weights=[n_1, n_2])",
        ],
    ),
    Formula(
        "many_shards",
        "G.T @ m / sum(m)",
        r"The gradients of all examples add up to $\sum_k m_k G_k = G^\top m$, and there are"
        r" $\sum_k m_k$ examples.",
        wrong={
            "many_shards_unweighted": ("G.mean(axis=0)", _EQUAL_SHARDS),
            "many_shards_per_shard": (
                "G.T @ m / len(m)",
                "This divides by the number of shards. Divide by the number of examples.",
            ),
        },
        also=["(m / m.sum()) @ G", "sum(m[k] * G[k] for k in range(len(m))) / sum(m)"],
    ),
    Formula(
        "square_gap",
        "t * (1 - t)",
        "The gap is $(t - t^2) a^2 - 2t(1 - t) ab + ((1 - t) - (1 - t)^2) b^2$. Each term has the"
        " factor $t(1 - t)$, and the rest is $(a - b)^2$.",
        wrong={
            "square_gap_negated": ("t * (t - 1)", _GAP_NEGATED),
            "square_gap_cross_term": (
                "2 * t * (1 - t)",
                "The 2 of the term in ab is already a part of (a − b)².",
            ),
        },
        also=["t - t**2", "1 / 4 - (t - 1 / 2)**2"],
    ),
    Formula(
        "objective_gap",
        "t * (1 - t) * X.T @ X / (2 * n)",
        "By part (a), the squared residual of the row $x_i$ has the gap"
        r" $t(1 - t)(x_i^\top (a - b))^2$. These squares add up to"
        r" $(a - b)^\top X^\top X (a - b)$. So the gap is never negative, and $J$ is convex.",
        wrong={
            "objective_gap_doubled": (
                "t * (1 - t) * X.T @ X / n",
                "The ½ in J stays, because nothing is differentiated here.",
            ),
            "objective_gap_negated": ("t * (t - 1) * X.T @ X / (2 * n)", _GAP_NEGATED),
        },
        also=[
            "(t - t**2) / 2 * sum(outer(x, x) for x in X) / n",
            "(X.T * t) @ (X - t * X) / n / 2",
        ],
    ),
    Formula(
        "disc_segment",
        "r**2 - t * (1 - t) * s**2",
        r"By part (a), $f(u) = \|u\|^2$ has the gap $t(1 - t) s^2$. Also,"
        " $t f(a) + (1 - t) f(b) = r^2$. The result is at most $r^2$, so the point is in the"
        " disc.",
        wrong={
            "disc_segment_added": (
                "r**2 + t * (1 - t) * s**2",
                "This point would be outside the disc. Check the sign of the gap.",
            ),
            "disc_segment_orthogonal": (
                "(t**2 + (1 - t)**2) * r**2",
                "The term with the dot product of a and b is missing.",
            ),
        },
        also=[
            "(t**2 + (1 - t)**2) * r**2 + t * (1 - t) * (2 * r**2 - s**2)",
            "r**2 - s**2 / 4 + (s * (t - 1 / 2))**2",
        ],
    ),
    Formula(
        "descent_iterate",
        "(1 - eta * c)**k * u_0",
        r"The derivative is $cu$, so a step changes $u$ to $u - \eta c u = (1 - \eta c) u$. This"
        " happens $k$ times.",
        wrong={
            "descent_iterate_fixed_slope": (
                "u_0 - k * eta * c * u_0",
                "The derivative changes after each step. This uses the first one k times.",
            ),
            "descent_iterate_ascends": ("(1 + eta * c)**k * u_0", _ASCENDS),
        },
        also=["u_0 * (-1)**k * (eta * c - 1)**k", "u_0 * np.prod([1 - c * eta] * k)"],
    ),
    Formula(
        "descent_limit",
        "2 / c",
        r"The powers of $1 - \eta c$ go to 0 exactly when $-1 < 1 - \eta c < 1$. The left"
        r" inequality gives $\eta c < 2$.",
        wrong={
            "descent_limit_one_step": ("1 / c", _ONE_STEP_RATE),
            "descent_limit_inverted": (
                "c / 2",
                "A steeper parabola needs a smaller rate, not a larger one.",
            ),
        },
        also=["2 * c**-1", "1 / (c / 2)"],
    ),
    Formula(
        "descent_best_rate",
        "2 / (c_1 + c_2)",
        r"The absolute values are $|1 - \eta c_1|$ and $|1 - \eta c_2|$. The larger one is"
        " smallest where the first is still falling and the second is rising to meet it:"
        r" $1 - \eta c_1 = \eta c_2 - 1$.",
        wrong={
            "descent_best_rate_steepest": (
                "1 / c_2",
                "This rate is best for v alone. A larger one makes u converge faster.",
            ),
            "descent_best_rate_at_limit": (
                "2 / c_2",
                "At this rate, v changes its sign in each step and never gets smaller.",
            ),
        },
        also=["1 / np.mean([c_1, c_2])", "2 * (c_2 - c_1) / (c_2**2 - c_1**2)"],
    ),
]


def _sums(x: Array, residuals: Array) -> Array:
    return np.array([residuals.sum(), residuals @ x])


def _cubic(u: float, p: int, q: int) -> float:
    return u**3 + p * u**2 + q * u


# The loss of a quadratic model.


@answer(
    r"Put each $x$ into $f(x) = <<theta[0]>> + <<theta[1]:term>> \cdot x + <<theta[2]:term>> \cdot"
    " x^2$."
)
def parabola_predictions(x: Array, theta: Array) -> Array:
    return theta[0] + theta[1] * x + theta[2] * x**2


@wrong("parabola_predictions", "The intercept θ₀ is missing from each prediction.")
def parabola_predictions_without_intercept(theta: Array, parabola_predictions: Array) -> Array:
    return parabola_predictions - theta[0]


@wrong(
    "parabola_predictions", "The weights are in the wrong order. The first one is the intercept."
)
def parabola_predictions_reversed(x: Array, theta: Array) -> Array:
    return theta[2] + theta[1] * x + theta[0] * x**2


@value
def parabola_residuals(y: Array, parabola_predictions: Array) -> Array:
    return y - parabola_predictions


@answer(
    "The residuals $y - f(x)$ are $<<parabola_residuals>>$. Add their squares, and divide by"
    r" $2 \cdot 3$."
)
def parabola_objective(parabola_residuals: Array) -> float:
    return parabola_residuals @ parabola_residuals / 6


@wrong("parabola_objective", _SUM)
def parabola_objective_summed(parabola_objective: float) -> float:
    return 3 * parabola_objective


@wrong("parabola_objective", "The ½ in the loss is missing.")
def parabola_objective_doubled(parabola_objective: float) -> float:
    return 2 * parabola_objective


# One step of batch gradient descent.


@value
def batch_predictions(x: Array, theta: Array) -> Array:
    return theta[0] + theta[1] * x


@answer("The predictions are $<<batch_predictions>>$. Subtract them from the labels.")
def batch_residuals(y: Array, batch_predictions: Array) -> Array:
    return y - batch_predictions


@wrong("batch_residuals", "These are the predictions minus the labels. Subtract the other way.")
def batch_residuals_negated(batch_residuals: Array) -> Array:
    return -batch_residuals


@value
def batch_sums(x: Array, batch_residuals: Array) -> Array:
    return _sums(x, batch_residuals)


@answer(
    r"With the residuals $r_i$, the gradient is $-\frac{1}{n} (\sum_i r_i,\ \sum_i r_i x_i) ="
    r" -\frac{1}{4} <<batch_sums>>$."
)
def batch_slope(batch_sums: Array) -> Array:
    return -batch_sums / 4


@wrong("batch_slope", _SUM)
def batch_slope_summed(batch_sums: Array) -> Array:
    return -batch_sums


@wrong("batch_slope", _SIGN)
def batch_slope_negated(batch_sums: Array) -> Array:
    return batch_sums / 4


@answer(r"The step is $\theta - \eta \nabla J = <<theta>> - <<eta>> \cdot <<batch_slope>>$.")
def batch_theta(theta: Array, eta: float, batch_slope: Array) -> Array:
    return theta - eta * batch_slope


@wrong("batch_theta", _ASCENDS)
def batch_theta_ascends(theta: Array, eta: float, batch_slope: Array) -> Array:
    return theta + eta * batch_slope


@wrong("batch_theta", "The gradient must be multiplied by the learning rate.")
def batch_theta_without_rate(theta: Array, batch_slope: Array) -> Array:
    return theta - batch_slope


# Two steps of stochastic gradient descent.


@value
def sgd_rows(X: Array) -> Array:
    return np.column_stack([np.ones(2), X])


@value
def sgd_first_residual(y: Array, theta: Array, sgd_rows: Array) -> float:
    return y[0] - theta @ sgd_rows[0]


@answer(
    r"The residual is $r = <<sgd_first_residual>>$. The step adds $\eta r\,(1, x_1, x_2) = <<eta>>"
    r" \cdot <<sgd_first_residual:term>> \cdot <<sgd_rows[0]>>$ to $\theta$."
)
def sgd_first_theta(theta: Array, eta: float, sgd_rows: Array, sgd_first_residual: float) -> Array:
    return theta + eta * sgd_first_residual * sgd_rows[0]


@wrong("sgd_first_theta", _ASCENDS)
def sgd_first_theta_ascends(theta: Array, sgd_first_theta: Array) -> Array:
    return 2 * theta - sgd_first_theta


@wrong("sgd_first_theta", "The step changes θ₀ too.")
def sgd_first_theta_fixed_intercept(theta: Array, sgd_first_theta: Array) -> Array:
    return np.append(theta[0], sgd_first_theta[1:])


@answer(r"The residual is $<<y[1]>> - <<sgd_first_theta>> \cdot <<sgd_rows[1]>>$.")
def sgd_second_residual(y: Array, sgd_rows: Array, sgd_first_theta: Array) -> float:
    return y[1] - sgd_first_theta @ sgd_rows[1]


@wrong(
    "sgd_second_residual",
    "This uses the starting weights. The first step has already changed them.",
)
def sgd_second_residual_stale(y: Array, theta: Array, sgd_rows: Array) -> float:
    return y[1] - theta @ sgd_rows[1]


@answer(
    r"The new weights are $<<sgd_first_theta>> + <<eta>> \cdot <<sgd_second_residual:term>> \cdot"
    " <<sgd_rows[1]>>$."
)
def sgd_second_theta(
    eta: float, sgd_rows: Array, sgd_first_theta: Array, sgd_second_residual: float
) -> Array:
    return sgd_first_theta + eta * sgd_second_residual * sgd_rows[1]


@wrong("sgd_second_theta", _ASCENDS)
def sgd_second_theta_ascends(sgd_first_theta: Array, sgd_second_theta: Array) -> Array:
    return 2 * sgd_first_theta - sgd_second_theta


@wrong(
    "sgd_second_theta",
    "This step starts from the starting weights. It must start from the result of the first step.",
)
def sgd_second_theta_restarted(
    theta: Array, eta: float, sgd_rows: Array, sgd_second_residual: float
) -> Array:
    return theta + eta * sgd_second_residual * sgd_rows[1]


# One epoch of mini-batch gradient descent.


@value
def mini_first_residuals(x: Array, y: Array, theta: Array) -> Array:
    return y[:4] - theta[0] - theta[1] * x[:4]


@value
def mini_first_sums(x: Array, mini_first_residuals: Array) -> Array:
    return _sums(x[:4], mini_first_residuals)


@answer(
    "The residuals $r_i$ are $<<mini_first_residuals>>$, so"
    r" $(\sum_i r_i,\ \sum_i r_i x_i) = <<mini_first_sums>>$. The step adds $\eta / 4$ times this"
    r" vector to $\theta$.",
    denominator=4,
)
def mini_first_theta(theta: Array, eta: float, mini_first_sums: Array) -> Array:
    return theta + eta * mini_first_sums / 4


@wrong("mini_first_theta", "This uses the sum over the mini-batch. The step uses the mean.")
def mini_first_theta_summed(theta: Array, eta: float, mini_first_sums: Array) -> Array:
    return theta + eta * mini_first_sums


@wrong(
    "mini_first_theta",
    "This divides by the size of the whole data set. Divide by the size of the mini-batch.",
)
def mini_first_theta_over_all(theta: Array, eta: float, mini_first_sums: Array) -> Array:
    return theta + eta * mini_first_sums / 6


@wrong("mini_first_theta", _ASCENDS)
def mini_first_theta_ascends(theta: Array, mini_first_theta: Array) -> Array:
    return 2 * theta - mini_first_theta


@value
def mini_second_residuals(x: Array, y: Array, mini_first_theta: Array) -> Array:
    return y[4:] - mini_first_theta[0] - mini_first_theta[1] * x[4:]


@value
def mini_second_sums(x: Array, mini_second_residuals: Array) -> Array:
    return _sums(x[4:], mini_second_residuals)


@answer(
    "At the new weights, the residuals are $<<mini_second_residuals>>$, and the two sums are"
    r" $<<mini_second_sums>>$. The step adds $\eta / 2$ times this vector to"
    " $<<mini_first_theta>>$.",
    denominator=8,
)
def mini_second_theta(eta: float, mini_first_theta: Array, mini_second_sums: Array) -> Array:
    return mini_first_theta + eta * mini_second_sums / 2


@wrong("mini_second_theta", "The last mini-batch has only two examples, so its mean divides by 2.")
def mini_second_theta_full_size(
    eta: float, mini_first_theta: Array, mini_second_sums: Array
) -> Array:
    return mini_first_theta + eta * mini_second_sums / 4


@wrong(
    "mini_second_theta",
    "These residuals use the starting weights. The first step has already changed them.",
)
def mini_second_theta_stale(
    x: Array, y: Array, theta: Array, eta: float, mini_first_theta: Array
) -> Array:
    return mini_first_theta + eta * _sums(x[4:], y[4:] - theta[0] - theta[1] * x[4:]) / 2


# A function that is not convex.


@value
def cubic_middle(a: int, b: int, t: float) -> float:
    return t * a + (1 - t) * b


@answer("The point between the ends is $m = <<cubic_middle>>$. Put $a$, $m$ and $b$ into $f$.")
def cubic_values(a: int, b: int, p: int, q: int, cubic_middle: float) -> Array:
    return np.array([_cubic(u, p, q) for u in (a, cubic_middle, b)])


@wrong("cubic_values", "In m, the weight t belongs to a, and 1 − t belongs to b.")
def cubic_values_swapped(a: int, b: int, p: int, q: int, cubic_middle: float) -> Array:
    return np.array([_cubic(u, p, q) for u in (a, a + b - cubic_middle, b)])


@value
def cubic_chord_height(t: float, cubic_values: Array) -> float:
    return t * cubic_values[0] + (1 - t) * cubic_values[2]


@answer(
    "The chord has the height $<<cubic_chord_height>>$ at $m$, and $f(m) = <<cubic_values[1]>>$."
)
def cubic_gap(cubic_values: Array, cubic_chord_height: float) -> float:
    return cubic_chord_height - cubic_values[1]


@wrong("cubic_gap", _GAP_NEGATED)
def cubic_gap_negated(cubic_gap: float) -> float:
    return -cubic_gap


@wrong("cubic_gap", "The weight t belongs to f(a), and 1 − t belongs to f(b).")
def cubic_gap_swapped(t: float, cubic_values: Array) -> float:
    return (1 - t) * cubic_values[0] + t * cubic_values[2] - cubic_values[1]


@answer(r"$f$ is convex where its second derivative $6u + 2 \cdot <<p:term>>$ is not negative.")
def cubic_convex_from(p: int) -> float:
    return -p / 3


@wrong("cubic_convex_from", "Check the sign when you solve for u.")
def cubic_convex_from_negated(p: int) -> float:
    return p / 3


@wrong("cubic_convex_from", "The second derivative of u² is 2, not 1.")
def cubic_convex_from_halved(p: int) -> float:
    return -p / 6


# The learning rate for two weights.


@answer(
    r"The gradient is $(2 \cdot <<p>> \theta_1 <<q:signed>> \theta_2,\ <<q>> \theta_1 + 2 \cdot"
    r" <<r>> \theta_2)$. Differentiate each entry with respect to each weight."
)
def bowl_hessian(p: int, q: int, r: int) -> Array:
    return np.array([[2 * p, q], [q, 2 * r]])


@wrong("bowl_hessian", "The second derivative of θ² is 2, not 1.")
def bowl_hessian_coefficients(p: int, q: int, r: int) -> Array:
    return np.array([[p, q], [q, r]])


@wrong("bowl_hessian", "This is the matrix A in J = θᵀAθ. The Hessian is not the same matrix.")
def bowl_hessian_halved(bowl_hessian: Array) -> Array:
    return bowl_hessian / 2


@value
def bowl_trace(bowl_hessian: Array) -> int:
    return np.trace(bowl_hessian)


@value
def bowl_determinant(bowl_hessian: Array) -> float:
    return np.linalg.det(bowl_hessian)


@answer(
    "The eigenvalues are the solutions of $c^2 - <<bowl_trace>> c + <<bowl_determinant>> = 0$,"
    " whose coefficients are the trace and the determinant."
)
def bowl_eigenvalues(bowl_hessian: Array) -> Array:
    return np.linalg.eigvalsh(bowl_hessian)


@wrong(
    "bowl_eigenvalues", "The diagonal entries are the eigenvalues only if the other entries are 0."
)
def bowl_eigenvalues_diagonal(bowl_hessian: Array) -> Array:
    return np.sort(np.diag(bowl_hessian))


@answer(
    r"Along an eigenvector with the eigenvalue $c$, a step multiplies $\theta$ by $1 - \eta c$."
    r" This must be above $-1$ for both eigenvalues, so $\eta < 2 / <<bowl_eigenvalues[1]>>$."
)
def bowl_limit(bowl_eigenvalues: Array) -> float:
    return 2 / bowl_eigenvalues.max()


@wrong("bowl_limit", "At this rate, the descent diverges in the steepest direction.")
def bowl_limit_flattest(bowl_eigenvalues: Array) -> float:
    return 2 / bowl_eigenvalues.min()


@wrong("bowl_limit", _ONE_STEP_RATE)
def bowl_limit_one_step(bowl_eigenvalues: Array) -> float:
    return 1 / bowl_eigenvalues.max()
