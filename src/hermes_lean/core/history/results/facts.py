"""What is worth remembering of one call and its result. It is taken when the result is new, and stored with it."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice

from ....wire.values import Json, as_list, as_object, as_text
from ....wire.view import Call
from ...conventions import CLARIFY_TOOL, is_untrusted
from ...messages import Fact
from ...wording import Wording, one_line
from .body import body_of
from .calls import Action, Purpose, argument
from .outcome import Outcome, outcome_of

MAX_NAME_AGE_MESSAGES = 1_000  # the names in an older result are never carried, and finding them is slow

_SCANNED_CHARS = 20_000  # of a text are searched for names
_MAX_IDENTIFIERS = 12  # from one text
_MAX_CODE_NAMES = 50  # likewise
_MAX_CALL_CHARS = 140  # of a command or of arguments, in the work log
_MAX_TEXT_CHARS = 200  # of a path, a todo item or a memory
_MAX_QUESTION_CHARS = 200  # of a question that the user answered

_WORD = re.compile(r"\w{4,80}", re.ASCII)
_LABELLED_ID = re.compile(r'id": ?"([\w.:-]{4,60})"|commit ([0-9a-f]{7,40})\b')
_IDENTIFIER = re.compile(
    r"https?://[^\s\"'<>\\)\]]{4,120}"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"  # UUID
    r"|\b[A-Z]{2,10}-\d{2,7}\b"  # ticket
    r"|(?<![\w/.\\-])/?(?:[\w.-]{1,60}/){1,10}[\w-]{1,60}\.[A-Za-z]{1,5}\b"  # path
)
_JSON_KEY = re.compile(r'"(\w{1,80})":')
_CODE_NAME = re.compile(r"[a-z0-9][A-Z][a-z]|[A-Za-z0-9]_[A-Za-z0-9]")  # the joint in camelCase or snake_case
_ESCAPE = re.compile(r"\\[nrt]")
_CHANGE_OF_FOLDER = re.compile(r"^cd \S+ *(?:&&|;) *")


class Kind(StrEnum):
    """The kinds of fact. The values are stored."""

    FAILED = "failed"  # subject: what was attempted; text: the line for the log
    ENDED = "ended"  # the same without a failure. It puts an earlier one right, and may have no line
    READ = "read_file"  # subject: the path
    CHANGED = "changed_file"  # the result confirms it
    EDITED = "edited_file"  # the result neither confirms it nor reports a failure
    TODOS = "todos"  # subject: "merge" or "replace"; text: a JSON list of id, status and content
    MEMORY = "memory"
    SEEN = "seen"  # text: names in the result
    USED = "used"  # text: names in the call


def facts_of(call: Call, purpose: Purpose, result: str, *, is_error: bool = False, age: int = 0) -> list[Fact]:
    """The facts of a result that `age` messages follow already."""
    if call.name in Wording().own_tools:
        return []
    outcome = outcome_of(purpose.action, result, is_error=is_error)
    found = [] if outcome.failed else list(_effects(call, purpose, outcome, result))
    # What a section of its own shows needs no line in the log.
    needs_line = outcome.failed or not found or found[0].kind == Kind.EDITED
    line = _log_line(call, purpose, outcome) if needs_line and purpose.action is not Action.SKILL else ""
    if age <= MAX_NAME_AGE_MESSAGES:
        found += [Fact(Kind.SEEN, "", names_in(result)), Fact(Kind.USED, "", names_in(call.arguments))]
    return [Fact(Kind.FAILED if outcome.failed and line else Kind.ENDED, _attempt(call, purpose), line), *found]


def clarify_answer(call: Call, result: str) -> str:
    """The user's answer to a question of the model. The question is the model's, and is marked so."""
    if call.name != CLARIFY_TOOL:
        return ""
    fields = body_of(result).fields
    lines = []
    for row in map(as_object, as_list(fields.get("responses")) or [fields]):
        if row.get("user_response"):
            lines.append(f"(asked: {one_line(str(row.get('question')), _MAX_QUESTION_CHARS)}) {row['user_response']}")
    return "\n".join(lines)


def names_in(text: str) -> str:
    """A text's first identifiers, and the names from code that it has most often, which are those that it is about."""
    text = _ESCAPE.sub(" ", text[:_SCANNED_CHARS])
    # The patterns are slow, so they see only the few distinct words that could match.
    candidates = " ".join(word for word in dict.fromkeys(text.split()) if "/" in word or "-" in word)
    labelled = [by_key or commit for by_key, commit in _LABELLED_ID.findall(text)]
    identifiers = list(dict.fromkeys([*labelled, *_IDENTIFIER.findall(candidates)]))[:_MAX_IDENTIFIERS]
    keys = set(_JSON_KEY.findall(text))
    by_frequency = Counter(_WORD.findall(text)).most_common()
    code_names = (word for word, _ in by_frequency if word not in keys and _CODE_NAME.search(word))
    return " ".join([*identifiers, *islice(code_names, _MAX_CODE_NAMES)])


def _effects(call: Call, purpose: Purpose, outcome: Outcome, result: str) -> Iterator[Fact]:
    """What a call that did not fail has read, changed or noted."""
    if purpose.action is Action.EDIT:
        yield from (Fact(Kind.CHANGED if outcome.confirmed else Kind.EDITED, path, "") for path in purpose.paths)
    elif purpose.paths and not is_untrusted(result):
        yield Fact(Kind.READ, purpose.paths[0], "")
    elif purpose.action is Action.TODO:
        yield from _todos(call.parsed(), body_of(result).fields)
    elif purpose.action is Action.MEMORY and outcome.confirmed:
        yield from _memory_writes(call.parsed())


def _attempt(call: Call, purpose: Purpose) -> str:
    """What a call tried, in words that a second try shares although its flags, pipes or text differ."""
    if purpose.action is Action.COMMAND:
        command = _CHANGE_OF_FOLDER.sub("", one_line(purpose.subject, _MAX_TEXT_CHARS)).partition("|")[0]
        return " ".join(word for word in command.split() if not word.startswith("-") and ">" not in word)
    if purpose.paths:
        return f"{purpose.action.name} {purpose.paths[0]}"
    return f"{call.name} {one_line(call.arguments, _MAX_TEXT_CHARS)}" if call.parsed() else call.name


def _log_line(call: Call, purpose: Purpose, outcome: Outcome) -> str:
    what = purpose.subject or ", ".join(purpose.paths) or json.dumps(call.parsed(), ensure_ascii=False)
    line = f"{one_line(call.name, _MAX_CALL_CHARS)}: {one_line(what, _MAX_CALL_CHARS)}"
    return f"{line} -> {outcome.quote}" if outcome.quote else line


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
