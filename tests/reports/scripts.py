"""Runs a report's "See it for yourself" as a student would, with limits."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from grader.reports.reproduction_script import NAME

_MEGABYTES = 512
_SECONDS = 20


def python(version):
    if version == 3:
        return sys.executable
    program = shutil.which("python2")
    if program and subprocess.run([program, "-V"], capture_output=True).returncode == 0:
        return program
    if os.environ.get("GRADER_REQUIRE_TOOLS") == "1":
        pytest.fail("GRADER_REQUIRE_TOOLS is set, but python2 is not on PATH", pytrace=False)
    pytest.skip("python2 is not on PATH")


def run_script(folder, code, version=3, *, interrupt=False):
    """Gives the output and the errors. With `interrupt`, presses Ctrl-C once the call has begun."""
    resource = pytest.importorskip("resource")

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (_MEGABYTES << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    if interrupt:
        loading, _, call = code.rpartition("\n\n")
        code = f"{loading}\nopen('begun', 'w').close()\n{call}"
        (folder / "begun").unlink(missing_ok=True)
    (folder / NAME).write_text(code, encoding="utf-8")
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    command = [python(version), "-S", NAME]
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, encoding="utf-8", preexec_fn=limit, **pipes
    ) as process:
        try:
            if interrupt:
                _interrupt(process, folder / "begun")
            return process.communicate(timeout=_SECONDS)
        finally:
            process.kill()


def _interrupt(process, sign):
    deadline = time.monotonic() + _SECONDS
    while not sign.exists() and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.01)
    time.sleep(0.05)
    process.send_signal(signal.SIGINT)


def check_every_script(sources, result, provided, folder):
    """Run each script of a sample student, and see the failure that its report tells of."""
    for path, source in sources.items():
        beside = (folder / path).parent
        beside.mkdir(parents=True, exist_ok=True)
        if provided.is_dir():
            shutil.copytree(provided, beside, dirs_exist_ok=True)
        (folder / path).write_text(source, encoding="utf-8")
    for part in result["parts"]:
        failures = [test["failure"] for test in part["tests"] if test["failure"]]
        for failure in {each["script"]: each for each in failures if each["snippet"]}.values():
            _check(failure, (folder / part["file"]).parent, part["python"])


def _check(failure, folder, version):
    endless = failure["kind"] == "limit"
    output, errors = run_script(folder, failure["script"], version, interrupt=endless)
    if endless:
        assert errors.endswith("KeyboardInterrupt\n")
    elif failure["kind"] == "error":
        assert f"line {failure['traceback'][-1]['line']}," in errors
        assert errors.splitlines()[-1].partition(":")[0] in failure["message"]
    else:
        assert errors == ""
        assert failure["actual"] in output
