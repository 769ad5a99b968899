"""Brings archived text back: when the model asks, and unasked with each new message."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from functools import cache, partial
from itertools import islice

from ..archive.conversation_store import ConversationStore
from ..core.history import ranking
from ..core.history.earlier.quoting import earlier_number
from ..core.history.passages import Passage, in_whole_paragraphs, message_number, passage_spans
from ..core.history.quotation import Quotation, page, page_tokens
from ..core.history.statements import Statement, Statements
from ..core.language.index import Embedder
from ..core.messages import NoteKind, StoredMessage
from ..core.planning import notes
from ..core.planning.draft import Draft
from ..core.request_context import RequestContext
from ..core.tokens import estimate
from ..core.wording import paragraphs
from ..wire.values import Json
from ..wire.view import Role
from . import earlier
from .host import Host
from .shared_cache import embedder_for

_CANDIDATES = 48  # passages that are ranked: about three times what the largest quotation holds
_ASKED_SHARE = 2 / 3  # of a page, for the passages that the model asked for
_MAX_ASKED_TOKENS = 1_500  # passages beyond these match too weakly to help
_FENCE_TOKENS = 80  # around a quotation, with the count of what the user has said since
_MAX_ID_CHARS = 40  # of a wrong id that is repeated to the model
_MAX_PROSE_MESSAGES = 2_000  # that are searched by meaning; older ones are found by their words
_MAX_PROSE_PASSAGES = 8  # of one message; the rest of it is a pasted document
_MIN_PROSE_CHARS = 24  # a bare "Done." has no meaning to search for

Wanted = Callable[[StoredMessage], bool]


class Recall:
    """One conversation's search. `Conversation` calls it under its lock."""

    def __init__(self, store: ConversationStore) -> None:
        self._store = store
        self._prose: dict[StoredMessage, list[Passage]] = {}
        self.statements = Statements()  # shared with compaction, so that each message is read once

    def answer(self, arguments: Json, context: RequestContext, host: Host) -> str:
        """The result of a call of `recall`."""
        wording = context.wording
        window = self._store.state.window or context.window
        written_id = arguments.get("id")
        stored = self._store.message(message_number(written_id))
        query = str(arguments.get("query") or "")
        offset = message_number(arguments.get("offset"))
        elsewhere = "" if stored and (offset or not query) else earlier.answer(arguments, window, context, host)
        if elsewhere and earlier_number(written_id):
            return elsewhere
        found = self._search_asked(query, stored, context) if query and not offset else []
        if found:
            tokens = min(int(page_tokens(window) * _ASKED_SHARE), _MAX_ASKED_TOKENS)
            tokens = min(tokens, page_tokens(window) - estimate(elsewhere) - _FENCE_TOKENS)
            quotation = self._quotation(tokens - estimate(found[0].text), context)
            quotation.insist(found[0])
            quotation.fill(found, self._is_in_view)
            return f"{paragraphs(elsewhere, quotation.text('archive'))}\n{wording.say('recall.more')}"
        if stored and not elsewhere:  # beside a query, the id may be made up
            text = self._store.read(stored).readable
            return page(stored, text, offset, window, partial(self._quotation, context=context), wording)
        if query:
            return elsewhere or wording.say("earlier.nothing" if wording.reaches_earlier else "recall.nothing")
        if written_id:
            return wording.say("recall.no_item", id=str(written_id)[:_MAX_ID_CHARS])
        return wording.say("recall.usage")

    def offer_unasked(self, draft: Draft) -> None:
        """Add to the user's new message what bears on it and is out of view. A small model does not think to ask."""
        new = draft.new_message()
        context = draft.context
        if not new or not context.settings.auto_recall or draft.state.off:
            return
        self._index_prose(context)  # in the background, so that it is ready when something leaves the view
        query = notes.recall_query(draft)
        unseen = self._search_out_of_view(query, new.stored, draft) if query else []
        if not unseen:
            return
        tokens = notes.recall_room(draft)
        tokens -= draft.budget.excess(draft.size() + tokens + _FENCE_TOKENS)
        quotation = self._quotation(tokens, context, new.stored)
        quotation.fill(unseen, self._is_in_view)
        quoted = quotation.text("passages")
        if draft.budget.fits(draft.size() + estimate(quoted)):
            new.stored.add_note(NoteKind.PASSAGES, quoted)

    def search(
        self, query: str, wanted: Wanted, context: RequestContext, *, rare_terms_only: bool = False
    ) -> list[Passage]:
        """The passages of the `wanted` messages that bear on `query`, best first.

        With `rare_terms_only`, one that is found by its words must have a word or phrase that few others have.
        """
        found = self._store.search(query, wanted, _CANDIDATES, rare_terms_only=rare_terms_only)
        if embedder := self._index_prose(context):
            prose = [passage for stored, kept in self._prose.items() if wanted(stored) for passage in kept]
            similarities = embedder.similarities(query, [passage.text for passage in prose])
            found = ranking.blend(found, zip(prose, similarities, strict=True))[:_CANDIDATES]
        return list(map(self._whole, ranking.rank(found, query)))

    def _search_asked(self, query: str, within: StoredMessage | None, context: RequestContext) -> list[Passage]:
        """Search for the model. Small models make up an id, so `within` narrows it only where that finds something."""
        if within and (found := self.search(query, lambda stored: stored is within, context)):
            return found
        requests = (stored for stored in reversed(self._store.stored_messages) if stored.opens_turn)
        live = next((stored for stored in requests if not stored.withdrawn), None)
        return self.search(query, lambda stored: stored is not live or bool(stored.short), context)

    def _search_out_of_view(self, query: str, live: StoredMessage, draft: Draft) -> list[Passage]:
        """Search what the request does not show: whole, shortened, carried, or recalled for an earlier message."""
        visible = [message.stored for message in draft.visible()]
        carry = draft.state.carry
        whole = {stored.number for stored in visible if stored.short is None} | {live.number}
        carried = carry.before + carry.after if carry else ""
        shown = carried + "".join((stored.short or "") + stored.note for stored in visible)

        def out_of_view(stored: StoredMessage) -> bool:
            all_carried = bool(stored.words) and not stored.spans and stored.words in carried
            return whole.isdisjoint((stored.number, stored.parent)) and not all_carried

        found = self.search(query, out_of_view, draft.context, rare_terms_only=True)
        return ranking.likely_to_matter([one for one in found if one.text.strip() not in shown], query)

    def _is_in_view(self, statement: Statement) -> bool:
        carry = self._store.state.carry
        is_carried = carry is not None and statement.text in carry.before + carry.after
        return is_carried or not statement.stored.compacted

    def _whole(self, passage: Passage) -> Passage:
        stored = passage.stored
        if not passage.is_users or stored.words in passage.text:
            return passage
        return in_whole_paragraphs(passage, self._store.read(stored).text)

    def _quotation(self, tokens: int, context: RequestContext, live: StoredMessage | None = None) -> Quotation:
        today = context.day_of(context.clock())

        @cache
        def earlier_day(stored: StoredMessage) -> date | None:
            day = context.day_of(self._store.read(stored).at)
            return day if day < today else None

        statements = self.statements.update(self._store.stored_messages)
        return Quotation(statements, tokens, context.wording, earlier_day, live)

    def _index_prose(self, context: RequestContext) -> Embedder | None:
        """Hand new messages to the embedder, if there is one. Tool output is left to the search by words.

        Vectors of a conversation are never stored, so none outlives its deletion.
        """
        embedder = embedder_for(context.settings.semantic, None)
        if not embedder:
            return None
        messages = self._store.stored_messages
        said = [stored for stored in messages if stored.role is not Role.RESULT and not stored.withdrawn]
        known = self._prose
        self._prose = {}
        for stored in said[-_MAX_PROSE_MESSAGES:]:
            if stored not in known:
                known[stored] = _prose_passages(stored, self._store.read(stored).text)
                embedder.prepare([passage.text for passage in known[stored]])
            self._prose[stored] = known[stored]
        return embedder


def _prose_passages(stored: StoredMessage, text: str) -> list[Passage]:
    """Those passages of a message that are worth searching by meaning."""
    spans = islice(passage_spans(text), _MAX_PROSE_PASSAGES)
    return [
        Passage(stored, start, text[start:stop], False) for start, stop in spans if stop - start >= _MIN_PROSE_CHARS
    ]
