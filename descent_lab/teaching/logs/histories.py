"""A history that is still in memory, as the text that would print it in full."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from descent_lab.messages import Refusal


def as_text(history: Any) -> str:
    """Arrays, tensors, lists of them, a frame or a dict of lists. Each entry gets a line."""
    if isinstance(history, str):
        return history
    if hasattr(history, "columns") and hasattr(history, "to_numpy"):
        rows = [
            ", ".join(map(_written, row))
            for row in zip(*(history[name] for name in history.columns), strict=True)
        ]
        named = all(isinstance(name, str) for name in history.columns)
        return "\n".join([", ".join(history.columns), *rows] if named else rows)
    if hasattr(history, "items"):  # a dict or a Series, keyed by name or by epoch
        return "\n".join(f"{key}: {_written(value)}" for key, value in history.items())
    entries = _plain(history)
    if not isinstance(entries, Iterable):
        return _written(entries)
    lines = list(map(_written, entries))
    # A tuple may be all that a function returned: w, b and the costs.
    if (
        not isinstance(history, tuple)
        and len({line.count(",") for line in lines if line.startswith("[")}) > 1
    ):
        raise Refusal("The history's entries differ in length. Pass one θ, or one cost, for each epoch.")
    return "\n".join(lines)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def _written(value: Any) -> str:
    value = _plain(value)
    if isinstance(value, str | Real) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, Mapping):
        return " ".join(f"{name}: {_written(entry)}" for name, entry in value.items())
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return f"[{', '.join(map(_written, value))}]"
    raise Refusal(
        "The history holds something of type {kind}. Pass numbers: θ by epoch, costs, a final θ, or the "
        "text that was printed.",
        kind=type(value).__name__,
    )
