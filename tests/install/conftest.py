import subprocess
import sys
from functools import cache

import pytest

from tests.install.environments import create_environment, install_requirements
from tools.pages import ROOT


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", directory, ROOT]
    subprocess.run(command, check=True)
    return next(directory.glob("*.whl"))


@pytest.fixture(scope="session")
def python_with(tmp_path_factory):
    """Install one requirement into a new environment, and return that environment's Python."""

    @cache
    def install(requirement):
        python = create_environment(tmp_path_factory.mktemp("env"))
        install_requirements(python, requirement)
        return python

    return install
