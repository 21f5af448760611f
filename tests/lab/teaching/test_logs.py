"""The styles in which people print, each tried on right code and on a slip."""

import numpy as np
import oracle
import pandas as pd
import pytest
from students import Student

from descent_lab.experiment import Pipeline
from descent_lab.messages import Refusal
from descent_lab.reading import table_from_columns
from descent_lab.settings import Settings
from descent_lab.teaching.homework import as_homework, check_work
from descent_lab.wording import printouts

X, Y = oracle.noisy_plane(30, 2)
RATE, EPOCHS = 0.02, 40


def checked(printed, features=1, columns=None, **settings):
    columns = columns or {**dict(zip(["size", "age"][:features], X.T, strict=False)), "price": Y}
    settings = as_homework(Settings(**{"learning_rate": RATE, "epochs": EPOCHS} | settings))
    return check_work(Pipeline(), table_from_columns(columns), settings, printed)


def student(*slips, features=1, epochs=EPOCHS, **choices):
    return Student(X[:, :features], Y, RATE, epochs, *slips, **choices)


def written(style, run, epoch):
    theta, cost = run.thetas[epoch], run.costs[epoch]
    values = {"b": theta[0], "w": theta[1], "v": theta[-1], "theta": theta, "slopes": theta[1:]}
    costs = {"cost": cost, "before": run.costs[epoch - 1], "mse": 2 * cost, "rmse": (2 * cost) ** 0.5}
    return style.format(n=epoch, i=epoch - 1, column=theta[:, None], **values, **costs)


def log(style, run, epochs=range(1, EPOCHS + 1)):
    header, _, line = style.rpartition("@")
    return header + "".join(
        written(line, run, epoch) + ("" if line.endswith(" ") else "\n") for epoch in epochs
    )


