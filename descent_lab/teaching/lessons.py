"""Short lessons. Each asks for a prediction, and its answer is read off the runs that it then plays."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

import gd_core as gd
from descent_lab.experiment import Experiment, Pipeline
from descent_lab.figures.packing import Json
from descent_lab.figures.scene import race_scene, run_scene
from descent_lab.figures.style import with_minus
from descent_lab.messages import Message, _
from descent_lab.reading import Table
from descent_lab.settings import Settings
from descent_lab.teaching.races import GLIDE
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording.numbers import brief, readable, vector
from descent_lab.wording.race import named


@dataclass(frozen=True)
class Quiz:
    setting: str
    question: str
    options: list[str]
    right: int
    answer: str


@dataclass(frozen=True)
class Lesson:
    title: Message
    sample: str
    runs: tuple[Settings, ...]
    quiz: Callable[..., Quiz]
    """Takes one experiment for each of `runs`."""
    clock: str = "steps"

    def experiments(self) -> list[Experiment]:
        pipeline, sample = Pipeline(), SAMPLES[self.sample]
        return [
            _to_convergence(pipeline, sample.load(), sample.localised(settings)) for settings in self.runs
        ]

    def scene(self, experiments: list[Experiment]) -> Json:
        return (
            run_scene(*experiments) if len(experiments) == 1 else race_scene(named(experiments), self.clock)
        )


def _to_convergence(pipeline: Pipeline, table: Table, settings: Settings) -> Experiment:
    """An automatic run goes on to settle five digits. A lesson's ends at the step that its text quotes."""
    experiment = pipeline.run(table, settings)
    if settings.epochs is None and experiment.run.converged_step:
        return pipeline.run(table, settings.changed({"epochs": experiment.run.converged_step}))
    return experiment


def _nearest(guesses: list[float], truth: float) -> int:
    """On a log scale, as guesses of size go."""
    return int(np.argmin(np.abs(np.log(np.divide(guesses, truth)))))


def _theta(values: np.ndarray) -> str:
    return with_minus(vector([brief(value, 4) for value in values]))


def _line_and_cost(line: Experiment) -> Quiz:
    problem, first = line.problem, float(line.run.costs[0])
    return Quiz(
        _(
            "A line ŷ = θ0 + θ1·x is two numbers, so every line is one point on a map. Its cost is half the "
            "mean of its squared errors, and is the height of the map there. The flat line ŷ = 0 costs "
            "{cost} on these five points.",
            cost=brief(first),
        ),
        _("Descent walks downhill from there. What does the best line cost?"),
        [_("Exactly 0"), _("A little more than 0"), _("Less than 0")],
        int(problem.best_cost > 0),
        _(
            "It costs {cost}, at θ = {theta}. No line passes through all five points, so some error is "
            "left, and squares are never negative. Turn on Residuals to see the errors shrink.",
            cost=brief(problem.best_cost),
            theta=_theta(problem.exact_theta),
        ),
    )


def _one_step(start: Experiment) -> Quiz:
    step = start.run.step(1)
    landings = [step.before + step.rate * step.gradient, step.before - step.gradient, step.after]
    return Quiz(
        _(
            "The gradient g points uphill, and is longer where the slope is steeper. One step is θ ← θ − αg. "
            "Here θ starts at {theta}, g is {gradient}, and the learning rate α is {rate}.",
            theta=_theta(step.before),
            gradient=_theta(step.gradient),
            rate=brief(step.rate),
        ),
        _("Where is θ after the first step?"),
        [_theta(landing) for landing in landings],
        len(landings) - 1,
        _(
            "At {theta}: against the gradient, scaled by α. The cost falls from {before} to {after}. Later "
            "steps are shorter although α stays the same, because the slope flattens near the minimum.",
            theta=_theta(step.after),
            before=brief(start.run.costs[0]),
            after=brief(start.run.costs[1]),
        ),
    )


def _learning_rate(*racers: Experiment) -> Quiz:
    rates = [brief(racer.run.plan.rate) for racer in racers]
    best = int(np.argmin([racer.run.cost for racer in racers]))
    limit = gd.rate_limit(racers[0].problem, racers[0].run.plan)
    assert limit is not None
    return Quiz(
        _(
            "The learning rate sets how far each step goes. Three runs start together and take {steps} "
            "steps each.",
            steps=racers[0].run.last_step,
        ),
        _("Which rate ends with the lowest cost?"),
        rates,
        best,
        _(
            "The rate {best} does. {small} is still on its way. {large} is above this bowl's limit of "
            "{limit}: each step jumps across the minimum and lands higher than it began.",
            best=rates[best],
            small=rates[0],
            large=rates[-1],
            limit=brief(limit),
        ),
    )


