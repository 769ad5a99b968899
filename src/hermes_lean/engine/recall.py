"""Brings archived text back: when the model asks, and unasked with each new message."""

from __future__ import annotations

from collections.abc import Callable

from ..archive.conversation_store import Journal
from ..core.history import passages
from ..core.history.passages import Passage
from ..core.language.index import Meaning
from ..core.planning import planner
from ..core.planning.draft import Draft
from ..core.request_context import Policy
from ..core.state import Item
from ..core.tokens import estimate
from ..core.wording import paragraphs
from ..wire.view import Json, Role
from .shared_cache import meaning_for

_PASSAGES = 24
_UNASKED_SHARE, _MOST_UNASKED = 1 / 14, 1_200
_PROSE_KEPT = 2_000  # messages; older ones are found by their words


class Memory:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._prose: dict[Item, list[Passage]] = {}

    def answer(self, arguments: Json, policy: Policy) -> str:
        journal, voice, window = self._journal, policy.voice, self._journal.state.window or policy.window
        written_id, query = arguments.get("id"), str(arguments.get("query") or "")
        item = journal.item(passages.item_number(written_id))
        offset = int(written) if (written := str(arguments.get("offset"))).isdecimal() else 0
        if query and not offset:
            asking = max((item.number for item in journal.items if item.opens_turn and not item.withdrawn), default=0)
            # Small models fill in an id that they made up, so an id narrows a search only where that finds something.
            found = self.search(query, lambda other: other is item, policy) if item else []
            found = found or self.search(query, lambda other: other.number != asking or bool(other.short), policy)
            if found:
                tokens = min(passages.page_tokens(window) * 2 // 3, 1_500)
                return f"{passages.quote_passages(found, tokens, voice, 'archive')}\n{voice.say('recall.more')}"
        if item:
            return passages.page(item, journal.read(item).readable, offset, window, voice)
        if query:
            return voice.say("recall.nothing")
        return voice.say("recall.no_item", id=str(written_id)[:40]) if written_id else voice.say("recall.usage")

    def offer_unasked(self, draft: Draft) -> None:
        """A small model does not think of `recall`, so the new message brings what bears on it."""
        message, state, policy = planner.new_message(draft), draft.state, draft.policy
        if not message or not policy.settings.auto_recall or state.off:
            return
        self._index_prose(policy)
        visible = draft.visible()
        if not state.carry and all(step.item.short is None for step in visible):
            return
        in_view = {step.item.number for step in visible if step.item.short is None} | {message.item.number}
        carried = state.carry.before + state.carry.after if state.carry else ""

        def out_of_view(item: Item) -> bool:
            return in_view.isdisjoint((item.number, item.parent)) and not (item.words and item.words in carried)

        found = self.search(message.item.words[:2_000], out_of_view, policy, telling=True)
        shown = "".join((step.item.short or "") + step.item.note for step in visible)
        tokens = min(draft.budget.share(_UNASKED_SHARE), _MOST_UNASKED)
        quoted = passages.quote_passages([p for p in found if p.text not in shown], tokens, policy.voice, "passages")
        if draft.budget.fits(draft.size() + estimate(quoted)):
            message.item.note = paragraphs(message.item.note, quoted)

    def search(
        self, query: str, wanted: Callable[[Item], bool], policy: Policy, *, telling: bool = False
    ) -> list[Passage]:
        by_words = self._journal.search(query, wanted, _PASSAGES, telling=telling)
        if not (meaning := self._index_prose(policy)):
            return by_words
        prose = [passage for item, kept in self._prose.items() if wanted(item) for passage in kept]
        similarities = meaning.similarities(query, [passage.text for passage in prose])
        return passages.blend(by_words, zip(prose, similarities, strict=True))[:_PASSAGES]

    def _index_prose(self, policy: Policy) -> Meaning | None:
        """Vectors of a conversation are never stored, so none outlives its deletion. Tool output is left to words."""
        if meaning := meaning_for(policy.settings.semantic, None):
            said = [item for item in self._journal.items if item.role is not Role.RESULT and not item.withdrawn]
            known, self._prose = self._prose, {}
            for item in said[-_PROSE_KEPT:]:
                if item not in known:
                    known[item] = passages.prose_passages(item, self._journal.read(item).text)
                    meaning.prepare([passage.text for passage in known[item]])
                self._prose[item] = known[item]
        return meaning
