"""The pages, through Streamlit's AppTest."""

import re

import pytest
from apptesting import add_rows, on_tab, opened, unfolded, upload, widget, words

from descent_lab import experiment
from descent_lab.teaching.samples import SAMPLES

CLEAN = ("clean.csv", b"hours,score\n1,3\n2,5\n3,7\n", "text/csv")


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_sample_opens_on_every_tab(sample):
    app = opened()
    widget(app.selectbox, "source").select(sample).run()
    assert re.search("(Converged|Still descending) after", words(app))
    for tab, shown in {
        "Result": "RMSE",
        "History": "end of an epoch",
        "Data": "rows are used",
        "Share": "Download",
    }.items():
        assert shown in words(on_tab(app, tab))
    assert app.query_params["sample"] in (sample, [sample])


def test_the_course_preset_gives_the_course_numbers():
    app = on_tab(opened(sample="course-exercise"), "Result")
    assert "height = 0.7502 + 0.0639 × age" in words(app)
    add_rows(app, app.data_editor[0], [["3.5"], ["7"]])
    assert app.dataframe[1].value["predicted height"].tolist()[-2:] == pytest.approx(
        [0.9737, 1.1973], abs=1e-4
    )
    assert "height = 0.0745 + 0.3800 × age" in words(widget(app.text_input, "epochs").input("1").run())


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_a_pair_is_taken_in_either_order_and_can_be_swapped(order):
    pair = [("ex_x.dat", b" 1\n 2\n 3\n", "text/plain"), ("ex_y.dat", b" 3\n 5\n 7\n", "text/plain")][order]
    app = upload(opened(), *pair)
    assert "y = 1.0000 + 2.0000 × x" in words(app)
    assert "y = −0.5000 + 0.5000 × x" in words(app.button(key="swap").click().run())


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([("photo.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "text/csv")], "not a table"),
        ([("x.dat", b"1\n2\n3\n", "text/plain"), ("y.dat", b"1\n2\n", "text/plain")], "has 3 rows"),
    ],
)
def test_settings_survive_a_bad_upload(files, cause):
    app = upload(opened(learning_rate="0.5", epochs="7"), *files)
    assert cause in words(app)
    assert (widget(app.text_input, "learning_rate").value, widget(app.text_input, "epochs").value) == (
        "0.5",
        "7",
    )
    assert "after 7 steps. score" in words(upload(app, CLEAN))


def test_an_ambiguous_file_can_be_settled_on_the_page():
    app = upload(opened(), ("d.csv", b"day,y\n01/02/2026,1\n02/02/2026,3\n03/02/2026,5\n", "text/csv"))
    assert "What comes first in the date" in words(app)
    assert "y = 1.0000 + 2.0000 × day" in words(app.button(key="reading-0").click().run())


def test_an_upload_is_parsed_once(monkeypatch):
    calls, read_table = [], experiment.read_table
    monkeypatch.setattr(experiment, "read_table", lambda *given: calls.append(1) or read_table(*given))
    app = upload(opened(), CLEAN)
    widget(app.text_input, "epochs").input("3").run()
    assert "after 3 steps. score" in words(on_tab(app, "Data"))
    assert len(calls) == 1


def test_pasted_and_generated_data():
    app = opened()
    widget(app.selectbox, "source").select("pasted").run()
    assert "b = 1.0000 + 2.0000 × a" in words(
        widget(app.text_area, "pasted").input("a\tb\n1\t3\n2\t5\n4\t9").run()
    )
    widget(app.selectbox, "source").select("generated").run()
    widget(app.slider, "noise").set_value(0.0).run()
    assert "− 3.0000 × x" in words(widget(app.slider, "slope").set_value(-3.0).run())


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("learning_rate", "nan", "above 0"),
        ("epochs", "1e14", "work limit"),
        ("degree", "100000", "1 to 20"),
        ("start", "1", "2 in all"),
    ],
)
def test_a_bad_setting_gets_a_message(name, typed, cause):
    assert cause in words(widget(unfolded(opened()).text_input, name).input(typed).run())


def test_a_damaged_link_says_so_and_shows_a_sample():
    assert re.search("cut short.*Converged", words(opened(v="1", data="eNqL")))


def test_dependent_columns_are_named_and_can_be_left_out():
    app = upload(opened(), ("t.csv", b"cm,m,y\n100,1,3\n200,2,5\n400,4,9\n", "text/csv"))
    assert "Dependent columns: m" in words(app)
    assert "y = 1.0000 + 0.0200 × cm" in words(app.button(key="fix-dependent-columns-0").click().run())


@pytest.mark.parametrize(
    ("race", "last"),
    [("batches", "3. SGD"), ("rates", "3. rate 1.8"), ("scaling", "2. Standardise"), ("rules", "4. Newton")],
)
def test_the_usual_races(race, last):
    app = opened("compare")
    assert last in words(widget(app.segmented_control, "race").set_value(race).run())


def test_a_race_takes_up_to_six_runs():
    app = opened("compare")
    for _more in range(3):
        app.button(key="add").click().run()
    assert app.button(key="add").disabled
    assert "6. SGD · Adam" in words(widget(app.selectbox, "racer5-rule").select("adam").run())
    assert "Run 6: Newton" in words(widget(app.selectbox, "racer5-rule").select("newton").run())


def test_data_and_settings_carry_over_to_the_check_page():
    app = upload(opened(learning_rate="0.1", epochs="1"), CLEAN).switch_page("pages/check.py").run()
    assert "Correct" in words(widget(app.text_area, "printed").input("0.5000 1.1333").run())
    assert "Not right" in words(widget(app.selectbox, "scale").select("standard").run())
