"""Our ends of a forked worker's pipes. Waiting on them also answers its gate."""

import os
import select

from grader.sandbox.gate import Gate

_CHUNK_BYTES = 1 << 16


class Pipes:
    def __init__(self) -> None:
        their_input, self._outgoing = os.pipe()
        try:
            self._incoming, their_output = os.pipe()
        except OSError:
            os.close(their_input)
            os.close(self._outgoing)
            raise
        self.theirs = their_input, their_output
        self._unsent = bytearray()
        self._gate: Gate | None = None
        self._poll = select.poll()
        self._poll.register(self._incoming, select.POLLIN)
        os.set_blocking(self._outgoing, False)

    def attach(self, gate: Gate) -> None:
        self._gate = gate
        self._poll.register(gate.listener.descriptor, select.POLLIN)

    def close_theirs(self) -> None:
        for descriptor in self.theirs:
            os.close(descriptor)

    def close(self) -> None:
        os.close(self._outgoing)
        os.close(self._incoming)

    def write(self, data: bytes) -> None:
        self._unsent += data
        self._flush()

    def read(self, seconds: float) -> bytes | None:
        chunk = None
        for descriptor, events in self._poll.poll(seconds * 1000):
            if descriptor == self._incoming:
                chunk = os.read(descriptor, _CHUNK_BYTES)
            elif descriptor == self._outgoing:
                self._poll.unregister(descriptor)
                self._flush()
            elif self._gate and events & select.POLLIN:
                self._gate.answer()
            else:
                self._poll.unregister(descriptor)
        return chunk

    def await_us(self) -> bool:
        """Whether it is our turn to read, write or answer."""
        return bool(self._poll.poll(0))

    def _flush(self) -> None:
        try:
            del self._unsent[: os.write(self._outgoing, self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent.clear()
        if self._unsent:
            self._poll.register(self._outgoing, select.POLLOUT)
