"""A visitor without a browser: it speaks Streamlit's own protocol, so that sixty fit on a small machine."""

import re
import time
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

_PATIENCE_SECONDS = 120


class Visitor:
    def __init__(self, url: str) -> None:
        self.url = url
        self.http = requests.Session()
        self.http.trust_env = False
        # Unlike a browser, requests does not try again when the server has just dropped an idle connection.
        self.http.headers["Connection"] = "close"
        self.http.get(url + "_stcore/health")
        self.socket = connect(
            url.replace("http", "ws") + "_stcore/stream", max_size=None, proxy=None, open_timeout=60
        ).__enter__()
        self.session_id, self.query, self.verdict = "", "", ""
        self.widget_ids: dict[str, str] = {}
        self.widgets: dict[str, WidgetState] = {}
        self.received = b""
        """All of the last page."""

    def _next(self) -> ForwardMsg:
        data = self.socket.recv(_PATIENCE_SECONDS, decode=False)
        self.received += data
        message: ForwardMsg = ForwardMsg.FromString(data)
        return message

    def send(self) -> None:
        message = BackMsg()
        message.rerun_script.query_string = self.query
        message.rerun_script.widget_states.widgets.extend(self.widgets.values())
        self.socket.send(message.SerializeToString())

    def rerun(self) -> float:
        """Seconds until the whole page has arrived."""
        began, self.received, self.verdict = time.perf_counter(), b"", ""
        self.send()
        while True:
            message = self._next()
            match message.WhichOneof("type"):
                case "new_session":
                    self.session_id = message.new_session.initialize.session_id
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                    self._read(kind, getattr(message.delta.new_element, kind))
                case "delta" if identity := message.delta.add_block.expandable.id:
                    self.widget_ids[identity.split("-")[2]] = identity
                case "script_finished" if (
                    message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY and self.verdict
                ):
                    return time.perf_counter() - began

    def _read(self, kind: str, element: Any) -> None:
        if kind == "exception":
            raise RuntimeError("The page showed an exception.")
        if kind == "html" and (
            found := re.search('<(?:h1|p) class="gd-(?:verdict|alert).*?>(.*?)<', element.body)
        ):
            self.verdict = found[1]
        if identity := getattr(element, "id", ""):
            self.widget_ids[identity.split("-")[2]] = identity

    def type(self, **texts: str) -> None:
        for key, text in texts.items():
            self.widgets[key] = WidgetState(id=self.widget_ids[key], string_value=text)

    def unfold(self, key: str) -> None:
        self.widgets[key] = WidgetState(id=self.widget_ids[key], bool_value=True)

    def press(self, key: str, label: str) -> None:
        self.widgets[key] = WidgetState(id=self.widget_ids[key], string_array_value={"data": [label]})

    def upload(self, name: str, data: bytes) -> None:
        request = BackMsg()
        request.file_urls_request.session_id = self.session_id
        request.file_urls_request.file_names.append(name)
        self.socket.send(request.SerializeToString())
        while not (reply := self._next()).HasField("file_urls_response"):
            pass
        urls = reply.file_urls_response.file_urls[0]
        token = {"X-Xsrftoken": str(self.http.cookies["_streamlit_xsrf"])}
        self.http.put(
            self.url + urls.upload_url[1:], files={name: (name, data)}, headers=token
        ).raise_for_status()
        state = self.widgets["uploader0"] = WidgetState(id=self.widget_ids["uploader0"])
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=urls.file_id, file_urls=urls
        )

    def leave(self) -> None:
        self.socket.close()
        self.http.close()
