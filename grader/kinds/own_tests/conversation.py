"""The judge's end of a conversation with one version of the code under test."""

import symtable
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from grader.runner.messages import Halted, Result
from grader.runner.program import Program
from grader.runner.requests import Batch, Setup
from grader.runner.session import Session
from grader.spec.model import Limits
from grader.values.codec import encode
from grader.worker.forwarding import END
from grader.worker.requests import Call

RIGHT_CODE_STEPS = 20_000_000  # for each call
MOST_MESSAGES = 100_000

_DRIVER = "grader.worker.forwarding.code_driver"
_MOST_CHARACTERS = 100_000_000

Exchange = tuple[str, str]  # a message from the tests, and the code's reply


@dataclass(frozen=True)
class Interface:
    """What tests can learn of the code without calling it. It is the same for every version."""

    names: tuple[str, ...] = ()  # the reference's own, at its top level
    libraries: tuple[str, ...] = ()  # that any version imports


def interface_of(reference: Program, variants: Iterable[Program]) -> Interface:
    table = symtable.symtable(reference.texts[reference.path], reference.path, "exec")
    names = [symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()]
    libraries: set[str] = set()
    for program in (reference, *variants):
        imports = {name for outline in program.outlines.values() for name in outline.imports}
        provided = {path.removesuffix(".py") for path in program.scratch}
        libraries |= imports - program.modules.keys() - provided
    if "os" in libraries:
        libraries.add("os.path")
    libraries = {name for name in libraries if name and name[0] != "." and name != "builtins"}
    return Interface(tuple(names), tuple(sorted(libraries)))


@dataclass(frozen=True)
class Allowed:
    steps: int = RIGHT_CODE_STEPS  # for each call
    messages: int = MOST_MESSAGES


@dataclass
class RecordedCalls:
    exchanges: list[Exchange] = field(default_factory=list)
    halted: Halted | None = None  # the code met a limit, or crashed
    most_steps: int = 0  # in one call


class Conversation:
    """It has a process of its own, which starts clean."""

    def __init__(
        self,
        session: Session,
        code: Program,
        interface: Interface,
        limits: Limits,
        allowed: Allowed,
    ) -> None:
        self.record = RecordedCalls()
        self._allowed = allowed
        self._characters = 0
        code.traceless = False
        loading = replace(limits, load_steps=RIGHT_CODE_STEPS)
        setup = Setup(code, loading, trusted=True, preload=(_DRIVER,))
        options = {**vars(interface), "own_modules": tuple(code.modules)}
        batch = Batch("suite", limits, "code under test", options)
        call = Call(encode({}), "", allowed.steps)
        self._code = session.converse(setup, batch, call)
        self._is_over = False
        self._send(None)

    def __enter__(self) -> "Conversation":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if not error:
            self._send(END)
        self._code.close()

    def answer(self, _: str, message: str) -> str:
        if self._is_over:
            return END
        record = self.record
        if len(record.exchanges) >= self._allowed.messages or self._characters > _MOST_CHARACTERS:
            self._is_over, record.halted = True, Halted("flood", [])
            return END
        reply = self._send(message)
        record.exchanges.append((message, reply))
        self._characters += len(message) + len(reply)
        return reply

    def repeats(self, exchanges: Sequence[Exchange]) -> bool:
        """Whether the code gives these same replies."""
        return all(self.answer("", message) == reply for message, reply in exchanges)

    def _send(self, message: str | None) -> str:
        if self._is_over:
            return END
        try:
            return next(self._code) if message is None else self._code.send(message)
        except StopIteration as stop:
            result: Result = stop.value
            self._is_over, self.record.halted = True, result.halted
            steps = result.effects[0].value
            self.record.most_steps = steps if type(steps) is int else 0
            return END
