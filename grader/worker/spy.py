"""Observes the student's helpers, changes their answers, or has the judge answer for them."""

import builtins
import copy
import functools
import itertools
import sys
from collections.abc import Callable
from operator import length_hint
from types import CodeType, FrameType, FunctionType, GeneratorType
from typing import Any

from grader.values.codec import decode, encode
from grader.worker.events import AppliedTo, Event, Forced, HelperCalled, Made, Report
from grader.worker.program import LoadedProgram
from grader.worker.requests import Products

_GENERATOR = 0x20  # a flag of code objects
_COMPREHENSIONS = {"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}
_MAX_REPORTS = 2000  # in one case
_MAX_ITEMS = 1000  # probes are small, so a longer list is not the one that a rule is about
_SEQUENCES: tuple[type, ...] = (list, tuple)
_PLAIN = (*_SEQUENCES, dict, set, frozenset, str, bytes, int, float)


class Spy:
    """Named helpers are wrapped. Any other function is seen by the profiler as it returns."""

    def __init__(
        self, program: LoadedProgram, report: Report, ask: Callable[[str, str], str]
    ) -> None:
        self._program = program
        self._report = report
        self._ask = ask
        self._answered: set[str] = set()
        self._answers: dict[tuple[str, str], str] = {}
        self._active: set[str] = set()
        self._yielded: dict[FrameType, list[object]] = {}
        self._given: dict[FrameType, list[object]] = {}
        self._givers: dict[FrameType, CodeType] = {}
        self._made: dict[int, object] = {}
        self._probing = False
        self._forced = ""
        self._reports = 0
        self._types = _SEQUENCES

    def answer(self, names: tuple[str, ...]) -> None:
        """From now on the judge answers for these helpers, even those that were never defined."""
        self._answered = set(names)
        for name in names:
            vars(self._program.module).setdefault(name, self.wrap(name, None))

    def start(self, *, forced: str, products: Products) -> None:
        self._probing, self._forced, self._reports = True, forced, 0
        self._types = _PLAIN if products == "all" else _SEQUENCES
        if products:
            sys.setprofile(self._profile)

    def stop(self) -> None:
        sys.setprofile(None)
        self._probing, self._forced = False, ""
        self._yielded.clear()
        self._given.clear()
        self._givers.clear()
        self._made.clear()

    def saw_subject(self, use: str, subject: object) -> None:
        self._note(AppliedTo(use, subject))
        # A list that a helper made is the real thing. Any other may be a copy that nobody reads.
        if use == self._forced and isinstance(subject, list) and id(subject) not in self._made:
            subject[:] = self._force(subject)

    def wrap(self, name: str, function: Any) -> Callable[..., Any]:
        @functools.wraps(function)
        def helper(*arguments: Any, **options: Any) -> Any:
            if name in self._active:  # only the outermost call of a recursion is the caller's
                return function(*arguments, **options)
            given = positional(function, arguments, options)
            if self._probing:
                caller = next(self._program.meter.stack(), None)
                place = (caller.f_code.co_filename, caller.f_lineno) if caller else ("", 0)
                self._note(HelperCalled(name, given, *place))
            self._active.add(name)
            try:
                if name in self._answered:
                    answer = self._judge_says(name, given)
                else:
                    answer = function(*arguments, **options)
            finally:
                self._active.discard(name)
            forced_in_place = isinstance(answer, list | dict | set) and id(answer) in self._made
            if name != self._forced or (forced_in_place and self._types is _PLAIN):
                return answer
            return self._force(answer)

        # An earlier name for the same function is as honest as a later one.
        namespace = vars(self._program.module)
        if type(function) is FunctionType:
            namespace |= {alias: helper for alias, bound in namespace.items() if bound is function}
        return helper

    def _judge_says(self, name: str, arguments: tuple[Any, ...]) -> Any:
        question = name, encode(arguments, stored=True)
        if question not in self._answers:
            self._answers[question] = self._ask(*question)
        error, answer = decode(self._answers[question], vars(self._program.module))
        if error:
            raise getattr(builtins, error, Exception)(f"{name} cannot use what it was given")
        return answer

    def _force(self, answer: Any) -> Any:
        changed = _changed(answer)
        if changed is not answer:
            self._note(Forced())
        return changed

    def _profile(self, frame: FrameType, event: str, result: Any) -> None:
        code = self._givers.get(frame, frame.f_code)
        if code.co_filename not in self._program.files or code.co_name in _COMPREHENSIONS:
            return
        if event == "return" and type(result) is GeneratorType and result.gi_frame:
            self._givers[result.gi_frame] = code  # what it will yield is this function's making
        if event == "call" and frame not in self._given:
            self._given[frame] = list(map(_snapshot, _at_hand(frame, self._types)))
        elif event == "return" and frame.f_code.co_flags & _GENERATOR and result is not None:
            self._yielded.setdefault(frame, []).append(result)
        elif event == "return":
            given, yielded = self._given.pop(frame, []), self._yielded.pop(frame, None)
            for made in [tuple(yielded)] if yielded else _products(frame, result, self._types):
                self._note(Made(code.co_name, made, given, code.co_filename, code.co_firstlineno))
                self._made[id(made)] = made
                if code.co_name == self._forced:
                    self._force_in_place(made)

    def _force_in_place(self, made: object) -> None:
        if isinstance(made, list):
            made[:] = self._force(made)
        elif isinstance(made, dict | set):
            changed = self._force(made)
            made.clear()
            made.update(changed)

    def _note(self, event: Event) -> None:
        self._reports += 1
        wanted = not self._forced or isinstance(event, Forced)
        if self._probing and wanted and self._reports <= _MAX_REPORTS:
            self._report(event)


def positional(
    function: Any, arguments: tuple[Any, ...], options: dict[str, Any]
) -> tuple[Any, ...]:
    """A call's arguments in the order of the function's parameters."""
    if not options:
        return arguments
    parameters = function.__code__.co_varnames if type(function) is FunctionType else options
    return (*arguments, *(options[name] for name in parameters if name in options))


def _products(frame: FrameType, result: Any, types: tuple[type, ...]) -> list[Any]:
    """The values that a function returned; failing that, those that it may have filled."""
    if result is None:
        return _at_hand(frame, types)
    if hasattr(result, "__next__"):
        return _small([_peek(result)], types)
    if types is _PLAIN and not isinstance(result, types):
        return [result]  # an object
    return _small([result, *result] if type(result) is tuple else [result], types)


def _at_hand(frame: FrameType, types: tuple[type, ...]) -> list[Any]:
    """The values in a function's parameters, and in the globals and attributes that it names."""
    code = frame.f_code
    parameters = code.co_varnames[: code.co_argcount] + code.co_freevars
    values = [frame.f_locals.get(name) for name in parameters]
    attributes = getattr(values[0], "__dict__", {}) if values else {}
    for namespace in (frame.f_globals, attributes):
        values += map(namespace.get, code.co_names)
    return _small(values, types)


def _small(values: list[Any], types: tuple[type, ...]) -> list[Any]:
    fitting = [value for value in values if isinstance(value, types)]
    return [value for value in fitting if 0 < length_hint(value, 1) < _MAX_ITEMS]


def _snapshot(value: Any) -> Any:
    if isinstance(value, _SEQUENCES):
        return list(value)  # type: ignore[call-overload]
    return value.copy() if isinstance(value, dict | set) else value


def _peek(iterator: Any) -> tuple[Any, ...]:
    """The items of a `filter` or `map` over a list, without using them up."""
    try:
        return tuple(itertools.islice(copy.deepcopy(iterator), _MAX_ITEMS))
    except Exception:
        return ()


def _changed(value: Any) -> Any:
    """Another value of the same shape, or the same object if we know of none."""
    if isinstance(value, int) and value in (0, 1):  # a number may stand for True or False
        return type(value)(not value)
    if isinstance(value, int | float):
        return value + 1
    if isinstance(value, str):
        return value + "Q"
    if type(value) in (list, tuple, set, frozenset) and value:
        return type(value)(map(_changed, value))
    if isinstance(value, dict) and value:
        return {key: _changed(item) for key, item in value.items()}
    return value
