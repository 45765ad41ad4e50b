"""Runs the commands given on standard input, one JSON line each, in one process, so that the models load once."""

import io
import json
import os
import sys

from tui.commands import main

steps = [json.loads(line) for line in sys.stdin]
sys.stdin = io.StringIO()
for arguments, secrets in steps:
    os.environ.update(secrets)
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as end:
        if end.code:
            raise
