"""On a test server's PYTHONPATH, this keeps it on loopback and notes what it tries."""

import errno
import os
import socket
import sys
from pathlib import Path

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}


def note(line):
    with Path(os.environ["FENCE_LOG"]).open("a") as log:
        print(line, file=log)


def refuse_outside(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("localhost", "::1") and not str(host).startswith("127."):
        note(f"reach {host}")
        raise OSError("outside the fence")


def bind_on_loopback(self, address):
    note(f"listen {address[0]}")
    host = EVERY_ADDRESS.get(address[0], address[0])
    if host not in EVERY_ADDRESS.values():
        raise OSError(errno.EADDRNOTAVAIL, "No such address here")
    super(socket.socket, self).bind((host, *address[1:]))


if __name__ == "sitecustomize" and "FENCE_LOG" in os.environ:
    from streamlit import cli_util

    sys.addaudithook(refuse_outside)
    socket.socket.bind = bind_on_loopback
    cli_util.open_browser = lambda url: note(f"browse {url}")
