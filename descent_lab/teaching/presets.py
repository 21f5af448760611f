"""Named conventions: each sets what one kind of course code does, and leaves the rate and length alone."""

from dataclasses import dataclass

from descent_lab.messages import Message
from descent_lab.settings import Settings

_CONVENTIONS = ("scale", "rule", "update", "cost", "batch_size", "order")


@dataclass(frozen=True)
class Preset:
    label: Message
    settings: Settings

    @property
    def changes(self) -> dict[str, object]:
        return {name: getattr(self.settings, name) for name in _CONVENTIONS}

    def apply(self, settings: Settings) -> Settings:
        return settings.changed(self.changes)


PRESETS = {
    "textbook": Preset(Message("Textbook"), Settings(scale="none", order="file")),
    "nested-loop": Preset(
        Message("Nested-loop tutorial"), Settings(scale="none", order="file", update="sequential")
    ),
    "row-by-row": Preset(Message("Row-by-row tutorial"), Settings(scale="none", order="file", batch_size=1)),
    "framework": Preset(
        Message("Framework (mean squared error)"), Settings(scale="none", order="file", cost="mean")
    ),
}
