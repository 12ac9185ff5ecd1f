"""Finds the written answer to a manual part. Whether it is any good is for a person to say."""

import re

from grader.findings import Answer
from grader.judge.cell_answers import answer_after
from grader.source.model import Definition, Outline
from grader.spec.model import AssignmentSpec, Materials, Part

Source = tuple[str, Outline]  # a file's text and outline

_NOTHING: Source = ("", Outline(3))


def find_answer(part: Part, source: Source, starter: Source | None) -> Answer:
    assert part.manual is not None
    text, outline = source
    starter = starter or _NOTHING
    if part.manual.answer == "file":
        written = _own_lines(text, starter[0], part.manual.placeholder)
        return Answer(text.strip() if written else "")
    if part.manual.answer == "cell":
        line, prose = answer_after(part.manual.after, text, starter[0])
        written = _own_lines(prose, "", part.manual.placeholder)
        return Answer(prose if written else "", line=line)
    if part.manual.answer == "additions":
        return _additions(source, starter)
    name = part.functions[0]
    found, given = outline.find(name), starter[1].find(name)
    if found is None:
        return Answer("")
    code = _code(text, found)
    if part.manual.answer == "function":
        untouched = given is not None and _code(starter[0], given).split() == code.split()
        answered = not untouched and (found.started or found.inner_comment)
        return Answer(code if answered else "", line=found.line)
    # A comment in the wrong place still goes to a person, who can see where it stood.
    known = f"{given.comment}\n{given.inner_comment}" if given else ""
    comments = (found.comment, found.inner_comment)
    own = (_own_lines(comment, known, part.manual.placeholder) for comment in comments)
    return Answer(next(filter(None, own), ""), code, found.line)


def model_answer(assignment: AssignmentSpec, part: Part, materials: Materials) -> str:
    """What stands in the same place in the reference."""
    problem = next(problem for problem in assignment.problems if part in problem.parts)
    reference = _trusted_source(problem.files, materials.reference) or _NOTHING
    return find_answer(part, reference, _trusted_source(problem.files, materials.starter)).text


def _trusted_source(names: tuple[str, ...], files: dict[str, bytes]) -> Source | None:
    # The author's own files, so they are parsed here and not in a process with limits.
    from grader.source.notebook import source_of
    from grader.source.outline import outline
    from grader.source.parse import parse

    for name in names:
        if name in files:
            text = source_of(name, files[name])
            return text, outline(text, parse(text, 3), 3)
    return None


def _own_lines(text: str, starter: str, placeholder: str) -> str:
    given = {tuple(line.split()) for line in starter.split("\n")}
    return "\n".join(
        line.strip()
        for line in text.split("\n")
        if line.strip()
        and tuple(line.split()) not in given
        # Long lines are no placeholders, and would be slow to match.
        and not (placeholder and len(line) < 200 and re.fullmatch(placeholder, line.strip(), re.I))
    )


def _additions(source: Source, starter: Source) -> Answer:
    added = [
        found
        for found in source[1].definitions
        if not found.owner and starter[1].find(found.name) is None
    ]
    text = "\n\n".join(_code(source[0], found) for found in added)
    return Answer(text, line=added[0].line if added else 0)


def _code(text: str, definition: Definition) -> str:
    return "\n".join(text.split("\n")[definition.line - 1 : definition.end_line])
