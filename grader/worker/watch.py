"""Sees which watched functions, modules and constructs student code really uses.

The compiler passes every load of a watched name through `<watch>`, which goes by what the value
is, not by how it is spelt. So a student's own `split` is innocent, and an alias of `str.split` is
not. The standard library is not instrumented, so its inner use never counts.

A built-in class is also a type, as in `dtype=float`, where no stand-in will do. So it is left as it
is when it is loaded, and whatever is about to be called passes through `<to call>`.
"""

import builtins
import contextlib
import functools
import gc
import importlib
import operator
import sys
from collections.abc import Callable, Iterable
from types import (
    BuiltinMethodType,
    CodeType,
    FrameType,
    FunctionType,
    MethodType,
    MethodWrapperType,
    ModuleType,
)
from typing import Any

from grader.spec.constructs import ANY_IMPORT, constructs_within, functions_for
from grader.worker.events import RECURSION_WHILE_LOADING, Use
from grader.worker.program import LoadedProgram
from grader.worker.requests import Region
from grader.worker.watched import Watched

WATCH, SAW, IMPORTED = "<watch>", "<saw>", "<imported>"
ENTERED, CALLEE, TO_CALL = "<entered>", "<callee>", "<to call>"
BUILT_IN_CLASSES = {name: kind for name, kind in vars(builtins).items() if type(kind) is type}

# The ways to reach a function without naming it.
REFLECTORS = ("getattr", "attrgetter", "methodcaller", "eval", "exec")


# They look at their caller's frame, so nothing may stand between.
_NEED_THEIR_CALLER = (super, vars, dir)
_BOUND = (MethodType, BuiltinMethodType, MethodWrapperType)
_CACHE = type(functools.cache(abs))
_ONLY_PARSE = 0x400  # a flag of `compile`


