"""The student's own lines through which an error or a limit went."""

from grader.findings import Frame
from grader.runner.messages import Effect
from grader.runner.program import Program


def frames_of(program: Program, effect: Effect) -> tuple[Frame, ...]:
    """Outermost first. A worker may lie, so only lines that exist are kept."""
    sites = effect.halted.sites if effect.halted else []
    if not sites and effect.raised:
        sites = effect.raised.sites
    frames = []
    for path, line, name in sites:
        if program.has_line(path, line):
            function = name if name.isidentifier() else program.outlines[path].function_at(line)
            frames.append(Frame(path, line, function))
    return tuple(frames)
