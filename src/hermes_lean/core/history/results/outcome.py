"""How a call ended, in the result's own words. Success is never inferred from a missing error."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ....wire.values import as_object, as_text
from ... import data
from ...conventions import UNTRUSTED_RESULT, is_untrusted
from ...wording import one_line
from ..excerpt import ERROR_LINE
from .body import Body, body_of, pattern
from .calls import Action

_MAX_QUOTE_CHARS = 160  # of a failure, which the model may have to act on
_MAX_PLAIN_QUOTE_CHARS = 90  # of anything else
_EDGE_CHARS = 300  # hosts print an exit code this near the start or the end
_LAST_CHARS = 20_000  # of a command's output are searched for how it ended
_LAST_LINES = 25  # a failure further up may be quoted text, such as a match of grep
_MAX_LINE_CHARS = 400  # of a line are matched against the patterns


class Outcome(NamedTuple):
    failed: bool
    confirmed: bool  # the result itself says that the call did what it asked
    quote: str  # one line


def outcome_of(action: Action, result: str, *, is_error: bool = False) -> Outcome:
    """`is_error` is the host's own mark on the result."""
    outside = is_untrusted(result)
    wrapped = UNTRUSTED_RESULT.match(result) if outside else None
    body = body_of(wrapped[1] if wrapped else result)
    if action is Action.COMMAND and not body.fields.get("error"):
        return _command_outcome(body, is_error)
    error = _stated_error(body)
    if error or is_error:
        # Text from outside would lose its warning in the log.
        quote = "" if outside else _quoted(error or _first_line(body), _MAX_QUOTE_CHARS)
        return Outcome(True, False, f"failed {quote}".strip())
    confirmed = _is_confirmed(body)
    return Outcome(False, confirmed, "" if outside else _quoted(_first_line(body), _MAX_PLAIN_QUOTE_CHARS))


def failure(result: str) -> str:
    """One line on how a call failed: the tool's own error, or else a command's exit code and last words."""
    body = body_of(result)
    if error := _stated_error(body):
        return one_line(error, _MAX_QUOTE_CHARS)
    return _command_outcome(body, is_error=False).quote if _exit_code(body) else ""


def _stated_error(body: Body) -> str:
    if body.fields.get("error"):
        return str(body.fields["error"])
    if body.fields.get("success") is False or body.fields.get("isError") or body.fields.get("status") == "error":
        return as_text(body.fields.get("message")) or body.text or json.dumps(body.fields, ensure_ascii=False)
    return body.text if not body.name and pattern("refused").match(body.text) else ""


def _is_confirmed(body: Body) -> bool:
    fields = body.fields
    if fields.get("success") is True or "bytes_written" in fields:
        return True
    lines = body.text[:_EDGE_CHARS].split("\n")
    sentences = (line.partition(". ")[0] + "." for line in lines)
    return any(pattern("confirmed").search(text) and not pattern("denied").search(text) for text in sentences)


def _command_outcome(body: Body, is_error: bool) -> Outcome:
    code = _exit_code(body)
    lines = list(islice(_lines_backwards(body), _LAST_LINES))
    failures = list(filter(pattern("failure").search, lines))
    failed = bool(code or is_error or failures or (code is None and _stated_error(body)))
    if failed:
        telling = failures or list(islice(filter(ERROR_LINE.search, _lines_backwards(body)), 2)) or lines
        # The last line often only sums up, and the one before it names what failed.
        quote = _quoted(" … ".join(one_line(line, _MAX_QUOTE_CHARS) for line in telling[1::-1]), 2 * _MAX_QUOTE_CHARS)
    else:
        verdict = next(filter(pattern("verdict").search, lines), lines[0] if lines else "")
        quote = _quoted(verdict, _MAX_PLAIN_QUOTE_CHARS)
    parts = [] if code is None else [f"exit {code}"]
    if is_error and not code:
        parts.append("failed")
    parts.append(f"ends {quote}" if quote else "no output")
    return Outcome(failed and bool(lines or is_error), code == 0 and not failed, ", ".join(parts))


def _lines_backwards(body: Body) -> Iterator[str]:
    """The lines of a command's output that say something, the last one first."""
    for whole_line in reversed(body.text[-_LAST_CHARS:].splitlines()):
        line = whole_line[:_MAX_LINE_CHARS].strip()
        if any(map(str.isalnum, line)) and not (pattern("exit_code").search(line) or pattern("frame").match(line)):
            yield line


def _exit_code(body: Body) -> int | None:
    """From a field, or from a line at the start or the end of the text. A field that is no number is ignored."""
    for fields in (body.fields, as_object(body.fields.get("metadata"))):
        for name in data.load("calls")["results"]["exit_fields"]:
            if type(fields.get(name)) is int:
                return int(fields[name])
    edges = f"{body.text[:_EDGE_CHARS]}\n{body.text[-_EDGE_CHARS:]}"
    codes = [int(code) for code in pattern("exit_code").findall(edges)]
    return max(codes, key=abs, default=None)


def _first_line(body: Body) -> str:
    return body.text or (json.dumps(body.fields, ensure_ascii=False) if body.fields else "")


def _quoted(text: str, length: int) -> str:
    """In quotation marks that the text cannot close."""
    line = one_line(text, length).replace("“", '"').replace("”", '"')
    return f"“{line}”" if line else ""
