"""The Result tab: typed coefficients, predictions and the normal equation."""

import csv
import io
import re

import numpy as np
import pytest
from apptesting import add_rows, edit_table, on_tab, opened, session, upload, widget, words

from descent_lab import limits
from descent_lab.exports.predictions import predict_typed, predictions_csv
from descent_lab.messages import Refusal

# price = 100 + 2·area, and 500 more in Boston.
HOUSES = (
    "houses.csv",
    b'city,area,price\n"Boston, MA","1,000",2600\n=A1,950.5,2001\n=A1,"1,500",3100\n"Boston, MA",700,2000\n',
    "text/csv",
)


def houses():
    app = upload(opened(), HOUSES)
    return on_tab(widget(app.multiselect, "features").set_value(["area", "city"]).run(), "Result")


def column(app, name):
    return next(frame.value[name].tolist() for frame in app.dataframe if name in frame.value)


def test_rows_are_read_by_the_rules_of_the_file_and_none_vanishes():
    app = houses()
    rows = [["1,200", "Boston, MA"], ["", ""], ["many", "=A1"], *([str(area), "=A1"] for area in range(300))]
    add_rows(app, app.data_editor[0], rows)
    expected = [2600, 3000, np.nan, *(100 + 2 * np.arange(300))]
    assert column(app, "predicted price") == pytest.approx(expected, rel=1e-3, nan_ok=True)
    assert re.search("Row 6: .*many", words(app))

    # After a large paste Streamlit has no edits left to replay, which it would do slowly.
    assert len(app.data_editor[0].value) == 306

    add_rows(app, app.data_editor[0], [["5", "=A1"]])
    on_tab(on_tab(app, "History"), "Result")
    assert len(app.data_editor[0].value) == 307


def test_rows_pasted_into_one_cell_spread_out_and_outlast_a_change_of_features():
    app = houses()
    edit_table(app, app.data_editor[0], edited_rows={0: {"column 1": "10\tboston, ma \n20\tParis\n"}})
    assert column(app, "predicted price") == pytest.approx([620, np.nan], rel=1e-3, nan_ok=True)
    assert "Paris" in words(app, "gd-field-error")
    widget(app.multiselect, "features").set_value(["area"]).run()
    add_rows(app, app.data_editor[0], [["30"]])
    widget(app.multiselect, "features").set_value(["city", "area"]).run()
    widget(app.toggle, "lists").set_value(True).run()
    assert app.data_editor[0].value.fillna("").to_numpy().tolist()[1:] == [
        ["Paris", "20"],
        ["", ""],
        ["", ""],
        ["", "30"],
    ]
    assert '"options": ["=A1", "Boston, MA"]' in app.data_editor[0].proto.columns


def test_the_download_keeps_text_as_text(monkeypatch):
    state = session(houses())
    experiment = state.pipeline.run(state.data, state.settings)
    dataset, model = experiment.dataset, experiment.problem.exact
    predictions = predict_typed(dataset, model, [["-1,200", "=A1"], ["@x;=1+1", "Boston, MA"]])
    head, good, bad = csv.reader(io.StringIO(predictions_csv(predictions).decode("utf-8-sig")))
    assert head == ["area", "city", "predicted price", "reason"]
    assert (float(good[0]), good[1], float(good[2])) == (-1200, "'=A1", pytest.approx(-2300))
    assert bad[:3] == ["'@x;'=1+1", "Boston, MA", ""]
    assert "not a number" in bad[3]

    monkeypatch.setattr(limits, "MAX_PREDICTIONS", 1)
    with pytest.raises(Refusal, match="limit is 1"):
        predict_typed(dataset, model, [["1", "=A1"]] * 2)


def test_typed_coefficients_predict_each_row_and_belong_to_their_data():
    app = on_tab(opened(sample="five-points"), "Result")
    assert "Type 2 numbers" in words(widget(app.text_input, "coefficients").input("0.4").run())
    widget(app.text_input, "coefficients").input("0.4, 0.8").run()
    assert column(app, "prediction") == pytest.approx([1.2, 2.0, 3.6, 2.8, 4.4])

    for rows in (b"x,y\n1,3\n2,5\n4,8\n", b"x,y\n1,1\n2,0\n4,8\n"):
        upload(app, ("t.csv", rows, "text/csv"))
        assert widget(app.text_input, "coefficients").value == ""
        widget(app.text_input, "coefficients").input("1, 1").run()
    widget(app.selectbox, "source").select("five-points").run()
    assert widget(app.text_input, "coefficients").value == "0.4, 0.8"


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"ridge": "3"},
        {"ridge": "3", "scale": "minmax", "holdout": "2", "degree": "2"},
        {"ridge": "3", "scale": "standard", "intercept": "no"},
    ],
)
def test_the_normal_equation_on_show_is_true(query):
    app = on_tab(opened(sample="five-points", **query), "Result")
    left, solution, right = (
        np.array(
            [re.findall(r"text\{(.*?)\}", row.replace(",", "")) for row in body.split(r"\\")], dtype=float
        )
        for body in re.findall(r"begin(.*?)end", app.latex[-1].value)
    )
    assert left @ solution == pytest.approx(right, rel=1e-5)
    if not query:
        assert left.tolist() == [[5, 15], [15, 55]]
