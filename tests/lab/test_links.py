import base64
import zlib
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from descent_lab import links
from descent_lab.experiment import Pipeline
from descent_lab.messages import Refusal
from descent_lab.reading import Source, table_from_columns
from descent_lab.settings import COLUMNS, DESCENT, Settings, public_name
from descent_lab.teaching.samples import SAMPLES

# Users hold links like this one. Never change it: if the format changes, this must still open.
VERSION_1 = (
    "v=1&learning-rate=0.001&epochs=500&batch-size=1&scale=none&order=file"
    "&data=eNqLjlZ6uqH_2fRtSjrRhnoGOkZAbALExkBsqmcQG6sTrVScnF-UqqOgClViDMVGMCWxANzPEpI"
)
VERSION_2 = (
    "v=2&rule=momentum&beta=0.5&holdout=1&holdout-from=end&data=eNqLjlZKSaxU0ok2NDczNzIyNTMw0DPQAXGMDY0M4BwT"
    "CxMLOMfUHCQF5VgamoFlYnWABpWkKsXqRCslZ5aAjFRyyi8uyc_TUfB1VNJR8stMTgVS2MTAVCxIJ9glIJONgYQ5iGEJJEDGx8YCALDuKd0"
)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def opened(query):
    link = links.open_link(dict(parse_qsl(query, keep_blank_values=True)))
    return Pipeline().run(link.table or SAMPLES[link.sample].load(), link.settings)


def blob_of(text):
    return base64.urlsafe_b64encode(zlib.compress(text)).decode()


def test_a_version_1_link_opens_whole():
    experiment = opened(VERSION_1)
    assert (experiment.dataset.features, experiment.dataset.target) == (("小时",), "score, %")
    assert experiment.run.theta == pytest.approx([0.29049077336341483, 0.8310980517793051], rel=1e-12)


def test_a_version_2_link_opens_whole_and_keeps_what_its_columns_mean():
    """y = 1 + 2·days + 10 in Nice, but for the last row, which is held out."""
    experiment = opened(VERSION_2)
    assert experiment.terms == ["day", "city = Nice"]
    assert experiment.run.plan.rule.beta == 0.5
    X, problems = experiment.dataset.read_typed([["2026-01-11", "Nice"], ["2026-01-03", "Boston, MA"]])
    assert not problems
    assert experiment.problem.exact.predict(X) == pytest.approx([31, 5])


def test_a_link_keeps_the_order_of_day_and_month():
    file = Source("t.csv", b"day,y\n13/01/2026,0\n14/01/2026,1\n16/01/2026,3\n")
    link = links.link_with_data("", Pipeline().run((file,), Settings()))
    X, _problems = opened(link.removeprefix("?")).dataset.read_typed([["01/02/2026"]])
    assert X.tolist() == [[19]]


def test_a_link_whose_last_row_is_a_sum_keeps_it():
    blob = blob_of(b'[["x",[1,2,4,7,14]],["y",[3,5,8,16,32]]]')
    assert opened(f"v=1&data={blob}").dataset.y.tolist() == [3, 5, 8, 16, 32]


@pytest.mark.parametrize(
    ("changes", "page", "version"),
    [
        ({"rule": "adam", "degree": 3}, {"view": "race", "race": "rates", "clock": ""}, "1"),
        ({"ridge": 1}, {}, "2"),
        ({"holdout": 0.2}, {}, "2"),
        ({"rule": "adam", "beta": 0.5}, {}, "2"),
        ({"rule": "adagrad"}, {}, "2"),
        ({}, {"racers": "rule:adam_-"}, "2"),
    ],
)
def test_a_link_that_an_older_release_would_misread_has_a_newer_version(changes, page, version):
    query = links.query(Settings(**changes), "houses", page=page)
    assert query["v"] == version
    assert links.open_link(query).settings == Settings(**changes)


def test_a_link_from_a_newer_release_is_refused():
    with pytest.raises(Refusal, match="newer"):
        links.open_link({"v": "3", "sample": "houses"})


def test_the_runs_of_a_race_read_back():
    runs = [{"rule": "adam", "learning_rate": 1e-7}, {}, {"batch_size": None, "ridge": 0.5}]
    names = ["rule", "learning_rate", "batch_size", "ridge"]
    assert links.read_runs(links.write_runs(runs), names) == runs
    with pytest.raises(Refusal, match="link"):
        links.read_runs("seed:1", names)


