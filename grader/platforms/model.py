"""What staff decide when they build a bundle."""

from dataclasses import dataclass
from typing import Literal

from grader.intake.model import System

Visibility = Literal["visible", "after_due_date", "after_published"]

PLAN_FILE = "plan.json"
SETTINGS_FILE = "settings.json"


@dataclass(frozen=True)
class Settings:
    platform: System
    seconds: int  # for the whole job
    reveal: Visibility = "visible"  # of the tests that are not public
