"""The shell scripts and the makefile by which a course system starts a bundle."""

from pathlib import Path

APOLOGY = "The grader could not finish, so there is no score yet. Please tell the course staff."


def script(name: str) -> bytes:
    # A checkout on Windows may have given it line ends that no shell accepts.
    return (Path(__file__).parent / "scripts" / name).read_bytes().replace(b"\r\n", b"\n")
