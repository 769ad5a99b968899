"""What a host's results and reports say of processes that outlive their call."""

from __future__ import annotations

from collections.abc import Iterator

from ....wire.values import as_list, as_object
from ....wire.view import Call
from ... import data
from .body import body_of, pattern
from .calls import Action, Purpose, argument


def process_states(call: Call, purpose: Purpose, result: str) -> Iterator[tuple[str, bool]]:
    """The id of each process that the result tells of, and whether it runs."""
    body = body_of(result)
    ended = data.load("calls")["results"]["ended_states"]
    asked_about = str(argument(call.parsed(), "process") or "")
    if purpose.action is Action.COMMAND and body.fields.get("pid") and body.fields.get("session_id"):
        yield str(body.fields["session_id"]), body.fields.get("status") not in ended
    elif purpose.action is Action.COMMAND and not body.fields and (started := pattern("process_runs").match(result)):
        yield started[1], True
    elif asked_about and (body.fields.get("status") in ended or pattern("process_ended").match(result)):
        yield asked_about, False
    for row in map(as_object, as_list(body.fields.get("processes"))):
        if row.get("status") in ended:
            yield str(row.get("session_id")), False


def ended_by_report(report: str) -> str:
    """The id of the process whose end a host reports in a message of its own; else empty."""
    found = pattern("process_report").match(report)
    return found[found.lastindex or 0] if found else ""
