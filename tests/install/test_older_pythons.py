"""Run the installed package and downloaded notebooks on the Pythons of Colab and Binder.

Each needs its interpreter on the path, such as `python3.13`. Without it the tests are skipped,
except in CI, where they fail.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.install.environments import create_environment, install_requirements
from tools.pages import BOOK, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
COLAB_VERSION = PROJECT["requires-python"].removeprefix(">=")
BINDER_VERSION = (ROOT / ".binder/runtime.txt").read_text("utf-8").strip().removeprefix("python-")
# What Colab has installed before a notebook's first cell runs, from googlecolab/backend-info.
COLAB_PACKAGES = [
    "ipykernel==6.17.1",
    "ipython==7.34.0",
    "matplotlib==3.10.0",
    "numpy==2.1.3",
    "pandas==2.2.3",
    "scikit-learn==1.6.1",
    "scipy==1.16.3",
]
# Between them, these use scikit-learn's `alpha`, the checker, exercises, sliders and files.
NOTEBOOKS = ["13-your-own-data.ipynb", "16-priors-and-penalties.ipynb"]


def find_interpreter(version):
    interpreter = shutil.which(f"python{version}")
    if interpreter and subprocess.run([interpreter, "--version"]).returncode == 0:
        return interpreter
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    stop(f"python{version} is not on the path")


def assert_notebooks_reproduce(python, directory):
    """Run copies of the notebooks in `python`'s kernel, and compare with the stored outputs."""
    prefix = python.parents[1]
    subprocess.run([python, "-m", "ipykernel", "install", "--sys-prefix", "--name=old"], check=True)
    for name in NOTEBOOKS:
        shutil.copy(BOOK / name, directory)
    nbval = ["-m", "pytest", "-q", "-p", "conftest", "--nbval", "--nbval-kernel-name=old"]
    environment = os.environ | {"JUPYTER_PATH": str(prefix / "share" / "jupyter")}
    subprocess.run([sys.executable, *nbval, directory], cwd=ROOT, env=environment, check=True)


@pytest.mark.parametrize("version", [COLAB_VERSION, BINDER_VERSION])
def test_the_installed_package_fits_and_proves(version, wheel, tmp_path):
    python = create_environment(tmp_path / "env", find_interpreter(version))
    install_requirements(python, wheel)
    script = Path(__file__).with_name("use_package.py")
    subprocess.run([python, "-W", "error", script], cwd=tmp_path, check=True)


def test_notebooks_run_on_top_of_the_packages_that_colab_has(wheel, tmp_path_factory):
    python = create_environment(tmp_path_factory.mktemp("env"), find_interpreter(COLAB_VERSION))
    install_requirements(python, *COLAB_PACKAGES)
    install_requirements(python, f"{wheel}[notebooks]")
    assert_notebooks_reproduce(python, tmp_path_factory.mktemp("downloads"))


def test_notebooks_run_after_the_binder_setup_script(tmp_path_factory):
    python = create_environment(tmp_path_factory.mktemp("env"), find_interpreter(BINDER_VERSION))
    install_requirements(python, "pip")
    environment = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", ".binder/postBuild"], cwd=ROOT, env=environment, check=True)
    assert_notebooks_reproduce(python, tmp_path_factory.mktemp("downloads"))
