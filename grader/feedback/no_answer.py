"""Plain words for code that gave no answer: it raised an exception, or met a limit."""

import re

from grader.feedback.python2_errors import python2_advice
from grader.feedback.wrong_answer import Words
from grader.findings import FailureKind
from grader.plan.display import clipped
from grader.runner.messages import Halted, Raised

_ADVICE = {
    "IndexError": "An index is past the end. The last item of `items` is `items[len(items) - 1]`.",
    "KeyError": "That key is not in the dictionary. Test with `key in table` before you use it.",
    "ZeroDivisionError": "Something is divided by zero. Deal with that input before you divide.",
    "UnboundLocalError": "A variable is used before it has a value. Give it one on every path.",
    "NameError": "Check the spelling and the capitals, and that it is defined or imported.",
    "AttributeError": "That value has no such method or attribute. Check its type and spelling.",
    "TypeError": "A value has a type that does not fit here. Print the values on that line.",
    "ValueError": "A value has the right type, but cannot be used here. Print it to see why.",
    "AssertionError": "One of your own `assert` statements is false for this input.",
    "ImportError": "That module is not there when your work is graded. Do without it.",
    "EOFError": "Your code asks for input that is not coming. Use the function's parameters.",
    "SystemExit": "`exit()` ends the whole program. Use `return` to leave a function.",
    "PermissionError": "While it is graded, your code can use only the files in its own folder.",
    "FileNotFoundError": "While it is graded, your code can use only the files in its own folder.",
}
_NONE_ADVICE = (
    "A value here is `None`. It may come from a function with no `return`, "
    "or from a method such as `sort` or `append`, which changes a list and returns nothing."
)
_LOOP_ADVICE = "Check that each turn of the loop brings it closer to its end."
_STACK_OVERFLOWS = ("SIGSEGV", "SIGBUS", "3221225725")  # the last is Windows's exit code
_OVERFLOW_ADVICE = (
    "The usual cause is a function that keeps calling itself, after `sys.setrecursionlimit` has "
    "lifted Python's limit. Check that there is a base case, and that every call moves towards it."
)
_PARAMETERS = re.compile(r"(\w+)\(\) (?:takes .* given|missing \d+ required|got an unexpected)")

_HALTS = {
    "steps": Words(
        "did not finish: it was still going round{at} when it was stopped.", _LOOP_ADVICE
    ),
    "time": Words(
        "did not finish in time{at}.",
        "Look for a loop that never ends, a huge range, or a search of a long list inside a loop.",
    ),
    "copying": Words(
        "did not finish: it kept copying a huge list{at}.",
        "`items + [x]` and `items[1:]` copy the whole list, but `items.append(x)` does not. "
        "Check too that the list needs to be so long.",
    ),
    "sleep": Words("spent too long asleep{at}.", "Take out the call of `time.sleep`."),
    "stalled": Words("stood waiting for something that never came."),
    "input": Words("kept asking for input{at} after all of it was used.", _LOOP_ADVICE),
    "output": Words("printed far too much{at}.", "Look for a `print` in a loop that never ends."),
    "memory": Words("ran out of memory{at}.", "Look for a list or string that grows for ever."),
    "recursion": Words(
        "kept calling itself{at}, until the calls were nested too deeply.",
        "Check that there is a base case, and that every call moves towards it. "
        "If both hold, this input needs more calls than Python allows: use a loop.",
    ),
    "size": Words("returned a huge value, too large to compare."),
    "disk": Words("wrote too much to files."),
}


def explain_raised(subject: str, raised: Raised) -> Words:
    kind = raised.types[0]
    message = f"{subject} stopped with `{clipped(f'{kind}: {raised.message}'.rstrip(': '))}`."
    if advice := python2_advice(raised):
        return Words(message, advice)
    if kind == "TypeError" and (call := _PARAMETERS.search(raised.message)):
        if raised.sites:
            return Words(message, f"The call of `{call[1]}` does not match its `def` line.")
        return Words(
            f"{subject} has the wrong number of parameters: {clipped(raised.message)}.",
            "Make its `def` line match the one in the assignment.",
        )
    if "'NoneType'" in raised.message:
        return Words(message, _NONE_ADVICE)
    return Words(message, next(filter(None, map(_ADVICE.get, raised.types)), ""))


def explain_halted(subject: str, halted: Halted, line_name: str) -> tuple[FailureKind, Words]:
    if words := _HALTS.get(halted.reason):
        at = f" at {line_name}" if line_name else ""
        return "limit", Words(f"{subject} {words.message.format(at=at)}", words.advice)
    if halted.reason == "crash":
        overflowed = any(sign in halted.detail for sign in _STACK_OVERFLOWS)
        advice = _OVERFLOW_ADVICE if overflowed else ""
        return "crash", Words(f"{subject} made Python itself stop ({halted.detail}).", advice)
    return "crash", Words(f"{subject} wrote into the grader's own channel, so no answer came.")
