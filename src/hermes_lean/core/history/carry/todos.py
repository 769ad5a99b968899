"""The todo list, item by item, so that a list which does not fit still has the item in progress."""

from __future__ import annotations

import json
from collections import Counter

from ..excerpt import fitting_lines
from ..results.facts import Kind
from .past import Past

_COUNTS_TOKENS = 20  # the line that counts the items left out
# Cancelled items come before completed ones: a model that takes one for open would do what the user called off.
_ORDER = ("in_progress", "pending", "cancelled", "completed")


def render(past: Past, tokens: int) -> str:
    """Empty where there is no list, all of it is closed, or its latest whole version is in view."""
    items, last_id = _latest_list(past)
    if not last_id or all(status in ("completed", "cancelled") for status, _ in items.values()):
        return ""
    ordered = sorted(items.items(), key=lambda item: _ORDER.index(item[1][0]) if item[1][0] in _ORDER else 1)
    statuses = {f"- [{status}] {item_id}. {content}": status for item_id, (status, content) in ordered}
    lines = fitting_lines(list(statuses), tokens - _COUNTS_TOKENS) or list(statuses)[:1]
    left_out = Counter(status for line, status in statuses.items() if line not in lines)
    if left_out:
        counts = ", ".join(f"{count} {status}" for status, count in left_out.items())
        lines.append(past.wording.say("carry.more_todos", counts=counts))
    return past.wording.quote("todos", "\n".join(lines), id=last_id)


def next_items(past: Past) -> list[str]:
    """What the items in progress say, and then those that are pending."""
    items, _ = _latest_list(past)
    return [content for wanted in _ORDER[:2] for status, content in items.values() if status == wanted]


def _latest_list(past: Past) -> tuple[dict[str, tuple[str, str]], str]:
    """Each item's status and text by its id; and the id of the list's last result, unless that shows all of it."""
    items: dict[str, tuple[str, str]] = {}
    last_id = ""
    for stored, fact in past.facts(Kind.TODOS):
        if fact.subject == "replace":
            items = {}
        for place, (item_id, status, content) in enumerate(json.loads(fact.text), 1):
            old_status, old_content = items.get(item_id or str(place), ("pending", ""))
            items[item_id or str(place)] = (status or old_status, content or old_content)
        last_id = stored.id if past.is_gone(stored) or fact.subject == "merge" else ""
    return items, last_id
