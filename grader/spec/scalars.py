"""The plain values of the spec language: numbers, costs, choices, names and patterns."""

import keyword
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from grader.spec.shapes import Scalar, Schema
from grader.spec.times import zone_name
from grader.spec.wording import listed, quoted, suggestion

_DECIMAL = r"(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
_NUMBER = rf"{_DECIMAL}|[0-9]+/[1-9][0-9]*"
_PERCENT = rf"({_DECIMAL}) ?%"
_COST = rf"note|{_PERCENT}"
_LATE = rf"flag|reject|{_PERCENT} per day"
_AMOUNT_OF_TIME = r"([0-9]{1,4}) ?(minutes?|mins?|m|hours?|h|days?|d)"
_PERIOD = rf"{_AMOUNT_OF_TIME}(?: {_AMOUNT_OF_TIME})?"
_MINUTES_IN = {"m": 1, "h": 60, "d": 24 * 60}
_LARGEST = 10**12
_LONGEST_NAME = 100
_WINDOWS_DEVICE = r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?"
_TRUTHS = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False}

# Editors read `12` and `true` as a number and a boolean, where the loader reads text.
ANY_TEXT: Schema = {"type": ["string", "number", "boolean"]}


def choice(*words: str, **meanings: object) -> Scalar:
    """One of `words`, as written, or of `meanings`, as what it means. Any letter case will do."""
    return _choice({**{word: word for word in words}, **meanings})


def _choice(options: Mapping[str, object]) -> Scalar:
    meanings = {word.lower(): meaning for word, meaning in options.items()}

    def convert(text: str) -> object:
        if text.lower() not in meanings:
            advice = suggestion(text.lower(), options, f"Write {listed(options)}.")
            raise ValueError(f"{quoted(text)} is not one of the choices. {advice}")
        return meanings[text.lower()]

    as_editors_read = [int(word) for word in options if word.isdigit()]
    as_editors_read += [_TRUTHS[word] for word in options if word in _TRUTHS]
    return Scalar(listed(options), convert, _one_of(options, as_editors_read))


def _one_of(words: Collection[str], others: Iterable[object]) -> Schema:
    """An editor offers the `enum`, and accepts other letter cases by the pattern."""
    pattern = _in_any_case("|".join(words))
    return {"anyOf": [{"enum": [*words, *others]}, _matching(pattern)]}


def _in_any_case(pattern: str) -> str:
    """JSON Schema's patterns take no flags, so each letter of a word becomes a class: `[nN]`."""
    # A class that is there already is left as it is.
    letter_or_class = r"([a-z])|\[[^]]*\]"
    return re.sub(
        letter_or_class, lambda at: f"[{at[1]}{at[1].upper()}]" if at[1] else at[0], pattern
    )


def _matching(pattern: str, *types: str, **bounds: int) -> Schema:
    return {"type": ["string", *types], "pattern": f"^(?:{pattern})$", **bounds}


def _truth(text: str) -> bool:
    if text.lower() not in _TRUTHS:
        raise ValueError(f"{quoted(text)} is neither `true` nor `false`. Write one of those.")
    return _TRUTHS[text.lower()]


def _number(text: str) -> Fraction:
    if re.fullmatch(f"-(?:{_NUMBER})", text):
        raise ValueError(f"{quoted(text)} is negative. Write 0 or more.")
    if len(text) > _LONGEST_NAME or not re.fullmatch(_NUMBER, text):
        raise ValueError(f"{quoted(text)} is not a number. Write one like `3`, `2.5` or `1/3`.")
    number = Fraction(text.replace("_", ""))
    if number > _LARGEST:
        raise ValueError(f"{quoted(text)} is too large. Write at most 1e12.")
    return number


def _positive(text: str) -> float:
    if not (number := _number(text)):
        raise ValueError("0 would allow nothing. Write a larger number.")
    return float(number)


def _count(text: str) -> int:
    if not (number := _positive(text)).is_integer():
        raise ValueError(f"{quoted(text)} is not a whole number. Round it.")
    return int(number)


def _cost(text: str) -> Fraction:
    if not (found := re.fullmatch(_COST, text.lower())):
        raise ValueError(f"{quoted(text)} is not a cost. Write `note`, or a percentage like `25%`.")
    share = _number(found[1] or "0") / 100
    if share > 1:
        raise ValueError(f"{quoted(text)} is more than everything. Write at most `100%`.")
    return share


def _cost_or_false(text: str) -> Fraction | bool:
    return False if text.lower() == "false" else _cost(text)


