"""The controls for the data's columns and for the method."""

import textwrap

import streamlit as st

import gd_core as gd
from descent_lab.experiment import Experiment
from descent_lab.messages import _
from descent_lab.reading import Dataset, Table
from descent_lab.settings import SETTINGS, Settings
from descent_lab.teaching.presets import PRESETS
from descent_lab.teaching.races import USUAL_MINI_BATCH, mini_batch_size
from descent_lab.ui import text
from descent_lab.ui.session import Session, current
from descent_lab.ui.widgets import Form, bound, choose, remembered, show_error, switch
from descent_lab.wording.numbers import brief


def choose_columns(session: Session, table: Table, dataset: Dataset | None) -> None:
    """With no data set, the last choice was refused, and is shown as it was made."""
    settings, names = session.settings, [column.name for column in table.columns]
    target = dataset.target if dataset else settings.target
    features = [name for name in (dataset.columns if dataset else settings.features or ()) if name in names]

    def set_target(new: str) -> None:
        # Picking the only feature as y turns the fit round.
        others = [name for name in features if name != new] or [str(target)]
        session.change({"target": new, "features": tuple(others) if settings.features and target else None})

    def set_features(picked: list[str]) -> None:
        session.change({"target": target, "features": tuple(picked)})

    offered = [name for name in names if name != target or name in features]
    st.multiselect(
        str(SETTINGS["features"].label),
        offered,
        placeholder=_("Pick columns"),
        select_all=False,
        **bound("features", features, set_features, offered, default={"default": features}),
    )
    show_error("features")
    numeric = {name: name for name in table.targets}
    label = str(SETTINGS["target"].label)
    choose(
        label,
        "target",
        numeric,
        target,
        set_target,
        placeholder=_("Pick a column"),
    )


def choose_batch(form: Form, rows: int) -> None:
    sizes = {"batch": None, "mini": mini_batch_size(rows), "sgd": 1}
    method = {None: "batch", 1: "sgd"}.get(form.settings.batch_size, "mini")
    switch(
        _("Method"),
        "method",
        {"batch": _("Batch"), "mini": _("Mini-batch"), "sgd": _("SGD")},
        method,
        lambda chosen: form.change({"batch_size": sizes[chosen]}),
        help=_("How many rows each step sees: all, a few, or one (stochastic gradient descent)."),
        width="stretch",
    )
    if method == "mini":
        form.field("batch_size")


def choose_pace(form: Form, experiment: Experiment | None, blank: str = "") -> None:
    """The rate and the epochs. An empty field shows what was chosen for it."""
    plan = experiment.run.plan if experiment else None
    with st.container(horizontal=True, key="pace"):
        form.field("learning_rate", blank=_("auto: {value}", value=brief(plan.rate)) if plan else blank)
        form.field("epochs", blank=_("auto: {value}", value=_short(plan.epochs)) if plan else blank)


def _short(count: int) -> str:
    """Short enough for half the sidebar's width."""
    return f"{count:,}" if count < 1_000_000 else f"{count:.1e}".replace("e+0", "e").replace("e+", "e")


def _choose_convention(form: Form) -> None:
    matching = [key for key, preset in PRESETS.items() if preset.apply(form.settings) == form.settings]
    choose(
        _("Course convention"),
        "preset",
        {key: preset.label for key, preset in PRESETS.items()},
        next(iter(matching), None),
        lambda key: form.change(PRESETS[key].changes),
        placeholder=_("None"),
        help=_("Sets the scaling, rule, update, cost, batch size and order as one kind of course does."),
    )


def _unusual(settings: Settings, names: list[str]) -> list[str]:
    written = settings.as_text()
    return [
        _("{label}: {value}", label=SETTINGS[name].label, value=_in_words(name, written[name]))
        for name in names
        if name in written
    ]


def _in_words(name: str, written: str) -> object:
    if written == "no":
        return _("off")
    return SETTINGS[name].choices.get(written) or textwrap.shorten(
        written.replace(",", ", "), 40, placeholder=" …"
    )


def more_settings(form: Form, *, racing: bool = False) -> None:
    """Only the settings that have an effect. Racers have rules and batch sizes of their own."""
    settings = form.settings
    has_order = racing or settings.batch_size is not None
    draws_rows = bool(settings.holdout) and settings.holdout_from == "random"
    shown = {
        "degree": True,
        "ridge": True,
        "holdout": True,
        "holdout_from": bool(settings.holdout),
        "rule": not racing,
        "beta": racing or gd.RULES[settings.rule].takes("beta"),
        "schedule": True,
        "half_life": settings.schedule not in (None, "constant"),
        "order": has_order,
        "seed": draws_rows or (has_order and settings.order != "file"),
        "cost": True,
        "update": True,
        "start": True,
        "intercept": True,
    }
    blanks = {"holdout": _("none, or 10, or 20%"), "start": _("zeros")}
    names = [name for name, has_effect in shown.items() if has_effect]
    # What is folded away still shapes the run, so say which of it is on.
    with st.empty():
        if unusual := _unusual(settings, names):
            text.aside(" · ".join(unusual))
    # Folded away, these would still be sent and drawn again at each change.
    is_open, remember = remembered("more", False)
    fold = st.expander(_("More settings"), **bound("more", is_open, remember, default={}, keeps_error=True))
    if not is_open:
        # The click that folds a field away may also be the one that enters it.
        for name in names:
            show_error(name)
        return
    with fold:
        if not racing:
            _choose_convention(form)
        for name in names:
            form.field(name, blank=blanks.get(name, ""))
        st.button(_("Reset the method"), key="reset", on_click=current().reset_descent)


def show_method(session: Session, experiment: Experiment | None, *, racing: bool = False) -> None:
    """In a race, only what the racers share."""
    form = Form(session.settings, session.change)
    with st.sidebar:
        if not racing:
            choose_batch(form, experiment.problem.rows if experiment else 5 * USUAL_MINI_BATCH)
            choose_pace(form, experiment)
        form.field("scale")
        more_settings(form, racing=racing)
