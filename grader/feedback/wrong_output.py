"""Plain words for text that does not match, however it is matched."""

from grader.feedback.wrong_answer import Words, wrong_text
from grader.plan.display import clipped
from grader.plan.text_matching import Matching, TextDifference

_FREE = {
    "word": "Capitals and spacing do not count here, but spelling and punctuation do.",
    "number": "Only the numbers count here, in their order. Print no others.",
    "line": "The lines may come in any order.",
}


def wrong_output(
    subject: str, file: str, expected: str, actual: str, matching: Matching, found: TextDifference
) -> Words:
    """`file` names the file that the text was written to, if it was not printed."""
    verb, where = ("wrote", f" to `{file}`") if file else ("printed", "")
    did = f"{subject} {verb}"
    if not actual.strip() and expected.strip():
        return Words(f"{did} nothing{where}.")
    if not expected.strip() and actual.strip():
        return Words(f"{did} something{where} where nothing is expected.")
    if slight := _slight_difference(expected, actual) if matching.match == "exact" else "":
        return Words(
            f"{did} text{where} that differs only in {slight}.",
            "The text must match exactly. Look at the marked place.",
        )
    if found.unit == "text":
        return _wrong_text(subject, verb, where, expected, actual, found)
    wanted, given = _quoted(found.wanted), _quoted(found.found)
    if found.unit == "value":
        return Words(f"What {_within(subject)} {verb}{where} must hold {wanted}, and does not.")
    if not found.found:
        lacked = {"pattern": f"anything like {wanted}", "line": f"the line {wanted}"}
        what = lacked.get(found.unit) or f"{found.unit} {found.ordinal}, which should be {wanted}"
        message = f"What {_within(subject)} {verb}{where} lacks {what}."
    elif not found.wanted:
        message = f"{did} too much{where}: {given} is not expected."
    else:
        counted = f" as {found.unit} {found.ordinal}" if found.ordinal else ""
        message = f"{did} {given}{counted}{where}, where {wanted} is expected."
    advice = _FREE.get(found.unit, "")
    if found.unit == "number" and matching.tolerance:
        advice += f" Each may be off by {matching.tolerance:g}."
    return Words(message, advice)


def _wrong_text(
    subject: str, verb: str, where: str, expected: str, actual: str, found: TextDifference
) -> Words:
    if actual.startswith(expected):
        return Words(f"{subject} {verb} the right text{where}, and then more.")
    if expected.startswith(actual):
        return Words(f"{subject} {verb} only the beginning of the right text{where}.")
    words = wrong_text(subject, verb, expected, actual)
    if words.advice:
        return words
    line = actual.count("\n", 0, found.start) + 1
    place = f" The first difference is in line {line} of it." if line > 1 else ""
    return Words(f"{subject} {verb} the wrong text{where}.{place}")


def _slight_difference(expected: str, actual: str) -> str:
    one, other = "".join(expected.split()), "".join(actual.split())
    if one == other:
        return "spaces or line breaks"
    if expected.casefold() == actual.casefold():
        return "capitals"
    return "spacing and capitals" if one.casefold() == other.casefold() else ""


def _quoted(text: str) -> str:
    return f"`{clipped(text.strip(), 80)}`" if text.strip() else "an empty line"


def _within(subject: str) -> str:
    """As it is spelt inside a sentence."""
    return subject[0].lower() + subject[1:]
