"""A run's arguments and files, from the values that the author's expressions gave."""

from typing import Any, NamedTuple

from grader.values.codec import decode


class ScriptInputs(NamedTuple):
    arguments: list[str]
    files: dict[str, bytes]


def script_inputs(given: str) -> ScriptInputs:
    """Raises ValueError, with words for the author, if they are of no use."""
    values = decode(given) if given else {}
    return ScriptInputs(_arguments(values.get("args", [])), _files(values.get("files", {})))


def is_inside_folder(name: object) -> bool:
    if not isinstance(name, str) or set(name) & set("\\:\0"):
        return False
    return all(step not in ("", ".", "..") for step in name.split("/"))


def _arguments(value: Any) -> list[str]:
    if isinstance(value, str):
        import shlex

        try:
            return shlex.split(value)
        except ValueError:
            raise ValueError("`args` leaves a quotation mark open") from None
    if isinstance(value, list | tuple) and all(type(item) in (str, int, float) for item in value):
        return [str(item) for item in value]
    raise ValueError("`args` must give a list of strings, such as `['in.csv', '-n']`")


def _files(value: Any) -> dict[str, bytes]:
    if not isinstance(value, dict):
        raise ValueError("`files` must give a dictionary, such as `{'in.csv': text}`")
    files = {}
    for name, content in value.items():
        if not is_inside_folder(name):
            raise ValueError(f"in `files`, {name!r} is not a name inside the program's folder")
        if isinstance(content, list | tuple) and all(type(line) is str for line in content):
            content = "".join(f"{line}\n" for line in content)
        if not isinstance(content, str | bytes):
            raise ValueError(f"in `files`, {name!r} must be a string, a list of lines or bytes")
        files[name] = content.encode("utf-8", "replace") if isinstance(content, str) else content
    return files
