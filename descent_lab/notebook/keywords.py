"""Settings as keywords, and refusals as Python's own error."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from descent_lab import parsing
from descent_lab.messages import LANGUAGES, Message, Refusal, speaking
from descent_lab.reading import Question
from descent_lab.settings import Settings
from descent_lab.teaching.presets import PRESETS

# What courses and libraries call them. `alpha` is the penalty in scikit-learn, so none is simply taken.
_ALSO_KNOWN_AS = {
    "learning_rate": {"alpha", "eta", "eta0", "lr", "rate"},
    "epochs": {"iterations", "iters", "max_iter", "n_epochs", "n_iter", "num_epochs", "num_iters"},
}


def settings_from(keywords: Mapping[str, Any], base: Settings) -> Settings:
    """`preset` and `no_intercept` are taken too, since the command line has them."""
    given = dict(keywords)
    for name, others in _ALSO_KNOWN_AS.items():
        if used := others & given.keys():
            raise Refusal("There is no setting “{used}”. Do you mean `{name}`?", used=used.pop(), name=name)
    if (preset := given.pop("preset", None)) is not None:
        base = PRESETS[parsing.one_of(PRESETS)(str(preset), Message("Preset"))].apply(base)
    if given.pop("no_intercept", False):
        given["intercept"] = False
    return base.changed(given)


def as_keywords(values: Mapping[str, Any]) -> str:
    return ", ".join(name if value is None else f"{name}={value!r}" for name, value in values.items())


@contextmanager
def explaining(lang: str) -> Iterator[None]:
    """Speak this language, and raise ValueError for input that is refused."""
    if lang not in LANGUAGES:
        raise ValueError(f"Pass lang={' or lang='.join(map(repr, LANGUAGES))}.")
    with speaking(lang):
        try:
            yield
        except Question as question:
            raise ValueError(question.spelled(lambda name, value: as_keywords({name: value}))) from None
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None
