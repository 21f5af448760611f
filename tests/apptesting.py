"""The app under Streamlit's AppTest, used as a browser would use it."""

import html
import json
import re

from streamlit.proto.WidgetStates_pb2 import WidgetState
from streamlit.testing.v1 import AppTest

from descent_lab.messages import speaking
from descent_lab.teaching.samples import APP_FOLDER


def opened(page=None, **query):
    return reopened(page, {key.replace("_", "-"): value for key, value in query.items()})


def reopened(page, query):
    """A fresh session at this address."""
    app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=120)
    app.query_params.update(query)
    if page not in (None, "descend"):
        # AppTest learns the pages from a first run, whose session is then let go.
        app.run()
        del app.session_state["session"]
        app.switch_page(f"pages/{page}.py")
        app.query_params = dict(query)
    return app.run()


def session(app):
    return app.session_state["session"]


def address(app):
    return {key: value if isinstance(value, str) else value[-1] for key, value in app.query_params.items()}


def words(app, holding=""):
    """The page's text, or that of its parts whose markup holds this."""
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace[-5:]])
    parts = [element.proto.body for element in app.get("html") if holding in element.proto.body]
    markup = " ".join(part for part in parts if not re.search("<(style|script)>", part))
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def name_of(element):
    """A widget's key, without the language and the edition that `widgets.bound` adds."""
    return re.sub(r"(-zh)?(--\d+)?$", "", element.key or "")


def widget(candidates, name):
    return next(found for found in candidates if name_of(found) == name)


def send(app, widget_id, **value):
    """Rerun with one widget's new value, as the browser spells it. AppTest cannot work tabs or tables."""
    with speaking(session(app).language or "en"):
        states = app._tree.get_widget_states()
    others = [state for state in states.widgets if state.id != widget_id]
    states = type(states)(widgets=[*others, WidgetState(id=widget_id, **value)])
    return app._run(states)


def tab_bars(app):
    return [block for block in app._tree if block.type == "tab_container" and block.proto.tab_container.id]


def on_tab(app, label):
    (bar,) = (bar for bar in tab_bars(app) if label in [tab.label for tab in bar.tabs])
    return send(app, bar.proto.tab_container.id, string_value=label)


def unfolded(app, is_open=True):
    """With "More settings" open, on a page that has it."""
    for fold in app.sidebar.expander:
        send(app, fold.proto.id, bool_value=is_open)
    return app


def edit_table(app, editor, **edits):
    state = {"edited_rows": {}, "added_rows": [], "deleted_rows": [], **edits}
    return send(app, editor.proto.id, string_value=json.dumps(state))


def add_rows(app, editor, rows):
    """Paste rows of cells at the foot of an editable table."""
    columns = list(editor.value)
    return edit_table(app, editor, added_rows=[dict(zip(columns, row, strict=True)) for row in rows])


def upload(app, *files):
    return app.sidebar.file_uploader[0].set_value(list(files)).run()
