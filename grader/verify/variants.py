"""Each known right or wrong solution must get the verdict that it declares."""

from collections.abc import Iterator

from grader.spec.variants import Variant
from grader.spec.wording import listed
from grader.verify.baseline import account
from grader.verify.context import VerifyContext, has_costly_violation
from grader.verify.model import Finding


def check_variant(context: VerifyContext, variant: Variant) -> Iterator[Finding]:
    owner = next((id for id, (each, _) in context.parts.items() if variant.file in each.files), "")
    if owner and not context.has_reference(owner):
        message = f"A variant is laid over the reference, and `{variant.file}` has none. Add it."
        yield Finding("variants", variant.name, "failed", message, place=variant.place)
        return
    if not owner and variant.file in context.plan.materials.provided:
        yield Finding("variants", variant.name, place=variant.place)  # only students' tests meet it
        return
    file = context.file_of(context.parts[owner][0]) if owner else variant.file
    outline = context.sources({file: variant.text}).outline(file)
    text = variant.laid_over(context.text(file), context.plan.assignment)
    if outline.python == 2:  # which cannot share a file with Python 3
        text = variant.text
    # Students' own tests never run on their own solution, so they are no part of its verdict.
    affected = [
        id
        for id, (problem, part) in context.parts.items()
        if file in context.reference.program(problem).outlines and part.tested_file != file
    ]
    found = context.verdicts({file: text}, affected)
    fails = {part.id for part in found if not part.correct}
    breaks = {part.id for part in found if has_costly_violation(part)}

    if variant.right or variant.fails or variant.breaks:
        surprises = [
            *_surprises("fail", variant.fails, fails),
            *_surprises("break a rule of", variant.breaks, breaks),
        ]
    elif fails or breaks or _is_for_own_tests(context, variant):
        surprises = []
    else:
        surprises = ["It should fail, but passes every test."]
    if not surprises:
        yield Finding("variants", variant.name, place=variant.place)
        return
    unforeseen = (fails - variant.fails) | (breaks - variant.breaks)
    detail = [f"Line {fault.line} does not compile: {fault.message}." for fault in outline.faults]
    detail += [account(part, {file: text}) for part in found if part.id in unforeseen]
    detail.append(
        "If the variant is as it should be, correct the spec."
        if unforeseen
        else "Add a test or a rule that catches its mistake."
    )
    message = " ".join(surprises)
    yield Finding("variants", variant.name, "failed", message, "\n".join(detail), variant.place)


def _is_for_own_tests(context: VerifyContext, variant: Variant) -> bool:
    """Then the reference's own test file must catch it, to earn its points."""
    parts = context.plan.assignment.parts
    return bool(variant.bug) and any(part.tested_file == variant.file for part in parts)


def _surprises(verb: str, declared: frozenset[str], found: set[str]) -> Iterator[str]:
    if missed := sorted(declared - found):
        yield f"It should {verb} {listed(missed, 'and')}, but does not."
    if extra := sorted(found - declared):
        yield f"It should not {verb} {listed(extra)}, but does."
