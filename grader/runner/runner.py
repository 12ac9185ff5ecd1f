"""One process's sandbox, and the parser that serves it."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from grader.errors import GraderError
from grader.records import from_json
from grader.sandbox.process import Stopped, Worker, WorkerLost
from grader.sandbox.sandbox import Sandbox
from grader.source.compiled import Compiled
from grader.source.model import Outline, SyntaxFault
from grader.spec.model import Python

_PARSER_MEGABYTES = 2048
_PARSER_SECONDS = 30


class Runner:
    """Student code cannot read the `hidden` paths. Use from one thread at a time."""

    def __init__(self, hidden: Sequence[Path] = ()) -> None:
        self.hidden = hidden
        self.sandbox = Sandbox("grader.worker.serve:serve", hidden=hidden)
        self._parser: Worker | None = None
        self._started_early: dict[str, Worker] = {}  # by entry
        self.compile = lru_cache(maxsize=64)(self._compile)

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._parser:
            self._parser.close()
        for worker in self._started_early.values():
            worker.close()
        self.sandbox.close()

    def warm_up(self) -> None:
        """Start the parser, which gets ready while the caller does something else."""
        self._parser = self._parser or self.sandbox.start_trusted(
            "grader.source.compiler:serve", memory=_PARSER_MEGABYTES
        )

    def start_early(self, entry: str, memory: int) -> None:
        """Have a trusted worker get ready for a later `trusted_worker`."""
        self._started_early[entry] = self.trusted_worker(entry, memory)

    def trusted_worker(self, entry: str, memory: int) -> Worker:
        early = self._started_early.pop(entry, None)
        return early or self.sandbox.start_trusted(entry, memory=memory)

    def _compile(
        self,
        path: str,
        text: str,
        allowed: tuple[Python, ...],
        python: Python | None,
        uses: tuple[str, ...] | None,
        notebook: bool = False,
    ) -> Compiled:
        request: dict[str, object] = {
            "path": path,
            "text": text,
            "allowed": allowed,
            "python": python,
            "uses": uses,
            "notebook": notebook,
        }
        try:
            return self._ask_parser(request)
        except (Stopped, WorkerLost):
            pass  # perhaps it was killed from outside: a new parser gets a second try
        try:
            return self._ask_parser(request)
        except Stopped as stop:
            # An exception in our code, or trouble on this machine, says nothing about the file.
            if stop.reason == "stalled" or stop.detail.startswith("exit code"):
                raise GraderError(f"The parser failed on {path} ({stop}).") from stop
            fault = SyntaxFault(1, "this file is too complex for Python to read")
            return Compiled(Outline(python or allowed[0], faults=(fault,)), allowed[:1])

    def _ask_parser(self, request: object) -> Compiled:
        self.warm_up()
        parser, self._parser = self._parser, None  # it is of no more use if it is interrupted
        assert parser is not None
        parser.send(request)
        answer = parser.receive(_PARSER_SECONDS)
        self._parser = parser
        return from_json(Compiled, answer)
