"""Tells whether code has changed its arguments."""

from typing import Any

from grader.values.codec import encode


class Snapshot:
    """Some real variables as they are now. `copy` is a deep one, if they are plain data."""

    def __init__(self, variables: dict[str, Any], copy: dict[str, Any] | None) -> None:
        self._variables = variables
        # `==` would compare objects by identity, and gives no plain answer for arrays.
        self._is_plain = copy is not None
        self._before = copy or {name: _contents(value) for name, value in variables.items()}

    def changed_variable(self) -> str:
        """The name of the first variable that differs."""
        for name, before in self._before.items():
            try:
                value = self._variables[name]
                now = value if self._is_plain else _contents(value)
                if now is not before and now != before:
                    return name
            except BaseException:
                return name
        return ""


def _contents(value: object) -> str:
    return encode(value, stored=True)