def test_a_version_1_link_with_every_setting_opens_whole():
    query = (
        "v=1&target=tip&features=size,day&learning-rate=0.01&epochs=3&batch-size=8&scale=minmax&rule=adam"
        "&start=1,2&schedule=step-decay&half-life=2&order=file&seed=4&cost=sum&update=sequential&degree=2"
        "&intercept=no&sample=tips"
    )
    link = links.open_link(dict(parse_qsl(query)))
    assert link.settings == Settings(
        target="tip",
        features=("size", "day"),
        learning_rate=0.01,
        epochs=3,
        batch_size=8,
        scale="minmax",
        rule="adam",
        start=(1, 2),
        schedule="step-decay",
        half_life=2,
        order="file",
        seed=4,
        cost="sum",
        update="sequential",
        degree=2,
        intercept=False,
    )
    assert links.address("", links.query(link.settings, link.sample)) == f"?{query}"


def test_a_link_with_data_gives_the_very_same_run(fit_json, tmp_path):
    rng = np.random.default_rng(1)
    rows = [f"{n},{rng.normal()!r},{'abc'[n % 3]},7,{rng.normal()!r}" for n in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(['id,"2",kind,same,y', *rows, "40,?,a,7,1"]))
    result = fit_json(
        tmp_path / "t.csv", "--features=id,2,kind,same", "--batch-size=3", "--link=https://example.org/lab/"
    )
    assert result["link"].startswith("https://example.org/lab/?v=2&")
    experiment = opened(urlsplit(result["link"]).query)
    assert experiment.terms == result["features"]
    assert experiment.run.model.coefficients.tolist() == result["coefficients"]


def test_the_address_for_own_data_holds_nothing_of_it():
    private = Settings(target="salary", features=("name",), sheet="staff", epochs=3)
    assert links.query(private) == {"v": "1", "epochs": "3", "sample": "own"}


@pytest.mark.parametrize("rows", [900, 300_000])
def test_large_data_is_sent_to_the_offline_page(rows):
    x, y = np.random.default_rng(0).normal(size=(2, rows))
    with pytest.raises(Refusal, match="offline page"):
        links.link_with_data(
            "http://localhost/", Pipeline().run(table_from_columns({"x": x, "y": y}), Settings())
        )


def test_every_cut_of_a_link_is_refused():
    for end in range(1, len(VERSION_1)):
        with pytest.raises(Refusal):
            opened(VERSION_1[:end])


@pytest.mark.parametrize(
    "text",
    [
        b"[" + b" " * 5_000_000 + b"]",
        b"[" * 100_000,
        b'[["x",[1,2]],["y",[1]]]',
        b'[["x",[1,NaN]],["y",[1,2]]]',
        b'[["x",[1,2]],["x",[1,2]]]',
        b'[[1,[1,2]],[["y"],[1,2]]]',
        b'[["\\ud800",[1,2]],["y",[1,2]]]',
        b'[["x",[]],["y",[]]]',
        b'{"x": 1}',
        b'[["x",["a",1]],["y",[1,2]]]',
        b'[["x",["a","\\ud800"]],["y",[1,2]]]',
        b'[["x",[1,1e18],"date"],["y",[1,2]]]',
        b'[["x",[1,2],"week"],["y",[1,2]]]',
    ],
    ids=lambda text: text[:24],
)
def test_a_made_up_blob_is_refused(text):
    with pytest.raises(Refusal, match="link"):
        links.open_link({"v": "1", "data": blob_of(text)})


@seeded
@given(st.integers(0, len(VERSION_1) - 1), st.text(max_size=3))
def test_an_edited_link_is_refused_or_has_its_data_intact(place, typed):
    try:
        experiment = opened(VERSION_1[:place] + typed + VERSION_1[place + 1 :])
    except Refusal:
        return
    assert experiment.dataset.y.tolist() == [1, 3, 3, 2, 5]


@seeded
@given(
    st.dictionaries(
        st.sampled_from([public_name(name) for name in DESCENT + COLUMNS]),
        st.one_of(
            st.text(max_size=6),
            st.floats().map(repr),
            st.sampled_from(["0", "1", "2", "1,2", "no", "adam", "none"]),
        ),
        max_size=3,
    )
)
def test_any_settings_give_a_finite_run_or_a_refusal(parameters):
    try:
        link = links.open_link({"epochs": "5", "sample": "five-points"} | parameters)
        if (link.settings.epochs or 0) < 1000:
            assert np.isfinite(Pipeline().run(SAMPLES[link.sample].load(), link.settings).run.thetas).all()
    except Refusal as refusal:
        assert str(refusal)
