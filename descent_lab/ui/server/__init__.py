"""Serve the app under uvicorn. The rest of Streamlit's configuration is in .streamlit/config.toml."""

import os
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import streamlit as st
import uvicorn
from starlette.middleware import Middleware

from descent_lab import limits
from descent_lab.messages import Refusal, _
from descent_lab.teaching.samples import APP_FOLDER
from descent_lab.ui.server import head_start
from descent_lab.ui.server.origins import RefuseOtherSites

_PORTS_TRIED = 100
_SECONDS_TO_STOP = 3


def serve(host: str, port: int | None, *, open_browser: bool) -> None:
    os.environ["STREAMLIT_SERVER_HEADLESS"] = "true"
    os.environ["STREAMLIT_SERVER_MAX_UPLOAD_SIZE"] = str(limits.MAX_FILE_MB)
    # Streamlit finds config.toml beside the first app that is made, and our routes depend on what it says.
    script = st.App(APP_FOLDER / "app.py").script_path
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    app = st.App(script, routes=head_start.routes(base), middleware=[Middleware(RefuseOtherSites)])
    config = uvicorn.Config(
        app,
        log_level="warning",
        timeout_graceful_shutdown=_SECONDS_TO_STOP,
        ssl_certfile=st.get_option("server.sslCertFile"),
        ssl_keyfile=st.get_option("server.sslKeyFile"),
        ws_per_message_deflate=st.get_option("server.enableWebsocketCompression"),
    )
    # A container's first process would ignore a signal that it does not handle.
    signal.signal(signal.SIGTERM, lambda *_signal: sys.exit())

    with _listen(host, port) as listener:
        address = _announce(listener, "https" if config.is_ssl else "http", base)
        if open_browser:
            # Some browsers' commands return only when their window closes.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        head_start.warm_up()
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    first = port or st.get_option("server.port")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in range(first, first + (1 if port else _PORTS_TRIED)):
        with suppress(OSError):
            listener = socket.create_server((host, candidate), family=family, dualstack_ipv6=host == "::")
            # A page is many small messages, which Nagle's algorithm would hold up for 40 ms at each change.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return listener
    raise Refusal(
        "Cannot serve on port {port} of {host}. Choose a free --port, and a --host that is this machine.",
        port=first,
        host=host,
    )


def _announce(listener: socket.socket, scheme: str, base: str) -> str:
    """Print where the app is, and return its address on this machine."""
    host, port = listener.getsockname()[:2]
    is_open_to_all = host in ("0.0.0.0", "::")
    host = "127.0.0.1" if is_open_to_all else host
    name = f"[{host}]" if ":" in host else host
    address = f"{scheme}://{name}:{port}{base}"
    print(_("Descent Lab is at {address} (Ctrl+C stops it)", address=address), flush=True)
    if is_open_to_all:
        shared = address.replace(name, socket.gethostname(), 1)
        print(_("Others can open {address}, or use this machine's IP address.", address=shared), flush=True)
    return address
