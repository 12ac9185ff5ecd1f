"""What a course asks of ruff, and the files that tell ruff so."""

import json
import re
import sys
from dataclasses import dataclass

# Each code is named, so that a new ruff brings no new demands. Those that pycodestyle leaves out
# by default, such as spaces around every `*`, are left out here too.
CHECKS = {
    "pep8": (
        *("E101", "E111", "E114", "E115", "E116", "E117", "E201", "E202", "E203", "E211", "E221"),
        *("E222", "E223", "E224", "E225", "E227", "E228", "E231", "E251", "E252", "E261", "E262"),
        *("E265", "E266", "E271", "E272", "E273", "E274", "E275", "E301", "E302", "E303", "E304"),
        *("E305", "E306", "E401", "E402", "E501", "E502", "E701", "E702", "E703", "E711", "E712"),
        *("E713", "E714", "E721", "E722", "E731", "W191", "W291", "W292", "W293", "W391", "W605"),
    ),
    "docstrings": ("D101", "D102", "D103", "D419"),
    "hints": ("ANN001", "ANN002", "ANN003", "ANN201", "ANN202", "ANN205", "ANN206"),
    "length": ("PLR0915",),
    "naming": (
        *("N801", "N802", "N803", "N804", "N805", "N806", "N807", "N815", "N816"),
        *("E741", "E742", "E743"),
    ),
}

_OWN_FILE = "grader-defaults.toml"
_RUFF_TABLE = re.compile(r"^[ \t]*\[[ \t]*tool[ \t]*\.[ \t]*ruff[ \t]*\].*$", re.MULTILINE)


@dataclass(frozen=True)
class StyleSettings:
    checks: tuple[str, ...] = tuple(CHECKS)
    line_length: int = 79
    statements: int = 25  # the most in one function
    text: str = ""  # of the course's own file, whose settings lie over these
    is_pyproject: bool = False

    def files(self) -> dict[str, str]:
        """Each by its name. The first is the one to give to ruff."""
        extend = f'extend = "{_OWN_FILE}"'
        if not self.is_pyproject:
            return {"ruff.toml": f"{extend}\n{self.text}", _OWN_FILE: self._defaults()}
        text, found = _RUFF_TABLE.subn(f"[tool.ruff]\n{extend}", self.text, count=1)
        if not found:
            text += f"\n[tool.ruff]\n{extend}\n"
        return {"pyproject.toml": text, _OWN_FILE: self._defaults()}

    def _defaults(self) -> str:
        codes = [code for check in self.checks for code in CHECKS[check]]
        lines = (
            f"line-length = {self.line_length}",
            f'target-version = "py3{min(sys.version_info.minor, 14)}"',
            "[lint]",
            "preview = true",  # ruff's rules about spacing are in its preview
            "explicit-preview-rules = true",
            f"select = {json.dumps(codes)}",
            f"pylint.max-statements = {self.statements}",
        )
        return "\n".join(lines)
