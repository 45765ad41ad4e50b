"""Runs the commands given on standard input, one JSON line each, in one process, so that the models load once."""

import json
import os
import sys

from tui.commands import main

for arguments, secrets in [json.loads(line) for line in sys.stdin]:
    os.environ.update(secrets)
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as end:
        if end.code:
            raise
