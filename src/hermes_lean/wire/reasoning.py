"""A model's reasoning in a request: the budget that is set aside for it."""

from __future__ import annotations

from .values import Json, as_count, get

_MIN_BUDGET_TOKENS = 1_024  # Anthropic refuses less
_MAX_BUDGET_SHARE = 3 / 4  # of a lowered cap; the rest is for the answer
# Where a request states a budget that must stay below its output cap: Anthropic's field, and OpenRouter's.
_BUDGET_FIELDS = {"thinking": "budget_tokens", "reasoning": "max_tokens"}


def min_output_cap(request: Json) -> int:
    """The least cap that leaves the request's thinking budget as it is; 0 where it has none."""
    budget = max(as_count(get(request.get(field), key)) for field, key in _BUDGET_FIELDS.items())
    return budget + 1 if budget else 0


def with_output_cap(request: Json, cap_field: str, cap: int) -> Json:
    """The request with a lower cap. Thinking stays on, with its own budget wherever that fits below the cap.

    Otherwise the budget is halved until it fits. Any change of it voids Anthropic's cache of the messages, so it must
    not follow a cap that falls with each request.
    """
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
