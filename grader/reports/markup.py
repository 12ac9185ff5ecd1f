"""HTML in which text is always escaped, and a page that can load nothing from anywhere.

Pages are built by functions, not templates: importing and compiling templates would cost each
worker process as much as writing dozens of reports, and bundles have only the standard library.
"""

import base64
import hashlib
import pkgutil
import re
from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from grader.reports.wording import printable

_SPECIAL = re.compile(r"""[^\t\n !#-%'-;=?-~]""")  # all but the ASCII that HTML takes as it is
_CODE = re.compile(r"`([^`\n]+)`")


class Html(str):
    """Markup. Any other string is text."""

    __slots__ = ()


# Empty text and None are left out, so that `condition and tag(...)` can stand among children.
Content: TypeAlias = "str | Iterable[Content] | None"


def escape(text: str) -> str:
    if not _SPECIAL.search(text):
        return text
    text = printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;")


def join(*children: Content) -> Html:
    return Html(_render(children))


def tag(name: str, /, *children: Content, **attributes: str | int | None) -> Html:
    """An element. `name` may carry classes, as in "p.note"; `aria_label` is `aria-label`."""
    opening, closing = _ends(name)
    for key, value in attributes.items():
        if value is not None:
            opening += f' {key.replace("_", "-")}="{escape(str(value))}"'
    return Html(f"{opening}>{_render(children)}{closing}")


def prose(message: str) -> Html:
    """A message, in which `backticks` surround code."""
    return Html(_CODE.sub(r"<code>\1</code>", escape(message)))


def preformatted(*children: Content) -> Html:
    # A line break directly after <pre> would be dropped, and it may be the very difference.
    return tag("pre", tag("code", *children))


def section(id: str, heading: Content, *children: Content) -> Html:
    return tag("section", tag("h2", heading, id=id), *children, aria_labelledby=id)


def definitions(name: str, entries: Iterable[tuple[Content, Content]]) -> Html:
    """A list of those labels that have something beside them."""
    items = [tag("div", tag("dt", label), tag("dd", held)) for label, held in entries if held]
    return tag(name, items) if items else Html()


def document(title: str, body: Html, *, style: str, script: str = "") -> str:
    """A whole page. `style` and `script` name files in assets/."""
    head, foot = _frame(style, script)
    return f"{head}<title>{escape(title)}</title></head>\n<body>{body}{foot}"


def _render(children: Iterable[Content]) -> str:
    pieces: list[str] = []
    for child in children:
        if type(child) is Html:
            pieces.append(child)
        elif isinstance(child, str):
            pieces.append(escape(child))
        elif child:
            pieces.append(_render(child))
    return "".join(pieces)


@cache
def _ends(name: str) -> tuple[str, str]:
    element, *classes = name.split(".")
    opening = f'<{element} class="{" ".join(classes)}"' if classes else f"<{element}"
    return opening, "" if element == "input" else f"</{element}>"


@cache
def _frame(style: str, script: str) -> tuple[str, str]:
    css = _asset("page.css") + _asset(style)
    policy = f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_digest(css)}"
    foot = "</body></html>\n"
    if script:
        code = _asset(script)
        policy += f"; script-src {_digest(code)}"
        foot = f"<script>{code}</script>{foot}"
    head = (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<style>{css}</style>\n"
    )
    return head, foot


def _asset(name: str) -> str:
    """On one line, so that its digest still holds after something converts line ends."""
    text = (pkgutil.get_data("grader.reports", f"assets/{name}") or b"").decode("utf-8")
    return " ".join(re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL).split())


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
