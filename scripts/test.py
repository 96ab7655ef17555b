#!/usr/bin/env python3
"""Install brain and its development tools in .venv, then run the tests. Arguments go to pytest."""

import subprocess
import sys

from environment import CHECKOUT, install, program

if __name__ == "__main__":
    folder = CHECKOUT / ".venv"
    install(folder, "--editable", f"{CHECKOUT}[dev,semantic]")
    sys.exit(subprocess.call([program(folder, "python"), "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=CHECKOUT))