RESULTS = [
    "{b:.5f},{w:.5f}",
    "{w} {b}",
    "{b:.6f}\n{w:.6f}",
    "θ0 = {b:.5f}，θ1 = {w:.5f}",
    "θ₀: {b:.5f}  θ₁: {w:.5f}",
    "theta[0] = {b:.5f}, theta[1] = {w:.5f}.",
    "theta(1) = {b:.5f}\ntheta(2) = {w:.5f}",
    "Theta 0: {b:.5f}\nTheta 1: {w:.5f}",
    "B0={b:.5f} B1={w:.5f}",
    "w_1={w:.5e} w_0={b:.5e}",
    "m = {w:.5f}, c = {b:.5f}",
    "a = {b:.5f}, b = {w:.5f}",
    "a = {w:.5f}, b = {b:.5f}",
    "k={w:.5f} b={b:.5f}",
    "p = {b:.5f}, q = {w:.5f}",
    "The slope is {w:.5f} and the intercept is {b:.5f}",
    "斜率：{w:.5f}，截距：{b:.5f}",
    "最终参数 θ = {theta}\n最终损失 = {cost:.5f}",
    "w,b found by gradient descent: {w} {b}",
    "(w,b) found by gradient descent: ({w:8.4f},{b:8.4f})",
    "b,w found by gradient descent: {b:0.4f},{slopes} ",
    "{{'w': {w}, 'b': {b}}}",
    "(np.float64({w}), np.float64({b}))",
    "y = {w:.4f}x + {b:.4f}",
    "Fitted line: ŷ = {b:.4f} + ({w:.4f}) * x",
    "price = {w:.4f} × size + {b:.4f}",
    "(30, 1)\n(30,)\n{theta}",
    "Out[12]: {theta!r}",
    "m = 30\nalpha = 0.02, iterations = 40\nFinal theta: {column}\nFinal MSE: {mse:.5f}\nR2: 0.71",
    "(30, 2)\nInitial cost: 75.2\nOptimal parameters: {theta}\nNormal equation: [1.5 2.5]",
    "Starting gradient descent at b = 0, m = 0, error = 55.1\nRunning...\n"
    "After 40 iterations b = {b}, m = {w}, error = {mse}",
    "With theta = [0 ; 0]\nCost computed = 32.072734\nExpected cost value (approx) 32.07\n\n"
    "With theta = [-1 ; 2]\nCost computed = 54.242455\nExpected cost value (approx) 54.24\n"
    "Theta found by gradient descent:\n{b:f}\n{w:f}\nExpected theta values (approx)\n -3.6303\n  1.1664\n\n"
    "For population = 35,000, we predict a profit of 4519.767868",
]
RESULTS_OF_TWO = [
    "{slopes} {b}",
    "w: {slopes}\nb: {b:.5f}",
    "{slopes}\n{b}",
    "w2={v:.5f} w1={w:.5f} bias={b:.5f}",
    "Intercept: {b:.5f}\nage: {v:.5f}\nsize: {w:.5f}",
    "y = {b:.4f} + {v:.4f}*x2 + {w:.4f}*x1",
]
LOGS = [
    "{theta}",
    "{column}",
    "{cost:.6f}",
    "{cost:.6f} ",
    "{i} {before}",
    "{n},{b:.6f},{w:.6f}",
    "{n}\t{w:.6f}\t{b:.6f}\t{cost:.6f}",
    "{n}: cost {cost:.4f}, θ {theta}",
    "{i} {before:.5f} {theta}",
    "[{n}/40] loss={rmse:.5f}",
    "[{n}] {cost:.5f}",
    "#{n} J(θ) = {cost:.5f}",
    "Epoch {n}/40 - 0s 3ms/step - loss: {mse:.4f} - val_loss: 9.1 - lr: 0.0200",
    "Epoch {n:03d} of 40 | Train MSE: {mse:.4f} | Test MSE: 9.1",
    ">epoch={i}, lrate=0.020, error={cost:.5f}",
    "epoch{n} loss{cost:.5f}",
    "Cost after iteration {i}: {before:f}",
    "After {n} iterations, the cost is {cost:.5f}",
    "The {n}th step: theta0={b:.5f} theta1={w:.5f} grad=[0.1 {cost}]",
    "2026-03-01 12:30:45,123 - INFO - iter {n}: loss={cost:.5f} (0.01s)",
    "m {w}, b {b}, cost {before} iteration {i}",
    "i={i} w={w:.5f} b={b:.5f} dw=0.5 db={cost}",
    "Iteration {n}\n  weights: {theta}\n  cost: {cost:.5f}\n-----",
    "epoch {n} loss {cost:.5f} ",
    "{{'epoch': {n}, 'loss': {cost}}}",
    "{theta}\n{cost}",
    "Epoch {n}: y = {w:.5f}x + {b:.5f}",
    "迭代次数：{n}，权重：{w:.5f}，偏置：{b:.5f}，均方误差：{mse:.5f}",
    "第 {n} 次迭代, 代价 = {cost:.5f}",
    "迭代{n}次后 loss为{cost:.5f}",
    "epoch,loss\n@{n},{cost}",
    "iter    slope    intercept    grad_norm\n----------\n@{i}    {w:.5f}    {b:.5f}    {cost:.2f}",
    "| Epoch | Cost |\n|---|---|\n@| {n} | {cost:.5f} |",
    "Iteration Cost w0 b djdw0 djdb\n@{i} {cost:.5e} {w:.4e} {b:.4e} 1.0e+00 {cost:.1e}",
    "Loaded 30 rows\n   size  price\n0  1.5  2.5\n1  0.5  3.5\n2  0.1  0.7\nTraining...\n@{cost:.6f}",
]


@pytest.mark.parametrize(
    ("style", "features"), [*((each, 1) for each in RESULTS), *((each, 2) for each in RESULTS_OF_TWO)]
)
def test_a_result(style, features):
    right, wrong = student(features=features), student("mse-gradient", features=features)
    check = checked(written(style, right, EPOCHS), features).check
    assert (check.verdict, check.expected.size) == ("correct", features + 1)
    assert checked(written(style, wrong, EPOCHS), features).check.explanations == [("mse-gradient",)]


@pytest.mark.parametrize("style", LOGS)
def test_a_log(style):
    run = student()
    check = checked(log(style, run)).check
    assert (check.verdict, len(check.expected)) == ("correct", EPOCHS)
    assert checked(log(style, student("stale-error"))).check.explanations == [("stale-error",)]


@pytest.mark.parametrize("style", LOGS[::6])
def test_a_log_that_breaks(style):
    run = student()
    run.thetas[7:] *= 1.01
    run.costs[7:] *= 1.01
    check = checked(log(style, run)).check
    assert (check.verdict, check.first_wrong_epoch) == ("unexplained", 7)


