"""How one step moves θ. A rule is a pure function from a state and a gradient to the next state.

A state is θ, followed by whatever the rule remembers. `update` treats every entry of θ alike and
alone, so the same lines move one θ, one entry of it, or thousands side by side.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from string import Template
from typing import Any, ClassVar

from gd_core import inputs
from gd_core.errors import Fault, InputError
from gd_core.problem.least_squares import LeastSquares

State = Sequence[Any]

EPSILON = 1e-8  # keeps an adaptive rule from dividing by 0
_TRUE_OF_ONE_UPDATE = ("linear", "fading", "limit", "formula", "script")


@dataclass(frozen=True)
class Rule(ABC):
    """The fields are a rule's settings. In `formula` and `script`, $name stands for the value of one."""

    rate: float | None = None  # None: chosen from the data

    name: ClassVar[str]
    memory: ClassVar[dict[str, str]] = {}  # what the state holds after θ, and its letter; each starts at 0
    formula: ClassVar[tuple[str, ...]] = ()  # LaTeX
    script: ClassVar[tuple[str, ...]] = ()  # numpy, on theta, gradient, rate, step and the memory

    linear: ClassVar[bool] = False  # the next state is linear in the state and the gradient
    fading: ClassVar[bool] = False  # each memory is a share of its last value, plus a term in the gradient
    adaptive: ClassVar[bool] = False  # each entry's step is divided by the size of its gradients
    circles: ClassVar[bool] = False  # it settles at the minimum only if its rate decays
    uses_curvature: ClassVar[bool] = False  # so it needs all the rows, and moves all of θ at once

    def __init_subclass__(cls) -> None:
        """A rule that moves in a new way inherits no claim about the old way, and so no fast path."""
        parent = next(base for base in cls.__bases__ if issubclass(base, Rule))
        if (cls.update, cls.direction) != (parent.update, parent.direction):
            for claim in _TRUE_OF_ONE_UPDATE:
                if claim not in vars(cls):
                    setattr(cls, claim, getattr(Rule, claim))

    def __post_init__(self) -> None:
        if self.rate is not None:
            object.__setattr__(self, "rate", inputs.positive(self.rate, "learning_rate"))
        for name, value in vars(self).items():
            if name.startswith("beta"):
                object.__setattr__(self, name, inputs.share(value, name))

    @abstractmethod
    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        """The state after step number `step` (from 1), at the rate that the schedule gives it."""

    def direction(self, problem: LeastSquares, theta: Any, gradient: Any) -> Any:
        """What `update` is handed as its gradient."""
        return gradient

    def limit(self, steepest: float) -> float | None:
        """The rate past which batch descent diverges, given the cost's steepest curvature."""
        return None

    @property
    def inertia(self) -> float:
        """The share of the last move that carries into the next."""
        return 0.0

    @classmethod
    def takes(cls, setting: str) -> bool:
        return any(field.name == setting for field in fields(cls))

    def latex(self) -> list[str]:
        return [Template(line).substitute(vars(self)) for line in self.formula]

    def code(self) -> list[str]:
        return [Template(line).substitute(vars(self), epsilon=EPSILON) for line in self.script]


class Plain(Rule):
    """θ ← θ − αg"""

    name = "plain"
    linear = True
    formula = (r"\theta \leftarrow \theta - \alpha\,g",)
    script = ("theta -= rate * gradient",)

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        (theta,) = state
        return (theta - rate * gradient,)

    def limit(self, steepest: float) -> float:
        return 2 / steepest


@dataclass(frozen=True)
class Momentum(Rule):
    """v ← βv + g,  θ ← θ − αv"""

    beta: float = 0.9

    name = "momentum"
    memory: ClassVar = {"velocity": "v"}
    linear = True
    formula = (r"v \leftarrow $beta\,v + g", r"\theta \leftarrow \theta - \alpha\,v")
    script = ("velocity = $beta * velocity + gradient", "theta -= rate * velocity")

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        theta, velocity = state
        velocity = self.beta * velocity + gradient
        return theta - rate * velocity, velocity

    def limit(self, steepest: float) -> float:
        return 2 * (1 + self.beta) / steepest

    @property
    def inertia(self) -> float:
        return self.beta


