#!/usr/bin/env bash
# Gradescope runs this once, as it builds the image.
set -e
here=$(dirname "$0")
if ! sh "$here/python.sh" -c '' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3
fi
sh "$here/python.sh" -m compileall -q "$here/grader"
