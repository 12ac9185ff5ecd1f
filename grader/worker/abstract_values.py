"""Values of an abstract data type that record their own misuse.

A constructor's result is sealed, and only the selectors open it. Whatever else is done to it is
reported and then done to the value inside, so the code runs on and shows its next misuse too.
"""

import builtins
import operator
from collections.abc import Callable
from typing import Any

from grader.worker.events import Event, Misuse, Report, Selected
from grader.worker.program import LoadedProgram
from grader.worker.spy import positional

_MOST_RETOLD = 10_000


class Sealer:
    def __init__(self, program: LoadedProgram, report: Report, abstract: dict[str, Any]) -> None:
        self._program = program
        self._report = report
        self._name: str = abstract["name"]
        self._constructors: dict[str, tuple[str, ...]] = abstract["constructors"]
        self._users: dict[str, tuple[str, ...]] = abstract["users"]
        self._inside = 0  # the type's own functions may do as they like
        self._excuse: Misuse | None = None  # a caller's fault that explains the callee's misuse
        self._reported: set[Event] = set()
        self._told = 0  # events in earlier cases of this batch
        self._sealed = _sealed_class(self.misused)
        program.intercept(list(self._constructors), self._constructor)
        program.intercept(abstract["selectors"], self._selector)
        program.intercept(list(self._users), self._user)

    def next_case(self, *, first: bool) -> None:
        """Misuse is told anew in each case, so that those cases can be counted, up to a point."""
        if first:
            self._told = 0
        if self._told < _MOST_RETOLD:
            self._told += len(self._reported)
            self._reported.clear()

    def misused(self, how: str, detail: str = "") -> None:
        if self._inside:
            return
        if self._excuse and how != "clue":
            self._tell(self._excuse)
        else:
            self._tell(Misuse(how, detail, *self._place()))
        self._program.on_misuse()

    def _place(self) -> tuple[str, int]:
        frame = next(self._program.meter.stack(), None)
        return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)

    def _tell(self, event: Event) -> None:
        if event not in self._reported:
            self._reported.add(event)
            self._report(event)

    def _constructor(self, name: str, function: Any) -> Callable[..., Any]:
        def constructor(*arguments: Any, **options: Any) -> Any:
            if self._inside:
                return function(*arguments, **options)
            given = positional(function, arguments, options)
            for value, wanted in zip(given, self._constructors[name], strict=False):
                if wanted != self._name and type(value) is self._sealed:
                    self.misused("remade", name)
                elif wanted != self._name and not isinstance(
                    value, getattr(builtins, wanted, object)
                ):
                    self.misused("mistyped", name)
            return self._sealed(self._run_inside(function, arguments, options))

        return constructor

    def _selector(self, name: str, function: Any) -> Callable[..., Any]:
        def selector(*arguments: Any, **options: Any) -> Any:
            given = positional(function, arguments, options)
            if not self._inside and given:
                if type(given[0]) is self._sealed:
                    self._tell(Selected())
                else:
                    self.misused("raw", name)
            return self._run_inside(function, arguments, options)

        return selector

    def _user(self, name: str, function: Any) -> Callable[..., Any]:
        def user(*arguments: Any, **options: Any) -> Any:
            given = list(positional(function, arguments, options))
            takes = [kind == self._name for kind in self._users[name]][: len(given)]
            if self._inside:
                return function(*arguments, **options)
            if takes == [type(value) is self._sealed for value in given[: len(takes)]]:
                if any(takes) and self._place()[1]:
                    self._tell(Selected())  # to hand a value on is to use it properly too
                return function(*arguments, **options)
            earlier = excuse = self._excuse
            for at, wanted in enumerate(takes):
                if wanted and type(given[at]) is not self._sealed:
                    self.misused("raw", name)
                    given[at] = self._sealed(given[at])  # so that a clean callee is not blamed
                elif not wanted and type(given[at]) is self._sealed:
                    excuse = earlier or Misuse("unwanted", name, *self._place())
            self._excuse = excuse
            try:
                return function(*given)
            finally:
                self._excuse = earlier

        return user

    def _run_inside(
        self, function: Any, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        self._inside += 1
        try:
            return function(*map(_opened, arguments), **{k: _opened(v) for k, v in options.items()})
        finally:
            self._inside -= 1


class _Sealed:
    __slots__ = ("_content",)

    def __init__(self, content: object) -> None:
        self._content = content

    def __copy__(self) -> "_Sealed":
        return self

    def __deepcopy__(self, memo: object) -> "_Sealed":
        return self


def _opened(value: Any) -> Any:
    return value._content if issubclass(type(value), _Sealed) else value


def _flipped(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda right, left: operation(left, right)


_OPERATIONS: dict[str, dict[str, Callable[..., Any]]] = {
    "compare": {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "hash": {"hash": hash},
    "len": {"len": len},
    "iterate": {"iter": iter, "reversed": reversed},
    "in": {"contains": operator.contains},
    "index": {name: getattr(operator, name) for name in ("getitem", "setitem", "delitem")},
    "call": {"call": lambda function, /, *given, **options: function(*given, **options)},
    "arithmetic": {
        prefix + name: order(getattr(operator, name))
        for name in ("add", "sub", "mul", "truediv", "floordiv", "mod")
        for prefix, order in (("", lambda operation: operation), ("r", _flipped))
    },
}


def _sealed_class(misused: Callable[..., None]) -> type[_Sealed]:
    def forward(how: str, operation: Callable[..., Any]) -> Callable[..., Any]:
        def method(*operands: Any, **options: Any) -> Any:
            # Comparing with None means the same in every representation.
            if how != "compare" or operands[1] is not None:
                misused(how)
            return operation(*map(_opened, operands), **options)

        return method

    class Sealed(_Sealed):
        __slots__ = ()

        def __getattr__(self, name: str) -> Any:
            if not name.startswith("__"):
                misused("attribute", name)
            return getattr(self._content, name)

        # These two are harmless in a debugging print or a guard, so they only leave a clue.
        def __repr__(self) -> str:
            misused("clue")
            return "<sealed value>"

        @property  # type: ignore[misc]
        def __class__(self) -> type:
            misused("clue")
            return Sealed

        def __bool__(self) -> bool:
            return True

    for how, operations in _OPERATIONS.items():
        for name, operation in operations.items():
            setattr(Sealed, f"__{name}__", forward(how, operation))
    return Sealed
