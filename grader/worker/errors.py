"""An exception as plain data, cut down to the student's own lines."""

import os
from collections.abc import Container
from typing import Any

from grader.worker.interpreter import home_folder
from grader.worker.meter import Site

MAX_MESSAGE = 1000
MAX_SITES = 12
_SYNTAX_ERRORS = (SyntaxError, IndentationError, TabError)


def summarise(error: BaseException, student_files: Container[str]) -> list[object]:
    """Its type's name and its bases' names, its message, and where it went through."""
    try:
        message = without_home(str.__str__(str(error)))[:MAX_MESSAGE]
    except BaseException:
        message = ""
    sites: list[Site] = []
    link = error.__traceback__
    while link is not None:
        code = link.tb_frame.f_code
        if code.co_filename in student_files:
            sites.append((code.co_filename, link.tb_lineno or 0, code.co_name))
        link = link.tb_next
    if issubclass(type(error), RecursionError):
        sites = sites[:-1] or sites  # the last call got no further than its `def` line
    if type(error) in _SYNTAX_ERRORS and (fault := _fault_in(error, student_files)):
        message, sites = fault[0][:MAX_MESSAGE], [*sites, fault[1]]
    return [[kind.__name__ for kind in type(error).__mro__], message, shorten(sites)]


def _fault_in(error: Any, student_files: Container[str]) -> tuple[str, Site] | None:
    """A syntax error holds its place itself, since that line never ran."""
    fields = (error.msg, error.filename, error.lineno)
    if tuple(map(type, fields)) != (str, str, int) or error.filename not in student_files:
        return None
    return error.msg, (error.filename, max(error.lineno, 1), "")


def without_home(text: str) -> str:
    """The worker's folder has another name each time, and findings must not vary with it."""
    return text.replace(home_folder(), os.curdir)


def shorten(sites: list[Site]) -> list[list[object]]:
    """A runaway recursion has thousands of frames, and a few distinct ones."""
    distinct = list(dict.fromkeys(reversed(sites)))[:MAX_SITES]
    return [list(site) for site in reversed(distinct)]
