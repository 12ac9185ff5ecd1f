"""ruff's findings in a beginner's words."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from grader.findings import Failure, Frame
from grader.source.model import SyntaxFault

UNREADABLE = "Python cannot read this line, so the style of the code around it cannot be checked."

_LONGEST_NAME, _LONGEST_MESSAGE = 60, 300
_FOUR_SPACES = "Indent by four spaces for each level."
_COMMENT_IN_LINE = "Indent this comment as far as the code that it is about."
_HASH = "Begin a comment with one `#` and one space."
_AROUND_OPERATOR = "Put one space on each side of `{marked}`."
_ONE_SPACE = "Use a single space here."
_NO_TAB = "Use a space here, not a tab."
_PARAMETER_HINT = "Give the parameter `{name}` a type hint, as in `{name}: int`."
_RESULT_HINT = "Say what `{name}` returns, with a hint such as `-> int` before the colon."
_DOCSTRING = "Give `{name}` a docstring: a first line in triple quotes that says what it {does}."
_LOWER_CASE = "Write the {what} `{name}` in lower case, with `_` between words: `{lower}`."
_CONFUSING = "The name `{name}` is easily taken for a digit. Choose one that says what it is."

# `{marked}` is what ruff points at, `{name}` the name in it, and `{0}` a number in ruff's message.
_WORDS = {
    "E101": "This line is indented with both tabs and spaces. Use only spaces.",
    **dict.fromkeys(("E111", "E117"), _FOUR_SPACES),
    **dict.fromkeys(("E114", "E115", "E116"), _COMMENT_IN_LINE),
    "E201": "Remove the space after the opening bracket.",
    "E202": "Remove the space before the closing bracket.",
    "E203": "Remove the space before the comma, colon or semicolon.",
    "E211": "Remove the space between the name and its opening bracket.",
    **dict.fromkeys(("E221", "E222"), "Use a single space on each side of an operator."),
    **dict.fromkeys(("E241", "E271", "E272"), _ONE_SPACE),
    **dict.fromkeys(("E223", "E224", "E242", "E273", "E274"), _NO_TAB),
    **dict.fromkeys(("E225", "E226", "E227", "E228"), _AROUND_OPERATOR),
    "E231": "Put a space after `{marked}`.",
    "E251": "Put no spaces around the `=` of an argument or a default, as in `size=3`.",
    "E252": "After a type hint, put spaces around the `=`, as in `size: int = 3`.",
    "E261": "Put two spaces between the code and its `#` comment.",
    **dict.fromkeys(("E262", "E265", "E266"), _HASH),
    "E275": "Put a space after `{marked}`.",
    "E301": "Leave one blank line above this method.",
    "E302": "Leave two blank lines above this function or class.",
    "E303": "There are too many blank lines above this line.",
    "E304": "Remove the blank line between the decorator and its function.",
    "E305": "Leave two blank lines between this line and the function or class above it.",
    "E306": "Leave one blank line above this inner function.",
    "E401": "Import each module on a line of its own.",
    "E402": "Move this import to the top of the file.",
    "E501": "This line has {0} characters. Shorten it to {1}, or split it.",
    "E502": "Remove the backslash: inside brackets, a line goes on by itself.",
    "E701": "Move what follows the colon to a line of its own.",
    "E702": "Put each statement on a line of its own, with no `;`.",
    "E703": "Remove the `;`. Python needs none at the end of a line.",
    "E711": "Compare with `None` by `is None` or `is not None`.",
    "E712": "Do not compare with `True` or `False`. Write `if done:` or `if not done:`.",
    "E713": "Write `a not in b`, in place of `not a in b`.",
    "E714": "Write `a is not b`, in place of `not a is b`.",
    "E721": "Check a type with `isinstance(value, int)`, and not with `==`.",
    "E722": "Say which error you expect, as in `except ValueError:`.",
    "E731": "Use `def` to give a function a name, and not `= lambda`.",
    **dict.fromkeys(("E741", "E742", "E743"), _CONFUSING),
    "W191": "Indent with four spaces, and not with a tab.",
    "W291": "Remove the spaces at the end of this line.",
    "W292": "Press Enter after the last line of the file.",
    "W293": "This blank line has spaces on it. Remove them.",
    "W391": "Remove the blank lines at the end of the file.",
    "W605": "`{marked}` means nothing in a string. Double the backslash, or put `r` before it.",
    "D100": "Begin the file with a docstring: a line in triple quotes that says what it is for.",
    **dict.fromkeys(("D101", "D106"), _DOCSTRING.replace("{does}", "stands for")),
    **dict.fromkeys(("D102", "D103", "D105", "D107"), _DOCSTRING.replace("{does}", "does")),
    "D419": "This docstring is empty. Say in it what the code does.",
    **dict.fromkeys(("ANN001", "ANN002", "ANN003"), _PARAMETER_HINT),
    **dict.fromkeys(("ANN201", "ANN202", "ANN204", "ANN205", "ANN206"), _RESULT_HINT),
    "PLR0915": "`{name}` has {0} statements, and may have {1}. Move some into a helper function.",
    "C901": "`{name}` has too many branches and loops. Move some into a helper function.",
    "N801": "Begin each word of the class name `{name}` with a capital, as in `BankAccount`.",
    "N802": _LOWER_CASE.replace("{what}", "function name"),
    "N803": _LOWER_CASE.replace("{what}", "parameter"),
    "N804": "Call the first parameter of a class method `cls`.",
    "N805": "Call the first parameter of a method `self`.",
    **dict.fromkeys(("N806", "N815", "N816"), _LOWER_CASE.replace("{what}", "variable")),
    "N807": "Names like `{name}` are for Python's own use. Leave out the underscores.",
    "F401": "`{marked}` is imported but never used. Remove it.",
    "F841": "`{name}` is given a value that is never used.",
}


def explained(code: str, marked: str, message: str) -> str:
    """`message` is ruff's own, which serves for a rule that only some course has chosen."""
    numbers = re.findall(r"\d+", message)
    template = _WORDS.get(code)
    if template is None or ("{1}" in template and len(numbers) < 2):
        return f"{message[:_LONGEST_MESSAGE].rstrip('.')} ({code})."
    marked = marked.replace("`", "'").strip()[:_LONGEST_NAME]
    name = re.split(r"[:=(]", marked)[0].strip()
    lower = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
    return template.format(*numbers, marked=marked, name=name, lower=lower)


def summary(functions: Sequence[str], count: int, each: Fraction, most: Fraction) -> str:
    subject = f"The code of `{functions[0]}`" if len(functions) == 1 else "Your code"
    found = f"{subject} has {count:,} {'fault' if count == 1 else 'faults'} of style."
    if count == 1 or not (each and most):
        return found
    return f"{found} Each costs {float(each * 100):g}%, up to {float(most * 100):g}%."


def too_long(path: str, limit: int) -> str:
    return f"`{path}` has over {limit:,} characters, too many to check its style. Shorten it."


def nothing_to_check(
    path: str, faults: Sequence[SyntaxFault], line_name: Callable[[int], str]
) -> Failure:
    if faults:
        message = f"Python cannot read {line_name(faults[0].line)}: {faults[0].sentence}"
        advice = "The style of your code is checked once Python can read it."
        return Failure("syntax", message, advice, traceback=(Frame(path, faults[0].line, ""),))
    message = f"`{path}` has no code of your own yet, so there is no style to mark."
    return Failure("not started", message, "Write the other parts first.")
