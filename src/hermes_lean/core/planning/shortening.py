"""Makes single messages of a request smaller: results, pasted text and pictures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from ...wire.view import Role
from ..conventions import is_untrusted
from ..history.carry.past import Originals
from ..history.matching import HistoryDiff
from ..history.results import waste
from ..history.results.calls import Action, purpose_of
from ..history.results.short_form import short_result, short_user_message, whole_result
from ..messages import Message
from ..state import Cause
from ..tokens import estimate
from .draft import Draft

# Shares of the window.
_MAX_WHOLE_SHARE = 1 / 3  # a larger result is cut before it is first sent
_OUTPUT_SHARE = 1 / 6  # to this
_MAX_WHOLE_PAGE_SHARE = 0.45  # the same two for a file or a skill, whose every line may count
_PAGE_SHARE = 1 / 3
_MAX_SHORT_FORM_TOKENS = 8_000
_MAX_PREVIEW_TOKENS = 1_500  # of output that the host itself thought too large

_MIN_TIDIED_TOKENS = 200  # a smaller result has too little waste to be worth a second form
_MAX_TIDIED_SHARE = 0.9  # of a result's size; a smaller gain is not worth it either
_LEVEL_SHARE = 0.8  # of the room goes to results that are cut to fit, so that the next round fits too


@dataclass
class Shortener:
    """Sets the short forms of one request's messages."""

    draft: Draft
    diff: HistoryDiff
    originals: Originals
    cut: list[Message] = field(default_factory=list)  # the messages that lost more than waste

    def shorten_new_result(self, message: Message, *, crowded: bool) -> None:
        """Cut a result that is too large. Where the window is `crowded`, take the waste out of any other."""
        stored = message.stored
        budget = self.draft.budget
        if stored.source in self.draft.context.wording.own_tools or message.wire.for_program:
            return
        is_page = self._action(message) in (Action.READ, Action.SKILL)
        tokens = min(budget.share(_PAGE_SHARE if is_page else _OUTPUT_SHARE), _MAX_SHORT_FORM_TOKENS)
        if len(self.originals.text(stored)) > stored.length:
            self.shorten(message, tokens if is_page else min(tokens, _MAX_PREVIEW_TOKENS))
        elif crowded or stored.tokens > budget.share(_MAX_WHOLE_SHARE):
            self.tidy(message, repeats=True)
        if message.tokens > budget.share(_MAX_WHOLE_PAGE_SHARE if is_page else _MAX_WHOLE_SHARE):
            self.shorten(message, tokens)

    def tidy(self, message: Message, *, repeats: bool = False) -> None:
        """Take the waste out of a result, and with `repeats` also the runs of lines that earlier results show."""
        stored = message.stored
        wording = self.draft.context.wording
        if stored.short is not None or stored.tokens < _MIN_TIDIED_TOKENS or not _is_plain_result(message):
            return
        if stored.source in wording.own_tools:
            return
        original = self.originals.text(stored)
        if len(original) > stored.length or is_untrusted(original):
            return  # the host shows only a preview of the one, and the other has to stay inside its warning
        text = whole_result(message, original, self.originals.call(stored))
        lean = text
        if repeats and not stored.spans and estimate(text) <= self.draft.budget.share(_MAX_WHOLE_SHARE):
            lean = waste.without_repeats(text, self._results_before(message), stored.id, wording)
        if estimate(lean) <= estimate(original) * _MAX_TIDIED_SHARE:
            self._set_short_form(message, lean)
            stored.lacks_repeats = lean != text

    def shorten(self, message: Message, tokens: int) -> None:
        stored = message.stored
        wording = self.draft.context.wording
        original = self.originals.text(stored)
        if stored.role is Role.USER:
            text = short_user_message(message, original, tokens, wording)
        else:
            text = short_result(message, original, self.originals.call(stored), tokens, wording)
            stored.media_dropped = bool(message.wire.media or message.wire.opaque)
        self._set_short_form(message, text)
        stored.lacks_repeats = False
        self.cut.append(message)

    def level(self, messages: Sequence[Message], min_tokens: int) -> None:
        """Cut the largest of these messages down to a common size, until the request fits."""
        budget = self.draft.budget
        large = [message for message in messages if message.tokens > min_tokens and not message.wire.for_program]
        if not large or budget.fits(self.draft.size()):
            return
        room = (sum(message.tokens for message in large) - budget.excess(self.draft.size())) * _LEVEL_SHARE
        level = max(min(int(room / len(large)), budget.share(_MAX_WHOLE_SHARE)), min_tokens)
        for message in large:
            if message.tokens > level:
                self.shorten(message, level)

    def drop_media(self, message: Message) -> None:
        message.stored.media_dropped = True
        self._note_change(message)

    def _set_short_form(self, message: Message, text: str) -> None:
        message.stored.short = text
        self._note_change(message)

    def _note_change(self, message: Message) -> None:
        self.diff.changed.append(message.stored)
        self.draft.budget.use_count(0, None)
        if message.stored.number <= self.draft.state.sent_through:
            self.draft.state.break_prefix(Cause.COMPACTION)

    def _action(self, result: Message) -> Action:
        call = self.originals.call(result.stored)
        return purpose_of(call).action if call else Action.OTHER

    def _results_before(self, message: Message) -> list[str]:
        """Their text as it goes out. Nothing where they outgrow the window, since they are about to leave then."""
        earlier = [other for other in self.draft.visible() if other.stored.number < message.stored.number]
        if any(size > self.draft.budget.window for size in accumulate(other.tokens for other in earlier)):
            return []
        results = [other for other in earlier if other.stored.role is Role.RESULT]
        return [other.stored.short or waste.unescaped(other.wire.text).text for other in results]


def _is_plain_result(message: Message) -> bool:
    wire = message.wire
    return wire.role is Role.RESULT and not (wire.media or wire.opaque or wire.for_program)
