"""Jinja2, set up for the templates: their filters, their assets and their compiled copies."""

import base64
import contextlib
import hashlib
import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from jinja2.ext import Extension
from markupsafe import Markup, escape

from grader.reports import wording
from grader.reports.difference import Symbols, difference
from grader.reports.highlight import cells, stretches
from grader.scoring.points import display

_TEMPLATES = Path(__file__).with_name("templates")
_ASSETS = Path(__file__).with_name("assets")
_CODE = re.compile(r"`([^`\n]+)`")
_LAYOUT = re.compile(r"(?<=[>}])\n\s*|\n\s*(?=[<{])")
_SYMBOLS = Symbols(
    space="\N{MIDDLE DOT}",
    tab="\N{RIGHTWARDS ARROW TO BAR}",
    newline="\N{DOWNWARDS ARROW WITH CORNER LEFTWARDS}",
)


@dataclass(frozen=True)
class Asset:
    """A style sheet or a script, with the digest by which a page's security policy allows it."""

    code: Markup
    digest: Markup


@cache
def environment() -> jinja2.Environment:
    engine = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        extensions=[_WithoutLayout],
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(),
    )
    engine.filters.update(
        prose=_prose,
        points=_points,
        signed=_signed,
        share_of=_share_of,
        thousands="{:,}".format,
        counted=wording.counted,
        shortened=wording.shortened,
        numbered=enumerate,
        stretches=stretches,
        cells=cells,
        drawn=_drawn,
        each_drawn=_each_drawn,
    )
    engine.globals.update(asset=_asset, difference=difference, symbols=_SYMBOLS)
    return engine


class _WithoutLayout(Extension):
    """Drops each line break, with its indentation, that stands next to a tag in a template."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        # As a comment, so that an error still names the right line.
        return _LAYOUT.sub(lambda layout: f"{{#{layout[0]}#}}", source)


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Keeps compiled templates where Python keeps compiled modules, if it may write there."""

    def __init__(self) -> None:
        super().__init__(str(Path(__file__).with_name("__pycache__")))
        self._settings = Path(__file__).read_text("utf-8") + jinja2.__version__

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(self._settings + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(Exception):  # a damaged entry is as good as none
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


def _drawn(record: Hashable, template: str) -> Markup:
    """A record as a template draws it, which knows it as `it`."""
    return Markup(_remembered(record, template))


def _each_drawn(records: Iterable[Hashable], template: str) -> Markup:
    return Markup("".join([_remembered(record, template) for record in records]))


# Most rows and failures come again: lower down, on the staff's page, and for classmates.
@lru_cache(maxsize=1024)
def _remembered(record: Hashable, template: str) -> str:
    return environment().get_template(template).render(it=record)


def _prose(message: str) -> Markup:
    """A message, in which `backticks` surround code."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(message))))


def _points(points: Fraction | None) -> str:
    return "?" if points is None else display(points)


def _signed(points: Fraction) -> str:
    return f"+{display(points)}" if points > 0 else f"\N{MINUS SIGN}{display(-points)}"


def _share_of(value: Fraction | int, whole: Fraction | int) -> str:
    share = float(value) / float(whole) if whole else 0
    return f"{min(max(share, 0), 1):.1%}"


@cache
def _asset(*names: str) -> Asset:
    """On one line, so that its digest still holds after something converts line ends."""
    text = " ".join((_ASSETS / name).read_text("utf-8") for name in names)
    code = " ".join(re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL).split())
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    return Asset(Markup(code), Markup(f"'sha256-{digest}'"))
