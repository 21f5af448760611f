"""Independent answers for the tests: a naive loop, and least squares in exact fractions.

Nothing here imports the product.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np


def expanded(X, degree=1):
    X = np.asarray(X, dtype=float).reshape(len(X), -1)
    return np.column_stack([column**power for column in X.T for power in range(1, degree + 1)])


def scaled(X, scale="standard", intercept=True, degree=1):
    """The design matrix, and each feature's centre and spread."""
    features = expanded(X, degree)
    centre, spread = np.zeros(features.shape[1]), np.ones(features.shape[1])
    for j, column in enumerate(features.T):
        if scale == "none":
            continue
        if intercept:
            centre[j] = column.min() if scale == "minmax" else column.mean()
        if column.min() < column.max():
            spread[j] = np.ptp(column) if scale == "minmax" else column.std(ddof=scale == "standard-sample")
    design = (features - centre) / spread
    return np.column_stack([np.ones(len(design)), design]) if intercept else design, centre, spread


@dataclass
class Descent:
    thetas: np.ndarray  # after 0, 1, 2, … steps
    costs: np.ndarray
    gradients: list
    batches: list
    error_sums: list  # one for each epoch
    model: np.ndarray  # [intercept, *coefficients] at the end, in the data's units


def descend(
    X, y, rate, epochs, *, rule="plain", batch_size=None, order="shuffle", seed=0, start=None,
    update="simultaneous", schedule="constant", half_life=10, scale="standard", intercept=True,
    cost="half-mean", degree=1, ridge=0, beta=0.9,
):  # fmt: skip
    """Gradient descent, one batch at a time. It carries on through an overflow, as naive code does."""
    design, centre, spread = scaled(X, scale, intercept, degree)
    y = np.asarray(y, dtype=float)
    rows, size = design.shape
    batch_size = min(batch_size or rows, rows)
    theta = np.zeros(size) if start is None else np.array(start, dtype=float)
    first, second = np.zeros(size), np.zeros(size)
    penalties = ridge * np.array([0] * intercept + [1] * (size - intercept))
    groups = [[j] for j in range(size)] if update == "sequential" else [list(range(size))]
    thetas, gradients, batches, error_sums = [theta.copy()], [], [], []

    def factor(count):
        return {"half-mean": 1 / count, "mean": 2 / count, "half-sum": 1, "sum": 2}[cost]

    with np.errstate(all="ignore"):
        for epoch in range(epochs):
            decay = {"constant": 1, "inverse-time": 1 / (1 + epoch / half_life)}
            alpha = rate * decay.get(schedule, 0.5 ** np.floor(epoch / half_life))
            numbers = np.arange(rows)
            if order == "shuffle" and batch_size < rows:
                numbers = np.random.default_rng([seed, epoch]).permutation(rows)
            error_sums.append(0.0)
            for begin in range(0, rows, batch_size):
                batch = numbers[begin : begin + batch_size]
                A, b, step = design[batch], y[batch], len(thetas)
                error_sums[-1] += np.sum((A @ theta - b) ** 2)
                g = np.zeros(size)
                for j in groups:
                    g[j] = factor(len(b)) * (A.T @ (A @ theta - b) + len(b) / rows * penalties * theta)[j]
                    if rule == "plain":
                        theta[j] -= alpha * g[j]
                    elif rule == "momentum":
                        first[j] = beta * first[j] + g[j]
                        theta[j] -= alpha * first[j]
                    elif rule == "adam":
                        first[j] = beta * first[j] + (1 - beta) * g[j]
                        second[j] = 0.999 * second[j] + (1 - 0.999) * g[j] ** 2
                        size_of_g = np.sqrt(second[j] / (1 - 0.999**step))
                        theta[j] -= alpha * first[j] / (1 - beta**step) / (size_of_g + 1e-8)
                    elif rule == "adagrad":
                        second[j] += g[j] ** 2
                        theta[j] -= alpha * g[j] / (np.sqrt(second[j]) + 1e-8)
                    elif rule == "rmsprop":
                        second[j] = beta * second[j] + (1 - beta) * g[j] ** 2
                        theta[j] -= alpha * g[j] / (np.sqrt(second[j]) + 1e-8)
                    else:
                        assert rule == "newton", "the oracle does not know this rule"
                        hessian = factor(rows) * (A.T @ A + np.diag(penalties))
                        theta -= alpha * np.linalg.pinv(hessian, rcond=1e-12) @ g
                thetas.append(theta.copy())
                gradients.append(g)
                batches.append(batch)
        sums = [np.sum((design @ each - y) ** 2) + (ridge and penalties @ each**2) for each in thetas]
        costs = factor(rows) * np.array(sums) / 2
        slopes = theta[int(intercept) :] / spread
        model = np.append((theta[0] if intercept else 0) - slopes @ centre, slopes)
    return Descent(np.array(thetas), costs, gradients, batches, error_sums, model)


def exact_fractions(X, y, intercept=True, degree=1, penalties=()):
    """The normal equation with no rounding, and each row's prediction. Columns must be independent.

    `penalties` has the weight of each coefficient's square.
    """
    table = np.asarray(X, dtype=float).reshape(len(X), -1).tolist()
    rows = [
        [Fraction(1)] * intercept
        + [Fraction(value) ** power for value in row for power in range(1, degree + 1)]
        + [Fraction(float(target))]
        for row, target in zip(table, y, strict=True)
    ]
    size = len(rows[0]) - 1
    system = [[sum(row[i] * row[j] for row in rows) for j in range(size + 1)] for i in range(size)]
    for i, penalty in enumerate(penalties, int(intercept)):
        system[i][i] += Fraction(float(penalty))
    for i in range(size):
        system[i] = [value / system[i][i] for value in system[i]]
        for other in range(size):
            if other != i:
                system[other] = [
                    a - system[other][i] * b for a, b in zip(system[other], system[i], strict=True)
                ]
    solution = [row[-1] for row in system]
    return solution, [sum(a * b for a, b in zip(solution, row[:-1], strict=True)) for row in rows]


def exact(X, y, intercept=True, degree=1, penalties=()):
    """[intercept, *coefficients]"""
    return np.array(
        [0] * (not intercept) + exact_fractions(X, y, intercept, degree, penalties)[0], dtype=float
    )


def exact_predictions(X, y, intercept=True, degree=1, penalties=()):
    return np.array(exact_fractions(X, y, intercept, degree, penalties)[1], dtype=float)


def noisy_plane(rows, features, noise=1.0, seed=0):
    """Rows near a random plane, with columns of mildly different centres and sizes."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features)) * random.uniform(0.5, 2, features) + random.normal(size=features)
    return X, 2 + X @ random.uniform(1, 3, features) + noise * random.normal(size=rows)
