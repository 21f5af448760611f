"""Each slip in words, with a line of numpy that makes it and one that does not."""

from typing import NamedTuple

import gd_core as gd
from descent_lab.messages import Message, _
from descent_lab.settings import choice_label
from descent_lab.wording.numbers import brief
from gd_core.homework.loops.factors import FactorCause, causes_of
from gd_core.homework.loops.slips import Loop


class SlipText(NamedTuple):
    title: Message
    meaning: object
    wrong: str
    right: str


_LOOP = "for epoch in range(epochs):"
_GRADIENT = "gradient = X.T @ errors / m"
_UPDATE = "theta -= rate * gradient"
_STEP = "theta -= rate * X.T @ (X @ theta - y) / m"
_PENALISED = "gradient[1:] += ridge * theta[1:] / m"
_SCALED = {
    gd.Scale.STANDARD: "{0} = ({0} - {0}.mean(axis=0)) / {0}.std(axis=0, ddof=0)",
    gd.Scale.STANDARD_SAMPLE: "{0} = ({0} - {0}.mean(axis=0)) / {0}.std(axis=0, ddof=1)",
    gd.Scale.MINMAX: "{0} = ({0} - {0}.min(axis=0)) / np.ptp({0}, axis=0)",
    gd.Scale.NONE: "{0} = {0}",
}

# Where a slip takes several forms, `describe` fills in the one that was found.
SLIPS = {
    gd.Slip.SEQUENTIAL_UPDATE: SlipText(
        Message("Sequential update"),
        Message("It updates θ one entry at a time, so each gradient sees the entries just changed."),
        "for j in range(n): theta[j] -= rate * X[:, j] @ (X @ theta - y) / m",
        _STEP,
    ),
    gd.Slip.MSE_GRADIENT: SlipText(
        Message("Doubled gradient"),
        Message("It doubles the gradient, as for a cost without the ½."),
        "gradient = 2 * X.T @ errors / m",
        _GRADIENT,
    ),
    gd.Slip.SUMMED_GRADIENT: SlipText(
        Message("Summed gradient"),
        Message("It sums the gradient over the rows, and leaves out the 1/m."),
        "gradient = X.T @ errors",
        _GRADIENT,
    ),
    gd.Slip.WRONG_SIGN: SlipText(
        Message("Wrong sign"),
        Message("It adds the gradient, and so climbs. Taking the error as y − ŷ does the same."),
        "theta += rate * gradient",
        _UPDATE,
    ),
    gd.Slip.OFF_BY_ONE: SlipText(
        Message("Off by one"),
        Message("It runs one epoch more or fewer."),
        "for epoch in range(1, epochs):  # or range(epochs + 1)",
        "for epoch in range(epochs):",
    ),
    gd.Slip.NO_INTERCEPT: SlipText(
        Message("No intercept"),
        Message("It has no θ0: the column of ones is missing."),
        "X = x.reshape(m, -1)",
        "X = np.column_stack([np.ones(m), x])",
    ),
    gd.Slip.SWAPPED_XY: SlipText(
        Message("Swapped x and y"), Message("It fits x from y."), "y, x = data.T", "x, y = data.T"
    ),
    gd.Slip.LOST_FIRST_ROW: SlipText(
        Message("Lost first row"),
        Message("It reads the first row as a header, and loses it."),
        "data = pd.read_csv(path).to_numpy()",
        "data = pd.read_csv(path, header=None).to_numpy()",
    ),
    gd.Slip.SAMPLE_STD: SlipText(
        Message("Sample standard deviation"),
        Message("It standardises with n − 1, as pandas and MATLAB do, where the exercise has n."),
        _SCALED[gd.Scale.STANDARD_SAMPLE].format("x"),
        _SCALED[gd.Scale.STANDARD].format("x"),
    ),
    gd.Slip.POPULATION_STD: SlipText(
        Message("Population standard deviation"),
        Message("It standardises with n, as numpy does, where the exercise has n − 1."),
        _SCALED[gd.Scale.STANDARD].format("x"),
        _SCALED[gd.Scale.STANDARD_SAMPLE].format("x"),
    ),
    gd.Slip.PER_ROW_UPDATES: SlipText(
        Message("Per-row updates"),
        Message("It updates inside the loop over the rows, which makes it SGD."),
        "for i in range(m): theta -= rate * X[i] * (X[i] @ theta - y[i])",
        _STEP,
    ),
    gd.Slip.START_AT_ONES: SlipText(
        Message("Start at ones"), Message("It starts θ at 1."), "theta = np.ones(n)", "theta = np.zeros(n)"
    ),
    gd.Slip.GRADIENT_NOT_RESET: SlipText(
        Message("Gradient not reset"),
        Message(
            "The gradient is set to zero only once, so each one is added to the last. In PyTorch, "
            "zero_grad() is missing."
        ),
        "gradient += X.T @ errors / m",
        _GRADIENT,
    ),
    gd.Slip.STALE_ERROR: SlipText(
        Message("Stale errors"),
        Message("It computes the errors once, before the loop, so every step repeats the first."),
        "errors = X @ theta - y\nfor epoch in range(epochs):",
        "for epoch in range(epochs):\n    errors = X @ theta - y",
    ),
    gd.Slip.WRONG_COLUMN: SlipText(Message("Wrong column"), "", "", ""),
    gd.Slip.SKIPS_A_ROW: SlipText(
        Message("Skips a row"),
        Message("It leaves the first row out of the sums."),
        "for i in range(1, m):",
        "for i in range(m):",
    ),
    gd.Slip.LAST_ROW_ONLY: SlipText(
        Message("Last row only"),
        Message("It assigns where it should add, so only the last row is left in the sums."),
        "for i in range(m): gradient = errors[i] * X[i] / m",
        "for i in range(m): gradient += errors[i] * X[i] / m",
    ),
    gd.Slip.BROADCAST: SlipText(
        Message("Broadcast"),
        Message(
            "Shapes (m, 1) and (m,) subtract to an m × m table. Each prediction meets every y, "
            "and so it fits their mean."
        ),
        "errors = predictions - y  # (m, 1) - (m,)",
        "errors = predictions.ravel() - y.ravel()",
    ),
    gd.Slip.TARGET_SCALED: SlipText(
        Message("Scaled target"), Message("It scales y too, so θ is not in y's units."), "", "y = data[:, -1]"
    ),
    gd.Slip.WHOLE_NUMBER_THETA: SlipText(
        Message("Whole-number θ"),
        Message("It keeps θ in an array of integers, which cuts the fraction off at each update."),
        "theta = np.zeros(n, dtype=int)  # or np.array([0, 0])",
        "theta = np.zeros(n)",
    ),
    gd.Slip.HISTORY_NOT_COPIED: SlipText(
        Message("History not copied"),
        Message("It appends the same array each time, so every line shows the last θ."),
        "history.append(theta)",
        "history.append(theta.copy())",
    ),
    gd.Slip.BLANK_CELL: SlipText(
        Message("Blank cell"),
        Message("The file has a gap, which is read as nan. One nan makes every sum nan, at any rate."),
        "data = pd.read_csv(path)",
        "data = pd.read_csv(path).dropna()",
    ),
    gd.Slip.WHOLE_BATCH: SlipText(
        Message("One step an epoch"),
        Message("It takes each step on all the rows, where the exercise has a step for each batch."),
        _STEP,
        "for rows in batches: theta -= rate * X[rows].T @ (X[rows] @ theta - y[rows]) / len(rows)",
    ),
    gd.Slip.OTHER_EPOCHS: SlipText(Message("Other epochs"), "", "", ""),
    gd.Slip.OTHER_SCALING: SlipText(Message("Other scaling"), "", "", ""),
    gd.Slip.NO_PENALTY: SlipText(
        Message("No penalty"),
        Message("It leaves the ridge penalty out of the gradient."),
        _GRADIENT,
        f"{_GRADIENT}\n{_PENALISED}",
    ),
    gd.Slip.PENALISED_INTERCEPT: SlipText(
        Message("Penalised intercept"),
        Message("It penalises θ0 too."),
        "gradient += ridge * theta / m",
        _PENALISED,
    ),
    gd.Slip.SUMMED_PENALTY: SlipText(
        Message("Penalty not divided"),
        Message("It does not divide the penalty by m, so its λ is m times the exercise's."),
        "gradient[1:] += ridge * theta[1:]",
        _PENALISED,
    ),
    gd.Slip.STEP_FACTOR: SlipText(Message("Wrong step size"), "", "", _UPDATE),
}

