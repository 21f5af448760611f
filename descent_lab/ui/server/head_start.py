"""A quicker first visit: the page holds the player, and asks for plotly.js while Streamlit starts.

Under plain `streamlit run` there are no such routes, and the player asks for its files when it is mounted.
"""

import gc
import gzip
import json
from functools import cache
from importlib import import_module
from importlib.metadata import version
from importlib.resources import files
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from descent_lab import player
from descent_lab.experiment import Pipeline
from descent_lab.figures.scene import run_scene
from descent_lab.teaching.samples import APP_FOLDER, SAMPLES

_PLOTLY = f"player/plotly-{version('plotly')}.js"
_NEEDED_BY_THE_HOME_PAGE = ("descent_lab.ui.preparation", "descent_lab.ui.descend.tabs", "streamlit.emojis")
_SAFE_IN_A_SCRIPT = " (){}[];,.=*/@:"
# Chrome then compiles the whole file on another thread, and not bit by bit on the page's own.
_COMPILE_HINT = b"//# allFunctionsCalledOnLoad\n"


def routes(base: str) -> list[Route]:
    pages = ["", *(path.stem for path in APP_FOLDER.glob("pages/*.py"))]
    return [*(Route(f"{base}/{page}", _page) for page in pages), Route(f"{base}/{_PLOTLY}", _plotly)]


def warm_up() -> None:
    """Pay for the lazy imports before the first visitor does."""
    sample = next(iter(SAMPLES.values()))
    run_scene(Pipeline().run(sample.load(), sample.settings))
    _compressed_plotly()
    for module in _NEEDED_BY_THE_HOME_PAGE:
        import_module(module)
    # A full collection would walk through all that was imported, and hold up a change by 0.1 s.
    gc.freeze()
    gc.enable()  # The command started without it.


async def _page(_request: Request) -> Response:
    return HTMLResponse(_page_with_the_player(), headers={"Cache-Control": "no-cache"})


@cache
def _page_with_the_player() -> str:
    """The modules are inside it, since fetching thirty small files would hold up Streamlit's own."""
    imports = {
        name: f"data:text/javascript,{quote(text, safe=_SAFE_IN_A_SCRIPT)}"
        for name, text in player.mapped_modules().items()
    }
    early = (
        f'<link id="gd-plotly" rel="preload" as="script" href="./{_PLOTLY}">'
        f'<script id="gd-modules" type="importmap">{json.dumps({"imports": imports})}</script>'
        '<script type="module" async>import "player/in_streamlit.js"</script>'
    )
    html = (files("streamlit") / "static" / "index.html").read_text("utf-8")
    # An import map has to come before any module.
    return html.replace("<script", f"{early}<script", 1)


async def _plotly(_request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, immutable, max-age=31536000"}
    return Response(_compressed_plotly(), media_type="text/javascript", headers=headers)


@cache
def _compressed_plotly() -> bytes:
    return gzip.compress(_COMPILE_HINT + player.PLOTLY_JS.read_bytes(), compresslevel=5)
