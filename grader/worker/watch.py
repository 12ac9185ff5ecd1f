"""Sees which watched functions, modules and constructs student code really uses.

The compiler passes every load of a watched name through `<watch>`, which goes by what the value
is, not by how it is spelt. So a student's own `split` is innocent, and an alias of `str.split` is
not. The standard library is not instrumented, so its inner use never counts.
"""

import importlib
import operator
import sys
from collections.abc import Callable, Iterable
from types import BuiltinMethodType, FrameType, MethodType, MethodWrapperType
from typing import Any

from grader.worker.program import Program

WATCH, SAW, IMPORTED = "<watch>", "<saw>", "<imported>"
# The ways to reach a function without naming it.
REFLECTORS = ("getattr", "attrgetter", "methodcaller", "eval", "exec")


class Watch:
    def __init__(self, program: Program, uses: Iterable[str], callables: Iterable[str]) -> None:
        self._program = program
        self._uses = set(uses)
        self._targets = [(use, found) for use in callables if (found := self._resolve(use))]
        self._settled: set[str] = set()
        self._stand_ins: dict[int, Callable[..., Any]] = {
            id(getattr): lambda *arguments: self._watch(getattr(*arguments)),
            id(operator.attrgetter): self._attrgetter,
            id(operator.methodcaller): self._methodcaller,
            id(eval): lambda *arguments: self._evaluate(eval, *arguments),
            id(exec): lambda *arguments: self._evaluate(exec, *arguments),
            id(globals): lambda: self._caller().f_globals,
            id(locals): lambda: self._caller().f_locals,
        }
        self.seen: dict[tuple[str, str, int], None] = {}  # the fields of each `Use`, in order
        self.on_call: Callable[[str, object], None] | None = None
        program.builtins |= {WATCH: self._watch, SAW: self._saw, IMPORTED: self._imported}
        program.on_import = self._saw_import

    def reset(self) -> None:
        self.seen.clear()
        self._settled.clear()

    def called(self, use: str, function: Any, arguments: tuple[Any, ...], site: str) -> None:
        self._record(use)
        if self.on_call is not None:
            bound = isinstance(function, BuiltinMethodType | MethodType) and not isinstance(
                function.__self__, type(sys) | type
            )
            self.on_call(use, function.__self__ if bound else next(iter(arguments), None))
        elif site:
            self._settled.add(site)

    def _watch(self, value: Any, site: str = "") -> Any:
        """A `site` is given where the value is called on the spot, and cannot be kept."""
        if site in self._settled:
            return value
        function = self._stand_ins.get(id(value), value)
        if use := self._match(value):
            return _Watched(self, use, function, site if function is value else "")
        return function

    def _match(self, value: Any) -> str:
        for use, target in self._targets:
            if value is target:
                return use
            if type(value) is MethodType and (value.__func__ is target or value == target):
                return use
            if type(value) in (BuiltinMethodType, MethodWrapperType) and (
                value == target
                or (
                    value.__name__ == getattr(target, "__name__", None)
                    and isinstance(value.__self__, getattr(target, "__objclass__", ()))
                )
            ):
                return use
        return ""

    def _saw(self, construct: str) -> bool:
        if construct in self._uses and (construct != "recursion" or self._recursing()):
            self._record(construct)
        return True

    def _recursing(self) -> bool:
        if "recursion" in self._settled:
            return False
        stack = self._program.meter.stack()
        entered = next(stack).f_code
        for frame in stack:
            if frame.f_code is entered:
                self._settled.add("recursion")
                return True
        return False

    def _saw_import(self, module: str) -> None:
        while module:
            self._saw(f"import {module}")
            module = module.rpartition(".")[0]

    def _imported(self, value: Any, module: str, attribute: str) -> Any:
        """A name that an import bound was read. It may since have come to mean something else."""
        source = sys.modules.get(module)
        if isinstance(value, type(sys)) or value is getattr(source, attribute, self):
            self._saw_import(module)
        return value

    def _record(self, use: str) -> None:
        frame = self._caller()
        self.seen[use, frame.f_code.co_filename, frame.f_lineno] = None

    def _caller(self) -> FrameType:
        return next(self._program.meter.stack(), None) or sys._getframe()

    def _resolve(self, use: str) -> Any:
        first, *attributes = use.split(".")
        try:
            found = self._program.builtins.get(first) or importlib.import_module(first)
            for attribute in attributes:
                if not hasattr(found, attribute):
                    importlib.import_module(f"{found.__name__}.{attribute}")
                found = getattr(found, attribute)
        except ImportError:
            return None  # what is not installed cannot be called either
        return found

    def _attrgetter(self, *names: str) -> Callable[[Any], Any]:
        get = operator.attrgetter(*names)
        return lambda owner: self._watch(get(owner))

    def _methodcaller(self, name: str, /, *arguments: Any, **options: Any) -> Callable[[Any], Any]:
        return lambda owner: self._watch(getattr(owner, name))(*arguments, **options)

    def _evaluate(self, run: Any, source: Any, globals: Any = None, locals: Any = None) -> Any:
        """Code in a string is not instrumented, so its calls are seen by the profiler."""

        def profile(frame: FrameType, event: str, function: Any) -> None:
            in_string = event == "c_call" and frame.f_code.co_filename == "<string>"
            if in_string and (use := self._match(function)):
                self.called(use, function, (), "")

        if globals is None:
            caller = self._caller()
            globals, locals = caller.f_globals, caller.f_locals if locals is None else locals
        earlier = sys.getprofile()
        sys.setprofile(profile)
        try:
            return run(source, globals, locals)
        finally:
            sys.setprofile(earlier)


class _Watched:
    """Passes for a function or class, and tells the watch when it is called."""

    __slots__ = ("_site", "_use", "_value", "_watch")

    def __init__(self, watch: Watch, use: str, value: Any, site: str) -> None:
        self._watch, self._use, self._value, self._site = watch, use, value, site

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        self._watch.called(self._use, self._value, arguments, self._site)
        return self._value(*arguments, **options)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if not hasattr(self._value, "__get__"):
            return self
        return _Watched(self._watch, self._use, self._value.__get__(instance, owner), "")

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_value"), name)

    def __eq__(self, other: object) -> bool:
        return bool(self._value == other)

    def __hash__(self) -> int:
        return hash(self._value)

    def __or__(self, other: object) -> Any:
        return self._value | other

    def __ror__(self, other: object) -> Any:
        return other | self._value

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self._value)

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self._value)

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (self._value,)
