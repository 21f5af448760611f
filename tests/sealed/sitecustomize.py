"""Python runs this first in a server started by `deploying.Seal`.

It stops every outgoing connection and name look-up before it is made, and logs it. It also logs each
file that is opened for writing.
"""

import json
import os
import sys

_LOG = os.open(os.environ["SEAL_LOG"], os.O_WRONLY | os.O_APPEND)
# Where each event has its host or address.
_OUTGOING = {
    "socket.connect": 1,
    "socket.sendmsg": 1,
    "socket.sendto": 1,
    "socket.getaddrinfo": 0,
    "socket.gethostbyaddr": 0,
    "socket.gethostbyname": 0,
    "socket.getnameinfo": 0,
}


def _log(kind, what):
    os.write(_LOG, json.dumps([kind, str(what)]).encode() + b"\n")


def _watch(event, arguments):
    # With no address, sendmsg answers on a connection that a visitor made.
    if event in _OUTGOING and (address := arguments[_OUTGOING[event]]) is not None:
        _log("contact", address)
        raise PermissionError(f"{event} is not allowed in a sealed server")
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(arguments[0], int):
        _log("write", arguments[0])


sys.addaudithook(_watch)
