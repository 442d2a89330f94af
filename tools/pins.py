"""Upgrade the pins in a requirements file, and keep the comments that explain them.

    python -m tools.pins PYTHON_VERSION REQUIREMENTS_FILE SPECIFIER...

A pin below its package's latest release needs a comment that says what holds it back. The
comment survives an upgrade until the pin reaches the latest release.
"""

import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

PIN_PATTERN = re.compile(r"(?P<name>[\w.-]+)==(?P<version>[^\s;]+)[^#]*(?:# *(?P<comment>.*))?")


class Pin(NamedTuple):
    name: str
    version: str
    comment: str


def parse_pin(line: str) -> Pin | None:
    """Return None for a line that pins nothing, such as `-e .`."""
    match = PIN_PATTERN.fullmatch(line)
    return match and Pin(match["name"], match["version"], match["comment"] or "")


def parse_pins(text: str) -> dict[str, Pin]:
    return {pin.name: pin for line in text.splitlines() if (pin := parse_pin(line))}


def resolve_requirements(specifiers: Iterable[str], python_version: str, *options: str) -> str:
    """Return the latest versions that satisfy `specifiers`, as the text of a requirements file."""
    command = ["uv", "pip", "compile", "-", "--universal", "--python-version", python_version]
    command += ["--no-header", "--no-annotate", "--quiet", *options]
    return subprocess.check_output(command, input="\n".join(specifiers), text=True)


def restore_comments(resolved: str, previous: str, latest: str) -> tuple[str, list[str]]:
    """Copy each comment from `previous` to `resolved`, if its pin is still below `latest`.

    Returns the new text, and the names of the packages below `latest` that have no comment.
    """
    previous_pins, latest_pins = parse_pins(previous), parse_pins(latest)
    lines, unexplained = [], []
    for line in resolved.splitlines():
        pin = parse_pin(line)
        if pin and pin.version != latest_pins[pin.name].version:
            if pin.name in previous_pins and (comment := previous_pins[pin.name].comment):
                line += f"  # {comment}"
            else:
                unexplained.append(pin.name)
        lines.append(line)
    return "\n".join(lines) + "\n", unexplained


def main(python_version: str, filename: str, *specifiers: str) -> None:
    path = Path(filename)
    resolved = resolve_requirements(specifiers, python_version)
    latest = resolve_requirements(parse_pins(resolved), python_version, "--no-deps")
    text, unexplained = restore_comments(resolved, path.read_text(encoding="utf-8"), latest)
    path.write_text(text, encoding="utf-8")
    if unexplained:
        sys.exit(
            f"{path} pins these below their latest release: {', '.join(unexplained)}. "
            "Add a comment beside each pin that says what holds it back."
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
