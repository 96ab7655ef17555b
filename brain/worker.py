"""The process that a hook starts and does not wait for. It captures the noted commits, then exits."""

import os
from contextlib import suppress

from brain import api


def main() -> None:
    with suppress(AttributeError, OSError):  # Windows has neither
        os.nice(10)
        os.setsid()  # so that closing the terminal does not end it
    try:
        api.catch_up(api.open_project())
    except api.BrainError:
        return  # the notes stay, and the next command that a person runs meets the same cause and names it
    except Exception as error:
        api.log_failure(error)


if __name__ == "__main__":
    main()
