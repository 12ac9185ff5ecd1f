"""Tells which versions of Python a file may have been written for."""

from grader.source.model import Parsed
from grader.spec.model import Python


def readings(text: str, parsed3: Parsed, allowed: tuple[Python, ...]) -> tuple[Python, ...]:
    """The versions worth judging, likeliest first."""
    return tuple(sorted(allowed, reverse=True))
