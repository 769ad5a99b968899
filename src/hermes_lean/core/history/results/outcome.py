"""How a call ended, in the result's own words. Patterns choose which lines to quote, and assert nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ....wire.values import as_object, as_text
from ... import data
from ...conventions import UNTRUSTED_RESULT, is_untrusted
from ...wording import Wording, one_line
from ..excerpt import has_error_word
from .body import Body, body_of, pattern
from .calls import Action

_MAX_QUOTE_CHARS = 160  # of a line about a failure, which the model may have to act on
_MAX_PLAIN_QUOTE_CHARS = 90  # of any other
_MAX_LINES = 2_000  # at the end of a command's output are searched for failing tests
_LAST_LINES = 25  # and these for other failures; one further up may be quoted text, such as a match of grep
_MAX_LINE_CHARS = 400  # of a line are matched against the patterns
_MAX_NAMED_TESTS = 8  # with more, the runner's count says enough
_MAX_TESTS_WITH_REASON = 2
_EDGE_LINES = 5  # hosts print an exit code this near the start or the end
_DECORATION = re.compile(r"^[=_*#─━-]{4,} | [=_*#─━-]{4,}$|\x1b\[[0-9;]{0,20}m")


class CallOutcome(NamedTuple):
    failed: bool  # it may have. That ranks the call and keeps its effects out of the record, and is never shown
    confirmed: bool  # the result itself says that the call did what it asked
    quote: str  # one line


def outcome_of(action: Action, result: str, *, is_error: bool = False) -> CallOutcome:
    """`is_error` is the host's own mark on the result."""
    outside = is_untrusted(result)
    wrapped = UNTRUSTED_RESULT.match(result) if outside else None
    body = body_of(wrapped[1] if wrapped else result)
    error = _stated_error(body)
    failed = bool(error or is_error or _looks_refused(body))
    confirmed = not failed and _is_confirmed(body)
    code = _exit_field(body) if action is Action.COMMAND else None
    status = Wording().say("outcome.error") if error or is_error else ""
    status = status if code is None else Wording().say("outcome.exit", code=code)
    if action is Action.COMMAND and not body.fields.get("error") and (body.name or not body.fields):
        lines = _lines(f"{body.text}\n{as_text(body.fields.get('stderr'))}".rstrip())
        trouble = _trouble(lines, is_expected=bool(code or failed))
        failed = bool(code or failed or trouble)
        quote = _quoted_lines(lines, trouble)
    elif confirmed and action is Action.EDIT:
        quote = Wording().say("outcome.applied")
    else:
        text = error or body.text or (json.dumps(body.fields, ensure_ascii=False) if body.fields else "")
        quote = _quoted(text, _MAX_QUOTE_CHARS if failed else _MAX_PLAIN_QUOTE_CHARS)
    # Text from outside would lose its warning in the log.
    return CallOutcome(failed, confirmed, ": ".join(filter(None, [status, "" if outside else quote])))


def failure(result: str) -> str:
    """One line on how a call failed: the tool's own error, or else a command's exit code and last words."""
    body = body_of(result)
    if error := _stated_error(body) or (body.text if _looks_refused(body) else ""):
        return one_line(error, _MAX_QUOTE_CHARS)
    has_code = _exit_field(body) or any(_exit_codes(_lines(body.text)).values())
    return outcome_of(Action.COMMAND, result).quote if has_code else ""


def _stated_error(body: Body) -> str:
    if body.fields.get("error"):
        return str(body.fields["error"])
    if body.fields.get("success") is False or body.fields.get("isError") or body.fields.get("status") == "error":
        return as_text(body.fields.get("message")) or body.text or json.dumps(body.fields, ensure_ascii=False)
    return ""


def _looks_refused(body: Body) -> bool:
    return not body.name and bool(pattern("refused").match(body.text))


def _is_confirmed(body: Body) -> bool:
    fields = body.fields
    return fields.get("success") is True or "bytes_written" in fields or bool(pattern("confirmed").match(body.text))


