"""Gives branches and loops one shape for each meaning, and drops those that never run."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from grader.similar import normal_expressions
from grader.similar.expressions import lambda_of
from grader.similar.normal_expressions import NONE, Term, make, negated, truth
from grader.similar.normal_statements import Step

_JUMPS = frozenset({"return", "raise", "break", "continue"})
_EFFECTS = frozenset({"Call", "store", "delete", "Yield", "YieldFrom"})
_PURE_FUNCTIONS = (
    *("abs", "all", "any", "dict", "hash", "id", "isinstance", "len", "list", "max", "min"),
    *("range", "repr", "round", "set", "sorted", "str", "sum", "tuple", "type"),
)
_EMPTY_END = make("keyword", Term("string"))  # as in print(end="")
# Code after an early exit is nested under it. Beyond this many steps, that would go too deep.
_MOST_NESTED = 80


def reshaped(block: Sequence[Step], implied: str = "") -> list[Step]:
    """`implied` is the jump that the end of the block makes anyway: "return" or "continue"."""
    done: list[Step] = []
    waiting = deque(block)
    while waiting:
        step = waiting.popleft()
        replacement = _unwrapped(step)
        if replacement is not None:
            waiting.extendleft(reversed(replacement))
        elif step.kind in _JUMPS:
            is_implied = step.kind == implied and step.term == NONE
            return done if is_implied else [*done, step]
        elif step.kind == "if":
            _move_rest_into_branches(step, waiting)
            done += _branching(step, "" if waiting else implied)
        else:
            done.append(_with_reshaped_body(step))
    return done


def always_jumps(block: Sequence[Step]) -> bool:
    for step in block:
        if step.kind in _JUMPS:
            return True
        if step.kind == "if" and always_jumps(step.body) and always_jumps(step.orelse):
            return True
    return False


def _unwrapped(step: Step) -> list[Step] | None:
    """What stands for a step that does nothing of its own; None for any other step."""
    term = step.term
    match step.kind:
        case "if" if truth(term) is not None:
            return step.body if truth(term) else step.orelse
        case "for" | "while" if truth(term) is False:
            return []
        case "for" if _is_one_pass(term) and not any(map(_has_loop_jump, step.body)):
            item = term.parts[0] if term.kind != "Call" else normal_expressions.integer(0)
            return [Step("assign", item, step.lines, (name,)) for name in step.binds] + step.body
        case "try" if not step.body or all(map(_only_raises_again, step.orelse)):
            return step.body
        case "assign" if term.kind == "name" and step.binds == (term.text,):
            return []
        case "effect" if not _has_effect(term):
            return []
        case "return" if term.kind == "IfExp":
            test, chosen, otherwise = term.parts
            branches = [replace(step, term=chosen)], [replace(step, term=otherwise)]
            return [Step("if", test, step.lines, (), *branches)]
    return None


def _is_one_pass(source: Term) -> bool:
    if normal_expressions.is_call(source, "range"):
        return source.parts[1:] == (normal_expressions.integer(1),)
    return source.kind in ("List", "Tuple") and len(source.parts) == 1


def _has_loop_jump(step: Step) -> bool:
    if step.kind in ("for", "while"):
        return False
    return step.kind in ("break", "continue") or any(map(_has_loop_jump, step.body + step.orelse))


def _only_raises_again(handler: Step) -> bool:
    if len(handler.body) != 1 or handler.body[0].kind != "raise":
        return False
    return handler.body[0].term in (NONE, *map(normal_expressions.name, handler.binds))


def _has_effect(term: Term) -> bool:
    if term.kind == "assert":
        return not truth(term.parts[0])
    if term.kind in _EFFECTS and not _is_idle_call(term):
        return True
    return any(map(_has_effect, term.parts))


def _is_idle_call(term: Term) -> bool:
    """Whether it is a call that does nothing besides what its parts do."""
    if normal_expressions.is_call(term, "print"):
        return term.parts[1:] == (_EMPTY_END,)
    is_of_lambda = term.kind == "Call" and term.parts[0].kind == "Lambda"
    return is_of_lambda or normal_expressions.is_call(term, *_PURE_FUNCTIONS)


def _move_rest_into_branches(step: Step, rest: deque[Step]) -> None:
    """So that an early exit, and one `return` at the end, look like a plain `if` and `else`."""
    if not rest or len(rest) > _MOST_NESTED:
        return
    open_branches = [branch for branch in (step.body, step.orelse) if not always_jumps(branch)]
    if len(open_branches) == 1:
        open_branches[0] += rest
    elif rest[0].kind == "return":
        for branch in open_branches:
            branch.append(replace(rest[0]))
    elif open_branches:
        return
    rest.clear()


def _branching(step: Step, implied: str) -> list[Step]:
    step.body, step.orelse = reshaped(step.body, implied), reshaped(step.orelse, implied)
    if _are_same(step.body, step.orelse):
        return step.body
    condition, guarded = only_branch(step)
    if len(guarded) == 1 and guarded[0].kind == "if":
        inner_condition, inner = only_branch(guarded[0])
        if inner:
            both = make("And", condition, inner_condition)
            step = Step("if", both, step.lines | guarded[0].lines, (), inner)
    if step.term.kind == "Not":
        step.term, step.body, step.orelse = negated(step.term), step.orelse, step.body
    return [_as_expression(step) or step]


def only_branch(step: Step) -> tuple[Term, list[Step]]:
    """The condition and steps of an `if` with one branch. No steps if it has two."""
    if not step.body:
        return negated(step.term), step.orelse
    return step.term, [] if step.orelse else step.body


def _are_same(first: Sequence[Step], second: Sequence[Step]) -> bool:
    return len(first) == len(second) and all(
        (one.kind, one.term, one.binds) == (other.kind, other.term, other.binds)
        and _are_same(one.body, other.body)
        and _are_same(one.orelse, other.orelse)
        for one, other in zip(first, second, strict=True)
    )


def _as_expression(step: Step) -> Step | None:
    """One step for branches that assign to the same name, or that return True and False."""
    if len(step.body) != 1 or len(step.orelse) != 1:
        return None
    one, other = step.body[0], step.orelse[0]
    if (one.kind, one.binds) != (other.kind, other.binds) or one.kind not in ("assign", "return"):
        return None
    value = make("IfExp", step.term, one.term, other.term)
    if one.kind == "return" and value.kind == "IfExp":
        return None
    return Step(one.kind, value, step.lines | one.lines | other.lines, one.binds)


def _with_reshaped_body(step: Step) -> Step:
    match step.kind:
        case "for" | "while":
            step.body = reshaped(step.body, "continue")
        case "function":
            step.body = reshaped(step.body, "return")
            if len(step.body) == 1 and step.body[0].kind == "return":
                value = lambda_of(step.parameters, step.body[0].term)
                return Step("assign", value, step.lines | step.body[0].lines, step.binds)
        case "with" | "try" | "except":
            step.body, step.orelse = reshaped(step.body), reshaped(step.orelse)
    return step
