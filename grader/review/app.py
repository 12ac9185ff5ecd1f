"""The page and its routes, closed to every other site and to every other user of the machine."""

import hashlib
import mimetypes
import secrets
from urllib.parse import urlsplit

from flask import Flask, Response, abort, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from grader.errors import UserError
from grader.records import from_json
from grader.review.backend import Backend
from grader.review.changes import Conflict, MarkChange

_COOKIE = "grader-review"
_LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REPORT_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
)


def home(token: str) -> str:
    """The page's path. A cookie goes to every port of a host, so only a path can keep it ours."""
    return f"/{hashlib.sha256(token.encode('ascii')).hexdigest()[:12]}/"


def create_app(backend: Backend, token: str) -> Flask:
    root = home(token)
    mimetypes.add_type("text/javascript", ".js")  # Windows often has it as plain text
    app = Flask(__name__, static_url_path=f"{root}static")
    app.config["MAX_CONTENT_LENGTH"] = 32 * 1024 * 1024
    _guard(app, token)

    @app.get(root)
    def page() -> Response:
        response = app.send_static_file("index.html")
        response.set_cookie(_COOKIE, token, path=root, httponly=True, samesite="Strict")
        return response

    @app.get(f"{root}class")
    def whole_class() -> Response:
        return jsonify(backend.whole_class())

    @app.get(f"{root}sources")
    def sources() -> Response:
        return jsonify(backend.sources(request.args["student"]))

    @app.get(f"{root}report")
    def report() -> ResponseReturnValue:
        html = backend.staff_report(request.args["student"]).encode("utf-8", "backslashreplace")
        return html, {"Content-Security-Policy": _REPORT_POLICY}

    @app.post(f"{root}marks")
    def save() -> Response:
        try:
            changes = from_json(tuple[MarkChange, ...], request.get_data())
        except ValueError:
            abort(400, "This is not a list of changes. Reload the page.")
        return jsonify(backend.save(changes))

    @app.post(f"{root}lost/<any(restore, forget):choice>")
    def settle_lost(choice: str) -> Response:
        backend.settle_lost(restore=choice == "restore")
        return jsonify({})

    @app.errorhandler(UserError)
    def explain(error: UserError) -> ResponseReturnValue:
        return _plain(str(error), 409 if isinstance(error, Conflict) else 400)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> ResponseReturnValue:
        return _plain(error.description or error.name, error.code or 500)

    return app


def _guard(app: Flask, token: str) -> None:
    @app.before_request
    def admit() -> None:
        # Another name that resolves to this machine would make another site's scripts ours.
        if urlsplit(request.host_url).hostname not in _LOOPBACK:
            abort(403, "This page answers only at 127.0.0.1.")
        origin = request.headers.get("Origin", None if request.method == "POST" else "")
        if origin not in ("", f"http://{request.host}"):
            abort(403, "Only the review page itself may do this.")
        offered = request.args.get("token") or request.cookies.get(_COOKIE, "")
        if not secrets.compare_digest(offered.encode("utf-8", "replace"), token.encode("ascii")):
            abort(403, "Open the whole address that `grader review` printed in the terminal.")

    @app.after_request
    def restrict(response: Response) -> Response:
        own_policy = response.headers.get("Content-Security-Policy")
        response.headers.update(_HEADERS)
        if own_policy:
            response.headers["Content-Security-Policy"] = own_policy
        return response


def _plain(message: str, status: int) -> Response:
    return Response(message.encode("utf-8", "replace"), status, mimetype="text/plain")