def _exit_field(body: Body) -> int | None:
    """A field that is no number is ignored."""
    for fields in (body.fields, as_object(body.fields.get("metadata"))):
        for name in data.load("calls")["results"]["exit_fields"]:
            if type(fields.get(name)) is int:
                return int(fields[name])
    return None


def _lines(output: str) -> list[str]:
    """The lines that have words; where none has, those such as `[]`."""
    lines = output.splitlines()
    del lines[_EDGE_LINES:-_MAX_LINES]
    plain = (_DECORATION.sub("", line[:_MAX_LINE_CHARS]).strip() for line in lines)
    own = [line for line in plain if line and not pattern("frame").match(line)]
    return [line for line in own if any(map(str.isalnum, line))] or own


def _exit_codes(lines: Sequence[str]) -> dict[int, int]:
    """What reads like an exit code, by the place of its line. The command itself may have printed it."""
    edges = {*range(len(lines))[:_EDGE_LINES], *range(len(lines))[-_EDGE_LINES:]}
    return {place: int(code[1]) for place in edges if (code := pattern("exit_code").match(lines[place]))}


def _trouble(lines: Sequence[str], *, is_expected: bool) -> list[int]:
    """The places of the lines that seem to say what went wrong. `is_expected` where something else says that it did."""
    last = range(len(lines))[-_LAST_LINES:]
    # A runner may name a test twice: as it runs, and in its summary.
    tests = {found[found.lastindex or 0]: place for place, found in _matches("failing_test", lines)}
    named = sorted(tests.values())
    named = named if len(named) <= _MAX_NAMED_TESTS else named[-_MAX_TESTS_WITH_REASON:]
    failures = [place for place in last if place not in named and pattern("failure").search(lines[place])]
    exits = [place for place, code in _exit_codes(lines).items() if code]
    if (is_expected or exits) and not (named or failures):
        others = [place for place in range(len(lines)) if place not in exits]
        errors = [place for place in others if has_error_word(lines[place])]
        failures = errors[:1] + errors[-1:] or others  # a compiler's first error is often the cause of the others
    # The last line often only sums up, and the one before it names what failed.
    return sorted({*exits, *named, *failures[-1 if named else -2 :]})


def _matches(name: str, lines: Sequence[str]) -> Iterable[tuple[int, re.Match[str]]]:
    return ((place, found) for place, line in enumerate(lines) if (found := pattern(name).match(line)))


def _quoted_lines(lines: Sequence[str], trouble: Sequence[int]) -> str:
    """Any exit code, and the lines of `trouble` or else the one that sums up. An ellipsis stands for the others."""
    if not lines:
        return Wording().say("outcome.silent")
    last = range(len(lines))[-_LAST_LINES:]
    verdicts = [place for place in last if pattern("verdict").search(lines[place])]
    exits = _exit_codes(lines).keys()
    own = [place for place in last if place not in exits]
    places = sorted(exits | ({*trouble, *verdicts[-1:]} or set(own[-1:])))
    tests = dict(_matches("failing_test", [lines[place] for place in places]))
    pieces = []
    for index, (before, place) in enumerate(zip([-1, *places], places, strict=False)):
        line = lines[place]
        if len(tests) > _MAX_TESTS_WITH_REASON and index in tests and tests[index].end() < len(line):
            line = f"{tests[index][0]}…"
        pieces += ["…"] if place > before + 1 else []
        pieces.append(_quoted(line, _MAX_QUOTE_CHARS if trouble else _MAX_PLAIN_QUOTE_CHARS))
    return " ".join(pieces + (["…"] if places[-1] < len(lines) - 1 else []))


def _quoted(text: str, length: int) -> str:
    """In quotation marks that the text cannot close."""
    line = one_line(text, length).replace("“", '"').replace("”", '"')
    return f"“{line}”" if line else ""
