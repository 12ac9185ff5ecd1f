#!/usr/bin/env bash
# Gradescope runs this once, as it builds the image.
set -e
here=$(dirname "$0")
has_python() { sh "$here/python.sh" -c '' 2>/dev/null; }

has_python || apt-get update
# An older image's python3 is too old, but its packages may include a later one.
for package in python3 python3.12 python3.11 python3.10; do
    has_python || DEBIAN_FRONTEND=noninteractive apt-get install -y "$package" || true
done
if ! has_python; then
    echo "The grader needs Python 3.10 or later, and this image offers none." >&2
    echo "Choose Ubuntu 22.04 or later as the base image, and upload the bundle again." >&2
    exit 1
fi
if [ -f "$here/requirements.txt" ]; then
    if ! sh "$here/python.sh" -m pip --version >/dev/null 2>&1; then
        apt-get update
        DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
    fi
    PIP_BREAK_SYSTEM_PACKAGES=1 sh "$here/python.sh" -m pip install -r "$here/requirements.txt"
fi
sh "$here/python.sh" -m compileall -q "$here/grader"
