"""Everything between the core and a person. In a notebook or a script, call `show` or `check`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from descent_lab.notebook import check, show

__all__ = ["check", "show"]


def __getattr__(name: str) -> object:
    """The two are imported when first used, so that the command line does not wait for pandas and Plotly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from descent_lab import notebook

    return getattr(notebook, name)


def __dir__() -> list[str]:
    return __all__
