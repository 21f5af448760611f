"""Each slip in words, with a line of numpy that makes it and one that does not."""

from dataclasses import dataclass

import gd_core as gd
from descent_lab.messages import Message, _


@dataclass(frozen=True)
class SlipText:
    title: Message
    meaning: Message
    wrong: str
    right: str

    @property
    def code(self) -> list[str]:
        return ["# " + _("wrong"), self.wrong, "# " + _("right"), self.right]


_STEP = "theta -= rate * X.T @ (X @ theta - y) / m"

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
        "gradient = X.T @ errors / m",
    ),
    gd.Slip.SUMMED_GRADIENT: SlipText(
        Message("Summed gradient"),
        Message("It sums the gradient over the rows, and leaves out the 1/m."),
        "gradient = X.T @ errors",
        "gradient = X.T @ errors / m",
    ),
    gd.Slip.WRONG_SIGN: SlipText(
        Message("Wrong sign"),
        Message("It adds the gradient, and so climbs. Taking the error as y − ŷ does the same."),
        "theta += rate * gradient",
        "theta -= rate * gradient",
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
        "z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)",
        "z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=0)",
    ),
    gd.Slip.POPULATION_STD: SlipText(
        Message("Population standard deviation"),
        Message("It standardises with n, as numpy does, where the exercise has n − 1."),
        "z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=0)",
        "z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)",
    ),
    gd.Slip.SCALED_UNITS: SlipText(
        Message("Scaled units"),
        Message("It prints θ without undoing the scaling. That is fine if the exercise asks for it."),
        "print(theta)",
        "slopes = theta[1:] / spread; print(theta[0] - slopes @ centre, slopes)",
    ),
    gd.Slip.PER_ROW_UPDATES: SlipText(
        Message("Per-row updates"),
        Message("It updates after each row, at the full rate, which is SGD."),
        "for i in range(m): theta -= rate * X[i] * (X[i] @ theta - y[i])",
        _STEP,
    ),
    gd.Slip.START_AT_ONES: SlipText(
        Message("Start at ones"), Message("It starts θ at 1."), "theta = np.ones(n)", "theta = np.zeros(n)"
    ),
}
