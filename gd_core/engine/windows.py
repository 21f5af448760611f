"""Adaptive rules on small batches: guess the path through a window of steps, and refine the guess.

They are not linear, so their steps cannot be composed. But given a guess at θ before every step, all the
gradients can be taken at once, the moments are running averages of them, and the moves add up to a better
guess. The only path that this leaves unchanged is the true one. Where steps are too large for the guesses
to settle, the plain loop takes over.
"""

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.engine.batches import Stretch
from gd_core.engine.leg import Leg
from gd_core.engine.loop import descend_in_a_loop
from gd_core.options import Update
from gd_core.plan import Plan
from gd_core.problem.least_squares import LeastSquares
from gd_core.rules import Rule

_WIDEST, _NARROWEST = 1024, 128  # steps in a window
_MOST_ROUNDS = 30
_FAIR_TRIAL = 6  # rounds: a guess that is then still a whole step out will not settle in time
_STILL = 2e-14  # of θ's size
_FAINTEST = 1e-100  # a memory's share that is left after a window: it is divided by


def suits_windows(problem: LeastSquares, plan: Plan) -> bool:
    small = problem.size <= 16 and plan.batch_size * problem.size <= 128
    noisy = plan.steps_per_epoch(problem.rows) > 1  # without noise the steps grow to the edge of stability
    return plan.rule.fading and plan.update is Update.SIMULTANEOUS and small and noisy


class Windows(Leg):
    def walk(self, state: Floats) -> tuple[Floats, Floats]:
        problem, plan, wanted = self.problem, self.plan, self.wanted
        states, errors = [], []
        done, steps, width = 0, len(self.stretch.rates), _WIDEST if problem.size <= 4 else _WIDEST // 2
        while width >= _NARROWEST and _fading(plan.rule).min() ** width < _FAINTEST:
            width //= 2
        while done < steps:
            too_narrow = min(width, steps - done) < _NARROWEST
            window = self.stretch.part(done, steps if too_narrow else done + width)
            length = len(window.rates)
            inside = np.append(wanted[(wanted > done) & (wanted <= done + length)] - done, length)
            result = (descend_in_a_loop if too_narrow else _settled)(problem, plan, state, window, inside)
            if result is None:
                width //= 2
                continue
            state, done = result[0][-1], done + length
            states.append(result[0][:-1])
            errors.append(result[1])
        return np.concatenate(states), np.concatenate(errors)


def _fading(rule: Rule) -> Floats:
    """The share of each memory that a step keeps."""
    return np.array(rule.update((0.0, *np.ones(len(rule.memory))), 0.0, 1.0, 1)[1:])


def _settled(
    problem: LeastSquares, plan: Plan, state: Floats, window: Stretch, wanted: Ints
) -> tuple[Floats, Floats] | None:
    """The loop's result for one window, or None if the guesses do not settle. Arrays are [..., steps]."""
    rows = window.table.take(window.rows, axis=0).transpose(1, 2, 0).copy()
    design, targets = rows[:, :-1], rows[:, -1]
    weighted, numbers = design * window.weights, np.arange(1.0, len(window.rates) + 1)
    # Each moment is its last value times a constant, plus something of the gradient. Ask the rule for both.
    fading = _fading(plan.rule)[:, None, None] ** numbers
    growing, steps = 1 / fading, window.begin + numbers
    path = np.repeat(state[:, :, None], len(numbers) + 1, axis=2)
    theta, moments = path[0], path[1:]
    for rounds in range(_MOST_ROUNDS):
        errors = np.einsum("bps,ps->bs", design, theta[:, :-1]) - targets
        gradients = np.einsum("bps,bs->ps", weighted, errors)
        if window.ridge_weights is not None:
            gradients += problem.penalties[:, None] * window.ridge_weights * theta[:, :-1]
        added = np.array(plan.rule.update((0.0,) * len(state), gradients, 1.0, 1)[1:])
        added *= growing
        added[:, :, 0] += state[1:]
        np.multiply(added.cumsum(axis=2), fading, out=moments[:, :, 1:])
        moves, *_ = plan.rule.update((0.0, *moments[:, :, :-1]), gradients, window.rates, steps)
        better = moves.cumsum(axis=1) + theta[:, :1]
        change = np.abs(better - theta[:, 1:]).max(axis=1)
        theta[:, 1:] = better
        if (change <= _STILL * (np.abs(theta[:, 0]) + 30 * window.rates[0])).all():
            return path[:, :, wanted].transpose(2, 0, 1), errors.T
        if rounds == _FAIR_TRIAL and not change.max() < window.rates[0]:
            break
    return None
