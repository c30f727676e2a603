"""What has to hold wherever the package is installed. These need no command line."""

import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path

import rotorlab

PACKAGE = Path(rotorlab.__file__).parent


def output_of(script, **variables):
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    done = subprocess.run([sys.executable, "-c", script], env={**environment, **variables}, capture_output=True,
                          text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_runs_and_draws_without_qt_or_a_display():
    libraries = output_of("""if True:
        import rotorlab
        run = rotorlab.open("spiral", {"tissue.width": 10, "tissue.height": 10})
        run.advance(1)
        assert run._repr_png_().startswith(b"\\x89PNG")
        print(open("/proc/self/maps").read())""")
    assert "_native" in libraries
    assert "libQt" not in libraries and "libvtkRenderingOpenGL" not in libraries


def test_the_helper_programs_start():
    for name in ("rotorlab-check-file", "rotorlab-check-device"):
        # Without arguments they refuse, whereas 127 would mean a missing library.
        assert 0 < subprocess.run([PACKAGE / name], capture_output=True).returncode < 127


def test_a_moved_package_uses_the_helper_inside_it(tmp_path):
    moved = shutil.copytree(PACKAGE, tmp_path / "elsewhere/rotorlab")
    (moved / "rotorlab-check-file").write_text("#!/bin/sh\nkill -KILL $$\n")
    message = output_of("""if True:
        import rotorlab
        try:
            rotorlab.open(rotorlab.Mesh([[0, 0], [5, 0], [0, 5]], [[0, 1, 2]]))
        except rotorlab.InputError as error:
            print(error)""", PYTHONPATH=str(moved.parent))
    assert "it is damaged" in message


def test_everything_public_has_types_and_a_docstring():
    assert (PACKAGE / "py.typed").exists() and (PACKAGE / "_native.pyi").exists()
    public = [getattr(rotorlab, name) for name in rotorlab.__all__]
    public += [member for name, member in vars(rotorlab.Run).items() if not name.startswith("_")]
    assert [each for each in public if not inspect.getdoc(each)] == []
