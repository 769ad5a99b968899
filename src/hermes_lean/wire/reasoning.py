"""A model's reasoning in a request: its text, which of it must leave when the prefix moves, and its budget."""

from __future__ import annotations

from typing import Any

from .values import Json, as_count, as_list, as_text, get, without

BLOCK_TYPES = ("thinking", "redacted_thinking")
# The fields of a chat message in which one server or another gives reasoning, as text or as a list of blocks.
CHAT_FIELDS = ("reasoning_content", "reasoning", "reasoning_text", "thinking", "reasoning_details", "thinking_blocks")

_MIN_BUDGET_TOKENS = 1_024  # Anthropic refuses less
_MAX_BUDGET_SHARE = 3 / 4  # of a lowered cap; the rest is for the answer
# Where a request states a budget that must stay below its output cap: Anthropic's field, and OpenRouter's.
_BUDGET_FIELDS = {"thinking": "budget_tokens", "reasoning": "max_tokens"}


def text_of(reasoning: Any) -> str:
    """The readable part of reasoning that is a text or a list of blocks."""
    if isinstance(reasoning, str):
        return reasoning
    texts = (get(block, "thinking") or get(block, "text") or get(block, "summary") for block in as_list(reasoning))
    return "".join(map(as_text, texts))


def chat_text(message: Any) -> str:
    """The reasoning of a chat message. Clients send copies under several names, of which a server shows one."""
    return max((text_of(get(message, field)) for field in CHAT_FIELDS), key=len)


def is_bound_to_prefix(block: Any) -> bool:
    """Whether this is reasoning that Claude signed, which it refuses once anything before it has changed.

    All other reasoning has to stay: Gemini refuses a call without its signature, and DeepSeek one without its thinking.
    """
    if signer := as_text(get(block, "format")):  # OpenRouter names it
        return signer.startswith("anthropic")
    return get(block, "type") == "redacted_thinking" or bool(get(block, "signature"))


def chat_without_stale(message: Json) -> Json:
    """A chat message without the reasoning that is bound to its prefix."""
    for field in ("reasoning_details", "thinking_blocks"):
        blocks = as_list(message.get(field))
        kept = [block for block in blocks if not is_bound_to_prefix(block)]
        if len(kept) < len(blocks):
            message = {**message, field: kept} if kept else without(message, field)
    return message


def min_output_cap(request: Json) -> int:
    """The least cap that leaves the request's thinking budget as it is; 0 where it has none."""
    budget = max(as_count(get(request.get(field), key)) for field, key in _BUDGET_FIELDS.items())
    return budget + 1 if budget else 0


def with_output_cap(request: Json, cap_field: str, cap: int | None) -> Json:
    """The request with a lower cap. Thinking stays on, with its own budget wherever that fits below the cap.

    Otherwise the budget is halved until it fits. Any change of it voids Anthropic's cache of the messages, so it must
    not follow a cap that falls with each request.
    """
    if not cap or as_count(request.get(cap_field)) in (0, cap):
        return request
    patched = {**request, cap_field: cap}
    for field, key in _BUDGET_FIELDS.items():
        budget = as_count(get(request.get(field), key))
        if budget < cap:
            continue
        while budget > max(cap * _MAX_BUDGET_SHARE, _MIN_BUDGET_TOKENS):
            budget = max(budget // 2, _MIN_BUDGET_TOKENS)
        patched[field] = {**request[field], key: budget}
        patched[cap_field] = max(cap, budget + 1)
    return patched
