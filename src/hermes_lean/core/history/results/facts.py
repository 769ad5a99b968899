"""What is worth remembering of one call and its result. It is taken when the result is new, and stored with it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from enum import StrEnum

from ....wire.values import Json, as_list, as_object, as_text
from ....wire.view import Call
from ... import data
from ...conventions import is_untrusted
from ...messages import Fact
from ...wording import Wording, one_line, without_middle
from . import shell
from .body import body_of
from .calls import Action, Purpose, argument, is_file_tool, is_shell
from .names import identifiers_in, names_in
from .outcome import CallOutcome, outcome_of
from .processes import process_states

_MAX_NAME_AGE_MESSAGES = 1_000  # the names in an older result are never carried, and finding them is slow
_MAX_CALL_CHARS = 600  # of a command or of arguments, in the work log
_MAX_TEXT_CHARS = 200  # of a path, a todo item or a memory


class Kind(StrEnum):
    """The kinds of fact. The values are stored."""

    ENDED = "ended"  # subject: the call, or nothing where another fact tells of it; text: how it ended
    FAILED = "failed"  # the same for a call that may have failed
    READ = "read_file"  # subject: the path
    CHANGED = "changed_file"  # the result confirms it
    EDITED = "edited_file"  # the result neither confirms it nor reports a failure
    WRITTEN = "written_file"  # a command named it in order to change it
    TOUCHED = "touched_file"  # the host saw it change while a command ran
    FOLDER = "folder"  # subject: where the host saw its shell after a command
    CD = "cd"  # subject: the steps of a command that change its folder
    RUNNING = "running"  # subject: the id of a process; text: its command
    EXITED = "exited"  # subject: likewise
    TODOS = "todos"  # subject: "merge" or "replace"; text: a JSON list of id, status and content
    MEMORY = "memory"
    SEEN = "seen"  # text: names in the result
    USED = "used"  # text: names in the call
    IDENTIFIERS = "identifiers"  # text: ids and addresses in either


def facts_of(
    call: Call, purpose: Purpose, result: str, *, is_error: bool = False, doubted: bool = False, age: int = 0
) -> list[Fact]:
    """The facts of a result that `age` messages follow already. A `doubted` call is taken to have had no effect."""
    if call.name in Wording().own_tools:
        return []
    outcome = outcome_of(purpose.action, result, is_error=is_error)
    failed = outcome.failed or doubted
    found = [] if failed else list(_effects(call, purpose, outcome, result))
    # What a section of its own shows needs no line in the log. An edit has one, for its place among the test runs.
    has_section = (bool(found) and purpose.action is not Action.EDIT) or purpose.action is Action.SKILL
    ending = outcome.quote
    for process, runs in process_states(call, purpose, result):
        found.append(Fact(Kind.RUNNING if runs else Kind.EXITED, process, purpose.subject[:_MAX_CALL_CHARS]))
        ending = Wording().say("outcome.started") if runs else ending  # the exit code is only that of starting it
    if is_shell(call) and not body_of(result).fields.get("error"):
        found += [Fact(Kind.WRITTEN, path, "") for path in shell.written_paths(purpose.subject)]
        found += [Fact(Kind.CD, steps, "")] if (steps := shell.folder_changes(purpose.subject)) else []
    if age <= _MAX_NAME_AGE_MESSAGES:
        found += [Fact(Kind.SEEN, "", names_in(result)), Fact(Kind.USED, "", names_in(call.arguments))]
        if not purpose.paths and not has_section:  # those in a file are found there again
            found.append(Fact(Kind.IDENTIFIERS, "", identifiers_in(f"{call.arguments}\n{result}")))
    logged = ("", "") if has_section else (_as_logged(call, purpose), ending)
    return [Fact(Kind.FAILED if failed else Kind.ENDED, *logged), *found]


def _effects(call: Call, purpose: Purpose, outcome: CallOutcome, result: str) -> Iterator[Fact]:
    """What a call that did not fail has read, changed or noted."""
    if purpose.action is Action.EDIT:
        kind = Kind.CHANGED if outcome.confirmed and is_file_tool(call) else Kind.EDITED
        yield from (Fact(kind, path, "") for path in purpose.paths)
    elif purpose.paths and not is_untrusted(result) and (purpose.action is Action.COMMAND or is_file_tool(call)):
        yield Fact(Kind.READ, purpose.paths[0], "")
    elif purpose.action is Action.TODO:
        yield from _todos(call.parsed(), body_of(result).fields)
    elif purpose.action is Action.MEMORY and outcome.confirmed:
        yield from _memory_writes(call.parsed())


def _as_logged(call: Call, purpose: Purpose) -> str:
    """A call on one line, with every argument that could tell it from another. An edit's text is left to the file."""
    arguments = call.parsed()
    names = data.load("calls")["arguments"]
    main = ""
    if purpose.action is Action.COMMAND:
        main = purpose.subject
        command = argument(arguments, "command")
        arguments = {
            name: value for name, value in arguments.items() if value != command and name not in names["aside"]
        }
    elif purpose.action is Action.EDIT and is_file_tool(call):
        main = ", ".join(purpose.paths)
        arguments = {}
    rest = json.dumps(arguments, ensure_ascii=False) if arguments else ""
    details = " ".join(filter(None, [main, rest]))
    line = " ⏎ ".join((f"{call.name}: {details}" if details else call.name).splitlines())
    return without_middle(line, _MAX_CALL_CHARS)


def _todos(arguments: Json, fields: Json) -> Iterator[Fact]:
    """The list as the result gives it, which is all of it; else what the call set."""
    whole = as_list(argument(fields, "todos"))
    items = []
    for row in map(as_object, whole or as_list(argument(arguments, "todos"))):
        content = one_line(as_text(row.get("content") or row.get("step") or row.get("text")), _MAX_TEXT_CHARS)
        status = one_line(as_text(row.get("status")), 20)
        items.append([one_line(str(row.get("id", "")), 40), status, content])
    if items or argument(arguments, "todos") == []:
        how = "merge" if arguments.get("merge") and not whole else "replace"
        yield Fact(Kind.TODOS, how, json.dumps(items))


def _memory_writes(arguments: Json) -> Iterator[Fact]:
    for operation in map(as_object, as_list(arguments.get("operations")) or [arguments]):
        text = one_line(as_text(operation.get("content") or operation.get("old_text")), _MAX_TEXT_CHARS)
        if text:
            yield Fact(Kind.MEMORY, text, f"{one_line(str(operation.get('action', 'add')), 20)}: {text}")
