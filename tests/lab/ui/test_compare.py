"""The Compare page, and the fixes under a verdict."""

import pytest
from apptesting import address, opened, reopened, session, widget, words

from descent_lab.experiment import Pipeline
from descent_lab.teaching.races import RACES
from descent_lab.teaching.samples import SAMPLES
from descent_lab.teaching.sweeps import SWEEPS


def test_a_converged_run_folds_its_remarks_and_their_fixes_work():
    app = opened(sample="course-exercise")
    (remarks,) = app.main.get("popover")
    assert remarks.proto.popover.label == "2 remarks"
    widget(remarks.button, "fix-narrow-valley-0").click().run()
    assert "Converged after 52 steps." in words(app)
    assert not app.main.get("popover")


def test_an_unfinished_run_says_why_in_the_open():
    app = opened(sample="five-points")
    assert "The epochs ran out on the way down." in words(app)
    assert not app.main.get("popover")


@pytest.mark.parametrize("race", RACES)
def test_every_usual_race_runs(race):
    app = opened("compare", sample="curve", race=race, start="0,1,1", update="sequential", holdout="5")
    assert not words(app, "gd-alert")
    assert "Held-out cost" in words(app)


def test_an_edited_race_keeps_its_clock_and_reopens_from_the_address():
    app = opened("compare")
    widget(app.text_input, "racer1-degree").set_value("2").run()
    widget(app.button, "add").click().run()
    again = reopened("compare", address(app))
    assert "2. degree 2 · Mini-batch of 10" in words(again)
    assert words(again, "gd-table") == words(app, "gd-table")
    assert widget(again.segmented_control, "clock").value == "epochs"


@pytest.mark.parametrize("racers", ["rule:sideways_-", "-", "_".join("-" * 7), "target:age_-"])
def test_a_damaged_race_gives_way_to_a_usual_one(racers):
    app = opened("compare", racers=racers)
    assert "A usual race is shown instead." in words(app)
    assert "racers" not in address(app)


@pytest.mark.parametrize(("name", "typed"), [("learning_rate", "fast"), ("epochs", "99999999999")])
def test_an_error_in_the_race_editor_stands_beside_its_field(name, typed):
    app = opened("compare")
    widget(app.text_input, f"racer2-{name}").set_value(typed).run()
    assert words(app, "gd-field-error")
    assert session(app).last_field == f"racer2-{name}"


@pytest.mark.parametrize("key", SWEEPS)
def test_loading_a_swept_value_gives_the_costs_that_were_shown(key):
    table, swept = SAMPLES["curve"].load(), SWEEPS[key]
    experiment = Pipeline().run(table, SAMPLES["curve"].settings.changed({"rule": "newton"}))
    curve = swept.curve(experiment)
    for index in (2, -1):
        loaded = Pipeline().run(table, swept.settings_at(experiment, curve.values[index]))
        assert swept.in_use(loaded) == curve.values[index]
        assert loaded.problem.held_out.score(loaded.run.model).cost == pytest.approx(
            curve.held_out_costs[index]
        )


def test_the_best_degree_of_the_wave_is_loaded_by_a_button():
    app = opened("compare", sample="wave", view="validation")
    assert [button.label for button in app.main.button[-2:]] == [
        "Lower the degree to 3",
        "Set ridge λ to 0.03",
    ]
    widget(app.button, "best").click().run()
    assert address(app)["degree"] == "3"
    assert "overfits" not in words(app)


def test_a_race_says_what_its_names_do_not():
    assert "All runs: Batch · Newton · rate 0.2" in words(opened("compare", sample="wave"))
    assert "10 rows held out" in words(opened("compare", race="degrees"))
    assert "Run 3: The rows are taken in file order" in words(
        opened("compare", sample="wave", race="batches")
    )


def test_a_lessons_run_can_be_played_alone_and_opened():
    app = opened("learn", lesson="scaling")
    widget(app.segmented_control, "guess-scaling").set_value(0).run()
    assert "Not quite: the answer is “About 50×”." in words(app)
    widget(app.segmented_control, "run-scaling").set_value(1).run()
    widget(app.button, "open").click().run()
    assert session(app).settings.scale == "none"
