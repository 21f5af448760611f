"""How one step moves θ. A rule is a pure function from a state and a gradient to the next state.

A state is θ, followed by whatever the rule remembers. Each rule treats every entry of θ alike and
alone, so the same lines move one θ, one entry of it, or thousands side by side.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from gd_core import inputs

State = Sequence[Any]


@dataclass(frozen=True)
class Rule(ABC):
    rate: float | None = None  # None: chosen from the data

    name: ClassVar[str]
    memory: ClassVar[tuple[str, ...]] = ()  # what the state holds after θ; each starts at 0
    linear: ClassVar[bool] = False  # the next state is linear in the state and the gradient
    beta: ClassVar[float] = 0.0  # the share of the last move that carries into the next

    def __post_init__(self) -> None:
        if self.rate is not None:
            object.__setattr__(self, "rate", inputs.positive(self.rate, "learning_rate"))

    @abstractmethod
    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        """The state after step number `step` (from 1), at the rate that the schedule gives it."""


class Plain(Rule):
    """θ ← θ − αg"""

    name = "plain"
    linear = True

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        (theta,) = state
        return (theta - rate * gradient,)


class Momentum(Rule):
    """v ← βv + g,  θ ← θ − αv"""

    name = "momentum"
    memory = ("velocity",)
    linear = True
    beta = 0.9

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        theta, velocity = state
        velocity = self.beta * velocity + gradient
        return theta - rate * velocity, velocity


class Adam(Rule):
    """m ← βm + (1 − β)g,  v ← β₂v + (1 − β₂)g²,  θ ← θ − α·m̂ / (√v̂ + ε)

    m̂ and v̂ are m and v corrected for having started at 0.
    """

    name = "adam"
    memory = ("first_moment", "second_moment")
    beta = 0.9
    beta2: ClassVar[float] = 0.999
    epsilon: ClassVar[float] = 1e-8

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        theta, first, second = state
        first = self.beta * first + (1 - self.beta) * gradient
        second = self.beta2 * second + (1 - self.beta2) * gradient * gradient
        first_hat = first / (1 - self.beta**step)
        second_hat = second / (1 - self.beta2**step)
        return theta - rate * first_hat / (second_hat**0.5 + self.epsilon), first, second


class Newton(Rule):
    """θ ← θ − αH⁺g. Its batch hands it H⁺g in place of g: see `batches.each_batch`."""

    name = "newton"

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        return Plain().update(state, gradient, rate, step)


RULES: dict[str, type[Rule]] = {rule.name: rule for rule in (Plain, Momentum, Adam, Newton)}
