#!/bin/sh
# Runs the first Python that is new enough, with these arguments.
for python in python3 python3.14 python3.13 python3.12 python3.11 python3.10; do
    if "$python" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; then
        exec "$python" -E -s -X utf8 "$@"
    fi
done
echo "For staff: the grader needs Python 3.10 or later. Choose an image that has it." >&2
exit 1
