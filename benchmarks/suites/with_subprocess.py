"""Tests a script as a course's own harness would: `python SCRIPT` for each case, unconfined."""

import json
import subprocess
import sys
from pathlib import Path

script, result = sys.argv[1:]
passed = []
for case in json.loads(Path(__file__).with_name("script_cases.json").read_bytes()):
    done = subprocess.run(
        [sys.executable, script], input=case["typed"], capture_output=True, text=True, timeout=5
    )
    passed.append(done.returncode == 0 and done.stdout == case["output"])
Path(result).write_text(json.dumps(passed), "utf-8")
