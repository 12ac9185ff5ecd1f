# Proves every spec against its right and wrong solutions, on each push.
name: Verify specs

on:
  push:
  pull_request:

env:
  # EDIT THIS LINE: where pip gets the grader, which is not on PyPI. Give either
  #   a git URL with a tag:        git+https://example.org/you/grader.git@v0.1.0
  #   or a wheel in this repo:     vendor/course_grader-0.1.0-py3-none-any.whl
  GRADER_SOURCE: ""

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the grader
        run: |
          if [ -z "$GRADER_SOURCE" ]; then
            echo "::error::Set GRADER_SOURCE at the top of this workflow to the grader's git URL or wheel."
            exit 1
          fi
          python -m pip install "$GRADER_SOURCE"
      - name: Verify the specs
        run: grader verify
