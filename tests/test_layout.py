from collections import Counter
from pathlib import Path

import hermes_lean

PACKAGE = Path(hermes_lean.__file__).parent
MAX_MODULES = 16


def test_no_folder_has_more_modules_than_a_reader_can_survey():
    """`cli/` has one for each command."""
    sizes = Counter(path.parent.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))
    assert {folder for folder, size in sizes.items() if size > MAX_MODULES} <= {"cli"}
