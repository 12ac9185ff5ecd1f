"""Tells one build of the grader from another, whatever their version numbers say."""

import hashlib
import os
from functools import cache


@cache
def code_digest() -> str:
    package = os.path.dirname(__file__)
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(package):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            with open(os.path.join(folder, name), "rb") as file:
                digest.update(file.read().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
