"""Start Streamlit on the app. The rest of its configuration is in .streamlit/config.toml.

Two of Streamlit's habits have no option, so they are changed here. requirements.txt bounds its version.
"""

import socket

from streamlit import net_util
from streamlit.web import cli
from streamlit.web.server.starlette import starlette_server

from descent_lab import limits
from descent_lab.teaching.samples import APP_FOLDER

_bind_socket = starlette_server._bind_socket


def _bind_without_delay(address: str, port: int, backlog: int) -> socket.socket:
    """A page is many small messages, and Nagle's algorithm would hold them up for 40 ms at each change."""
    listener = _bind_socket(address, port, backlog)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def serve(host: str, port: int | None, *, open_browser: bool) -> None:
    # Streamlit would ask a web service for this machine's public address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    starlette_server._bind_socket = _bind_without_delay
    options = {
        "address": host,
        "port": port,
        "headless": not open_browser,
        "maxUploadSize": limits.MAX_FILE_MB,
    }
    flags = [f"--server.{name}={value}" for name, value in options.items() if value is not None]
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="descent-lab")
