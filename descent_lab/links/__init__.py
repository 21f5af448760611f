"""A run as a URL's query. Its keys and its data format are a promise: old links must keep opening.

A query is `v`, each setting that differs from its default under its flag's name, and last either
`sample=KEY` or `data=BLOB`. Being last and having a checksum, the data shows any cut.

A release ignores the keys that it does not know, and would show another run. So `v` is the lowest version
that knows all that is in the link, and a release that is too old for it says so.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from descent_lab import limits, parsing
from descent_lab.experiment import Experiment
from descent_lab.links.blob import Blob, damaged, pack_dataset, unpack
from descent_lab.messages import Refusal
from descent_lab.reading import Dataset, Table
from descent_lab.settings import COLUMNS, DEFAULTS, DESCENT, SETTINGS, Settings, public_name
from descent_lab.teaching.samples import FIRST_SAMPLE, SAMPLES

VERSIONS = ("1", "2")
OWN_DATA = "own"
"""Stands for the sample while a visitor's own data is in use, which the address leaves out."""

# The keys and values that version 1 reads, or can ignore and still show the same run.
_VERSION_1 = re.compile(
    r"(target|features|learning-rate|epochs|batch-size|scale|start|schedule|half-life|order|seed|cost|update"
    r"|degree|intercept|lang|lesson|source)=.*"
    r"|rule=(plain|momentum|adam|newton)|view=(race|sweep)|race=(batches|rates|scaling|rules)",
    re.DOTALL,
)
_NOTHING: Mapping[str, str] = {}


@dataclass(frozen=True)
class Link:
    settings: Settings
    sample: str = OWN_DATA
    table: Table | None = None


def query(
    settings: Settings, sample: str = OWN_DATA, blob: Blob | None = None, page: Mapping[str, str] = _NOTHING
) -> dict[str, str]:
    """Column names are the user's data too, so they appear only beside a sample or a blob."""
    public = DESCENT + COLUMNS if sample in SAMPLES or blob else DESCENT
    if sample in SAMPLES:
        settings = SAMPLES[sample].in_english(settings)
    texts = {key: text for key, text in page.items() if text}
    texts |= {public_name(name): text for name, text in settings.as_text().items() if name in public}
    known_to_first = all(_VERSION_1.fullmatch(f"{key}={text}") for key, text in texts.items())
    version = "1" if known_to_first and (not blob or blob.all_numbers) else "2"
    return {"v": version, **texts, **({"data": blob.text} if blob else {"sample": sample})}


def address(base: str, parameters: Mapping[str, str]) -> str:
    return f"{re.split('[?#]', base)[0]}?{urlencode(parameters, safe=',:')}"


def link_with_data(base: str, experiment: Experiment) -> str:
    return link_to(base, experiment.dataset, experiment.settings)


def link_to(base: str, dataset: Dataset, settings: Settings, page: Mapping[str, str] = _NOTHING) -> str:
    """A link that carries the data set. `page` is what a page adds, such as the runs of a race."""
    blob = pack_dataset(dataset)
    link = address(base, query(settings.reset(COLUMNS), blob=blob, page=page))
    if not blob or len(link) > limits.MAX_LINK_LENGTH:
        raise Refusal(
            "This data does not fit in a link of {limit:,} characters. "
            "Export the offline page (HTML) and share that instead.",
            limit=limits.MAX_LINK_LENGTH,
        )
    return link


def open_link(parameters: Mapping[str, str]) -> Link:
    """Read a query. One typed by hand may leave out the version and the sample."""
    if parameters.get("v") and parameters["v"] not in VERSIONS:
        raise Refusal("This link is from a newer Descent Lab, or was changed. Open it where it was made.")
    if "v" in parameters and not {"sample", "data"} & parameters.keys():
        raise damaged()
    texts = {name: parameters[key] for name in DESCENT + COLUMNS if (key := public_name(name)) in parameters}
    if "data" in parameters:
        if len(parameters["data"]) > limits.MAX_LINK_LENGTH:
            raise Refusal(
                "This link is longer than the limit of {limit:,} characters. "
                "Ask for the offline page instead.",
                limit=limits.MAX_LINK_LENGTH,
            )
        table = unpack(parameters["data"])
        *features, target = (column.name for column in table.columns)
        return Link(Settings(target=target, features=tuple(features)).changed(texts), table=table)
    sample = parameters.get("sample", FIRST_SAMPLE)
    if sample not in (*SAMPLES, OWN_DATA):
        raise damaged()
    preset = SAMPLES[sample].settings if "v" not in parameters and sample in SAMPLES else DEFAULTS
    return Link(preset.changed(texts), sample)


def write_runs(runs: Sequence[Mapping[str, object]]) -> str:
    """Each run's own settings, as in `rule:adam,epochs:50_batch-size:1`. A run with none is `-`."""
    return "_".join(
        ",".join(f"{public_name(name)}:{parsing.as_typed(value)}" for name, value in run.items()) or "-"
        for run in runs
    )


def read_runs(text: str, names: Sequence[str]) -> list[dict[str, object]]:
    """The reverse of `write_runs`, for runs that may differ in these settings."""
    known = {public_name(name): name for name in names}
    runs = []
    for written in text.split("_"):
        pairs = [pair.partition(":") for pair in written.split(",") if pair != "-"]
        if not all(key in known and colon for key, colon, _value in pairs):
            raise damaged()
        runs.append({known[key]: SETTINGS[known[key]].read(value) for key, _colon, value in pairs})
    return runs
