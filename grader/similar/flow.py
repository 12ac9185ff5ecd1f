"""Follows values through variables, to drop what nothing uses and to fold temporaries away."""

from collections import defaultdict
from collections.abc import Sequence

from grader.similar.control_flow import always_jumps, reshaped
from grader.similar.loops import rewrite_loops
from grader.similar.normal_expressions import NONE, Term, substitute
from grader.similar.normal_statements import Step, walk

# For each variable, the steps that may have given it its present value.
Bindings = dict[str, frozenset[Step]]
# For each step, the bindings of the variables that it reads.
Sources = dict[Step, Bindings]

_ESSENTIAL = frozenset({"effect", "return", "raise", "with"})
_LARGEST_FOLDED = 150  # terms in a value; without a bound, `x = x + x` doubles it at each line
_MOST_SOURCES = 32  # of one variable; without a bound, the work grows as the square of the code
_MOST_ROUNDS = 12


def simplified(block: list[Step], parameters: Sequence[str], *, top_level: bool) -> list[Step]:
    """The code in its usual form. At the top level, a variable that is never read stays."""
    block = reshaped(block, "return")
    for _ in range(_MOST_ROUNDS):
        sources = trace(block, parameters)
        live = _live_steps(block, sources, top_level)
        folding = _Folding({step: read for step, read in sources.items() if step in live})
        # Loops come last, since a temporary or a dead line would hide their shape.
        changed = folding.run() or len(live) < len(sources) or rewrite_loops(block)
        if not top_level:
            live -= folding.folded
        block = reshaped(_only(block, live), "return")
        if not changed and list(walk(block)) == list(sources):
            break
    return block


def trace(block: Sequence[Step], parameters: Sequence[str]) -> Sources:
    sources: Sources = {}
    _trace(block, _given(parameters), sources, _bound_in(block))
    return sources


def _given(parameters: Sequence[str]) -> Bindings:
    return dict.fromkeys(parameters, frozenset({Step("function", NONE, frozenset())}))


def _trace(block: Sequence[Step], bindings: Bindings, sources: Sources, scope: Bindings) -> None:
    """Note each step's sources, and leave `bindings` as they are after the block.

    `scope` holds the bindings at the end of the function that the block is in.
    """
    for step in block:
        if step.kind == "while":
            _merge(bindings, _bound_in(step.body))
        sources[step] = {name: bindings[name] for name in step.term.names if name in bindings}
        if step.kind in ("for", "try"):
            _merge(bindings, _bound_in(step.body))
        for name in step.binds:
            bindings[name] = frozenset({step})
        if step.kind == "if":
            _trace_branches(step, bindings, sources, scope)
        elif step.kind == "function":
            # It may be called at any later time, and then sees the variables of that time.
            read = names_read(step.body)
            inner = {name: bindings[name] for name in read & bindings.keys()}
            _merge(inner, {name: scope[name] for name in read & scope.keys()})
            _trace(step.body, inner | _given(step.parameters), sources, _bound_in(step.body))
        elif step.kind == "with":
            _trace(step.body, bindings, sources, scope)
        elif step.kind in ("for", "while", "try", "except"):
            inner = dict(bindings)
            _trace(step.body, inner, sources, scope)
            _trace(step.orelse, bindings, sources, scope)
            _merge(bindings, inner)


def _trace_branches(step: Step, bindings: Bindings, sources: Sources, scope: Bindings) -> None:
    chosen = dict(bindings)
    _trace(step.body, chosen, sources, scope)
    _trace(step.orelse, bindings, sources, scope)
    if not always_jumps(step.body):
        _merge(bindings, chosen)


def _bound_in(block: Sequence[Step]) -> Bindings:
    """The bindings that may be in force when the block is left, at its end or by a jump."""
    bindings: Bindings = {}
    for step in block:
        for name in step.binds:
            bindings[name] = frozenset({step})
        if step.kind != "function" and (step.body or step.orelse):
            _merge(bindings, _bound_in(step.body))
            _merge(bindings, _bound_in(step.orelse))
    return bindings


def _merge(bindings: Bindings, others: Bindings) -> None:
    for name, steps in others.items():
        known = bindings.setdefault(name, steps)
        if known is not steps and len(known) + len(steps) <= _MOST_SOURCES:
            bindings[name] = known | steps


def _live_steps(block: Sequence[Step], sources: Sources, top_level: bool) -> set[Step]:
    """Those that do something visible, and all that these depend on."""
    needs: dict[Step | None, list[Step]] = defaultdict(list)  # None stands for the block itself

    def note(
        steps: Sequence[Step], parent: Step | None, loop: Step | None, scope: Step | None
    ) -> None:
        for step in steps:
            if parent:
                needs[step].append(parent)
            for binders in sources[step].values():
                needs[step] += binders
            if step.kind in _ESSENTIAL or (top_level and not scope and step.kind == "assign"):
                needs[scope].append(step)
            elif step.kind in ("break", "continue"):
                needs[loop].append(step)
            if step.body or step.orelse:
                inner_loop = step if step.kind in ("for", "while") else loop
                inner_scope = step if step.kind == "function" else scope
                note(step.body + step.orelse, step, inner_loop, inner_scope)
            if step.kind == "try":
                needs[step] += step.orelse

    note(block, None, None, None)
    live: set[Step] = set()
    waiting = needs[None]
    while waiting:
        step = waiting.pop()
        if step not in live and step in sources:
            live.add(step)
            waiting += needs[step]
    return live


def _only(block: Sequence[Step], kept: set[Step]) -> list[Step]:
    steps = [step for step in block if step in kept]
    for step in steps:
        if step.body or step.orelse:
            step.body, step.orelse = _only(step.body, kept), _only(step.orelse, kept)
    return steps


class _Folding:
    """Puts a value in place of its variable wherever the variable can have no other."""

    def __init__(self, sources: Sources) -> None:
        self.folded: set[Step] = set()
        self._sources = sources
        self._begun: set[Step] = set()
        self._done: set[Step] = set()
        self._ambiguous: set[Step] = set()  # some reader may get another step's value instead
        for bindings in sources.values():
            for binders in bindings.values():
                if len(binders) > 1:
                    self._ambiguous |= binders

    def run(self) -> bool:
        """Whether anything changed."""
        for step in self._sources:
            self._fold_into(step)
        return bool(self.folded)

    def _fold_into(self, step: Step) -> None:
        if step in self._begun:
            return
        self._begun.add(step)
        values: dict[str, Term] = {}
        for name, binders in sorted(self._sources[step].items()):
            binder = next(iter(binders))
            if binder.kind != "assign" or binder in self._ambiguous:
                continue
            self._fold_into(binder)
            if binder in self._done and binder.term.size <= _LARGEST_FOLDED:
                values[name] = binder.term
                step.lines |= binder.lines
                self.folded.add(binder)
        if values:
            step.term = substitute(step.term, values)
        self._done.add(step)


def names_read(block: Sequence[Step]) -> frozenset[str]:
    return frozenset().union(*[step.term.names for step in walk(block)])
