"""A worker's end of its two pipes: trusted messages come in, and plain lines go out."""

import marshal
import os
from typing import Any

_LENGTH_BYTES = 8


def frame(message: Any) -> bytes:
    """The bytes that `Channel.read` turns back into `message`."""
    body = marshal.dumps(message)
    return len(body).to_bytes(_LENGTH_BYTES, "little") + body


class Channel:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self.descriptors = incoming, outgoing
        # Bound now, so that a student who patches these modules does not cut the line.
        self._read, self._write, self._loads = os.read, os.write, marshal.loads

    def read(self) -> Any:
        """The next message. Raises EOFError when the parent is gone."""
        length = int.from_bytes(self._take(_LENGTH_BYTES), "little")
        return self._loads(self._take(length))

    def write(self, line: bytes) -> None:
        """Send `line` and a newline at once, so that a later crash cannot lose it."""
        line += b"\n"
        sent = self._write(self._outgoing, line)
        while sent < len(line):
            sent += self._write(self._outgoing, memoryview(line)[sent:])

    def _take(self, count: int) -> bytes:
        chunks = []
        while count:
            chunk = self._read(self._incoming, min(count, 1 << 16))
            if not chunk:
                raise EOFError("The grader has closed the channel.")
            chunks.append(chunk)
            count -= len(chunk)
        return b"".join(chunks)
