"""Small assignments, and hand-ins built from dictionaries."""

import io
import tarfile
import warnings
import zipfile
from fractions import Fraction

from grader.discovery.discover import discover
from grader.errors import Place
from grader.intake.handin import HandIn
from grader.intake.model import Receipt
from grader.intake.tree import MemoryFile
from grader.spec.model import AssignmentSpec, Part, Problem
from grader.spec.policy import Policy


def problem(name, file, function):
    part = Part(function, Place(f"{name}.yaml", 1), Fraction(1), functions=(function,))
    return Problem(name, (file,), (part,))


POLICY = Policy(timezone="America/New_York")
ONE_FILE = AssignmentSpec("hw1", "Homework 1", (problem("areas", "hw1.py", "area"),), POLICY)
TWO_FILES = AssignmentSpec(
    "hw2",
    "Homework 2",
    (problem("areas", "1.area.py", "area"), problem("volumes", "2.volume.py", "volume")),
    POLICY,
    archive="Homework2.zip",
)
AREA = b"def area(side):\n    return side * side\n"
VOLUME = b"def volume(side):\n    return side ** 3\n"
WORK = {"hw1.py": AREA}
BOTH = {"1.area.py": AREA, "2.volume.py": VOLUME}


def signed(name):
    return AREA + f"# {name}\n".encode()


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` is a dictionary, or a list of pairs where names repeat."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, data in files.items() if isinstance(files, dict) else files:
            info = zipfile.ZipInfo(name) if isinstance(name, str) else name
            archive.writestr(info, data, method)
    return buffer.getvalue()


def tarred(files, mode="w:gz", extra=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        for info in extra:
            archive.addfile(info)
    return buffer.getvalue()


def write(folder, files):
    """A name that ends in a slash is an empty folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir()
        else:
            path.write_bytes(data)
    return folder


def upload(data, name="hw1.zip"):
    """What a course system stored as `name`, whatever the student had called it."""
    file = MemoryFile(name, len(data), data)
    return HandIn(Receipt("ann", form="file"), (file,), given_names=((name, ""),)).open()


def opened(*paths, assignment=ONE_FILE, deadline=lambda id: None, earlier=None):
    hand_ins = discover(paths, assignment, deadline, earlier)
    return {found.receipt.id: found.open() for found in hand_ins}
