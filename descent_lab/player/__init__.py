"""The browser-side player's files, for the app to serve and for exported pages to hold."""

import base64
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


@cache
def import_map() -> dict[str, str]:
    """Each module as a data address named "player/…", since a page opened from disk cannot import files."""
    return {f"player/{name}": _data_address(name) for name in modules()}


def _data_address(name: str) -> str:
    # Such an address has no folder for a relative import to start from.
    folder = posixpath.join("player", posixpath.dirname(name))
    source = _RELATIVE_IMPORT.sub(
        lambda path: posixpath.normpath(posixpath.join(folder, path[0])), (FOLDER / name).read_text("utf-8")
    )
    return "data:text/javascript;base64," + base64.b64encode(source.encode()).decode()


@cache
def styles() -> str:
    return "".join(path.read_text("utf-8") for path in sorted(FOLDER.rglob("*.css")))
