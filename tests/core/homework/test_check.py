"""Each slip is made for real, in a student's loop, and must be named from what that loop prints."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose
from students import Student

import gd_core as gd
from gd_core.homework.checking import judge, slipped_path
from gd_core.homework.digits import Typed
from gd_core.homework.printout import Logged, Reading, Series, When

X, Y = oracle.noisy_plane(30, 2)
X, Y = X + 2, 100 * Y
LINE = X[:, :1]
RATE, EPOCHS = 0.004, 15
PLAIN_SLIPS = [
    *("sequential-update", "mse-gradient", "summed-gradient", "wrong-sign", "no-intercept", "swapped-xy"),
    *("lost-first-row", "per-row-updates", "start-at-ones", "gradient-not-reset", "stale-error"),
    *("skips-a-row", "last-row-only", "broadcast", "target-scaled", "whole-number-theta"),
]


def typed(values, digits=7):
    return [f"{value:#.{digits}g}" for value in np.atleast_1d(values)]


def exercise(x=LINE, rate=RATE, epochs=EPOCHS, scale="none", ridge=0, rule="plain", **settings):
    problem = gd.LeastSquares(x, Y, scale, ridge=ridge)
    return problem, gd.fit(problem, gd.RULES[rule](rate), epochs, **{"order": "file"} | settings).plan


def student(*slips, x=LINE, rate=RATE, epochs=EPOCHS, **choices):
    return Student(x, Y, rate, epochs, *slips, **choices)


def final(run, digits=7, **settings):
    return gd.check(*exercise(**settings), typed(run.models[-1], digits))


def logged(lines, digits=7, **settings):
    return gd.check_log(*exercise(**settings), [typed(line, digits) for line in lines])


@pytest.mark.parametrize("digits", [2, 4, 17])
def test_right_numbers_are_correct_to_any_digits(digits):
    result = final(student(), digits)
    assert (result.verdict, result.explanations, result.conventions) == ("correct", [], [])
    assert result.few_digits == (digits == 2)
    assert_allclose(result.expected, student().models[-1])


def test_cut_off_digits_are_correct_and_a_wrong_digit_is_not():
    hundredths = np.floor(student().models[-1] * 100)
    assert gd.check(*exercise(), [f"{value:.0f}e-2" for value in hundredths]).verdict == "correct"
    assert gd.check(*exercise(), [f"{value + 3:.0f}e-2" for value in hundredths]).verdict != "correct"


def test_a_number_with_its_zeros_stripped_is_as_precise_as_its_neighbours():
    units = Typed.parse([["0.7", "2."], ["0", "0.1907"], ["12.", "3."], ["0.", "0."]]).units
    assert_allclose(Typed.parse([["1.402e+01", "3.930e+00", "-1.000e-02"]]).units, 0.01)
    assert_allclose(units, [[0.1, 0.1], [1e-4, 1e-4], [1, 1], [1e-8, 1e-8]])


@pytest.mark.parametrize("slip", PLAIN_SLIPS)
def test_one_slip_is_named_from_a_result_a_path_or_costs(slip):
    run = student(slip, rate=RATE / 1e3) if slip == "swapped-xy" else student(slip)
    settings = {"rate": RATE / 1e3} if slip == "swapped-xy" else {}
    results = [final(run, **settings), logged(run.thetas[1:], **settings), logged(run.costs, **settings)]
    for result in results:
        assert (result.verdict, result.explanations[0]) == ("explained", (slip,))
    assert_allclose(slipped_path(results[0]).thetas, run.thetas, atol=1e-9)


@pytest.mark.parametrize(
    ("slips", "choices", "named"),
    [
        (["off-by-one"], {}, ["off-by-one"]),
        (["sequential-update", "intercept-last"], {}, ["sequential-update"]),
        (["mean-not-reset"], {}, ["gradient-not-reset"]),
        (["skips-last-row"], {}, ["skips-a-row"]),
        ([], {"columns": [0, 0]}, ["wrong-column"]),
        ([], {"columns": [1, 0]}, ["wrong-column"]),
        ([], {"scale": "minmax"}, ["other-scaling"]),
        ([], {"scale": "mean-normalised"}, ["other-scaling"]),
        ([], {"epochs": 1}, ["other-epochs"]),
        ([], {"epochs": 100}, ["other-epochs"]),
        (["per-row-updates"], {"factors": 1 / 30}, ["per-row-updates", "step-factor"]),
        *(
            (pair, {}, pair)
            for pair in (["sequential-update", "mse-gradient"], ["off-by-one", "lost-first-row"])
        ),
        *((pair, {}, pair) for pair in (["no-intercept", "per-row-updates"], ["stale-error", "skips-a-row"])),
    ],
)
def test_other_forms_and_pairs(slips, choices, named):
    assert final(student(*slips, **choices)).explanations == [tuple(named)]


@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "adam", "rate": 0.5},
        {"rule": "momentum"},
        {"rule": "adagrad", "rate": 2},
        {"rule": "rmsprop", "rate": 0.5},
        {"batch_size": 1},
        {"batch_size": 7},
        {"ridge": 5, "scale": "standard", "rate": 0.1},
    ],
    ids=str,
)
def test_other_exercises(settings):
    settings = settings | {"x": X}
    assert final(student(**settings), **settings).verdict == "correct"
    for slip in ("gradient-not-reset", "stale-error", "target-scaled"):
        assert logged(student(slip, **settings).models, **settings).explanations == [(slip,)]


@pytest.mark.parametrize("slip", ["no-penalty", "penalised-intercept", "summed-penalty"])
def test_slips_in_the_penalty(slip):
    assert final(student(slip, ridge=5), ridge=5).explanations == [(slip,)]


def test_held_out_rows_beta_a_schedule_and_newton():
    problem = gd.LeastSquares(X, Y, "none", holdout=6, holdout_from="end")
    common = {"X": X[:24], "y": Y[:24], "epochs": 9, "scale": "none", "schedule": "inverse-time"}
    for rule, more in ((gd.Momentum(RATE, 0.5), {"beta": 0.5}), (gd.Newton(0.3), {})):
        plan = gd.fit(problem, rule, 9, schedule="inverse-time").plan
        right = oracle.descend(**common, rate=rule.rate, rule=rule.name, **more)
        slow = oracle.descend(**common, rate=rule.rate / 10, rule=rule.name, **more)
        assert gd.check(problem, plan, typed(right.model)).verdict == "correct"
        assert_allclose(gd.check(problem, plan, typed(slow.model)).step_factors, [0.1] * 3)


def test_the_other_standard_deviation():
    for scale, used, slip in [
        ("standard", "standard-sample", "sample-std"),
        ("standard-sample", "standard", "population-std"),
    ]:
        run = student(scale=used)
        assert final(run, scale=scale).explanations == [(slip,)]
        result = gd.check(*exercise(scale=scale), typed(run.thetas[-1]))
        assert (result.explanations, result.conventions) == ([(slip,)], ["scaled-units"])


@pytest.mark.parametrize("factor", [0.5, 1 / 30, 15, 0.37, 0.6183, -0.4])
def test_one_factor_is_solved_for(factor):
    run = student(factors=factor)
    for result in (final(run), logged(run.costs), logged(run.thetas[::5])):
        assert result.explanations[0] == ("step-factor",)
        assert_allclose(result.step_factors, [factor, factor], rtol=1e-4)


@pytest.mark.parametrize(
    ("factors", "wrong"), [([1, 1, 0], [2]), ([-1, 1, 1], [0]), ([1.7, 0.413, 1], [0, 1])]
)
def test_a_path_shows_a_factor_for_each_entry(factors, wrong):
    result = logged(student(x=X, factors=factors).thetas, x=X)
    assert (result.first_wrong_epoch, result.wrong_parameters) == (1, wrong)
    assert_allclose(result.step_factors, factors, atol=1e-4)


def test_conventions_are_not_mistakes():
    run, scaled = student(), student(scale="standard")
    for result, conventions in [
        (logged(run.thetas[:, ::-1]), ["slope-first"]),
        (logged(scaled.thetas, scale="standard"), ["scaled-units"]),
        (logged(60 * run.costs), ["other-cost"]),
        (logged(np.sqrt(2 * run.costs)), ["other-cost"]),
        (logged(student(dtype=np.float32).thetas, 9), ["float32"]),
        (logged(student(start=[31.4, -27.2]).thetas[1:]), ["other-start"]),
        (logged(student(start=[31.4, -27.2], rate=0.06).thetas[5::5], 17, rate=0.06), ["other-start"]),
        (logged(student(start=[31.4, -27.2]).costs, 17), ["other-start"]),
    ]:
        assert (result.verdict, result.conventions, result.first_wrong_epoch) == (
            "correct",
            conventions,
            None,
        )


def test_a_slip_is_named_from_a_start_of_its_own():
    result = logged(student("sequential-update", start=[31.4, -27.2]).thetas)
    assert (result.explanations, result.conventions) == ([("sequential-update",)], ["other-start"])


def test_one_number_is_from_code_with_no_intercept():
    assert gd.check(*exercise(), typed(student("no-intercept").models[-1, 1])).explanations == [
        ("no-intercept",)
    ]


def test_a_history_that_was_not_copied():
    assert logged([student().thetas[-1]] * EPOCHS).explanations == [("history-not-copied",)]
    settled = {"rate": 0.05, "epochs": 5000}
    assert logged([oracle.exact(LINE, Y)] * 5000, **settled).explanations == [("history-not-copied",)]
    assert logged([oracle.exact(LINE, Y)] * 5, **settled).verdict == "inconclusive"


def test_nan_alone_decides_nothing():
    result = gd.check(*exercise(rate=0.05, epochs=1500), ["nan", "-inf"])
    assert (result.verdict, result.doubt) == ("inconclusive", "overflow")
    assert {("summed-gradient",), ("wrong-sign",)} <= set(result.explanations)
    result = gd.check(*exercise(rate=5, epochs=1500), ["nan", "nan"])
    assert (result.verdict, result.overflows) == ("inconclusive", True)


def test_nan_is_explained_by_a_gap_in_the_file():
    series = Series(Logged.THETA, Typed.parse([["nan", "nan"]]), When.END, ((0, 1),))
    assert judge(*exercise(), [Reading((series,))], gaps=True).explanations == [("blank-cell",)]


def test_a_log_that_explodes_as_right_code_does_is_correct():
    settings = {"rate": 5, "epochs": 400}
    assert not np.isfinite(student(**settings).costs[-1])
    assert logged(student(**settings).costs, **settings).verdict == "correct"
    assert final(student(rate=5, epochs=120), rate=5, epochs=120).verdict == "correct"


@pytest.mark.parametrize("rate", [1e-9, 1e-5, RATE])
@pytest.mark.parametrize("zeros", [["0", "0"], ["0.", "0."], ["0.0", "0.0"]])
def test_a_theta_that_never_moved_decides_nothing(rate, zeros):
    assert gd.check(*exercise(rate=rate), zeros).verdict == "inconclusive"


def test_a_converged_run_hides_slips():
    result = gd.check(*exercise(rate=0.05, epochs=20_000), typed(oracle.exact(LINE, Y), 5))
    assert (result.verdict, result.converged) == ("correct", True)
    assert {"sequential-update", "off-by-one", "start-at-ones"} <= set(result.indistinguishable)


def test_a_result_on_the_valley_floor_is_not_blamed_on_the_rate():
    """Right code from a random start ends there too."""
    settings = {"rate": 0.05, "epochs": 100}
    for start in np.random.default_rng(0).normal(0, 20, (5, 2)):
        assert final(student(start=start, **settings), **settings).verdict == "inconclusive"


def test_random_numbers_are_unexplained():
    random, run = np.random.default_rng(0), student()
    for got in random.uniform(0.5, 1.5, size=(15, 2)) * run.models[-1]:
        assert gd.check(*exercise(), typed(got, 5)).verdict == "unexplained"
    assert logged(run.thetas * random.uniform(0.9, 1.1, run.thetas.shape), 4).verdict == "unexplained"
    assert logged(np.sort(random.uniform(0.5, 1, 12))[::-1] * run.costs[0], 4).verdict == "unexplained"


def test_a_shuffle_of_its_own_cannot_be_judged():
    rows = np.random.default_rng(5).permutation(30)
    theirs = Student(LINE[rows], Y[rows], RATE, EPOCHS, batch_size=1)
    assert final(theirs, batch_size=1, order="shuffle").doubt == "shuffled"


def test_an_unexplained_path_shows_its_first_wrong_step():
    thetas = student().thetas
    due = thetas[7] - thetas[6]
    thetas[7:, 1] += 3
    result = logged(thetas)
    assert (result.verdict, result.first_wrong_epoch, result.wrong_parameters) == ("unexplained", 7, [1])
    step = result.wrong_step
    assert_allclose([step.before, step.due, step.taken], [thetas[6], due, due + np.array([0, 3])], rtol=1e-4)
    assert_allclose(-step.rate * step.gradient, due)


def test_a_loop_that_prints_every_digit_beats_one_that_needs_float32():
    """Twice the epochs end within five digits of twice the gradient."""
    settings = {"rate": 0.001, "epochs": 10_000}
    assert final(student(rate=0.001, epochs=20_000), 12, **settings).explanations == [("other-epochs",)]
    both = final(student(rate=0.001, epochs=20_000), 5, **settings).explanations
    assert {("mse-gradient",), ("other-epochs",)} <= set(both)


def test_batch_descent_where_the_exercise_has_sgd():
    assert final(student(), batch_size=1).explanations == [("whole-batch",)]


def test_a_log_of_running_error_sums():
    result = logged(student(batch_size=1).error_sums, batch_size=1)
    assert (result.verdict, result.kind, result.conventions) == ("correct", "error-sum", [])
    assert logged(student(batch_size=1).error_sums).explanations == [("per-row-updates",)]


@pytest.mark.parametrize(
    ("slips", "choices", "explanations"),
    [
        ([], {}, []),
        ([], {"start": [3, -2]}, []),
        (["stale-error"], {}, [("stale-error",)]),
        (["wrong-sign"], {}, [("wrong-sign",)]),
    ],
)
def test_a_path_shows_its_rate_and_its_epochs(slips, choices, explanations):
    lines = Typed.parse([typed(theta) for theta in student(*slips, rate=0.0037, **choices).thetas])
    path = Reading((Series(Logged.THETA, lines, When.DURING, ((0, 1),), np.arange(EPOCHS + 1)),))
    result = judge(*exercise(rate=1, epochs=0), [path], rate_given=False, epochs_given=False)
    assert (result.plan.rate, result.explanations) == (0.0037, explanations)
    assert result.plan.epochs in (
        EPOCHS,
        EPOCHS + bool(choices),
    )  # a start of its own may or may not be printed


def test_many_rows_go_through_the_engine():
    x, y = oracle.noisy_plane(12_000, 1)
    problem = gd.LeastSquares(x, y, "none")
    theirs = oracle.descend(x, y, 1e-5, 1, batch_size=1, order="file", scale="none")
    result = gd.check(problem, gd.fit(problem, gd.Plain(1e-5), 1).plan, typed(theirs.model))
    assert result.explanations == [("per-row-updates",)]


@pytest.mark.parametrize(
    ("got", "code"), [(["1", "x"], "not-a-number"), ([], "answer-length"), (["1"] * 3, "answer-length")]
)
def test_unusable_answers_are_refused(got, code):
    for judged, answer in ((gd.check, got), (gd.check_log, [got])):
        with pytest.raises(gd.InputError) as refusal:
            judged(*exercise(), answer)
        assert refusal.value.code == code
