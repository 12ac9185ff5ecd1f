"""Phrases that messages about specs share."""

from collections.abc import Iterable

_LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    """An author's text, on one line and safe for a terminal."""
    line = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return f"`{line}`" if len(line) <= _LONGEST_QUOTE else f"`{line[:_LONGEST_QUOTE]}...`"


def listed(names: Iterable[str], conjunction: str = "or") -> str:
    *others, last = map(quoted, names)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def nearest(word: str, known: Iterable[str], likeness: float = 0.7) -> str | None:
    """What `word` is probably a misspelling of."""
    import difflib  # only a faulty spec pays for it

    spellings = {name.casefold(): name for name in known}
    typed = word.casefold()
    close = difflib.get_close_matches(typed, spellings, n=1, cutoff=likeness)
    # Two swapped letters weigh too much in a short word for difflib.
    close += [name for name in spellings if sorted(name) == sorted(typed)]
    return spellings[close[0]] if close else None


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    meant = nearest(word, known)
    return f"Did you mean {quoted(meant)}?" if meant else otherwise
