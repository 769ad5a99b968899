"""Where the tokens of one request go. The report is a superset of `hermes prompt-size --json`."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.prompt.guidance import SKILLS_INDEX
from ..core.prompt.skills import parse_index
from ..core.tokens import MEDIA_TOKENS, estimate
from ..core.tools import toolsets
from ..wire import detect
from ..wire.chat.plain import chat_message, chat_tool
from ..wire.values import Json, as_text, get
from ..wire.view import Tool, View
from .prompt_blocks import MEMORY, SEPARATORS, TIERS, USER_PROFILE, PromptPiece, split_prompt


@dataclass(frozen=True)
class TokenCounter:
    """A way to count tokens: the built-in estimate, a tokenizer or a server."""

    name: str
    text: Callable[[str], int]
    request: Callable[[Json], int] | None = None  # a whole chat-completions request, through the chat template


class SkillSource(NamedTuple):
    """A skill's SKILL.md."""

    path: str
    content: bytes


@dataclass(frozen=True)
class AgentFacts:
    """What the agent that made a request knows about it. A saved request comes with none of this."""

    toolsets: Mapping[str, str] = field(default_factory=dict)
    deferrable: Collection[str] = ()
    tiers: Mapping[str, str] = field(default_factory=dict)
    texts: Mapping[str, str] = field(default_factory=dict)  # parts of the prompt, by block name
    guidance: Mapping[str, str] = field(default_factory=dict)  # the wording of this release of Hermes
    skill_files: Mapping[str, SkillSource] = field(default_factory=dict)


ESTIMATE = TokenCounter("built-in estimate", estimate)
_NO_FACTS = AgentFacts()


def audit(request: Json, counter: TokenCounter = ESTIMATE, facts: AgentFacts = _NO_FACTS) -> Json:
    """The report for a request in any of the three formats. Each breakdown adds up to its total."""
    view = detect(request).read(request)
    prompt = "".join(view.system)
    pieces = split_prompt(prompt, facts.tiers, facts.texts, facts.guidance)
    blocks = _block_rows(prompt, pieces, counter)
    tools = tool_rows(view.tools, counter, facts) + [_opaque_row(entry, counter) for entry in view.opaque_tools]
    tools.sort(key=lambda row: -row["tokens"])
    index = "".join(prompt[piece.start : piece.end] for piece in pieces if piece.name == SKILLS_INDEX)
    entries = [*(tool.raw for tool in view.tools), *view.opaque_tools]
    tiers = dict.fromkeys(row["tier"] for row in blocks)
    return {
        "model": as_text(request.get("model")),
        "counter": counter.name,
        "tokens": _totals(request, view, counter, _size(blocks)["tokens"], sum(row["tokens"] for row in tools)),
        "system_prompt": _size(blocks),
        "skills_index": _size(row for row in blocks if row["name"] == SKILLS_INDEX),
        "memory": _size(row for row in blocks if row["name"] == MEMORY),
        "user_profile": _size(row for row in blocks if row["name"] == USER_PROFILE),
        "tools": {"count": len(tools), "json_bytes": _bytes(_json(entries))},
        "sections": [_section_row(label, facts.tiers.get(tier, "")) for tier, label in TIERS.items()],
        "tiers_breakdown": [{"tier": tier, **_size(row for row in blocks if row["tier"] == tier)} for tier in tiers],
        "blocks_breakdown": blocks,
        "toolsets_breakdown": toolset_rows(tools),
        "tools_breakdown": tools,
        "skills_breakdown": _skill_rows(index, counter, facts.skill_files),
    }


def tool_rows(tools: Sequence[Tool], counter: TokenCounter, facts: AgentFacts) -> list[Json]:
    """One row for each tool, with its toolset and its size."""
    toolset_of, _ = toolsets.assign([tool.name for tool in tools], facts.toolsets)
    return [
        {
            "name": tool.name,
            "toolset": toolset_of[tool.name],
            "json_bytes": _bytes(_json(tool.raw)),
            "tokens": counter.text(_json(tool.raw)),
            "description_tokens": counter.text(tool.description),
            "parameter_tokens": counter.text(_json(tool.parameters)) if tool.parameters else 0,
            "deferrable": tool.name in facts.deferrable,
        }
        for tool in tools
    ]


def toolset_rows(tools: Iterable[Json]) -> list[Json]:
    """The rows of `tool_rows` added up by toolset, largest first."""
    rows: dict[str, Json] = {}
    for tool in tools:
        empty = {"toolset": tool["toolset"], "tool_count": 0, "json_bytes": 0, "tokens": 0}
        row = rows.setdefault(tool["toolset"], empty)
        row["tool_count"] += 1
        row["json_bytes"] += tool["json_bytes"]
        row["tokens"] += tool["tokens"]
    return sorted(rows.values(), key=lambda row: -row["tokens"])