@pytest.mark.parametrize("style", ["{cost:.6f}", "{theta}", "epoch {i}: {theta}"])
@pytest.mark.parametrize(
    "epochs",
    [
        range(1, 41, 5),
        range(10, 41, 10),
        [*range(1, 41, 8), 40],
        range(1, 7),
        range(35, 41),
        [1, *range(5, 41, 5)],
    ],
)
def test_a_log_may_skip_epochs_with_or_without_numbers(style, epochs):
    check = checked(log(style, student(), epochs)).check
    assert (check.verdict, check.compared[0].steps.tolist()) == ("correct", list(epochs))


def test_a_thinned_history_shows_its_length():
    check = checked(Student(X[:, :1], Y, 1e-4, 15_000).costs[::10], learning_rate=1e-4, epochs=None).check
    assert (check.verdict, check.plan.epochs) == ("correct", 15_000)


def test_predictions_are_not_taken_for_costs():
    with pytest.raises(Refusal, match="could be made out"):
        checked(np.abs(student().thetas[-1, 1] * X[:, 0]))


def test_many_columns_with_short_names():
    x, y = oracle.noisy_plane(40, 8)
    columns, run = dict(zip("abcdefghy", [*x.T, y], strict=True)), Student(x, y, RATE, 150)
    named = pd.Series(run.thetas[-1], index=["intercept", *"abcdefgh"])
    for printed, shape in ((str(named), (9,)), (str(run.thetas), (6, 9))):  # numpy elides rows and columns
        check = checked(printed, columns=columns, epochs=150).check
        assert (check.verdict, check.expected.shape) == ("correct", shape)


@pytest.mark.parametrize("style", ["{v} {w} {b}", "a = {v}, b = {w}, c = {b}", "y = {v}x^2 + {w}x + {b}"])
def test_a_polynomial_may_have_its_highest_power_first(style):
    run = Student(np.column_stack([X[:, 0], X[:, 0] ** 2]), Y, 0.002, EPOCHS)
    assert checked(written(style, run, EPOCHS), degree=2, learning_rate=0.002).check.verdict == "correct"


@pytest.mark.parametrize("opening", ["[[ ", "[ [", "array([[  "])
def test_a_matrix_padded_for_its_signs(opening):
    printed = str(student().thetas[1:]).replace("[[", opening)
    assert checked(printed).check.expected.shape == (EPOCHS, 2)


def test_commas_between_thousands():
    run, columns = Student(X[:, :1], 1e4 * Y, RATE, EPOCHS), {"x": X[:, 0], "y": 1e4 * Y}
    for style in ("{b:,.2f} {w:,.2f}", "theta = {b:,.2f}, {w:,.2f}", "Final cost: {cost:,.2f}"):
        assert checked(written(style, run, EPOCHS), columns=columns).check.verdict == "correct"


def test_a_log_cut_by_hand():
    printed = log("{cost}", student(), range(1, 5)) + "...\n" + log("{cost}", student(), range(38, 41))
    assert checked(printed).check.compared[0].steps.tolist() == [1, 2, 3, 4, 38, 39, 40]


def test_decimal_commas():
    assert (
        checked(written("{b:.5f}; {w:.5f}", student(), EPOCHS).replace(".", ",")).check.verdict == "correct"
    )
    assert checked(log("Epoch {n}: loss {cost:.3f}", student()).replace(".", ",")).check.verdict == "correct"


def test_a_line_for_each_update():
    steps = Student(X[:, :1], Y, RATE, 1, batch_size=1)
    theta, lines = np.zeros(2), []
    for x, y in zip(X[:, 0], Y, strict=True):
        theta = theta - RATE * (theta @ [1, x] - y) * np.array([1, x])
        lines.append(f"epoch 1 B0={theta[0]:.6f} B1={theta[1]:.6f}")
    assert np.allclose(theta, steps.thetas[1])
    check = checked("\n".join(lines), batch_size=1, epochs=1).check
    assert (check.verdict, check.compared[0].steps[-1]) == ("correct", 30)


def test_the_handouts_numbers_are_not_taken_for_the_students():
    wrong, right = student("mse-gradient").thetas[-1], student().thetas[-1]
    for printed in (f"theta: {wrong}\nExpected theta: {right}", f"{wrong}\nsklearn gives {right}"):
        assert checked(printed).check.verdict == "explained"


def test_a_right_theta_with_a_wrong_cost_is_not_correct():
    run = student()
    run.costs *= 1.3
    check = checked(log("epoch {n} theta {theta} cost {cost}", run)).check
    assert (check.verdict, check.first_wrong_epoch, check.wrong_parameters) == ("unexplained", 1, None)