def _late(text: str) -> tuple[str, Fraction]:
    if not (found := re.fullmatch(_LATE, text.lower())):
        advice = suggestion(
            text.lower(), ("flag", "reject"), "Write `flag`, `reject` or `10% per day`."
        )
        raise ValueError(f"{quoted(text)} is not a late policy. {advice}")
    return ("penalty", _cost(f"{found[1]}%")) if found[1] else (text.lower(), Fraction(0))


def _minutes(text: str) -> int:
    if not re.fullmatch(_PERIOD, text.lower()):
        raise ValueError(
            f"{quoted(text)} is not a length of time. "
            "Write one like `15 minutes`, `2 hours` or `1 day`."
        )
    amounts = re.findall(_AMOUNT_OF_TIME, text.lower())
    return sum(int(count) * _MINUTES_IN[unit[0]] for count, unit in amounts)


def _name(text: str) -> str:
    if not text.isidentifier() or keyword.iskeyword(text):
        advice = "Write several as `[a, b]`." if "," in text else "Write the name alone."
        raise ValueError(f"{quoted(text)} is not a Python name. {advice}")
    return text


def _dotted_name(text: str) -> str:
    return ".".join(map(_name, text.split(".")))


def _exception(text: str) -> str:
    """Without its module, since exceptions are matched by their class's name."""
    return _dotted_name(text).rpartition(".")[2]


def _part_id(text: str) -> str:
    if len(text) > _LONGEST_NAME or not re.fullmatch(r"\w[\w.-]*", text):
        raise ValueError(
            f"{quoted(text)} cannot be an id, which goes into commands and spreadsheets. "
            "Use letters, digits, `_`, `.` and `-`, and put other words in `title`."
        )
    return text


def _file_name(text: str) -> str:
    if (
        len(text) > _LONGEST_NAME
        or not text.isprintable()
        or re.search(r'[/\\:*?"<>|]|^[-.]|\.$', text)
        or re.fullmatch(_WINDOWS_DEVICE, text)
    ):
        raise ValueError(
            f"{quoted(text)} is not a file name that is safe on every system. "
            "Write a plain name with no folder, like `shapes.py`."
        )
    return unicodedata.normalize("NFC", text)


def _zip_name(text: str) -> str:
    if not text.lower().endswith(".zip"):
        raise ValueError(f"{quoted(text)} is not the name of a zip. End it with `.zip`.")
    return _file_name(text)


def _compiled(text: str) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{quoted(text)} is not a regular expression: {error}.") from None


def _pattern_with_group(text: str) -> str:
    if not _compiled(text).groups:
        raise ValueError(f"{quoted(text)} has no group. Put ( ) around the field's value.")
    return text


_NUMERIC = _matching(_NUMBER, "number", minimum=0)

TEXT = Scalar("text", str.strip, ANY_TEXT)
TRUTH = Scalar("`true` or `false`", _truth, _one_of(_TRUTHS, [True, False]))
NUMBER = Scalar("a number", _number, _NUMERIC)
MARGIN = Scalar("a number", lambda text: float(_number(text)), _NUMERIC)
POSITIVE = Scalar("a number", _positive, _matching(_NUMBER, "number", exclusiveMinimum=0))
COUNT = Scalar("a whole number", _count, _matching(_NUMBER, "integer", minimum=1))
COST = Scalar("`note` or a percentage", _cost, _matching(_in_any_case(_COST)))
COST_OR_FALSE = Scalar(
    "`note`, a percentage or `false`",
    _cost_or_false,
    {"anyOf": [_matching(_in_any_case(f"false|{_COST}")), {"const": False}]},
)
LATE = Scalar("`flag`, `reject` or `10% per day`", _late, _matching(_in_any_case(_LATE)))
MINUTES = Scalar("a length of time", _minutes, _matching(_in_any_case(_PERIOD)))
ZONE = Scalar("a time zone", zone_name, {"type": "string"})
VERSION = _choice({"3": 3, "2": 2})
NAME = Scalar("a Python name", _name, {"type": "string"})
DOTTED_NAME = Scalar("a Python name", _dotted_name, {"type": "string"})
EXCEPTION = Scalar("an exception's name", _exception, {"type": "string"})
PART_ID = Scalar("a part's id", _part_id, {"type": "string"})
FILE_NAME = Scalar("a file name", _file_name, {"type": "string"})
ZIP_NAME = Scalar("a file name", _zip_name, _matching(r".*\.[zZ][iI][pP]"))
PATTERN = Scalar("a regular expression", lambda text: _compiled(text).pattern, ANY_TEXT)
PATTERN_WITH_GROUP = Scalar("a regular expression", _pattern_with_group, {"type": "string"})
