"""Brings archived text back: when the model asks, and unasked with each new message."""

from __future__ import annotations

from collections.abc import Callable

from ..archive.conversation_store import ConversationStore
from ..core.history import passages
from ..core.history.passages import Passage
from ..core.language.index import Embedder
from ..core.planning.draft import Draft
from ..core.request_context import RequestContext
from ..core.state import StoredMessage
from ..core.tokens import estimate
from ..core.wording import paragraphs
from ..wire.values import Json
from ..wire.view import Role
from .shared_cache import embedder_for

_PASSAGES = 24
_UNASKED_SHARE, _MOST_UNASKED = 1 / 14, 1_200
_PROSE_KEPT = 2_000  # messages; older ones are found by their words


class Recall:
    def __init__(self, store: ConversationStore) -> None:
        self._store = store
        self._prose: dict[StoredMessage, list[Passage]] = {}

    def answer(self, arguments: Json, context: RequestContext) -> str:
        store, wording, window = self._store, context.wording, self._store.state.window or context.window
        written_id, query = arguments.get("id"), str(arguments.get("query") or "")
        stored = store.message(passages.message_number(written_id))
        offset = int(written) if (written := str(arguments.get("offset"))).isdecimal() else 0
        if query and not offset:
            asking = max(
                (stored.number for stored in store.stored_messages if stored.opens_turn and not stored.withdrawn),
                default=0,
            )
            # Small models fill in an id that they made up, so an id narrows a search only where that finds something.
            found = self.search(query, lambda other: other is stored, context) if stored else []
            found = found or self.search(query, lambda other: other.number != asking or bool(other.short), context)
            if found:
                tokens = min(passages.page_tokens(window) * 2 // 3, 1_500)
                return f"{passages.quote_passages(found, tokens, wording, 'archive')}\n{wording.say('recall.more')}"
        if stored:
            return passages.page(stored, store.read(stored).readable, offset, window, wording)
        if query:
            return wording.say("recall.nothing")
        return wording.say("recall.no_item", id=str(written_id)[:40]) if written_id else wording.say("recall.usage")

    def offer_unasked(self, draft: Draft) -> None:
        """A small model does not think of `recall`, so the new message brings what bears on it."""
        latest, state, context = draft.new_message(), draft.state, draft.context
        if not latest or not context.settings.auto_recall or state.off:
            return
        self._index_prose(context)
        visible = draft.visible()
        if not state.carry and all(message.stored.short is None for message in visible):
            return
        in_view = {message.stored.number for message in visible if message.stored.short is None} | {
            latest.stored.number
        }
        carried = state.carry.before + state.carry.after if state.carry else ""

        def out_of_view(stored: StoredMessage) -> bool:
            return in_view.isdisjoint((stored.number, stored.parent)) and not (stored.words and stored.words in carried)

        found = self.search(latest.stored.words[:2_000], out_of_view, context, rare_terms_only=True)
        shown = "".join((message.stored.short or "") + message.stored.note for message in visible)
        tokens = min(draft.budget.share(_UNASKED_SHARE), _MOST_UNASKED)
        quoted = passages.quote_passages([p for p in found if p.text not in shown], tokens, context.wording, "passages")
        if draft.budget.fits(draft.size() + estimate(quoted)):
            latest.stored.note = paragraphs(latest.stored.note, quoted)

    def search(
        self,
        query: str,
        wanted: Callable[[StoredMessage], bool],
        context: RequestContext,
        *,
        rare_terms_only: bool = False,
    ) -> list[Passage]:
        by_words = self._store.search(query, wanted, _PASSAGES, rare_terms_only=rare_terms_only)
        if not (embedder := self._index_prose(context)):
            return by_words
        prose = [passage for stored, kept in self._prose.items() if wanted(stored) for passage in kept]
        similarities = embedder.similarities(query, [passage.text for passage in prose])
        return passages.blend(by_words, zip(prose, similarities, strict=True))[:_PASSAGES]

    def _index_prose(self, context: RequestContext) -> Embedder | None:
        """Vectors of a conversation are never stored, so none outlives its deletion. Tool output is left to words."""
        if embedder := embedder_for(context.settings.semantic, None):
            said = [
                stored
                for stored in self._store.stored_messages
                if stored.role is not Role.RESULT and not stored.withdrawn
            ]
            known, self._prose = self._prose, {}
            for stored in said[-_PROSE_KEPT:]:
                if stored not in known:
                    known[stored] = passages.prose_passages(stored, self._store.read(stored).text)
                    embedder.prepare([passage.text for passage in known[stored]])
                self._prose[stored] = known[stored]
        return embedder
