"""A bundle's `__main__.py`. If this fails, the entry script writes a result without a score."""

from pathlib import Path

from grader.platforms import autolab, gradescope
from grader.platforms.model import SETTINGS_FILE, Settings
from grader.records import from_json

_JOBS = {"autolab": autolab.main, "gradescope": gradescope.main}

if __name__ == "__main__":
    bundle = Path(__file__).resolve().parent
    settings = from_json(Settings, (bundle / SETTINGS_FILE).read_bytes())
    _JOBS[settings.platform](bundle, settings)
