"""What a subagent is told of the user, whose words reach it only through the goal that a model wrote."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..archive.conversation_store import ConversationStore
from ..core.history import user_words
from ..core.history.statements import Statements
from ..core.messages import StoredMessage
from ..core.wording import Wording

_WORDS_SHARE = 1 / 10  # of the subagent's window; they stay in each of its requests
_SHORT_WORDS_SHARE = 1 / 4  # instead, where short statements would leave otherwise; the parent keeps about as many
_MAX_WORDS_TOKENS = 2_000


@dataclass(frozen=True)
class Briefing:
    """The user's messages and pins in a conversation, at the moment when it started a subagent."""

    said: Sequence[StoredMessage]
    pins: Sequence[str]

    @classmethod
    def of(cls, store: ConversationStore) -> Briefing:
        said = [stored for stored in store.stored_messages if stored.words and not stored.withdrawn]
        return cls(said, store.state.all_pins)

    def words(self, window: int, wording: Wording) -> str:
        """The user's words as a compaction would keep them. The subagent's `recall` reaches none, so none has an id."""
        wording = replace(wording, offered=False)
        statements = Statements().update(self.said)
        tokens = min(int(window * _WORDS_SHARE), _MAX_WORDS_TOKENS)
        for_short = int(window * _SHORT_WORDS_SHARE)
        words = user_words.render(self.said, statements, tokens, wording, for_short=for_short, with_ids=False)
        return wording.quote("parent", words.text)
