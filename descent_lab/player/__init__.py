"""The browser-side player's files, for the app to serve and for exported pages to hold."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+)\.js";\n', re.MULTILINE)

PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


@cache
def script(entry: str) -> str:
    """A module and all that it imports, joined into one: a page opened from disk cannot import."""
    joined: dict[str, str] = {}

    def include(name: str) -> None:
        source = (FOLDER / f"{name}.js").read_text("utf-8")
        for imported in _IMPORT.findall(source):
            if imported not in joined:
                include(imported)
        joined[name] = _IMPORT.sub("", source)

    include(entry)
    return "\n".join(joined.values())


@cache
def styles() -> str:
    return (FOLDER / "player.css").read_text("utf-8")
