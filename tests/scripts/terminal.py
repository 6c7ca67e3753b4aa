"""Runs a bash script on a pseudo-terminal, and relays what is typed and shown."""

import os
import pty
import sys

script = "stty cols 100 rows 40 -onlcr; export TERM=xterm; " + sys.argv[1]
status = pty.spawn(["bash", "-o", "pipefail", "-c", script])
code = os.waitstatus_to_exitcode(status)
sys.exit(code if code >= 0 else 128 - code)
