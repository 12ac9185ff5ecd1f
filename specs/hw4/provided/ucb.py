"""Small tools for running and debugging homework."""

import functools
import sys


def main(fn):
    """Call fn with the command line's arguments if its file is the program, but not on import."""
    if fn.__module__ == "__main__":
        fn(*sys.argv[1:])
    return fn


_depth = 0


def _log(message):
    print("    " * _depth + message)


def trace(fn):
    """Print each call of fn and its result, indented by how deeply the calls are nested."""

    @functools.wraps(fn)
    def traced(*args, **kwargs):
        global _depth
        shown = [*map(repr, args), *(f"{name}={value!r}" for name, value in kwargs.items())]
        call = f"{fn.__name__}({', '.join(shown)})"
        _log(f"{call}:")
        _depth += 1
        try:
            result = fn(*args, **kwargs)
        finally:
            _depth -= 1
        _log(f"{call} -> {result!r}")
        return result

    return traced


def _place(frame):
    return f'File "{frame.f_code.co_filename}", line {frame.f_lineno}, in {frame.f_code.co_name}'


def log_current_line():
    """Print the file, line and function from which this is called."""
    _log(f"Current line: {_place(sys._getframe(1))}")


def interact(msg=None):
    """Open a Python prompt that sees the caller's variables."""
    import code  # slow to import, and seldom needed

    caller = sys._getframe(1)
    banner = msg or f"Paused at {_place(caller)}. Ctrl-D (Windows: Ctrl-Z, Enter) goes on."
    code.interact(banner, local={**caller.f_globals, **caller.f_locals})
