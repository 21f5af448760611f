"""Refuse other sites' pages. Streamlit would too, after asking a web service for this machine's address."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


@dataclass
class RefuseOtherSites:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = scope["type"] == "websocket" and not _is_allowed(Headers(scope=scope))
        await (WebSocketClose() if refused else self.app)(scope, receive, send)


def _is_allowed(headers: Headers) -> bool:
    if "origin" not in headers or not st.get_option("server.enableCORS"):
        return True
    origin = urlsplit(headers["origin"])
    named = [*st.get_option("server.corsAllowedOrigins"), st.get_option("browser.serverAddress")]
    known = {"localhost", "127.0.0.1", *(urlsplit("//" + name.split("//")[-1]).hostname for name in named)}
    return origin.netloc == headers.get("host") or origin.hostname in known
