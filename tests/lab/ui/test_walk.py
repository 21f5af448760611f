"""A seeded walk through every page in both languages, by whatever widgets it finds there.

WALKS=200 WALK_SEED=1 makes it long and new. A failure prints the moves that led to it.
"""

import os
import re

import numpy as np
from apptesting import (
    add_rows,
    address,
    edit_table,
    name_of,
    reopened,
    send,
    session,
    tab_bars,
    unfolded,
    words,
)
from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from streamlit.testing.v1.element_tree import Widget
from streamlit.testing.v1.util import patch_config_options

from descent_lab import limits
from descent_lab.experiment import Pipeline
from descent_lab.messages import LANGUAGES, Refusal, speaking
from descent_lab.reading import table_from_columns
from descent_lab.settings import DESCENT, SETTINGS
from descent_lab.teaching.samples import SAMPLES
from descent_lab.wording.verdict import verdict

PAGES = ("descend", "descend", "compare", "check", "learn")
FILES = [
    {"clean.csv": "hours,score\n1,3\n2,5.5\n3,7\n4,8\n6,13\n"},
    {"x.dat": " 1\n 2\n 4\n 7\n", "y.dat": " 3\n 5\n 9\n 14\n"},
    {"y.dat": "2\n4\n5\n9\n"},
    {"de.csv": "Tag;Preis;y\n01.02.2026;1,5;4\n02.02.2026;?;5\n14.02.2026;3,5;7\n1.3.2026;2;9\n"},
    {"city.csv": 'id,city,m²,$\n1,"Boston, MA",50,"1,200"\n2,=A1,70,900\n3,=A1,85,"1,350"\n4,Nice,20,800\n'},
    {"total.csv": "name,a,b,y\nAnn,1,2,3\nBo,2,4,7\nCy,3,6,8\nDi,5,10,13\nTotal,11,22,31\n"},
    {"ambiguous.tsv": "day\ty\n01/02/2026\t1,250\n02/02/2026\t3,500\n03/02/2026\t5,125\n"},
    {"level.csv": "x,y\n1,2\n2,2\n3,2\n"},
    {"two.csv": "x,y\n1e9,1e-9\n2e9,3e-9\n"},
    {"words.csv": "a,b\nc,d\ne,f\n"},
]
TYPED = {
    "learning_rate": ["0.001", "0.03", "0.08", "0.1", "0.5", "2", "1e-9", "50"],
    "epochs": ["0", "1", "2", "7", "40", "400"],
    "batch_size": ["1", "2", "7", "1000"],
    "degree": ["1", "2", "3", "11"],
    "ridge": ["0", "0.01", "1", "1e6"],
    "holdout": ["1", "3", "0.2", "50%", "0.99"],
    "beta": ["0", "0.5", "0.99"],
    "printed": [
        "0.0745 0.3800",
        "nan nan",
        "0,0",
        "epoch 1: cost 0.5351\nepoch 2: cost 0.4992",
        "[1. 2. 3.]",
    ],
    "pasted": [text for files in FILES for text in files.values()],
}
ANYTHING = [
    "",
    "1",
    "2",
    "3",
    "0.5",
    "1, 2",
    "0, 1, -1",
    "-1",
    "1e308",
    "nan",
    "1,200",
    "abc",
    "<b>值</b>",
    "no",
]


