"""Has Python search all its objects for cycles less often, while such searches find nothing.

They take half the time of a runaway that fills the memory with lists.
"""

import gc
import sys

_OLDEST = 2
_MUCH_GARBAGE = 1000  # objects
_BACKING_OFF = 3
_USUAL = gc.get_threshold()


def install() -> None:
    if sys.version_info < (3, 13):  # later collectors pace themselves in other ways
        gc.callbacks.append(_on_search)


def reset() -> None:
    """So that no case's memory depends on the cases before it."""
    gc.set_threshold(*_USUAL)


def _on_search(phase: str, found: dict[str, int]) -> None:
    if found["generation"] != _OLDEST:
        return
    young, middle, oldest = gc.get_threshold()
    if phase == "start" and gc.get_count()[_OLDEST] > oldest:  # and not by a `gc.collect()`
        gc.set_threshold(young, middle, oldest * _BACKING_OFF)
    elif found["collected"] >= _MUCH_GARBAGE:
        reset()
