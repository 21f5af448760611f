"""The exact solution's residuals against its fitted values: a pattern here is what the model has missed."""

import numpy as np

from descent_lab.experiment import Experiment
from descent_lab.figures import style
from descent_lab.figures.packing import Json
from descent_lab.figures.scene import still_scene
from descent_lab.figures.views.rows import Rows
from descent_lab.messages import _


def residual_scene(experiment: Experiment) -> Json:
    rows, target = Rows.of(experiment.problem), experiment.dataset.target
    fitted = experiment.problem.exact.predict(rows.X)
    residuals = rows.y - fitted
    titles = _("fitted {name}", name=target), _("residual: actual − fitted")
    tooltip = style.hover((titles[0], "x"), (titles[1], "y"))
    traces = [
        style.dots(fitted[part], residuals[part], rows.marker(hollow), tooltip) for part, hollow in rows.parts
    ]
    # On an axis as short as an exact fit's rounding errors, those would look like a pattern.
    reach = max(np.abs(residuals).max(), 1e-9 * np.abs(rows.y).max())
    figure_layout = style.layout(
        xaxis=style.axis(titles[0], style.padded(fitted)),
        yaxis=style.axis(titles[1], style.padded([-reach, reach])),
        shapes=[style.level(0)],
    )
    note = " ".join(
        [
            _("A level, even band is good. A curve or a funnel means that the model misses something."),
            rows.note(),
        ]
    )
    title = _("Residuals of the exact solution")
    return still_scene(
        style.view("residuals", title, traces, figure_layout, keys=rows.keys(), note=note.strip())
    )
