"""Virtual environments outside the checkout."""

import subprocess
import sys


def create_environment(directory, interpreter=sys.executable):
    """Return the new environment's Python."""
    subprocess.run([interpreter, "-m", "venv", "--without-pip", directory], check=True)
    return directory / "bin" / "python"


def install_requirements(python, *requirements):
    pip = [sys.executable, "-m", "pip", "--python", python]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", *requirements], check=True)
