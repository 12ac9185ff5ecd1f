"""The list of course systems."""

from grader.systems import autolab, blackboard, brightspace, canvas, gradescope, moodle
from grader.systems.model import CourseSystem

# Where two can read as many of a download's names, the earlier is taken.
SYSTEMS: tuple[CourseSystem, ...] = (
    gradescope.SYSTEM,
    moodle.SYSTEM,
    blackboard.SYSTEM,
    brightspace.SYSTEM,
    autolab.SYSTEM,
    canvas.SYSTEM,
)

EXPORTS = {system.name: system.export for system in SYSTEMS if system.export}
BUNDLES = {system.name: system.bundle for system in SYSTEMS if system.bundle}
