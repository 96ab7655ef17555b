#!/usr/bin/env python3
"""Install brain and its development tools in .venv, then run the tests. Arguments go to pytest."""

import subprocess
import sys

from environment import CHECKOUT, install, program

if __name__ == "__main__":
    folder = CHECKOUT / ".venv"
    install(folder, "--editable", f"{CHECKOUT}[dev]")
    import tomllib  # `install` has checked that this Python has it

    # The newest Python may have no onnxruntime yet. Then the tests of embeddings are skipped.
    extra = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    subprocess.call(
        [
            program(folder, "python"),
            "-m",
            "pip",
            "install",
            "--quiet",
            "--only-binary=:all:",
            "onnx",
            *extra["semantic"],
        ]
    )
    sys.exit(subprocess.call([program(folder, "python"), "-m", "pytest", "-n", "auto", *sys.argv[1:]], cwd=CHECKOUT))
