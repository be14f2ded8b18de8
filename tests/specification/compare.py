"""Compares `skills check --strict` with the Agent Skills reference validator.

Usage: compare.py SKILLS_BINARY CORPUS, where each numbered folder holds one skill.
"""

import json
import subprocess
import sys
from pathlib import Path

from skills_ref import validate

# Where the validator departs from the specification, with what strict mode must say.
DEPARTURES = {
    # It ends the frontmatter at a `---` inside a value, and so refuses a valid file.
    "0053": None,
    # It accepts a list or a mapping where the specification asks for a string.
    "0111": "the specification allows only text for `tags`",
    "0112": "the specification allows only text for `tags`",
    "0113": "the specification allows only text for `tags`",
    "0115": "the specification allows only text for `tags`",
    "0361": "the specification allows only text for `requires`",
    "0364": "the specification allows only text for `allowed-tools`",
}


def first_error(binary: str, library: Path) -> str | None:
    """What strict mode has against a library, if anything."""
    command = [binary, "check", "--strict", "--json", "-d", str(library)]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    errors = (d["message"] for d in report["diagnostics"] if d["severity"] == "error")
    return next(errors, None)


def main(binary: str, corpus: str) -> None:
    """Fails unless the two differ in exactly the listed cases."""
    libraries = sorted(Path(corpus).glob("[0-9]*"))
    differences = {}
    for library in libraries:
        (skill,) = library.iterdir()
        error = first_error(binary, library)
        if bool(error) != bool(validate(skill)):
            differences[library.name] = error
    print(f"the same verdict on {len(libraries) - len(differences)} of {len(libraries)}")
    if differences != DEPARTURES:
        sys.exit(f"unexpected: {differences.items() ^ DEPARTURES.items()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