_CAUSES = {
    FactorCause.NEVER_UPDATED: Message("it is never updated"),
    FactorCause.SIGN: Message("its sign is wrong"),
    FactorCause.DOUBLED: Message("a 2 from a cost without the ½"),
    FactorCause.SUMMED: Message("the 1/m is missing"),
    FactorCause.HALVED: Message("the cost's ½ was kept in the gradient, or a 2 was left out"),
    FactorCause.AVERAGED_TWICE: Message("it divides by m once too often"),
    FactorCause.BY_COLUMNS: Message("it divides by the number of columns, and not of rows"),
    FactorCause.BY_ALL_CELLS: Message("it divides by the number of columns as well as of rows"),
    FactorCause.BY_ALL_ROWS: Message("it divides by all the rows, and not by the batch's"),
    FactorCause.BY_ONE_FEWER: Message("it divides by m − 1"),
    FactorCause.HALF_SUM: Message("it has 1/2*m where 1/(2*m) or 1/m was meant"),
    FactorCause.AVERAGED_VELOCITY: Message("it has v = βv + (1 − β)g, which some courses teach"),
    FactorCause.NO_RATE: Message("the learning rate is left out"),
    FactorCause.RATE_TWICE: Message("it multiplies by the learning rate twice"),
    FactorCause.MISTYPED_RATE: Message("the rate has a 0 too many or too few"),
}


