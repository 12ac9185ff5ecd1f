"""Gives one shape to the ways through a sequence: `while`, indices, items and comprehensions."""

from collections.abc import Sequence

from grader.similar import normal_expressions
from grader.similar.control_flow import only_branch
from grader.similar.expressions import comprehension_of
from grader.similar.normal_expressions import ONE, TRUE, Term, is_call, make
from grader.similar.normal_statements import Step, walk


def rewrite_loops(block: Sequence[Step]) -> bool:
    """Take each loop one step nearer to a comprehension. Says whether any changed."""
    loops = [step for step in walk(block) if step.kind in ("for", "while")]
    counted = [_count_with_for(loop) for loop in loops if loop.kind == "while"]
    if any(counted):
        return True
    by_item = [_take_items(loop) for loop in loops if loop.kind == "for"]
    collected = [_collect(loop) for loop in loops if loop.kind == "for"]
    return any(by_item) or any(collected)


def _count_with_for(loop: Step) -> bool:
    """`while i < n: ...; i += 1` becomes `for i in range(i, n): ...`."""
    test = loop.term
    if test.kind == "Lt":
        counter, end = test.parts
    elif test.kind == "Not" and test.parts[0].kind == "Lt":
        last, counter = test.parts[0].parts
        end = make("Add", last, ONE)
    else:
        return False
    if counter.kind != "name":
        return False
    changes = [step for step in walk(loop.body) if counter.text in step.binds]
    increments = (make("Add", counter, ONE), make("Add", ONE, counter))
    if len(changes) != 1 or changes[0].term not in increments:
        return False
    changes[0].term = counter  # which does nothing, and will be dropped
    loop.kind, loop.binds = "for", (counter.text,)
    loop.term = make("Call", normal_expressions.name("range"), counter, end)
    loop.lines |= changes[0].lines
    return True


def _take_items(loop: Step) -> bool:
    """`for i in range(len(x))` becomes `for i in x`, if `i` is only used in `x[i]`."""
    source = loop.term
    if is_call(source, "list", "tuple") and len(source.parts) == 2:
        loop.term = source.parts[1]
        return True
    is_range = is_call(source, "range") and len(source.parts) == 2
    if not is_range or not is_call(source.parts[1], "len"):
        return False
    sequence, index = source.parts[1].parts[-1], normal_expressions.name(loop.binds[0])
    item = make("Subscript", sequence, index)
    steps = list(walk(loop.body))
    if any(index.text in _replaced(step.term, item, TRUE).names for step in steps):
        return False
    loop.term = sequence
    for step in steps:
        step.term = _replaced(step.term, item, index)
    return True


def _replaced(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    if not term.parts or not old.names <= term.names:
        return term
    return make(term.kind, *[_replaced(part, old, new) for part in term.parts], text=term.text)


def _collect(loop: Step) -> bool:
    """A loop that does nothing but add items to a list becomes a comprehension."""
    condition, body, lines = TRUE, loop.body, loop.lines
    if len(body) == 1 and body[0].kind == "if":
        lines |= body[0].lines
        condition, body = only_branch(body[0])
    if len(body) != 1 or body[0].kind != "assign" or body[0].term.kind != "Add":
        return False
    growing = normal_expressions.name(body[0].binds[0])
    added = [part for part in body[0].term.parts if part != growing]
    if len(added) != 1 or added[0].kind != "List" or len(added[0].parts) != 1:
        return False
    if growing.text in condition.names | added[0].names:
        return False
    items = comprehension_of(
        added[0].parts[0], normal_expressions.name(loop.binds[0]), loop.term, condition
    )
    loop.kind, loop.term = "assign", make("Add", growing, items)
    loop.lines, loop.binds, loop.body = lines | body[0].lines, body[0].binds, []
    return True
