"""The ledger: what was read, changed, run and left open, taken mechanically from calls and their results."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from ...wire.values import Json
from ...wire.view import Call
from .. import data
from ..state import Fact, StoredMessage
from ..tokens import estimate
from ..wording import Wording, one_line
from .excerpt import ERROR_LINE, lines_of

# Most important first. Each kind gets its share of the budget, and what it leaves goes to the next.
_SHARES = {
    "error": 0.12, "todo": 0.12, "memory": 0.08, "changed": 0.18, "read": 0.15, "command": 0.15, "call": 0.08,
    "identifier": 0.12,
}  # fmt: skip
_INLINE = ("changed", "read", "identifier")
_SCANNED = 20_000
_MOST_IDENTIFIERS, _MOST_NAMES = 12, 50
_SMALL_LEDGER = 700
# A name counts for each call that used it and each result that showed it, and half as much this many messages later.
_WEIGHTS, _HALF_LIFE = {"used": 3.0, "seen": 1.0}, 150
_WORD = re.compile(r"\w{4,80}", re.ASCII)
_LABELLED_ID = re.compile(r'id": ?"([\w.:-]{4,60})"|commit ([0-9a-f]{7,40})\b')
_IDENTIFIER = re.compile(
    r"https?://[^\s\"'<>\\)\]]{4,120}"
    r"|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"  # UUID
    r"|\b[A-Z]{2,10}-\d{2,7}\b"  # ticket
    r"|(?<![\w/.\\-])/?(?:[\w.-]{1,60}/){1,10}[\w-]{1,60}\.[A-Za-z]{1,5}\b"  # path
)
_JSON_KEY = re.compile(r'"(\w+)":')
_CODE_NAME = re.compile(r"[a-z0-9][A-Z][a-z]|[A-Za-z0-9]_[A-Za-z0-9]")  # the joint in camelCase or snake_case
_ESCAPE = re.compile(r"\\[nrt]")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)
_EXIT_STATUS = re.compile(r"exit(?:ed with)? (?:code|status):? (-?\d+)", re.IGNORECASE)


def name_words(tool: str) -> set[str]:
    return set(re.split(r"[^a-z]+", tool.lower()))


def facts(call: Call, result: str, message_id: str) -> list[Fact]:
    if call.name in Wording().own_tools:
        return []
    arguments, fields = call.parsed(), _fields(result)
    problem = failure(result)
    subject, found = _describe(call.name, arguments, fields, problem, message_id)
    found.append(Fact("error", subject, f"{subject}: {problem} ({message_id})" if problem else ""))
    return [*found, Fact("seen", "", _names(result)), Fact("used", "", _names(call.arguments))]


def _names(text: str) -> str:
    """Its first identifiers, and the names from code that it has most often, which are those that it is about."""
    text = _ESCAPE.sub(" ", text[:_SCANNED])
    # The patterns are slow, so they see only the few distinct words that could match.
    candidates = " ".join(word for word in dict.fromkeys(text.split()) if "/" in word or "-" in word)
    labelled = [by_key or commit for by_key, commit in _LABELLED_ID.findall(text)]
    identifiers = list(dict.fromkeys([*labelled, *_IDENTIFIER.findall(candidates)]))[:_MOST_IDENTIFIERS]
    keys, by_frequency = set(_JSON_KEY.findall(text)), Counter(_WORD.findall(text)).most_common()
    names = (word for word, _ in by_frequency if word not in keys and _CODE_NAME.search(word))
    return " ".join([*identifiers, *islice(names, _MOST_NAMES)])


def tool_error(result: str) -> str:
    """The error that the tool itself reported, as opposed to a command's exit status."""
    fields = _fields(result)
    if fields:
        return one_line(str(fields.get("error") or ""), 160)
    return one_line(result, 160) if result[:6].lower() in ("error:", "error ") else ""


def failure(result: str) -> str:
    if error := tool_error(result):
        return error
    fields = _fields(result)
    stated = _EXIT_STATUS.search(result[-200:])
    status = fields.get("exit_code", int(stated[1]) if stated else 0)
    if not status:
        return ""
    lines = [line for line in lines_of(str(fields.get("output", result))[-_SCANNED:]) if ERROR_LINE.search(line)]
    return f"exit {status}" + (f", {one_line(lines[-1], 160)}" if lines else "")


def clarify_answer(call: Call, result: str) -> str:
    """The user's answer to a question of the model. The question is the model's, and is marked so."""
    if call.name != "clarify":
        return ""
    fields = _fields(result)
    rows = fields["responses"] if isinstance(fields.get("responses"), list) else [fields]
    answers = [row for row in rows if isinstance(row, dict) and row.get("user_response")]
    return "\n".join(f"(asked: {one_line(str(row.get('question')), 120)}) {row['user_response']}" for row in answers)


