"""Each slip is made for real, in the naive loop, and must be named from what that loop prints."""

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose

import gd_core as gd

X, Y = oracle.noisy_plane(30, 1)
X = X[:, 0] + 2
RIGHT = {"X": X, "y": Y, "rate": 0.004, "epochs": 15, "scale": "none", "order": "file"}
SLIPS = {
    "sequential-update": {"update": "sequential"},
    "mse-gradient": {"cost": "mean"},
    "summed-gradient": {"cost": "half-sum"},
    "wrong-sign": {"rate": -0.004},
    "off-by-one": {"epochs": 14},
    "no-intercept": {"intercept": False},
    "swapped-xy": {"X": Y, "y": X},
    "lost-first-row": {"X": X[1:], "y": Y[1:]},
    "per-row-updates": {"batch_size": 1},
    "start-at-ones": {"start": [1, 1]},
}


def typed(values, digits=7):
    return [f"{value:.{digits}g}" for value in np.atleast_1d(values)]


def exercise(scale="none", rate=0.004, epochs=15, **settings):
    problem = gd.LeastSquares(X, Y, scale)
    return problem, gd.fit(problem, gd.Plain(rate), epochs, order="file", **settings).plan


def student(**changes):
    return oracle.descend(**RIGHT | changes)


@pytest.mark.parametrize("digits", [2, 4, 17])
def test_right_numbers_are_correct_to_any_digits(digits):
    result = gd.check(*exercise(), typed(student().model, digits))
    assert (result.verdict, result.explanations, result.few_digits) == ("correct", [], digits == 2)
    assert_allclose(result.expected, student().model)


def test_cut_off_digits_are_correct_and_a_wrong_last_digit_is_not():
    millionths = np.floor(student().model * 1e6)
    assert gd.check(*exercise(), [f"{value:.0f}e-6" for value in millionths]).verdict == "correct"
    assert gd.check(*exercise(), [f"{value + 2:.0f}e-6" for value in millionths]).verdict == "unexplained"


@pytest.mark.parametrize("slip", SLIPS)
def test_one_slip(slip):
    result = gd.check(*exercise(), typed(student(**SLIPS[slip]).model))
    assert (result.verdict, result.explanations) == ("explained", [(slip,)])


@pytest.mark.parametrize(
    "pair",
    [
        ("sequential-update", "mse-gradient"),
        ("wrong-sign", "start-at-ones"),
        ("off-by-one", "lost-first-row"),
        ("no-intercept", "per-row-updates"),
    ],
)
def test_two_slips(pair):
    assert gd.check(*exercise(), typed(student(**SLIPS[pair[0]] | SLIPS[pair[1]]).model)).explanations == [
        pair
    ]


def test_slips_in_scaling():
    sample, population = student(scale="standard-sample"), student(scale="standard")
    for scale, got, slips in [
        ("standard", sample.model, ("sample-std",)),
        ("standard-sample", population.model, ("population-std",)),
        ("standard", population.thetas[-1], ()),
        ("standard", sample.thetas[-1], ("sample-std", "scaled-units")),
    ]:
        assert gd.check(*exercise(scale), typed(got)).explanations == [slips]


def test_one_number_is_from_code_with_no_intercept():
    assert gd.check(*exercise(), typed(student(intercept=False).model[1])).explanations == [("no-intercept",)]


def test_nan_is_an_answer_to_explain():
    result = gd.check(*exercise(rate=0.05, epochs=1500), ["nan", "-inf"])
    assert ("summed-gradient",) in result.explanations
    assert ("off-by-one",) not in result.explanations
    assert result.indistinguishable == []
    result = gd.check(*exercise(rate=5, epochs=1500), ["nan", "nan"])
    assert (result.verdict, result.overflows) == ("correct", True)
    assert gd.check(*exercise(epochs=1), ["nan", "nan"]).verdict == "unexplained"


def test_huge_numbers_from_a_diverging_run_are_still_compared():
    assert (
        gd.check(*exercise(rate=5, epochs=120), typed(student(rate=5, epochs=120).model)).verdict == "correct"
    )


def test_a_converged_run_hides_slips():
    result = gd.check(*exercise(rate=0.05, epochs=20_000), typed(oracle.exact(X, Y), 5))
    assert (result.verdict, result.converged) == ("correct", True)
    assert {"sequential-update", "off-by-one", "start-at-ones"} <= set(result.indistinguishable)


def test_random_numbers_are_unexplained():
    for got in np.random.default_rng(0).uniform(-1, 2, size=(20, 2)):
        assert gd.check(*exercise(), typed(got, 4)).verdict == "unexplained"


@pytest.mark.parametrize(
    ("got", "code"), [(["1", "x"], "not-a-number"), ([], "answer-length"), (["1"] * 3, "answer-length")]
)
def test_unusable_answers_are_refused(got, code):
    for judge, answer in ((gd.check, got), (gd.check_log, [got])):
        with pytest.raises(gd.InputError) as refusal:
            judge(*exercise(), answer)
        assert refusal.value.code == code


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(("kind", "series"), [("theta", "thetas"), ("cost", "costs")])
def test_logs(first, kind, series):
    right = getattr(student(), series)[first:]
    log = [typed(line) for line in right]
    result = gd.check_log(*exercise(), log)
    assert (result.verdict, result.kind, result.epochs[0], result.first_difference) == (
        "correct",
        kind,
        first,
        None,
    )
    assert_allclose(result.expected.squeeze(), right)

    log[6] = typed(right[6] * 1.01)
    result = gd.check_log(*exercise(), log)
    assert (result.verdict, result.first_difference) == ("unexplained", 6 + first)

    slipped = getattr(student(update="sequential"), series)[first:]
    result = gd.check_log(*exercise(), [typed(line) for line in slipped])
    assert (result.explanations, result.first_difference) == ([("sequential-update",)], 1)


def test_a_log_of_running_error_sums():
    result = gd.check_log(
        *exercise(batch_size=1), [typed(total) for total in student(batch_size=1).error_sums]
    )
    assert (result.verdict, result.kind) == ("correct", "error-sum")


def test_a_theta_that_never_moved_is_not_taken_for_cut_off_digits():
    problem = gd.LeastSquares([1, 2, 4, 3, 5], [1, 3, 3, 2, 5], scale="none")
    plan = gd.fit(problem, gd.Plain(0.01), epochs=100).plan  # ends near (0.26, 0.84)
    assert gd.check(problem, plan, ["0", "0"]).verdict != "correct"
