"""A run as a URL's query. Its keys and its data format are a promise: old links must keep opening.

Version 1: `v=1`, each setting that differs from its default under its flag's name, and last either
`sample=KEY` or `data=BLOB`. BLOB is unpadded base64url of zlib of the JSON `[[name, [value, …]], …]`:
the features as numbers, then the target. Being last and having a checksum, it shows any cut.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np

from descent_lab import limits
from descent_lab.experiment import Experiment
from descent_lab.messages import Refusal
from descent_lab.reading import Dataset, Table, table_from_columns
from descent_lab.settings import COLUMNS, DEFAULTS, DESCENT, Settings, public_name
from descent_lab.teaching.samples import FIRST_SAMPLE, SAMPLES

VERSION = "1"
OWN_DATA = "own"
"""Stands for the sample while a visitor's own data is in use, which the address leaves out."""
_MOST_UNPACKED_BYTES = 50 * limits.MAX_LINK_LENGTH


@dataclass(frozen=True)
class Link:
    settings: Settings
    sample: str = OWN_DATA
    table: Table | None = None


def query(settings: Settings, sample: str = OWN_DATA, blob: str = "") -> dict[str, str]:
    """Column names are the user's data too, so they appear only beside a sample or a blob."""
    public = DESCENT + COLUMNS if sample in SAMPLES or blob else DESCENT
    texts = {public_name(name): text for name, text in settings.as_text().items() if name in public}
    return {"v": VERSION, **texts, **({"data": blob} if blob else {"sample": sample})}


def address(base: str, parameters: Mapping[str, str]) -> str:
    return f"{re.split('[?#]', base)[0]}?{urlencode(parameters, safe=',')}"


def link_with_data(base: str, experiment: Experiment) -> str:
    blob = _pack(experiment.dataset)
    link = address(base, query(experiment.settings.reset(COLUMNS), blob=blob))
    if not blob or len(link) > limits.MAX_LINK_LENGTH:
        raise Refusal(
            "This data does not fit in a link of {limit:,} characters. "
            "Export the offline page (HTML) and share that instead.",
            limit=limits.MAX_LINK_LENGTH,
        )
    return link


def _pack(dataset: Dataset) -> str:
    """Empty if the data is more than a link may unpack to."""
    if 2 * (dataset.X.size + dataset.y.size) > _MOST_UNPACKED_BYTES:
        return ""
    columns = zip(
        [*dataset.features, dataset.target], [*dataset.X.T.tolist(), dataset.y.tolist()], strict=True
    )
    text = json.dumps(list(columns), ensure_ascii=False, separators=(",", ":")).encode()
    if len(text) > _MOST_UNPACKED_BYTES:
        return ""
    return base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")


def _damaged() -> Refusal:
    return Refusal("This link is cut short or was changed. Ask for it again, and copy all of it.")


def _unpack(blob: str) -> dict[str, np.ndarray]:
    if len(blob) > limits.MAX_LINK_LENGTH:
        raise Refusal(
            "This link is longer than the limit of {limit:,} characters. Ask for the offline page instead.",
            limit=limits.MAX_LINK_LENGTH,
        )
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(blob + "==="), _MOST_UNPACKED_BYTES)
        names, values = zip(*json.loads(text), strict=True)
        columns = np.array(values, dtype=float)
        # Also fails on a name that is not text, or not whole characters.
        "".join(names).encode()
    except (ValueError, TypeError, OverflowError, RecursionError, zlib.error):
        raise _damaged() from None
    whole = inflater.eof and columns.ndim == 2 and columns.size and np.isfinite(columns).all()
    if not whole or not 2 <= len(set(names)) == len(names) <= limits.MAX_FEATURES + 1:
        raise _damaged()
    return dict(zip(names, columns, strict=True))


def open_link(parameters: Mapping[str, str]) -> Link:
    """Read a query. One typed by hand may leave out the version and the sample."""
    if parameters.get("v") and parameters["v"] != VERSION:
        raise Refusal("This link is from a newer Descent Lab, or was changed. Open it where it was made.")
    if "v" in parameters and not {"sample", "data"} & parameters.keys():
        raise _damaged()
    texts = {name: parameters[key] for name in DESCENT + COLUMNS if (key := public_name(name)) in parameters}
    if "data" in parameters:
        columns = _unpack(parameters["data"])
        *features, target = columns
        settings = Settings(target=target, features=tuple(features)).with_text(texts)
        return Link(settings, table=table_from_columns(columns))
    sample = parameters.get("sample", FIRST_SAMPLE)
    if sample not in (*SAMPLES, OWN_DATA):
        raise _damaged()
    preset = SAMPLES[sample].settings if "v" not in parameters and sample in SAMPLES else DEFAULTS
    return Link(preset.with_text(texts), sample)