@pytest.mark.parametrize(
    "printed",
    [
        "",
        "no idea",
        "1.5",
        "0.11 0.22 0.33",
        "I have 3 cats and 2.5 dogs",
        "Epoch 1: accuracy 0.512\nEpoch 2: accuracy 0.634\nEpoch 3: accuracy 0.756",
        "Epoch 1: foo 0.512\nEpoch 2: foo 0.634\nEpoch 3: foo 0.756",
        'Traceback (most recent call last):\n  File "gd.py", line 12, in <module>\n'
        "ValueError: shapes (97,2) and (1,2) not aligned: 2 (dim 1) != 1 (dim 0)",
        "for i in range(1500):\n    theta = theta - 0.01 * grad\n    print(theta[0], theta[1])",
        "theta = [1.25, 2.25, 3.25, 4.25, 5.25]",
        "[" * 5000 + "1" + "]" * 4000,
    ],
    ids=lambda printed: printed[:20],
)
def test_text_that_cannot_be_read_is_refused_and_not_judged(printed):
    with pytest.raises(Refusal, match="could be made out"):
        checked(printed)


@pytest.mark.parametrize("style", ["epoch {n} cost {cost}", "{n} {cost}"])
def test_several_runs_are_refused(style):
    with pytest.raises(Refusal, match="several runs"):
        checked(log(style, student()) * 2)


def test_the_longest_log():
    printed = log("{n} {b:.7f} {w:.7f}", student(epochs=20_000), range(1, 20_001))
    assert checked(printed, epochs=20_000).check.verdict == "correct"
    with pytest.raises(Refusal, match="20,000 lines"):
        checked(printed + "20001 1 1")


def test_the_receipt_names_the_lines_that_were_read_and_those_that_were_not():
    printed = (
        "30 rows\n" + log("epoch {n} loss {mse}", student(), range(1, 4)) + f"theta {student().thetas[-1]}"
    )
    assert list(printouts.receipt(checked(printed)))[:3] == [
        "Lines 2 to 4: the cost (Σe²/m), 3 times from epoch 1 to epoch 3.",
        "Line 5: (θ0, θ1) at epoch 40.",
        "The numbers on line 1 were not used.",
    ]


@pytest.mark.parametrize(
    "held",
    [
        lambda run: run.thetas,
        lambda run: run.thetas[1:].T,
        lambda run: run.thetas.astype(np.float32),
        lambda run: [theta[:, None] for theta in run.thetas[1:]],
        lambda run: [(theta[1:], theta[0]) for theta in run.thetas],
        lambda run: np.vstack([run.thetas[1:], 0 * run.thetas[:1]]),
        lambda run: run.costs.tolist(),
        lambda run: {epoch: run.thetas[epoch] for epoch in (0, 1, 5, 30)},
        lambda run: pd.Series(run.costs)[[0, 1, 9, 30]],
        lambda run: pd.Series(run.thetas[-1]),
        lambda run: (
            run.thetas[-1, 1:],
            run.thetas[-1, 0],
            run.costs[1:],
            np.roll(run.thetas[1:], -1, axis=1),
        ),
        lambda run: [*run.costs, *run.costs],
        lambda run: run.costs[1:, None],
        lambda run: pd.Series(run.costs),
        lambda run: pd.DataFrame(run.thetas),
        lambda run: pd.DataFrame(run.thetas).add_prefix("theta").assign(cost=run.costs),
        lambda run: {"w": run.thetas[:, 1:], "b": run.thetas[:, 0], "loss": run.costs},
        lambda run: [{"epoch": epoch, "loss": cost} for epoch, cost in enumerate(run.costs)],
        lambda run: run.thetas[-1],
        lambda run: run.thetas[-1:].T,
        lambda run: (run.thetas[-1, 1:], run.thetas[-1, 0]),
        lambda run: (run.thetas[-1], run.costs[1:]),
        lambda run: (run.thetas, run.costs),
        lambda run: (run.thetas[-1, 1:], run.thetas[-1, 0], run.costs[1:]),
    ],
)
def test_a_history_in_memory(held):
    for features in (1, 2):
        assert checked(held(student(features=features)), features).check.verdict == "correct"
    assert checked(held(student("mse-gradient"))).check.explanations == [("mse-gradient",)]


def test_a_history_of_other_things_is_refused():
    with pytest.raises(Refusal, match="type NoneType"):
        checked([None, None])
    with pytest.raises(Refusal, match="differ in length"):
        checked([[1.5, 2.5], [1.6, 2.6], [1.7], [1.8, 2.8]])
