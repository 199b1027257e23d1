"""exits.py STATUS COMMAND...: passes if the command exits with exactly that status. Its messages go to stdout."""

import subprocess
import sys

expected = int(sys.argv[1])
status = subprocess.run(sys.argv[2:], stderr=subprocess.STDOUT, check=False).returncode
if status != expected:
    sys.exit(f"expected exit status {expected}, got {status}")
