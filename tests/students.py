"""A student's gradient descent, with each slip made the way that students make it.

Nothing here imports the product.
"""

import numpy as np


def standardised(values, scale):
    if scale == "none":
        return values, 0 * values[0], 1 + 0 * values[0]
    if scale == "mean-normalised":
        return (
            (values - values.mean(axis=0)) / np.ptp(values, axis=0),
            values.mean(axis=0),
            np.ptp(values, axis=0),
        )
    centre = values.min(axis=0) if scale == "minmax" else values.mean(axis=0)
    spread = (
        np.ptp(values, axis=0) if scale == "minmax" else values.std(axis=0, ddof=scale == "standard-sample")
    )
    return (values - centre) / spread, centre, spread


class Student:
    """`thetas` and `costs` hold the start and then one entry an epoch. `models` are in the data's units."""

    def __init__(
        self, x, y, rate, epochs, *slips, scale="none", rule="plain", batch_size=None, ridge=0, factors=1,
        start=None, columns=None, dtype=float,
    ):  # fmt: skip
        self.slips, self.rule, self.ridge, self.columns = slips, rule, ridge, columns
        x, y = np.array(x, dtype).reshape(len(y), -1), np.array(y, dtype)
        if "swapped-xy" in slips:
            x, y = y[:, None], x[:, 0]
        if "lost-first-row" in slips:
            x, y = x[1:], y[1:]
        if "target-scaled" in slips:
            y = (y - y.mean()) / y.std()
        x, centre, spread = standardised(x, scale)
        X = np.column_stack([np.full(len(y), "no-intercept" not in slips, dtype), x])
        theta = np.zeros(X.shape[1], int if "whole-number-theta" in slips else dtype)
        theta[:] = start if start is not None else "start-at-ones" in slips
        theta[0] *= "no-intercept" not in slips
        self.first, self.rates = theta.copy(), (rate * np.ones(len(theta)) * factors).astype(dtype)
        self.kept, self.moment, self.square = np.zeros((3, len(theta)), dtype)
        self.step, size = 0, 1 if "per-row-updates" in slips else batch_size or len(y)
        thetas, self.error_sums = [theta.copy()], []
        with np.errstate(all="ignore"):
            for _ in range(epochs - ("off-by-one" in slips)):
                self.error_sums.append(0)
                for first in range(0, len(y), size):
                    rows = slice(first, first + size)
                    self.error_sums[-1] += np.sum((X[rows] @ theta - y[rows]) ** 2)
                    self.update(theta, X[rows], y[rows], len(y))
                thetas.append(theta.copy())
            self.thetas = np.array(thetas)
            squares = np.sum((self.thetas @ X.T - y) ** 2, axis=1) + ridge * np.sum(
                self.thetas[:, 1:] ** 2.0, axis=1
            )
            self.costs = squares / (2 * len(y))
            slopes = self.thetas[:, 1:] / spread
            self.models = np.column_stack([self.thetas[:, 0] - slopes @ centre, slopes])

    def update(self, theta, X, y, all_rows):
        self.step += 1
        everything = slice(None)
        entries = [*range(1, len(theta)), 0] if "intercept-last" in self.slips else range(len(theta))
        for part in entries if "sequential-update" in self.slips else [everything]:
            gradient = self.gradient(theta, X, y, all_rows)[part]
            if "gradient-not-reset" in self.slips:
                gradient = gradient + self.kept[part]
            if "mean-not-reset" in self.slips:
                gradient = gradient + self.kept[part] / len(y)
            self.kept[part] = gradient
            if self.rule == "momentum":
                gradient = self.moment[part] = 0.9 * self.moment[part] + gradient
            elif self.rule == "rmsprop":
                self.square[part] = 0.9 * self.square[part] + 0.1 * gradient**2
                gradient = gradient / (np.sqrt(self.square[part]) + 1e-8)
            elif self.rule == "adagrad":
                self.square[part] += gradient**2
                gradient = gradient / (np.sqrt(self.square[part]) + 1e-8)
            elif self.rule == "adam":
                self.moment[part] = 0.9 * self.moment[part] + 0.1 * gradient
                self.square[part] = 0.999 * self.square[part] + 0.001 * gradient**2
                size = np.sqrt(self.square[part] / (1 - 0.999**self.step)) + 1e-8
                gradient = self.moment[part] / (1 - 0.9**self.step) / size
            theta[part] = theta[part] - self.rates[part] * gradient

    def gradient(self, theta, X, y, all_rows):
        slips, m = self.slips, len(y)
        errors = X @ (self.first if "stale-error" in slips else theta) - y
        if "broadcast" in slips:
            errors = ((X @ theta)[:, None] - y).mean(axis=1)
        if "squared-error" in slips:
            errors = -(errors**2)
        terms = errors[:, None] * (X if self.columns is None else X[:, self.columns])
        if "skips-a-row" in slips or "skips-last-row" in slips:
            terms = terms[1:] if "skips-a-row" in slips else terms[:-1]
        total = terms[-1] if "last-row-only" in slips else terms.sum(axis=0)
        penalty = self.ridge * theta * (m if "summed-penalty" in slips else m / all_rows)
        penalty[0] *= "penalised-intercept" in slips
        gradient = (total + penalty * ("no-penalty" not in slips)) / (1 if "summed-gradient" in slips else m)
        return gradient * (2 if "mse-gradient" in slips else 1) * (-1 if "wrong-sign" in slips else 1)