class Walk(RuleBasedStateMachine):
    @initialize(chance=st.randoms(use_true_random=True))
    def arrive(self, chance):
        self.chance, self.page = chance, chance.choice(PAGES)
        query = {"lang": chance.choice(list(LANGUAGES)), "sample": chance.choice(list(SAMPLES))}
        note(f"open {self.page} {query}")
        self.app = unfolded(reopened(self.page, query))

    @rule()
    def move(self):
        """One rule with weights of its own, since Hypothesis would leave some kinds of move out of a walk."""
        moves = {
            self.work_a_widget: 10,
            self.press_a_button: 3,
            self.go_wrong_and_fix_it: 2,
            self.open_a_tab: 3,
            self.turn_the_page: 1.5,
            self.upload: 1,
            self.fold: 0.5,
            self.edit_points: 0.5,
            self.reload: 0.5,
        }
        with speaking(session(self.app).language):
            self.chance.choices(list(moves), list(moves.values()))[0]()
        self.page = (
            self.app._registered_pages[self.app._finished_page_script_hash]["url_pathname"] or "descend"
        )

    def work_a_widget(self):
        area = self.chance.choice([self.app.sidebar, self.app.main])
        found = [node for node in area if isinstance(node, Widget) and not node.disabled]
        found = [node for node in found if node.type not in ("button", "download_button", "file_uploader")]
        if not (found := found + list(area.data_editor)):
            return self.open_a_tab()
        node = self.chance.choice(found)
        if node.type == "dataframe":
            return self.work_a_table(node)
        value = self.value_for(node)
        note(f"set {name_of(node)} to {value}")
        return send(self.app, node.id, **value)

    def work_a_table(self, node):
        table = node.value
        if node.editing_mode == "dynamic":
            rows = [self.chance.choices(ANYTHING, k=table.shape[1]) for _row in range(3)]
            note(f"add {rows} to {name_of(node)}")
            return add_rows(self.app, node, rows)
        row, column = self.chance.randrange(len(table)), table.select_dtypes(bool).columns[0]
        note(f"tick row {row} of {name_of(node)}")
        return edit_table(self.app, node, edited_rows={row: {column: not table[column].iloc[row]}})

    def value_for(self, node):
        chance, proto = self.chance, node.proto
        match node.type:
            case "text_input" | "text_area":
                usual = TYPED.get(name_of(node).split("-")[-1], ANYTHING)
                return {"string_value": chance.choice(usual if chance.random() < 0.85 else ANYTHING)}
            case "selectbox" | "radio":
                return {"string_value": chance.choice(node.options or [""])}
            case "button_group" | "select_slider":
                return {"string_array_value": {"data": [chance.choice(node.options)]}}
            case "multiselect":
                picked = chance.sample(node.options, min(chance.randint(0, 3), len(node.options)))
                return {"string_array_value": {"data": picked}}
            case "toggle" | "checkbox":
                return {"bool_value": not node.value}
            case "number_input":
                return {"double_value": chance.choice([proto.min, proto.max, (proto.min + proto.max) // 2])}
            case "slider":
                return {"double_array_value": {"data": [chance.choice([proto.min, proto.max])]}}
        raise AssertionError(f"Teach the walk to work a {node.type}")

    def press_a_button(self):
        if buttons := [button for button in self.app.button if not button.disabled]:
            self.press(self.chance.choice(buttons))

    def press(self, button):
        note(f"press {button.key}: {button.label}")
        send(self.app, button.id, trigger_value=True)

    def go_wrong_and_fix_it(self):
        if self.page != "descend":
            self.app.switch_page("pages/descend.py").run()
        name = self.chance.choice(["learning_rate", "epochs", "batch_size", "degree"])
        typed = self.chance.choice(TYPED[name])
        note(f"on the home page, set {name} to {typed}")
        session(self.app).change({name: typed})
        if fixes := [button for button in self.app.run().button if button.key.startswith("fix-")]:
            self.press(self.chance.choice(fixes))

    def open_a_tab(self):
        for bar in tab_bars(self.app)[:1]:
            label = self.chance.choice(bar.tabs).label
            note(f"open the tab {label}")
            send(self.app, bar.proto.tab_container.id, string_value=label)

    def fold(self):
        is_open = self.chance.random() < 0.5
        note(f"more settings open: {is_open}")
        unfolded(self.app, is_open)

    def turn_the_page(self):
        page = self.chance.choice(PAGES)
        note(f"go to {page}")
        self.app.switch_page(f"pages/{page}.py").run()

    def upload(self):
        if uploaders := list(self.app.file_uploader):
            files, uploader = self.chance.choice(FILES), self.chance.choice(uploaders)
            note(f"upload {list(files)} to {uploader.key}")
            sent = [(name, text.encode(), "text/plain") for name, text in files.items()]
            uploader.set_value(sent if uploader.accept_multiple_files else sent[0]).run()

    def edit_points(self):
        """What the player's editor does, which AppTest cannot click."""
        experiment = self.direct_run()
        if self.page == "descend" and experiment and len(experiment.dataset.features) == 1:
            note("add a point")
            dataset = experiment.dataset
            x, y = np.append(dataset.X[:, 0], 2.5), np.append(dataset.y, self.chance.randint(0, 9))
            session(self.app).edit(table_from_columns({dataset.features[0]: x, dataset.target: y}))
            self.app.run()

    def reload(self):
        note("reload")
        self.app = unfolded(reopened(self.page, address(self.app)))

    def direct_run(self):
        try:
            return Pipeline().run(session(self.app).data, session(self.app).settings)
        except Refusal:
            return None

    @invariant()
    def nothing_is_broken(self):
        typed = self.page == "check" or "nan" in words(self.app, "gd-alert")
        assert typed or not re.search(
            r"\b(nan|inf)\b", words(self.app, "gd-verdict") + words(self.app, "gd-text")
        )

    @invariant()
    def the_headline_is_that_of_the_settings_on_show(self):
        if self.page != "descend":
            return
        in_use = session(self.app).settings
        with speaking(session(self.app).language):
            on_show = {name_of(node): node.value for node in self.app.sidebar if isinstance(node, Widget)}
            assert in_use.changed({name: on_show[name] for name in DESCENT if name in on_show}) == in_use
            if experiment := self.direct_run():
                assert on_show["features"] == list(experiment.dataset.columns)
                assert on_show["target"] == experiment.dataset.target
                assert words(self.app, "gd-verdict") == " ".join(verdict(experiment).split())
            else:
                assert "Converged" not in words(self.app, "gd-verdict")
                assert words(self.app)

    @invariant()
    def the_address_reopens_the_same_state(self):
        query = address(self.app)
        again = reopened(self.page, query)
        if query.get("sample") == "own" and query.get("source") != "generated":
            # Without the data, the start may no longer fit.
            kept = set(DESCENT) - {"start"}
            assert session(again).settings.part(kept) == session(self.app).settings.part(kept)
            assert words(again)
            return
        assert address(again) == query
        assert session(again).settings.part(SETTINGS) == session(self.app).settings.part(SETTINGS)
        if self.page in ("descend", "compare"):
            assert words(again, "gd-verdict") == words(self.app, "gd-verdict")
        if self.page == "compare":
            assert words(again, "gd-table") == words(self.app, "gd-table")


@patch_config_options({"client.showErrorDetails": "full"})
def test_no_walk_breaks_a_page_or_loses_its_state(monkeypatch):
    # Runs that would take a minute are refused, or cut short, at once.
    monkeypatch.setattr(limits, "MAX_WORK", limits.MAX_WORK // 200)
    run_state_machine_as_test(
        seed(int(os.environ.get("WALK_SEED", 0)))(Walk),
        settings=settings(
            max_examples=int(os.environ.get("WALKS", 4)),
            stateful_step_count=15,
            phases=[Phase.generate],
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