def render(
    stored_messages: Sequence[StoredMessage],
    budget: int,
    wording: Wording,
    focus: str = "",
    in_view: Container[str] = (),
) -> str:
    """The newest facts of each kind that fit; those that mention `focus` first."""
    latest: dict[str, dict[str, str]] = {kind: {} for kind in _SHARES}
    relevance = Counter[str]()
    for stored in stored_messages:
        for kind, subject, text in stored.facts:
            if kind in _WEIGHTS:
                for name in text.split():
                    relevance[name] += _WEIGHTS[kind] * 0.5 ** (
                        (stored_messages[-1].number - stored.number) / _HALF_LIFE
                    )
            else:
                latest[kind].pop(subject, None)
                if text:
                    latest[kind][subject] = text
    latest["identifier"] = {name: name for name, _ in reversed(relevance.most_common()) if name not in in_view}
    for path in (*latest["changed"], *latest["read"]):
        latest["identifier"].pop(path, None)
    for path in latest["changed"]:
        latest["read"].pop(path, None)
    sections, spare, wanted = [], 0.0, focus.lower().split()
    shared = min(budget, (budget + 2 * _SMALL_LEDGER) // 3)  # most of a large ledger goes to identifiers
    for kind, share in _SHARES.items():
        spare += share * shared + (budget - shared if kind == "identifier" else 0)
        newest_first = list(latest[kind].values())[::-1]
        texts = sorted(newest_first, key=lambda text: not any(w in text.lower() for w in wanted))
        if kept := list(_fitting(texts, spare - 5)):
            body = " " + ", ".join(kept) if kind in _INLINE else "".join(f"\n- {text}" for text in reversed(kept))
            sections.append(f"{wording.say(f'ledger.{kind}')}:{body}")
            spare -= estimate(sections[-1])
    return "\n".join(sections)


def names_in(stored_messages: Iterable[StoredMessage]) -> set[str]:
    return {
        name
        for stored in stored_messages
        for kind, _, text in stored.facts
        if kind in _WEIGHTS
        for name in text.split()
    }


def _fitting(texts: list[str], budget: float) -> Iterator[str]:
    for text in texts:
        if budget < 3:
            return
        if (size := estimate(text) + 1) <= budget:
            budget -= size
            yield text


def _fields(result: str) -> Json:
    """A result's JSON object. Hosts append warnings to it, so text may follow."""
    if not result.startswith("{"):
        return {}
    try:
        fields: Json = json.JSONDecoder().raw_decode(result)[0]
    except (ValueError, RecursionError):
        return {}
    return fields


def _first_text(arguments: Json, keys: Iterable[str]) -> str:
    return next((arguments[key] for key in keys if isinstance(arguments.get(key), str)), "")


def _describe(tool: str, arguments: Json, fields: Json, problem: str, message_id: str) -> tuple[str, list[Fact]]:
    """What the call was about, and the facts that it establishes."""
    vocabulary, words = data.load("history")["tools"], name_words(tool)
    path = one_line(_first_text(arguments, vocabulary["path_keys"]), 200)
    paths = [path] if path else _PATCHED_FILE.findall(_first_text(arguments, ("patch", "input")))
    verbs = words | name_words(_first_text(arguments, ("command",))[:12] if path else "")
    if paths and not (verbs.isdisjoint(vocabulary["changes"]) and verbs.isdisjoint(vocabulary["pages"])):
        kind = "read" if verbs.isdisjoint(vocabulary["changes"]) else "changed"
        return f"{tool} {paths[0]}", [] if problem else [Fact(kind, name, f"{name} ({message_id})") for name in paths]
    if command := one_line(_first_text(arguments, vocabulary["command_keys"]), 140):
        outcome = problem.partition(",")[0] if problem.startswith("exit") else "failed" if problem else "ok"
        return command, [Fact("command", command, f"{command} -> {outcome} ({message_id})")]
    if problem:
        return tool, []
    if not words.isdisjoint(("todo", "todowrite")):
        return tool, [Fact("todo", "list", _todo_list(fields.get("todos", arguments.get("todos"))))]
    if tool == "memory":
        return tool, list(_memory_writes(arguments))
    summary = f"{tool} {one_line(json.dumps(arguments, ensure_ascii=False), 100)}"
    return tool, [Fact("call", summary, f"{summary} ({message_id})")]


def _todo_list(todos: Any) -> str:
    rows = [row for row in todos if isinstance(row, dict)] if isinstance(todos, list) else []
    still_open = [row for row in rows if row.get("status") not in ("completed", "cancelled")]
    listed = [f"[{row.get('status', 'pending')}] {one_line(str(row.get('content')), 100)}" for row in still_open]
    return "; ".join([*listed, f"{len(rows) - len(still_open)} done"]) if rows else ""


def _memory_writes(arguments: Json) -> Iterator[Fact]:
    operations = arguments.get("operations")
    for operation in operations if isinstance(operations, list) else [arguments]:
        if isinstance(operation, dict) and (text := _first_text(operation, ("content", "old_text"))):
            yield Fact("memory", text[:200], f"{operation.get('action', 'add')}: {one_line(text, 200)}")
