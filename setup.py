"""Lets pip build the Python package. CMake does the work, without the program and so without Qt."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent
BUILD = ROOT / "build-pip"


class BuildWithCMake(build_ext):
    def run(self):
        if not shutil.which("cmake") or not shutil.which("ninja"):
            sys.exit("Building Rotorlab needs cmake, ninja and some libraries. docs/python.md lists them.")
        # The program's own preset, because other compiler flags could give other numbers.
        configure = ["cmake", "--preset", "run", "-B", BUILD, "-DROTORLAB_PROGRAM=OFF"]
        configure += [f"-DPython3_EXECUTABLE={sys.executable}", "-DROTORLAB_PYTHON_DESTINATION:STRING=."]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        destination = Path(self.build_lib).resolve()
        for command in (
            configure + shlex.split(os.environ.get("CMAKE_ARGS", "")),
            ["cmake", "--build", BUILD, "--target", "rotorlab_python", "--parallel", jobs],
            ["cmake", "--install", BUILD, "--component", "python", "--strip", "--prefix", destination],
        ):
            subprocess.run(command, cwd=ROOT, check=True)


setup(
    version=re.search(r"project\(rotorlab VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1],
    packages=[],
    ext_modules=[Extension("rotorlab._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": str(BUILD / "setuptools")}},
)
