"""A case's variables on their way to a worker: as the codec's text, or marshalled."""

import marshal
import re
from typing import Any

from grader.values.codec import decode
from grader.values.reader import is_plain_text

Sent = str | bytes

_LONGEST_MARSHALLED = 5000  # characters. A longer case takes longer to run than to read.
# Marshal reorders a set, and makes a new NaN where the codec has only one.
_CHANGED_BY_MARSHAL = re.compile(r'\{"(?!dict"|tuple")|NaN')


def quickest_form(text: str) -> Sent:
    """For a case that many workers will read. They read marshal several times as fast."""
    if len(text) > _LONGEST_MARSHALLED or _CHANGED_BY_MARSHAL.search(text):
        return text
    return marshal.dumps(decode(text))


def is_plain(sent: Sent) -> bool:
    """Whether the variables can be made without the student's classes."""
    return type(sent) is not str or is_plain_text(sent)


def plain_variables(sent: Sent) -> dict[str, Any]:
    variables: dict[str, Any] = decode(sent) if isinstance(sent, str) else marshal.loads(sent)
    return variables