def _scaling(raw: Experiment, scaled: Experiment) -> Quiz:
    guesses, ratio = [1.0, 5.0, 50.0], raw.run.last_step / scaled.run.last_step
    return Quiz(
        _(
            "Ages run from 2 to 8, so a change in the slope moves the line far more than the same change in "
            "the intercept. That makes the bowl a narrow valley. Standardising the ages makes it round."
        ),
        _("With a good rate for each, how many times as many steps do the raw ages need?"),
        [_("About {factor}×", factor=brief(guess)) for guess in guesses],
        _nearest(guesses, ratio),
        _(
            "{raw:,} steps against {scaled:,}. The raw valley is {condition} times as curved across as "
            "along. The rate has to suit the steep direction, so it crawls along the gentle one. Both end "
            "on the same line. Play the standardised run alone to see its round bowl.",
            raw=raw.run.last_step,
            scaled=scaled.run.last_step,
            condition=brief(raw.problem.condition),
        ),
    )


def _batch_and_sgd(batch: Experiment, sgd: Experiment) -> Quiz:
    first_epoch = [float(racer.run.history.costs[0]) for racer in (batch, sgd)]
    return Quiz(
        _(
            "Batch descent reads all {rows} rows for each step. Stochastic descent (SGD) steps after every "
            "row, on that row's gradient alone. Both use the rate {rate} here.",
            rows=batch.problem.rows,
            rate=brief(batch.run.plan.rate),
        ),
        _("Which has the lower cost after reading every row once?"),
        [_("Batch"), _("SGD")],
        int(np.argmin(first_epoch)),
        _(
            "SGD is at {sgd} and batch at {batch}, since SGD has taken {rows} steps to batch's one. But "
            "single rows disagree, so SGD goes on jittering: late in the run it still jumps to {sgd_end}, "
            "while batch settles at {batch_end}.",
            sgd=brief(first_epoch[1]),
            batch=brief(first_epoch[0]),
            rows=sgd.run.steps_per_epoch,
            sgd_end=brief(sgd.run.costs[-2 * batch.problem.rows :].max()),
            batch_end=brief(batch.run.cost),
        ),
    )


def _solving(plain: Experiment, newton: Experiment) -> Quiz:
    guesses = [1.0, 10.0, 100.0]
    return Quiz(
        _(
            "Plain descent knows only the slope, and needs {steps:,} steps in this valley. Newton's method "
            "also uses the curvature H, and steps by H⁺g.",
            steps=plain.run.last_step,
        ),
        _("How many steps does Newton's method need?"),
        [brief(guess) for guess in guesses],
        _nearest(guesses, newton.run.last_step),
        _(
            "This cost is an exact bowl, so one step solves the normal equation XᵀXθ = Xᵀy, and "
            "lands on θ = {theta}. Why descend at all? Solving takes work that grows with the cube of the "
            "number of parameters, and most other models have no such equation.",
            theta=vector([*map(readable, newton.run.theta)]),
        ),
    )


def _momentum(plain: Experiment, momentum: Experiment) -> Quiz:
    guesses = [1.0, 3.0, 10.0]
    return Quiz(
        _(
            "Momentum keeps 0.9 of its last move and adds the new gradient to it. Pushes across the valley "
            "cancel, and pushes along it add up. Both runs use the rate {rate}.",
            rate=brief(plain.run.plan.rate),
        ),
        _("How many times as many steps does plain descent need?"),
        [_("About {factor}×", factor=brief(guess)) for guess in guesses],
        _nearest(guesses, plain.run.last_step / momentum.run.last_step),
        _(
            "{plain:,} steps against {momentum:,}. A steady push builds up to 1 / (1 − 0.9) = 10 times its "
            "size. The price is the swinging at the start.",
            plain=plain.run.last_step,
            momentum=momentum.run.last_step,
        ),
    )


def _many_features(houses: Experiment) -> Quiz:
    problem, model = houses.problem, houses.run.model
    pulls = np.abs(model.coefficients * problem.scaling.spread)
    largest, strongest = int(np.argmax(np.abs(model.coefficients))), int(np.argmax(pulls))
    return Quiz(
        _(
            "With {count} features the bowl has {size} dimensions, and a picture can show only a slice of "
            "it. The update is the same for every θ. The coefficients come out as {values}.",
            count=len(houses.terms),
            size=problem.size,
            values=", ".join(
                f"{name}\N{NO-BREAK SPACE}{with_minus(brief(value))}"
                for name, value in zip(houses.terms, model.coefficients, strict=True)
            ),
        ),
        _("Which feature moves the predicted price most from house to house?"),
        houses.terms,
        strongest,
        _(
            "One standard deviation of {strongest} is worth {pull}, against {other} for {largest}. A "
            "coefficient depends on its column's unit, so compare the θ of the scaled features, which the "
            "contours show.",
            strongest=houses.terms[strongest],
            pull=brief(pulls[strongest]),
            other=brief(pulls[largest]),
            largest=houses.terms[largest],
        ),
    )