class AdaGrad(Rule):
    """s ← s + g²,  θ ← θ − αg / (√s + ε)"""

    name = "adagrad"
    memory: ClassVar = {"squares": "s"}
    fading = adaptive = True
    formula = (r"s \leftarrow s + g^2", r"\theta \leftarrow \theta - \alpha\,\frac{g}{\sqrt{s} + 10^{-8}}")
    script = ("squares += gradient**2", "theta -= rate * gradient / (np.sqrt(squares) + $epsilon)")

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        theta, squares = state
        squares = squares + gradient * gradient
        return theta - rate * gradient / (squares**0.5 + EPSILON), squares


@dataclass(frozen=True)
class RMSProp(Rule):
    """s ← βs + (1 − β)g²,  θ ← θ − αg / (√s + ε)"""

    beta: float = 0.9

    name = "rmsprop"
    memory: ClassVar = {"squares": "s"}
    fading = adaptive = circles = True
    formula = (r"s \leftarrow $beta\,s + (1 - $beta)\,g^2", AdaGrad.formula[1])
    script = ("squares = $beta * squares + (1 - $beta) * gradient**2", AdaGrad.script[1])

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        theta, squares = state
        squares = self.beta * squares + (1 - self.beta) * gradient * gradient
        return theta - rate * gradient / (squares**0.5 + EPSILON), squares


@dataclass(frozen=True)
class Adam(Rule):
    """u ← βu + (1 − β)g,  v ← β₂v + (1 − β₂)g²,  θ ← θ − α·û / (√v̂ + ε)

    û and v̂ are u and v corrected for having started at 0.
    """

    beta: float = 0.9
    beta2: float = 0.999

    name = "adam"
    memory: ClassVar = {"first_moment": "u", "second_moment": "v"}
    fading = adaptive = circles = True
    formula = (
        r"u \leftarrow $beta\,u + (1 - $beta)\,g",
        r"v \leftarrow $beta2\,v + (1 - $beta2)\,g^2",
        r"\theta \leftarrow \theta - \alpha\,\frac{u / (1 - $beta^t)}{\sqrt{v / (1 - $beta2^t)} + 10^{-8}}",
    )
    script = (
        "first_moment = $beta * first_moment + (1 - $beta) * gradient",
        "second_moment = $beta2 * second_moment + (1 - $beta2) * gradient**2",
        "size = np.sqrt(second_moment / (1 - $beta2**step)) + $epsilon",
        "theta -= rate * first_moment / (1 - $beta**step) / size",
    )

    def update(self, state: State, gradient: Any, rate: Any, step: Any) -> State:
        theta, first, second = state
        first = self.beta * first + (1 - self.beta) * gradient
        second = self.beta2 * second + (1 - self.beta2) * gradient * gradient
        first_hat = first / (1 - self.beta**step)
        second_hat = second / (1 - self.beta2**step)
        return theta - rate * first_hat / (second_hat**0.5 + EPSILON), first, second

    @property
    def inertia(self) -> float:
        return self.beta


class Newton(Plain):
    """θ ← θ − αH⁺g"""

    name = "newton"
    uses_curvature = True
    formula = (r"\theta \leftarrow \theta - \alpha\,H^{+} g",)
    script = ("theta -= rate * direction",)

    def direction(self, problem: LeastSquares, theta: Any, gradient: Any) -> Any:
        """On a quadratic cost H⁺g is the way from the minimum to θ. Inverting H would lose its digits."""
        return problem.from_minimum(theta.T).T

    def limit(self, steepest: float) -> float:
        return 2.0


RULES: dict[str, type[Rule]] = {rule.name: rule for rule in (Plain, Momentum, Adam, AdaGrad, RMSProp, Newton)}


def make_rule(name: str, rate: float | None = None, **settings: float | None) -> Rule:
    """The rule of this name, with those of the settings that it takes and that are not None."""
    if name not in RULES:
        raise InputError(Fault.UNKNOWN_OPTION, name="rule", value=name, choices=list(RULES))
    rule = RULES[name]
    return rule(
        rate, **{key: value for key, value in settings.items() if value is not None and rule.takes(key)}
    )
