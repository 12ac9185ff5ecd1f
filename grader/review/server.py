"""Listens on loopback, behind a secret that is new each time."""

import secrets
import socket
from typing import Any

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from grader.errors import UserError
from grader.review.app import create_app, home
from grader.review.backend import Backend

_HOST = "127.0.0.1"


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        """A line for each request would bury the address in the terminal."""


def listen(backend: Backend, port: int = 0) -> tuple[BaseWSGIServer, str]:
    """A server that is ready to serve, and the address that lets a browser in."""
    token = secrets.token_urlsafe(24)
    try:
        # Bound here because werkzeug answers a busy port by exiting.
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise UserError(
            f"Cannot listen on port {port}: it is in use or reserved. "
            "Leave out --port to take a free one."
        ) from error
    with listener:
        port = listener.getsockname()[1]
        app = create_app(backend, token)
        server = make_server(
            _HOST, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
    return server, f"http://{_HOST}:{port}{home(token)}?token={token}"
