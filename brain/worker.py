"""The process that a hook starts and does not wait for.

It captures commits or a transcript. With `--index` it finishes the index, with `--embed` it embeds entries, and with
`--vet` or `--vet-files` it checks them against the code.
"""

import os
import sys
from contextlib import suppress

from brain import api


def main(transcript: str | None = None) -> None:
    """Capture from new commits, or from a transcript, in the background. Installed hooks start this."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(10)
        with suppress(OSError):  # it may lead a session already
            os.setsid()  # so that closing the terminal does not end it
    try:
        if transcript == "--embed":
            api.embed(api.open_project())
        elif transcript == "--index":
            api.finish_index(api.open_project())
        elif transcript in ("--vet", "--vet-files"):
            api.vet_entries(api.open_project(), from_files=transcript == "--vet-files")
        elif transcript:
            api.capture_transcript(api.open_project(), transcript)
        else:
            api.catch_up(api.open_project())
    except api.BrainError:
        # The hook's notes stay, so the next command that a person runs meets the same error and reports it.
        return
    except Exception as error:
        api.log_failure(error)


if __name__ == "__main__":
    main(*sys.argv[1:2])
