"""Which tools and skills the user's sessions have used, from Hermes' state.db, which is only read."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core.conventions import HOST_CALL_TOOL, SCRIPT_TOOL, SKILL_TOOL
from ...wire.values import as_list, as_text, get, try_json
from ..stored_sessions import reading
from .advice import ToolUsage

_INVOKED = re.compile(r'The user has invoked the "([^"]+)"')
_SCRIPT_CALL = re.compile(r"\b(\w+)\(")


def read_history(home: Path) -> ToolUsage:
    """Adds up the calls in a profile's stored sessions."""
    if not (home / "state.db").is_file():
        return ToolUsage()
    with reading(home) as database:
        return _summarise(database)


def _summarise(database: sqlite3.Connection) -> ToolUsage:
    columns = {row[1] for row in database.execute("PRAGMA table_info(messages)")}
    kept = " OR ".join(sorted(columns & {"active", "compacted"})) or "1"  # neither means undone
    (sessions,) = database.execute(f"SELECT count(DISTINCT session_id) FROM messages WHERE {kept}").fetchone()
    seen: set[tuple[str, str]] = set()
    tools: defaultdict[str, set[str]] = defaultdict(set)
    calls: Counter[str] = Counter()
    skills: set[str] = set()
    for session, stored in database.execute(
        f"SELECT session_id, tool_calls FROM messages WHERE tool_calls > '' AND ({kept})"
    ):
        for call in as_list(try_json(stored)):
            identity = (session, str(get(call, "id") or call))
            if identity in seen:  # compaction stores the surviving messages again
                continue
            seen.add(identity)
            for name, arguments in _tools_run(get(call, "function")):
                tools[name].add(session)
                calls[name] += 1
                if name == SKILL_TOOL:
                    skills.add(re.split("[/:]", as_text(get(arguments, "name")))[-1])
    invocations = f"SELECT substr(content, 1, 300) FROM messages WHERE role = 'user' AND ({kept})"
    for (text,) in database.execute(invocations):
        skills.update(_INVOKED.findall(as_text(text)))
    return ToolUsage(sessions, tools, calls, skills)


def _tools_run(function: Any) -> Iterator[tuple[str, Any]]:
    """The tool itself, and those that it reaches through Hermes' bridge or from a script."""
    name = as_text(get(function, "name"))
    arguments = _arguments(function)
    yield name, arguments
    if name == HOST_CALL_TOOL:
        for inner in as_list(get(arguments, "calls")) or [arguments]:
            yield as_text(get(inner, "name")), _arguments(inner)
    if name == SCRIPT_TOOL:
        yield from ((called, None) for called in set(_SCRIPT_CALL.findall(as_text(get(arguments, "code")))))


def _arguments(call: Any) -> Any:
    """A call's arguments, which are stored as JSON text or as an object."""
    arguments = get(call, "arguments")
    return try_json(arguments) if isinstance(arguments, str) else arguments
