"""Add the guidance of Hermes releases to core/data/fingerprints.toml.

    python tools/fingerprint_guidance.py PYTHON...

Each argument is the interpreter of an environment with Hermes in it. Fingerprints that are already there stay.
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from hermes_lean.core.prompt.guidance import fingerprint

PACKAGE = Path(__file__).resolve().parents[1] / "src/hermes_lean"
TARGET = PACKAGE / "core/data/fingerprints.toml"
HEADER = "# Hermes' guidance by digest of its start, length and digest. Written by tools/fingerprint_guidance.py.\n"
# The remark on categories that are listed by name only shows just in an index that has one.
DUMP = """
import inspect, json, sys
sys.path.insert(0, sys.argv[1])
from hermes_lean.hermes import guidance_texts
build = guidance_texts.PROMPT_BUILDER.require().build_skills_system_prompt
texts = guidance_texts.known_guidance()
if "compact_categories" in inspect.signature(build).parameters:
    texts["skills_names_only"] = build(compact_categories=frozenset({"sample"})).splitlines()[-1]
print(json.dumps(texts))
"""


def guidance_of(python: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as home:
        skill = Path(home, "skills/sample/one/SKILL.md")
        skill.parent.mkdir(parents=True)
        skill.write_text("---\nname: one\ndescription: A sample.\n---\nText.\n")
        command = [python, "-c", DUMP, str(PACKAGE.parent)]
        output = subprocess.check_output(command, env={"HOME": home, "HERMES_HOME": home}, cwd=home)
    return json.loads(output.splitlines()[-1])


def main(interpreters: list[str]) -> None:
    table = {name: set(entries) for name, entries in tomllib.loads(TARGET.read_text()).items()}
    for python in interpreters:
        for name, text in guidance_of(str(Path(python).absolute())).items():
            table.setdefault(name.partition("#")[0], set()).add(fingerprint(text))
    lines = [f"{name} = {json.dumps(sorted(table[name]), indent=4)}\n" for name in sorted(table)]
    TARGET.write_text(HEADER + "".join(lines))


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
