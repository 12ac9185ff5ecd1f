"""Has a worker that is out of time say where its code stands, even from inside a built-in."""

import faulthandler
import re
import signal
import sys

from grader.worker.meter import Site

_FRAME = re.compile(rb'^  File "(.{1,500})", line (\d{1,9}) in (.{1,500})$', re.MULTILINE)


def tell_when_asked(descriptor: int) -> None:
    """On SIGXCPU, write the stack there and end."""
    if sys.platform == "linux":
        faulthandler.register(signal.SIGXCPU, descriptor, all_threads=False, chain=True)


def sites_in(last_words: bytes) -> list[Site]:
    """Outermost first. They may be forged, like all that a worker writes."""
    frames = _FRAME.findall(last_words)
    return [(_text(file), int(line), _text(name)) for file, line, name in reversed(frames)]


def _text(escaped: bytes) -> str:
    return escaped.decode("unicode_escape", "replace")
