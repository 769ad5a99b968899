"""Brings a folder's rules back when work returns there. A host shows them once, and they may have left since."""

from __future__ import annotations

from ...wire.view import Role
from ..history.carry import standing
from ..history.carry.past import Originals
from ..messages import Author
from ..wording import paragraphs
from .draft import Draft

_MAX_RULES_SHARE = 1 / 6  # of the window


def bring_back_folder_rules(draft: Draft, originals: Originals) -> None:
    """Add the rules to the first new result from their folder, unless the request shows them."""
    carry = draft.state.carry
    results = [message for message in draft.new_messages() if message.stored.role is Role.RESULT]
    if not carry or not results:
        return
    newest = {}
    for stored in draft.stored_messages:
        if stored.spans and not stored.withdrawn:
            newest.update({span.label: (stored, span) for span in stored.spans if span.author is Author.FOLDER_RULES})
    wording = draft.context.wording
    for stored, rules in newest.values():
        if not stored.compacted:
            continue
        quoted = standing.quoted(stored, rules, originals, draft.budget.share(_MAX_RULES_SHARE), wording)
        fence = quoted.partition("\n")[0]
        if any(fence in text for text in (carry.before, carry.after, *(m.stored.note for m in draft.visible()))):
            continue
        for result in results:
            if standing.names_folder(standing.places_of(result.stored, originals), rules):
                result.stored.note = paragraphs(result.stored.note, quoted)
                break
