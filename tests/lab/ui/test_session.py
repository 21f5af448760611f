"""What a person typed, placed or chose stays until they change it."""

import json
from dataclasses import replace

import pytest
from apptesting import address, name_of, on_tab, opened, reopened, session, unfolded, upload, widget, words
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequests, ScriptRequestType
from streamlit.runtime.state import SessionState

from descent_lab.reading import table_from_columns

TABLE = ("t.csv", b"a;b;c;d\n1;1,5;3;9\n2;4;5;2\n3;9;7;6\n5;20;11;1\n", "text/csv")


def edit(app, y):
    session(app).edit(table_from_columns({"id": [1, 2, 3], "level": y}))
    return app.run()


def test_columns_survive_a_reading_option_while_their_names_exist():
    app = on_tab(upload(opened(), TABLE), "Data")
    widget(app.selectbox, "target").select("c").run()
    widget(app.multiselect, "features").set_value(["a"]).run()
    assert "c = 1.0000 + 2.0000 × a" in words(widget(app.selectbox, "decimal").select("comma").run())
    session(app).change({"header": "no"})
    assert "no column" not in words(app.run())
    session(app).change({"header": None})
    assert "c = 1.0000 + 2.0000 × a" in words(app.run())


def test_lines_that_were_left_out_belong_to_their_sheet():
    state = session(upload(opened(), TABLE))
    state.change({"leave_out": "3"})
    state.change({"sheet": "other"})
    assert state.settings.leave_out is None
    state.change({"sheet": None})
    assert state.settings.leave_out == (3,)


def test_each_source_comes_back_as_it_was_left():
    app = upload(opened(), TABLE)
    session(app).change({"decimal": "comma", "target": "c", "features": "a", "epochs": 9})
    mine = words(app.run(), "gd-verdict")
    widget(app.selectbox, "source").select("tips").run()
    widget(app.multiselect, "features").set_value(["size"]).run()
    assert words(widget(app.selectbox, "source").select("upload").run(), "gd-verdict") == mine
    assert session(app).settings.decimal == "comma"
    assert "× size" in words(widget(app.selectbox, "source").select("tips").run(), "gd-verdict")


def test_each_samples_edits_stay_apart_and_are_in_the_address():
    app = edit(opened(sample="outlier"), [3, 5, 7])
    first = address(app)
    edit(widget(app.selectbox, "source").select("age-height").run(), [9, 9, 0])
    edit(app, [1, 4, 7])
    assert "level = −2.0000 + 3.0000 × id" in words(reopened(None, address(app)))
    assert "level = 1.0000 + 2.0000 × id" in words(reopened(None, first))
    assert "level = 1.0000 + 2.0000 × id" in words(
        widget(app.selectbox, "source").select("outlier-edit1").run()
    )
    assert len(session(app).own) == 2


def test_edits_of_an_upload_stay_out_of_the_address():
    app = edit(upload(opened(), TABLE), [3, 5, 7])
    assert address(app) == {"v": "1", "source": "upload-edit1", "sample": "own"}


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [("ridge", "-1", "from 0 up"), ("holdout", "49", "rows"), ("epochs", "1e14", "work limit")],
)
def test_an_error_follows_its_field(name, typed, cause):
    app = widget(unfolded(opened()).text_input, name).input(typed).run()
    nodes = list(app.sidebar)
    after = nodes[nodes.index(widget(app.text_input, name)) + 1]
    assert "gd-field-error" in after.proto.body
    assert cause in after.proto.body
    assert not words(widget(app.text_input, name).input("1").run(), "gd-alert")


def test_a_browser_that_misses_being_told_a_value_finds_it_as_the_default():
    app = opened(sample="tips", epochs="7", batch_size="1")
    target, features = widget(app.selectbox, "target").proto, widget(app.multiselect, "features").proto
    assert target.options[target.default] == "tip"
    assert [features.options[index] for index in features.default] == ["total_bill"]
    assert widget(app.text_input, "epochs").proto.default == "7"


