"""A whole program that loads a student's file and makes one failure happen.

Code at the end of the file itself would never run after a failing assert, a loop that reads input
or a syntax error. So the program loads the file as the grader did, without such statements.
"""

import posixpath
import re

from grader.findings import Failure, Findings, Note, PartFindings

NAME = "try_it.py"

_MOST_NOTED = 10  # skipped statements: a file with this many notes may have more

# These texts run under Python 2 and 3. They hold no blank line, so that they work at a prompt too.
_READER = """\
def read_code(path, skipped_lines):
    lines = open(path, "rb").read().splitlines(True)
{body}"""
_COMPILING = """\
tree = ast.parse(b"".join(lines), path)
tree.body = [each for each in tree.body if each.lineno not in skipped_lines]
{checks}return compile(tree, path, "exec")"""
_WITHOUT_CHECKS = """\
tree.body = [each for each in tree.body if not isinstance(each, (ast.Assert, ast.Expr))]
"""
_AROUND_SYNTAX_ERRORS = """\
for attempt in range(len(lines) + 1):
    try:
{compiling}
    except SyntaxError as error:  # Leave out the function or statement that has it.
        at = min(error.lineno or 1, len(lines)) - 1
        starts = [n for n in range(at + 1) if re.match(br"[^\\s#]|\\s*def ", lines[n])]
        first = starts[-1] if starts else at
        inside = re.match(br"[ \\t]*", lines[first]).group() + br"[ \\t]|\\s*(#|$)"
        while at + 1 < len(lines) and re.match(inside, lines[at + 1]):
            at += 1
        lines[first : at + 1] = [b"\\n"] * (at + 1 - first)"""


def script(failure: Failure, part: PartFindings, findings: Findings) -> str:
    """To be saved beside the part's file. Empty if the failure has no code to run."""
    if not failure.snippet or part.file not in findings.sources or part.file.endswith(".ipynb"):
        return ""
    obstacles = _obstacles(part.file, findings)
    modules = ["ast"] if obstacles else []
    steps = []
    if obstacles:
        steps.append(_reader(obstacles))
        if any(note.kind == "syntax" for note in obstacles):
            modules.append("re")
    for path in dict.fromkeys(note.file for note in obstacles if note.file != part.file):
        modules += ["sys", "types"]
        steps.append(_loading_module(path, obstacles))
    steps.append(_loading_file(part.file, findings.sources[part.file], obstacles, failure.snippet))
    if failure.typed:
        steps.append(_typing(failure.typed, part))
    if modules:
        steps.insert(0, f"import {', '.join(sorted(set(modules)))}")
    code = "\n\n".join([*steps, failure.snippet.rstrip("\n")]) + "\n"
    return code if part.python == 3 or code.isascii() else f"# coding: utf-8\n{code}"


def _obstacles(file: str, findings: Findings) -> list[Note]:
    """What stops plain Python in the file, or in a module beside it that it imports."""
    notes = [note for note in findings.notes if note.kind in ("skipped", "syntax")]
    if not notes:
        return []
    folder = posixpath.dirname(file)
    beside = [path for path in findings.sources if posixpath.dirname(path) == folder]
    loaded = [file]
    for path in loaded:
        imports = re.findall(r"^[ \t]*(?:from|import) .*", findings.sources[path], re.MULTILINE)
        named = set(re.findall(r"\w+", " ".join(imports)))
        loaded += [other for other in beside if other not in loaded and _module(other) in named]
    # A module comes before those that import it.
    return [note for path in reversed(loaded) for note in notes if note.file == path]


def _reader(obstacles: list[Note]) -> str:
    skipped = [note for note in obstacles if note.kind == "skipped"]
    body = _COMPILING.format(checks=_WITHOUT_CHECKS if len(skipped) >= _MOST_NOTED else "")
    if len(skipped) < len(obstacles):
        body = _AROUND_SYNTAX_ERRORS.format(compiling=_indented(body, 8))
    comment = "# Python cannot get through your file as it is, so this leaves out what stops it."
    return f"{comment}\n{_READER.format(body=_indented(body, 4))}"


def _loading_module(path: str, obstacles: list[Note]) -> str:
    module = f"sys.modules[{_module(path)!r}]"
    return (
        f"{module} = types.ModuleType({_module(path)!r})\n"
        f"exec({_code_of(path, obstacles)}, vars({module}))"
    )


def _loading_file(path: str, source: str, obstacles: list[Note], snippet: str) -> str:
    name = _module(path).replace(".", "_")  # Python 2 would look for a package before a dot
    lines = [f"__name__ = {name!r}  # so that the file's own main program does not start"]
    if "dataclass" in source:  # which looks its class's module up by name
        lines.append("import sys; sys.modules.setdefault(__name__, sys.modules['__main__'])")
    imported = re.findall(r"^import (\w+)$", snippet, re.MULTILINE)
    if any(f"from {module} import" in source for module in imported):
        # The snippet's `import datetime` must not replace the file's class of that name.
        lines += [
            "file_names = dict(globals())",
            f"exec({_code_of(path, obstacles)}, file_names)",
            "globals().update(file_names)",
        ]
    else:
        lines.append(f"exec({_code_of(path, obstacles)})")
    return "\n".join(lines)


def _code_of(path: str, obstacles: list[Note]) -> str:
    name = repr(posixpath.basename(path))
    if not obstacles:
        return f"compile(open({name}, 'rb').read(), {name}, 'exec')"
    lines = [note.line for note in obstacles if note.file == path and note.kind == "skipped"]
    return f"read_code({name}, skipped_lines={lines})"


def _typing(typed: str, part: PartFindings) -> str:
    stream = "StringIO" if part.python == 3 else "BytesIO"
    return f"import io, sys\nsys.stdin = io.{stream}({typed!r})  # what is typed"


def _module(path: str) -> str:
    return posixpath.basename(path).removesuffix(".py")


def _indented(code: str, spaces: int) -> str:
    return "\n".join(" " * spaces + line for line in code.split("\n"))