class Watch:
    def __init__(
        self, program: LoadedProgram, uses: Iterable[str], regions: Iterable[Region]
    ) -> None:
        self._program = program
        self._uses = set(uses)
        self._regions = list(regions)
        self._all_targets = self._targets = [
            (use, found)
            for use in sorted(self._uses)
            for found in map(self._resolve, functions_for(use))
            if found
        ]
        self._class_uses: dict[int, list[str]] = {}  # by the identity of a built-in class
        for use, found in self._targets:
            if any(found is kind for kind in BUILT_IN_CLASSES.values()):
                self._class_uses.setdefault(id(found), []).append(use)
        self._settled: set[str] = set()
        self._loading = True
        self._recursed_while_loading: dict[CodeType, Use] = {}
        self._stand_ins: dict[int, Callable[..., Any]] = {
            id(getattr): lambda *arguments: self._watch(getattr(*arguments)),
            id(operator.attrgetter): self._attrgetter,
            id(operator.methodcaller): self._methodcaller,
            id(eval): lambda *arguments: self._evaluate(eval, *arguments),
            id(exec): lambda *arguments: self._evaluate(exec, *arguments),
            id(globals): lambda: self._caller().f_globals,
            id(locals): lambda: self._caller().f_locals,
        }
        self.seen: dict[Use, None] = {}  # in order of first use
        self.on_call: Callable[[str, object], None] | None = None
        program.builtins |= {
            WATCH: self._watch,
            SAW: self._saw,
            IMPORTED: self._imported,
            ENTERED: self._entered,
            CALLEE: self._callee,
            TO_CALL: self._to_call,
        }
        program.on_import = self._saw_import

    def focus(self, uses: Iterable[str]) -> None:
        """From now on watch only these, of the uses that were watched while loading."""
        self._uses = set(uses)
        self._targets = [(use, found) for use, found in self._all_targets if use in self._uses]
        namespace = vars(self._program.module)
        for name in namespace.keys() & self._program.functions:  # which the tests will call
            namespace[name] = self._to_call(namespace[name])

    def reset(self) -> None:
        """Get ready for a case."""
        self._loading = False
        recursed = self._recursed_while_loading.values() if "recursion" in self._uses else ()
        self.seen = dict.fromkeys(recursed)
        self._settled.clear()

    def _called(
        self, uses: list[str], site: str, function: Any, arguments: tuple[Any, ...]
    ) -> None:
        for use in uses:
            if use not in self._uses:
                continue  # an alias that was made while loading, for another part's sake
            self._record(use)
            if self.on_call is not None:
                self.on_call(use, _subject(function, arguments))
        if site and self.on_call is None:
            self._settle(site)

    def _settle(self, what: str) -> None:
        """Stop watching it for the rest of the case, unless it matters from where it is reached."""
        if not self._regions:
            self._settled.add(what)

    def _watch(self, value: Any, site: str = "") -> Any:
        """A `site` is given where the value is called on the spot, and cannot be kept."""
        if site in self._settled or (not site and id(value) in self._class_uses):
            return value
        function = self._stand_ins.get(id(value), value)
        uses = self._matches(value)
        if uses and site and any(value is special for special in _NEED_THEIR_CALLER):
            self._called(uses, site, value, ())
        elif uses:
            return Watched(
                function, functools.partial(self._called, uses, site if function is value else "")
            )
        return function

    def _to_call(self, value: Any) -> Any:
        uses = self._class_uses.get(id(value))
        return Watched(value, functools.partial(self._called, uses, "")) if uses else value

    def _matches(self, value: Any) -> list[str]:
        if type(value) not in _BOUND:
            return [use for use, target in self._targets if value is target]
        return [use for use, target in self._targets if _is_binding_of(value, target)]

    def _saw(self, construct: str) -> bool:
        if construct in self._uses:
            self._record(construct)
        return True

    def _entered(self) -> bool:
        if "recursion" in self._uses and "recursion" not in self._settled:
            stack = self._program.meter.stack()
            self._note_if_running(next(stack).f_code, stack)
        return True

    def _callee(self, function: Any) -> Any:
        """A call that a cache answers never enters the function, but is a call of it."""
        if type(function) is FunctionType and function.__code__.co_filename in self._program.files:
            return function
        if "recursion" in self._uses and "recursion" not in self._settled:
            for code in _wrapped_codes(function):
                self._note_if_running(code, self._program.meter.stack())
        return function

    def _note_if_running(self, code: CodeType, stack: Iterable[FrameType]) -> None:
        if self._loading and code in self._recursed_while_loading:
            return
        if any(frame.f_code is code for frame in stack):
            if self._loading:
                # What it worked out then may be remembered, so that no case sees it recurse.
                use = self._use(RECURSION_WHILE_LOADING, code.co_filename, code.co_firstlineno)
                self._recursed_while_loading[code] = use
            else:
                self._record("recursion")
                self._settle("recursion")

    def _saw_import(self, module: str) -> None:
        if ANY_IMPORT in self._uses:
            self._record(f"import {module}")
        while module:
            self._saw(f"import {module}")
            module = module.rpartition(".")[0]

    def _imported(self, value: Any, module: str, attribute: str) -> Any:
        """A name that an import may have bound was read. It may now mean something else."""
        if type(value) is ModuleType:
            self._saw_import(module or value.__name__)
        elif module and (
            isinstance(value, ModuleType)
            or value is getattr(sys.modules.get(module), attribute, self)
        ):
            self._saw_import(module)
        return value

    def _record(self, what: str) -> None:
        frame = self._caller()
        self.seen[self._use(what, frame.f_code.co_filename, frame.f_lineno)] = None

    def _use(self, what: str, file: str, line: int) -> Use:
        if not self._regions:
            return Use(what, file, line, ())
        within = {
            name
            for frame in self._program.meter.stack()
            for name, path, first, last in self._regions
            if path == frame.f_code.co_filename and first <= frame.f_lineno <= last
        }
        return Use(what, file, line, tuple(sorted(within)))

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
        def call(owner: Any) -> Any:
            return self._to_call(self._watch(getattr(owner, name)))(*arguments, **options)

        return call

    def _evaluate(self, run: Any, source: Any, globals: Any = None, locals: Any = None) -> Any:
        """Code in a string is not instrumented: it is read, and the profiler sees its calls."""
        if isinstance(source, str | bytes):
            with contextlib.suppress(SyntaxError, ValueError):  # running it will say so
                tree = compile(source.strip(), "<string>", "exec", _ONLY_PARSE)
                for construct in constructs_within(tree):
                    self._saw(construct)

        def profile(frame: FrameType, event: str, function: Any) -> None:
            in_string = event == "c_call" and frame.f_code.co_filename == "<string>"
            if in_string and (uses := self._matches(function)):
                self._called(uses, "", function, ())

        if globals is None:
            caller = self._caller()
            globals, locals = caller.f_globals, caller.f_locals if locals is None else locals
        earlier = sys.getprofile()
        sys.setprofile(profile)
        try:
            return run(source, globals, locals)
        finally:
            sys.setprofile(earlier)


def _subject(function: Any, arguments: tuple[Any, ...]) -> object:
    """A method's object, or a function's first argument."""
    owner = function.__self__ if isinstance(function, BuiltinMethodType | MethodType) else sys
    return next(iter(arguments), None) if isinstance(owner, ModuleType | type) else owner


def _is_binding_of(value: Any, target: Any) -> bool:
    if value == target:
        return True
    if type(value) is MethodType:
        return value.__func__ is target
    if value.__name__ != getattr(target, "__name__", None):
        return False
    return isinstance(value.__self__, getattr(target, "__objclass__", ()))


def _wrapped_codes(function: Any) -> list[CodeType]:
    """The code of the functions inside a cache or another decorator that is not the student's."""
    if type(function) is MethodType:
        function = function.__func__
    if type(function) is FunctionType:
        inner = gc.get_referents(*function.__closure__ or ())
    elif type(function) is _CACHE:
        inner = [function.__wrapped__]
    else:
        return []
    return [each.__code__ for each in inner if type(each) is FunctionType]
