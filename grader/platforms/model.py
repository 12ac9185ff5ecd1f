"""What staff decide when they build a bundle."""

from dataclasses import dataclass
from typing import Literal

Platform = Literal["gradescope", "autolab"]
Visibility = Literal["visible", "after_due_date", "after_published"]

# By default, Gradescope ends a job after 600 seconds and Autolab after 180.
DEFAULT_SECONDS: dict[Platform, int] = {"gradescope": 540, "autolab": 160}

PLAN_FILE = "plan.json"
SETTINGS_FILE = "settings.json"


@dataclass(frozen=True)
class Settings:
    platform: Platform
    seconds: int  # for the whole job
    reveal: Visibility = "visible"  # of the tests that are not public
