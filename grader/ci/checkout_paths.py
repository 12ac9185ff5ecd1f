"""Paths as a CI system wants them: relative to the checkout."""

import os
from pathlib import Path


def in_workspace(file: str) -> str:
    """Empty for a file outside the checkout, which is the current folder unless CI names it."""
    root = os.environ.get("GITHUB_WORKSPACE") or os.environ.get("CI_PROJECT_DIR") or "."
    path, workspace = Path(file).resolve(), Path(root).resolve()
    return path.relative_to(workspace).as_posix() if file and workspace in path.parents else ""
