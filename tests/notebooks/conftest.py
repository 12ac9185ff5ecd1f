import json

import pytest


@pytest.fixture(scope="session")
def notebook():
    """Each argument is a cell: code, or Markdown if it starts with `md:`, or a whole dictionary."""

    def cell(source):
        if isinstance(source, dict):
            return source
        kind = "markdown" if source.startswith("md:") else "code"
        return {"cell_type": kind, "metadata": {}, "source": source.removeprefix("md:")}

    def make(*cells, metadata=None):
        stored = {"cells": list(map(cell, cells)), "metadata": metadata or {}, "nbformat": 4}
        return json.dumps(stored).encode()

    return make
