"""The browser-side player's files, for the app to serve and for exported pages to hold."""

import posixpath
import re
from functools import cache
from importlib.resources import files
from pathlib import Path

FOLDER = Path(__file__).parent
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))

_RELATIVE_IMPORT = re.compile(r'(?<=\bfrom ")\.[^"]+')


def source(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def mapped_modules() -> dict[str, str]:
    """Each module by its name in an import map, such as "player/dom.js"."""
    names = sorted(path.relative_to(FOLDER.parent).as_posix() for path in FOLDER.rglob("*.js"))
    return {name: _mapped(name) for name in names}


def _mapped(name: str) -> str:
    """In an import map a module has no folder of its own, so it imports "player/…" and not "./…"."""
    folder, text = posixpath.dirname(name), source(f"../{name}")
    return _RELATIVE_IMPORT.sub(lambda path: posixpath.normpath(f"{folder}/{path[0]}"), text)


@cache
def styles() -> str:
    return "".join(path.read_text("utf-8") for path in sorted(FOLDER.rglob("*.css")))
