"""Hermes' own masking of secrets, which `security.redact_secrets` switches off.

The plugin calls these functions, and `run hermes` asks `main` in Hermes' interpreter.
"""

from __future__ import annotations

import inspect
import json
import re
import sys
from collections.abc import Callable
from functools import cache, partial

from . import internals_table as table

# Hermes knows a setting by the start of its line, where a quotation has a label such as `[m12, user]`.
_UNLABELLED_LINE = re.compile(r"^(\W{0,3}\[m\d[^\]\n]*\]:? *)?(.+)", re.MULTILINE)
# And it knows a private key by its first and last line, which an excerpt may lack. Digests have only one case.
_KEY_LINES = re.compile(
    r"(?:(?<![^\s\"'n])(?=[A-Za-z\d+/]{64})"  # spares every short word the slower tests that follow
    r"(?=\S{0,63}[A-Z])(?=\S{0,63}[a-z])[A-Za-z\d+/]{64,76}(?:\s+|\\n|$)){2,}"
)
_AS_PRIVATE_KEY = "-----BEGIN {0}-----\n{1}\n-----END {0}-----"


def as_stored(text: str) -> str:
    """The text as Hermes stores a reply or passes on a script's output."""
    redact = table.REDACT.find()
    return str(redact(text)) if redact else text


def without_secrets(text: str, is_file: bool, mask_line: Callable[[str], str] = as_stored) -> str:
    """The text as Hermes shows a file, where `MAX_TOKENS=4096` is no secret; or else as it passes a compaction.

    That is done line by line, since Hermes skips some rules for a text that has a URL anywhere.
    """
    text = _file_redactor()(_KEY_LINES.sub(_without_private_key, text))
    return text if is_file else _UNLABELLED_LINE.sub(lambda line: (line[1] or "") + mask_line(line[2]), text)


def for_one_request() -> Callable[[str, bool], str]:
    """`without_secrets`, masking each line only once. It is not kept longer, as Hermes may learn of a secret."""
    return partial(without_secrets, mask_line=cache(as_stored))


def main() -> None:
    """Answers each line of input, which has the arguments of `as_stored` or `without_secrets`, with its result."""
    answers = sys.stdout
    sys.stdout = sys.stderr  # Hermes may print as it is imported
    table.REDACT.require()
    for line in sys.stdin:
        text, is_file = json.loads(line)
        masked = as_stored(text) if is_file is None else without_secrets(text, is_file)
        print(json.dumps(masked), file=answers, flush=True)


@cache
def _file_redactor() -> Callable[[str], str]:
    """With `file_read`, a mask cannot be taken for a short key. Earlier releases have only `code_file`."""
    redact = table.REDACT.find()
    if not redact:
        return str
    known = inspect.signature(redact).parameters
    return partial(redact, **{option: True for option in ("file_read", "code_file") if option in known})


def _without_private_key(lines: re.Match[str]) -> str:
    whole = _AS_PRIVATE_KEY.format("PRIVATE KEY", lines[0])
    masked = as_stored(whole)
    return lines[0] if masked == whole else f"{masked}\n"