def test_a_click_and_an_edit_are_taken_though_a_newer_rerun_is_waiting(monkeypatch):
    app = opened(sample="course-exercise", learning_rate="0.08")
    started = ScriptRequests.on_scriptrunner_ready

    def overtaken(requests):
        request = started(requests)
        if request.type is ScriptRequestType.RERUN:
            requests.request_rerun(replace(request.rerun_data, widget_states=None))
        return request

    monkeypatch.setattr(ScriptRequests, "on_scriptrunner_ready", overtaken)
    widget(app.text_input, "epochs").input("3")
    widget(app.button, "fix-rate-too-large-0").click().run()
    assert session(app).settings.learning_rate < 0.0713
    assert session(app).settings.epochs == 3


@pytest.mark.parametrize("while_it_waits", [True, False])
def test_back_is_taken_though_a_newer_rerun_overtakes_it(monkeypatch, while_it_waits):
    app = opened(sample="tips")
    started = ScriptRequests.on_scriptrunner_ready

    def overtaken(requests):
        monkeypatch.undo()
        plain = started(requests).rerun_data
        requests.request_rerun(replace(plain, is_history_navigation=True))
        if while_it_waits:
            requests.request_rerun(plain)
        request = started(requests)
        requests.request_rerun(plain)
        return request

    monkeypatch.setattr(ScriptRequests, "on_scriptrunner_ready", overtaken)
    app.query_params = {"v": "1", "sample": "five-points"}
    assert "y = 0.4000 + 0.8000 × x" in words(app.run())


def test_a_report_from_the_player_may_come_with_the_turn_to_another_page():
    app = opened()
    player = next(each.proto.id for each in app.get("bidi_component") if each.proto.id.endswith("-player"))
    report = json.dumps([{"event": "step", "value": {"id": "", "step": 1}}])
    states = WidgetStates(widgets=[{"id": _make_trigger_id(player, "events"), "json_trigger_value": report}])
    assert "Your exercise" in words(app.switch_page("pages/check.py")._run(states))


@pytest.mark.parametrize("kind", ["file_urls_response", "backend_operation_response"])
def test_the_answer_to_an_upload_or_a_download_outlasts_the_start_of_a_rerun(kind):
    opened()
    queue, answer = ForwardMsgQueue(), ForwardMsg(**{kind: {}})
    queue.enqueue(ForwardMsg(logo={}))
    queue.enqueue(answer)
    queue.clear(retain_lifecycle_msgs=True)
    assert queue.flush() == [answer]


@pytest.mark.parametrize("backwards", [False, True])
def test_an_edit_is_taken_though_an_earlier_widget_had_its_key(monkeypatch, backwards):
    # Streamlit keeps its widgets in a set, so which of the two comes last differs from server to server.
    keys = SessionState._keys
    monkeypatch.setattr(SessionState, "_keys", lambda state: sorted(keys(state), reverse=backwards))
    app = opened("check", sample="five-points")
    widget(app.get("button_group"), "method").set_value("batch").run()
    assert session(app).settings.batch_size is None


def test_an_error_stays_in_sight_when_its_field_is_folded_away():
    app = widget(unfolded(opened()).text_input, "ridge").input("-1").run()
    assert "from 0 up" in words(unfolded(app, is_open=False), "gd-field-error")


def test_settings_that_are_folded_away_are_named_when_they_are_on():
    app = opened(sample="curve", ridge="0.03", rule="newton", intercept="no")
    assert "Degree: 2 · Ridge λ: 0.03 · Rule: Newton · Intercept: off" in words(app)


def test_folded_settings_are_not_sent_and_keep_their_values():
    app = widget(unfolded(opened()).text_input, "ridge").input("2").run()
    unfolded(app, is_open=False)
    assert "ridge" not in [name_of(field) for field in app.text_input]
    assert "Ridge λ: 2" in words(app)
    assert widget(unfolded(app).text_input, "ridge").value == "2"
