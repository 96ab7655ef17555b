"""Finding a work tree's root before the library is loaded. `location` says the same, but by way of pathlib."""

import os


def nearest(path: str) -> str | None:
    """The nearest folder with a `.git`."""
    folder = os.path.realpath(path)
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder
