"""Tells whether code has changed its arguments."""

from typing import Any

from grader.values.codec import decode, encode
from grader.values.reader import is_plain_text


class Snapshot:
    """Some real variables as they are now, just after being decoded from `text`."""

    def __init__(self, variables: dict[str, Any], text: str) -> None:
        self._variables = variables
        # `==` would compare objects by identity, and gives no plain answer for arrays.
        self._is_plain = is_plain_text(text)
        if self._is_plain:
            self._before: dict[str, Any] = decode(text)
        else:
            self._before = {name: _contents(value) for name, value in variables.items()}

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
