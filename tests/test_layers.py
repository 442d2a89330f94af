"""Each part of the package loads only what it needs."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("logitbook", {"scipy", "sympy", "matplotlib", "pandas", "sklearn", "logitbook.proof"}),
        ("logitbook.proof", {"matplotlib", "pandas", "IPython", "logitbook.figures"}),
    ],
)
def test_imports_stay_apart(module, unwanted):
    command = [sys.executable, "-c", f"import sys, {module}; print(*sys.modules)"]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert module in loaded and not loaded & unwanted
