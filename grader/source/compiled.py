"""A student's file as it comes back from the parser's process."""

from dataclasses import dataclass

from grader.source.model import Outline
from grader.spec.model import Python


@dataclass(frozen=True)
class Compiled:
    outline: Outline
    readings: tuple[Python, ...]  # the versions worth judging, likeliest first
    # Marshalled, and opened only by the worker: each statement's line, role and code objects.
    code: bytes = b""
    traceless: bool = False
