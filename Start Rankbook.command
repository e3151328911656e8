#!/bin/sh
# Double-click this on a Mac to start the club. The browser opens by itself.
cd "$(dirname "$0")" || exit 1
# The python3 that comes with macOS is too old, and may stand before a newer one on PATH.
for python in python3 /usr/local/bin/python3 /opt/homebrew/bin/python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" run serve "$@"
    fi
done
echo "Rankbook needs Python 3.11 or newer. Get it from python.org, then double-click this again." >&2
exit 1
