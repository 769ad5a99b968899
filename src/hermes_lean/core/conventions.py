"""Hermes' tool names and the markers that it puts into messages.

They are in the core because a Hermes that is too old for the plugin sends them through the proxy. Our own markers are
in `wording.py`, and what is known of each tool's meaning is in `data/`.
"""

from __future__ import annotations

import re

MEMORY_TOOL = "memory"
SKILL_TOOL = "skill_view"
CLARIFY_TOOL = "clarify"
SCRIPT_TOOL = "execute_code"

# Hermes' own Tool Search: it finds a tool that it has hidden, shows its schema, and calls it.
HOST_SEARCH_TOOL = "tool_search"
HOST_CALL_TOOL = "tool_call"
HOST_SEARCH_TOOLS = (HOST_SEARCH_TOOL, "tool_describe", HOST_CALL_TOOL)

# A message that the user sends mid-turn (a "steer") is appended to a tool result between these markers.
STEER_OPEN = "[OUT-OF-BAND USER MESSAGE"
STEER = re.compile(
    r"\[OUT-OF-BAND USER MESSAGE[^\[\]\n]*+\]\n"
    r"((?:(?!\[OUT-OF-BAND USER MESSAGE).)*?)"  # stopping at the next opening keeps the search linear
    r"\n\[/OUT-OF-BAND USER MESSAGE\]",
    re.DOTALL,
)
STEER_TAG_START = re.compile(r"\[(?=\s*+/?\s*+OUT-OF-BAND)", re.IGNORECASE)

# Results from the web, a browser or an MCP server are wrapped in this tag.
UNTRUSTED_OPEN = "<untrusted_tool_result"
UNTRUSTED_CLOSE = "</untrusted_tool_result>"
UNTRUSTED_TAG_START = re.compile(r"<(?=\s*+/?\s*+untrusted_tool_result)", re.IGNORECASE)
UNTRUSTED_RESULT = re.compile(rf"{UNTRUSTED_OPEN} [^\n]*>\n[^\n]*\n\n(.*)\n{UNTRUSTED_CLOSE}", re.DOTALL)

# A large result goes to a file, and the history gets a preview of it.
PREVIEW_CLOSE = "</persisted-output>"
PREVIEW_END = re.compile(rf"{PREVIEW_CLOSE}|\[Truncated: tool response was [\d,]+ chars[^\]]*\]")
JSON_PREVIEW = re.compile(  # no line of JSON starts like the preview's end, so the output cannot forge it
    rf"(?:<persisted-output>\n(?:.*\n){{1,6}}?)?\{{(?s:.{{0,4000}}?)\n(?:{PREVIEW_END.pattern})"
)
SAVED_COPY_LINE = re.compile(r"^Full output saved to: (.+)$", re.MULTILINE)

# A folder's AGENTS.md is appended, after this line, to the first result from that folder.
FOLDER_RULES_LINE = re.compile(r"^\[Subdirectory context discovered: (.+)\]$", re.MULTILINE)

# In the system prompt: the context files, what may follow the last of them, and a context file or memory block.
SOUL_FILE = "SOUL.md"
CONTEXT_FILES_START = re.compile(r"^# Project Context$", re.MULTILINE)
CONTEXT_FILE_HEADING = re.compile(
    r"^## ((?:\S{0,200}[/\\])?(?i:AGENTS(?:\.override)?\.md|CLAUDE\.md|\.?HERMES\.md|\.cursorrules|"
    r"[^\n/]{1,99}\.mdc))$",
    re.MULTILINE,
)
CONTEXT_FILES_END = re.compile(
    r"^(?:═{20,80}\n(?:MEMORY|USER PROFILE)\b|Conversation started: |Workspace \(snapshot|Active Hermes profile: "
    r"|<available_skills>|<!-- hermes-plugin-sections:start)",
    re.MULTILINE,
)
USERS_BLOCK_HEADING = re.compile(rf"{CONTEXT_FILE_HEADING.pattern}|^═{{20,80}}\n(MEMORY|USER PROFILE)\b", re.MULTILINE)

JSON_MARK = "\0json:"  # in state.db, in front of content that is a list of parts


def is_untrusted(result: str) -> bool:
    """Whether the host marked a tool result as coming from outside."""
    return result.startswith(UNTRUSTED_OPEN)