def _section_row(label: str, text: str) -> list[str | int]:
    """A cache tier as `hermes prompt-size` lists it: label, characters, bytes."""
    return [label, len(text), _bytes(text)]


def _opaque_row(entry: object, counter: TokenCounter) -> Json:
    """The row of a tool that the provider runs itself. What it adds on the provider's side cannot be seen."""
    name = as_text(get(entry, "name")) or as_text(get(entry, "type")) or "(no name)"
    size = {"json_bytes": _bytes(_json(entry)), "tokens": counter.text(_json(entry))}
    split = {"description_tokens": 0, "parameter_tokens": 0}
    return {"name": name, "toolset": "provider", **size, **split, "deferrable": False}


def _block_rows(prompt: str, pieces: Sequence[PromptPiece], counter: TokenCounter) -> list[Json]:
    """One row for each named block of the prompt.

    A piece costs what it adds to the text before it, so the rows add up under any tokenizer.
    """
    rows: dict[tuple[str, str], Json] = {}
    so_far = 0
    for piece in pieces:
        text = prompt[piece.start : piece.end]
        total = max(so_far, counter.text(prompt[: piece.end]))
        head = {"name": piece.name, "kind": piece.kind, "tier": piece.tier, "tool": piece.tool}
        row = rows.setdefault((piece.tier, piece.name), head | {"chars": 0, "bytes": 0, "tokens": 0})
        row["chars"] += len(text)
        row["bytes"] += _bytes(text)
        row["tokens"] += total - so_far
        so_far = total
    order = {tier: place for place, tier in enumerate(TIERS)}
    return sorted(rows.values(), key=lambda row: (order.get(row["tier"], len(order)), row["name"] == SEPARATORS))


def _skill_rows(index: str, counter: TokenCounter, files: Mapping[str, SkillSource]) -> list[Json]:
    """One row for each skill of the index.

    Several skills can share one line, which lists names only; each then bears its name and an equal share of the rest.
    """
    rows = []
    for line in index.split("\n"):
        names = [skill.name for skill in parse_index(line)]
        overhead = _bytes(line) - sum(map(_bytes, names))
        for place, name in enumerate(names):
            shared = 0
            if not line.startswith("    - "):
                share, remainder = divmod(overhead, len(names))
                shared = share + (place < remainder)
            own = _bytes(name) + shared if shared else _bytes(line)
            file = files.get(name)
            rows.append(
                {
                    "name": name,
                    "index_line_bytes": own,
                    "index_line_total_bytes": _bytes(line),
                    "index_line_shared_bytes": shared,
                    "index_line_skill_count": len(names),
                    "tokens": counter.text(line) * own // _bytes(line),
                    "skill_md_bytes": len(file.content) if file else None,
                    "skill_md_tokens": counter.text(file.content.decode("utf-8", "replace")) if file else None,
                    "path": file.path if file else "",
                }
            )
    return sorted(rows, key=lambda row: (-(row["skill_md_bytes"] or 0), row["name"]))


def _totals(request: Json, view: View, counter: TokenCounter, system: int, tools: int) -> Json:
    """The tokens of each part of the request.

    `template` is what the server's count differs by from the sum of the parts. It can be negative.
    """
    messages = 0
    for message in view.messages:
        calls = "".join(call.name + call.arguments for call in message.calls)
        messages += counter.text(message.text + message.reasoning + calls) + MEDIA_TOKENS * message.media
    parts = system + tools + messages
    total = counter.request(_as_chat(request, view)) if counter.request else parts
    return {
        "system_prompt": system,
        "tools": tools,
        "template": total - parts,
        "fixed": total - messages,
        "messages": messages,
        "total": total,
    }


def _as_chat(request: Json, view: View) -> Json:
    """The request as chat completions, the only format that servers' tokenize routes know."""
    if request.get("messages") and detect(request).name == "chat_completions":
        return {key: request[key] for key in ("messages", "tools", "chat_template_kwargs") if request.get(key)}
    messages = [chat_message(message) for message in view.messages] or [{"role": "user", "content": ""}]
    if view.system:
        messages.insert(0, {"role": "system", "content": "".join(view.system)})
    if not view.tools:
        return {"messages": messages}
    return {"messages": messages, "tools": [chat_tool(tool) for tool in view.tools]}


def _size(rows: Iterable[Json]) -> Json:
    """The characters, bytes and tokens of `rows` together."""
    listed = list(rows)
    return {unit: sum(row[unit] for row in listed) for unit in ("chars", "bytes", "tokens")}


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _bytes(text: str) -> int:
    return len(text.encode("utf-8", "replace"))
