"""The Python version that make requires, and the pins in the requirements files."""

import shutil
import subprocess
import sys
from collections import Counter

import pytest

from tools.pages import ROOT
from tools.pins import parse_pin, restore_comments

BOOK_VERSION = (ROOT / ".python-version").read_text(encoding="utf-8").strip()
REQUIREMENTS_FILES = ["requirements.txt", "benchmarks/requirements.txt"]


@pytest.fixture
def checkout(tmp_path):
    if not shutil.which("make"):
        pytest.skip("make is not installed")
    (tmp_path / "benchmarks").mkdir()
    for name in ["Makefile", ".python-version", "benchmarks/.python-version", *REQUIREMENTS_FILES]:
        shutil.copy(ROOT / name, tmp_path / name)
    return tmp_path


def write_fake_python(path, version):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\necho Python {version}\n", encoding="utf-8")
    path.chmod(0o755)


def run_make(directory, *arguments):
    command = ["make", "--no-print-directory", *arguments]
    return subprocess.run(command, cwd=directory, capture_output=True, text=True)


@pytest.mark.parametrize("target", ["book", "test", "lab"])
@pytest.mark.parametrize("version", ["3.9.18", "3.14.8"])
def test_an_older_python_gets_one_line_and_no_environment(checkout, target, version):
    write_fake_python(checkout / "old-python", version)
    result = run_make(checkout, target, "PYTHON=./old-python")
    (line,) = (result.stdout + result.stderr).splitlines()
    assert result.returncode != 0
    assert f"make {target} PYTHON=python{BOOK_VERSION}" in line
    assert not (checkout / ".venv").exists()


def test_an_environment_with_an_older_python_is_named_and_kept(checkout):
    write_fake_python(checkout / ".venv/bin/python", "3.11.7")
    result = run_make(checkout, "book", f"PYTHON={sys.executable}")
    (line,) = (result.stdout + result.stderr).splitlines()
    assert f".venv was not created with Python {BOOK_VERSION}" in line
    assert (checkout / ".venv/bin/python").exists()


def test_the_books_python_is_accepted(checkout):
    write_fake_python(checkout / "new-python", f"{BOOK_VERSION}.1")
    result = run_make(checkout, "--dry-run", "book", "PYTHON=./new-python")
    assert result.returncode == 0 and "./new-python -m venv .venv" in result.stdout


@pytest.mark.parametrize("filename", REQUIREMENTS_FILES)
def test_each_package_has_one_pin_for_every_python(filename):
    editable, *lines = (ROOT / filename).read_text(encoding="utf-8").splitlines()
    assert editable == "-e ."
    assert set(Counter(parse_pin(line).name for line in lines).values()) == {1}
    assert not [line for line in lines if "python_full_version" in line]


def test_an_upgrade_keeps_only_the_comments_that_still_apply():
    previous = "behind==1.0  # needed by x\ncurrent==1.0  # needed by y\nuncommented==1.0\n"
    resolved = "-e .\nbehind==1.1 ; os_name == 'nt'\ncurrent==2.0\nnew==1.0\nuncommented==1.0\n"
    latest = "behind==2.0\ncurrent==2.0\nnew==2.0\nuncommented==2.0\n"
    text, unexplained = restore_comments(resolved, previous, latest)
    assert text == resolved.replace("'nt'", "'nt'  # needed by x")
    assert unexplained == ["new", "uncommented"]