def _held_out_cost(experiment: Experiment) -> float:
    assert experiment.run.held_out_costs is not None
    return float(experiment.run.held_out_costs[-1])


def _overfitting(*curves: Experiment) -> Quiz:
    best, richest = min(curves, key=_held_out_cost), curves[-1]
    return Quiz(
        _(
            "Each power of x lets the curve bend once more, so a higher degree always fits its training rows "
            "at least as well. These curves learn from the {rows} filled points. The hollow ones are "
            "held out. The curves descend by Newton's method, since plain steps would take millions.",
            rows=best.problem.rows,
        ),
        _("Which curve predicts the held-out points best?"),
        [_("Degree {degree}", degree=curve.settings.degree) for curve in curves],
        curves.index(best),
        _(
            "Degree {highest} has a lower training cost than degree {best}, {overfit_training} against "
            "{training}, but it got there by following the noise: its held-out cost is {overfit_held_out} "
            "against {held_out}. The straight line is too stiff to do well on either.",
            best=best.settings.degree,
            highest=richest.settings.degree,
            overfit_training=readable(richest.run.cost),
            training=readable(best.run.cost),
            overfit_held_out=readable(_held_out_cost(richest)),
            held_out=readable(_held_out_cost(best)),
        ),
    )


def _penalty(free: Experiment, penalised: Experiment) -> Quiz:
    problem = penalised.problem
    before, after = free.problem.exact.coefficients[0], problem.exact.coefficients[0]
    return Quiz(
        _(
            "Ridge adds λ·θ1² to the squared errors: a trough along θ1 = 0, laid over the bowl. Here λ is "
            "{ridge}, and there are {rows} standardised rows. Without the penalty the slope is {slope}.",
            ridge=brief(problem.ridge),
            rows=problem.rows,
            slope=brief(before),
        ),
        _("What does the penalty do to the slope?"),
        [_("Nothing"), _("Halves it"), _("Makes it 0")],
        int(np.argmin(np.abs(np.array([1, 0.5, 0]) - after / before))),
        _(
            "The slope becomes {slope}, as the scaled θ1 goes from {free} to {penalised}. The rows hold θ1 "
            "like a spring of stiffness {rows}, and the penalty ties it to 0 with one of stiffness {ridge}. "
            "So the bowl is steeper along θ1, and its minimum lies between the two. θ0 goes free. With many "
            "powers of x, this is what calms the curve.",
            slope=brief(after),
            free=brief(free.problem.exact_theta[1]),
            penalised=brief(problem.exact_theta[1]),
            rows=problem.rows,
            ridge=brief(problem.ridge),
        ),
    )


_RAW = Settings(scale="none")

# The keys appear in links, so they never change.
LESSONS = {
    "cost": Lesson(
        Message("A line and its cost"), "five-points", (replace(_RAW, learning_rate=0.02),), _line_and_cost
    ),
    "step": Lesson(
        Message("One step"), "five-points", (replace(_RAW, learning_rate=0.02, epochs=8),), _one_step
    ),
    "rate": Lesson(
        Message("The learning rate"),
        "age-height",
        tuple(Settings(learning_rate=rate, epochs=20) for rate in (0.05, 0.5, 2.05)),
        _learning_rate,
    ),
    "scaling": Lesson(Message("Why scale"), "age-height", (_RAW, Settings()), _scaling),
    "sgd": Lesson(
        Message("Batch against SGD"),
        "age-height",
        tuple(Settings(learning_rate=0.2, epochs=30, batch_size=size) for size in (None, 1)),
        _batch_and_sgd,
        clock="epochs",
    ),
    "newton": Lesson(
        Message("Why not just solve it"), "age-height", (_RAW, replace(_RAW, rule="newton")), _solving
    ),
    "momentum": Lesson(
        Message("Momentum"),
        "age-height",
        tuple(replace(_RAW, learning_rate=0.02, rule=rule) for rule in ("plain", "momentum")),
        _momentum,
    ),
    "features": Lesson(Message("Many features"), "houses", (SAMPLES["houses"].preset,), _many_features),
    "overfitting": Lesson(
        Message("When a better fit is worse"),
        "wave",
        tuple(SAMPLES["wave"].preset.changed(GLIDE | {"degree": degree}) for degree in (1, 3, 9)),
        _overfitting,
    ),
    "ridge": Lesson(
        Message("What the penalty does"), "five-points", (Settings(), Settings(ridge=5)), _penalty
    ),
}
