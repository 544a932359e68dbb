#!/bin/sh
# Double-click this file on macOS. It tries each name that Python 3.11 or later may have.
for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" "$(dirname "$0")/start.py" menu
    fi
done
echo "This course needs Python 3.11 or later. Install it from python.org, and try again."
translation="$(dirname "$0")/setup/no-python.txt"
if [ -f "$translation" ]; then iconv -f UTF-16 -t UTF-8 "$translation"; fi
exit 1
