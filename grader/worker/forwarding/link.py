"""One end of the conversation. Either end may ask, and answers questions while it waits."""

import copy
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from typing import Any

from grader.values.codec import Oversized, decode, encode
from grader.values.protocol import MAX_SIZE
from grader.worker.forwarding import END, FORWARDED
from grader.worker.forwarding.proxies import SPECIAL_METHODS, is_special
from grader.worker.forwarding.shared_values import SharedValues
from grader.worker.program import LoadedProgram

_LONGEST_MESSAGE = MAX_SIZE - 1000  # it must fit into an event
_Named = tuple[tuple[str, object], ...]


def _call(function: Any, arguments: tuple[object, ...], named: _Named) -> object:
    return function(*arguments, **dict(named))


def _special(target: Any, name: str, arguments: tuple[object, ...], named: _Named) -> object:
    if name not in SPECIAL_METHODS:
        raise AttributeError(name)
    if isinstance(target, type):
        if not hasattr(type(target), name):
            raise TypeError(f"the class {target.__name__} has no items")
        return _call(getattr(type(target), name), (target, *arguments), named)
    return _call(getattr(target, name), arguments, named)


def _by_plain_name(operation: Callable[..., object]) -> Callable[..., object]:
    def checked(target: object, name: str, *rest: object) -> object:
        if type(name) is not str or is_special(name):
            raise AttributeError(f"{name} is out of the tests' reach")
        return operation(target, name, *rest)

    return checked


OPERATIONS: dict[str, Callable[..., object]] = {
    "call": _call,
    "special": _special,
    "get": _by_plain_name(getattr),
    "set": _by_plain_name(setattr),
    "delete": _by_plain_name(delattr),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
}


class Link(ABC):
    """A message is an operation or an outcome, with news of what else has happened."""

    def __init__(
        self, program: LoadedProgram, module: object, own_modules: Container[str], *, has_code: bool
    ) -> None:
        self._program = program
        self._shared = SharedValues(self.request, module, own_modules, has_code=has_code)
        self._lock = threading.RLock()

    @abstractmethod
    def _news(self) -> object: ...

    @abstractmethod
    def _hear(self, news: Any) -> None: ...

    def _perform(self, operation: str, arguments: tuple[Any, ...]) -> object:
        return OPERATIONS[operation](*arguments)

    def request(self, operation: str, *arguments: object) -> Any:
        """Returns or raises as the operation did in the other process."""
        with self._lock:
            message = self._write(operation, arguments)
            while True:
                subject, content = self._read(self._exchange(message))
                if subject == "returned":
                    return content
                if subject == "raised":
                    raise content
                message = self._reply(subject, content)

    def _reply(self, operation: str, arguments: tuple[Any, ...]) -> str:
        try:
            return self._write("returned", self._perform(operation, arguments))
        except BaseException as error:
            return self._write("raised", error)

    def _exchange(self, message: str) -> str:
        answer = self._program.ask(FORWARDED, message)
        if answer == END:
            self._program.meter.halt("ended")
        return answer

    def _write(self, subject: str, content: object) -> str:
        meter = self._program.meter
        if meter.reason:  # the limit stands, even if the code has caught its exception
            meter.halt(meter.reason)
        try:
            message = encode(self._shared.pack_message((subject, content, self._news())))
        except Oversized:
            meter.halt("size")
        if len(message) > _LONGEST_MESSAGE:
            meter.halt("size")
        return message

    def _read(self, message: str) -> tuple[str, Any]:
        subject, content, news = self._shared.unpack_message(decode(message, {}))
        self._hear(news)
        return subject, content