def describe(slip: gd.Slip, loop: Loop, check: gd.Check, names: list[str]) -> SlipText:
    """The slip in the form that this loop makes it. `names` are those of the columns, the ones first."""
    text = SLIPS[slip]
    match slip:
        case gd.Slip.STEP_FACTOR:
            return _step_factor(text, loop, check)
        case gd.Slip.OTHER_EPOCHS if loop.epochs == 1:
            meaning = _("This is right code after one epoch. Is there a return or a break inside the loop?")
            return SlipText(
                text.title, meaning, f"{_LOOP}\n    ...\n    return theta", f"{_LOOP}\n    ...\nreturn theta"
            )
        case gd.Slip.OTHER_EPOCHS:
            meaning = _("This is right code after {count:,} epochs.", count=loop.epochs)
            return SlipText(text.title, meaning, f"epochs = {loop.epochs}", f"epochs = {check.plan.epochs}")
        case gd.Slip.SEQUENTIAL_UPDATE if loop.intercept_last:
            return text._replace(wrong=text.wrong.replace("range(n)", "[*range(1, n), 0]"))
        case gd.Slip.WRONG_COLUMN:
            return _wrong_column(text, loop, names)
        case gd.Slip.GRADIENT_NOT_RESET if loop.carried != 1:
            meaning = _("The sums are set to zero only once, so each starts from the last epoch's mean.")
            return text._replace(meaning=meaning, wrong="gradient = (gradient + X.T @ errors) / m")
        case gd.Slip.SKIPS_A_ROW if loop.skipped_row:
            wrong = "m = len(y) - 1" if loop.recounted else "for i in range(m - 1):"
            right = "m = len(y)" if loop.recounted else text.right
            return SlipText(text.title, _("It leaves the last row out of the sums."), wrong, right)
        case gd.Slip.TARGET_SCALED if loop.target_scale:
            return text._replace(wrong=_SCALED[loop.target_scale].format("y"))
        case gd.Slip.OTHER_SCALING if loop.on_the_mean:
            meaning = _("It divides by the range, but subtracts the mean and not the least value.")
            wrong = "x = (x - x.mean(axis=0)) / np.ptp(x, axis=0)"
            return SlipText(text.title, meaning, wrong, _SCALED[check.problem.scale].format("x"))
        case gd.Slip.OTHER_SCALING if loop.scale:
            used, asked = (choice_label("scale", scale) for scale in (loop.scale, check.problem.scale))
            meaning = _(
                "Its feature scaling is “{used}”, and the exercise's is “{asked}”.", used=used, asked=asked
            )
            return SlipText(
                text.title,
                meaning,
                *(_SCALED[scale].format("x") for scale in (loop.scale, check.problem.scale)),
            )
    return text


def _wrong_column(text: SlipText, loop: Loop, names: list[str]) -> SlipText:
    wrong = [(entry, column) for entry, column in enumerate(loop.columns or ()) if column != entry][:3]
    sentences = [
        _(
            "For θ{entry} it multiplies the errors by {used}, and not by {due}.",
            entry=entry,
            used=names[column],
            due=names[entry],
        )
        for entry, column in wrong
    ]

    def line(entry: int, column: int) -> str:
        return f"gradient[{entry}] = " + (f"X[:, {column}] @ errors / m" if column else "errors.sum() / m")

    wrong_lines, right_lines = (
        [line(*each) for each in wrong],
        [line(entry, entry) for entry, _column in wrong],
    )
    return SlipText(text.title, " ".join(sentences), "\n".join(wrong_lines), "\n".join(right_lines))


def _step_factor(text: SlipText, loop: Loop, check: gd.Check) -> SlipText:
    factors = dict(list(enumerate(loop.factors or ()))[-check.problem.size :])
    if len(set(factors.values())) == 1:
        factor = factors[max(factors)]
        sentences = [_("Each step is {factor} times the right one.", factor=brief(factor, 4))]
        if factor > 0:
            # The numbers cannot tell one factor for all of θ from another rate.
            rate = brief(factor * check.plan.rate, 4)
            sentences.append(_("That is what a learning rate of {rate} would do.", rate=rate))
        return text._replace(
            meaning=" ".join(sentences) + _cause(factor, check),
            wrong=f"theta -= {factor:.7g} * rate * gradient",
        )
    wrong = {entry: factor for entry, factor in factors.items() if factor != 1}
    sentences = [
        _("θ{entry} takes {factor} times the right step.", entry=entry, factor=brief(factor, 4))
        + _cause(factor, check)
        for entry, factor in list(wrong.items())[:3]
    ]
    listed = ", ".join(f"{factor:.7g}" for factor in factors.values())
    return text._replace(
        meaning=" ".join(sentences), wrong=f"theta -= np.array([{listed}]) * rate * gradient"
    )


def _cause(factor: float, check: gd.Check) -> str:
    """A sentence to append, if the factor has a usual cause."""
    causes = [
        str(_CAUSES[cause]) for cause in causes_of(factor, check.problem, check.plan) if cause in _CAUSES
    ]
    return " " + _("The usual cause: {causes}.", causes=_("; or ").join(causes)) if causes else ""
