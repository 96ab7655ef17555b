"""The wheel, used from outside the checkout."""

import shutil
import site
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder
from sandbox import CHECKOUT, POOL, Clone


def test_the_wheel_works_from_a_path_with_spaces(plain, tmp_path):
    [wheel] = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    tools = tmp_path / "my tools"
    plain.run(sys.executable, "-m", "venv", "--without-pip", str(tools))
    [packages] = tools.glob("lib/*/site-packages")
    zipfile.ZipFile(wheel).extractall(packages)
    Clone(packages).write("dependencies.pth", "\n".join(site.getsitepackages()))  # so that the test needs no network
    python = str(tools / "bin/python")
    assert str(packages) in plain.run(python, "-c", "import brain.shipped as s; print(s.HOOKS)").out

    plain.run(python, "-m", "brain", "setup", "--workflow", "automation-first")
    plain.commit(POOL)
    plain.wait_for_worker()
    plain.run(python, "-m", "brain", "doctor")
    assert (packages / "brain/tui/panes.tcss").is_file()
    if shutil.which("npm"):
        plain.run(python, "-m", "brain", "web", "--export", str(tmp_path / "page.html"))
        assert "force-graph\n\nMIT License" in (packages / "brain/web/libraries/LICENSES.txt").read_text()
    assert "Close the pool" in plain.run(python, "-m", "brain", "list").out
