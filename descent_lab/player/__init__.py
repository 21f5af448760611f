"""The browser-side player's files, for the app to serve and for exported pages to hold."""

import posixpath
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

FOLDER = Path(__file__).parent
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))

_RELATIVE_IMPORT = re.compile(r'(?<=\bfrom ")\.[^"]+')


def modules() -> list[str]:
    return sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.js"))


def source(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def mapped_source(name: str) -> str:
    """A module for an import map, where it has no folder of its own: it imports "player/…", not "./…"."""
    folder = posixpath.join("player", posixpath.dirname(name))
    return _RELATIVE_IMPORT.sub(lambda path: posixpath.normpath(f"{folder}/{path[0]}"), source(name))


@cache
def styles() -> str:
    return "".join(path.read_text("utf-8") for path in sorted(FOLDER.rglob("*.css")))
