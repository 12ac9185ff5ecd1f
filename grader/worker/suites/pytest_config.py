"""pytest's start-up, which takes longer than most suites do.

All that no folder has a say in is done as this module is imported, before workers are forked.
"""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pytest
from _pytest.config import get_config

# They report to a terminal or a disk, or belong to other ways of running.
_UNUSED_PLUGINS = (
    *("terminal", "cacheprovider", "stepwise", "junitxml", "pastebin", "doctest", "faulthandler"),
    *("setuponly", "setupplan", "unraisableexception", "threadexception", "assertion"),
)
# Each adds to the time of every test. `OPTIONAL_FEATURES` tells the suites that need them.
_OPTIONAL_PLUGINS = ("capture", "logging", "warnings", "recwarn", "tmpdir", "legacypath")
_COMMON = (
    *("--rootdir=.", "--confcutdir=.", "-c", "pytest.ini"),
    *("-o", "addopts=", "-o", "required_plugins="),
    *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
)
_FULL = (*_COMMON, "--capture=no", "--basetemp=.tmp")
_PLAIN = (*_COMMON, "--noconftest", *(f"-pno:{name}" for name in _OPTIONAL_PLUGINS))


def full_session(paths: Sequence[str], plugin: object) -> pytest.Session:
    """Started with the settings and conftest.py of the current folder."""
    _UNREAD.pluginmanager.register(plugin)
    return _start(_UNREAD, [*_FULL, *paths])


def plain_session(paths: Sequence[str], plugin: object) -> pytest.Session:
    """Started already, and now moved to the current folder."""
    config, folder = _STARTED.config, Path.cwd()
    config.invocation_params = replace(config.invocation_params, dir=folder)
    _STARTED.path = config._rootpath = config.pluginmanager._confcutdir = folder
    config.args = list(paths)
    config.pluginmanager.register(plugin)
    return _STARTED


def _start(config: pytest.Config, arguments: list[str]) -> pytest.Session:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    config.invocation_params = replace(config.invocation_params, dir=Path.cwd())
    config.hook.pytest_cmdline_parse(pluginmanager=config.pluginmanager, args=arguments)
    session = pytest.Session.from_config(config)
    config._do_configure()
    config.hook.pytest_sessionstart(session=session)
    return session


def _start_plain() -> pytest.Session:
    config, start = get_config(list(_PLAIN)), os.getcwd()
    with tempfile.TemporaryDirectory(dir=start) as folder:
        os.chdir(folder)
        try:
            Path("pytest.ini").write_bytes(b"[pytest]\n")
            return _start(config, list(_PLAIN))
        finally:
            os.chdir(start)


_UNREAD = get_config(list(_FULL))
_STARTED = _start_plain()
