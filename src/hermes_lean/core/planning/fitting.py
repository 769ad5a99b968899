"""Makes a request fit its window with room to answer, or says why it cannot.

It gives up the least that will do, in this order: waste, old pictures, old messages, spare tools and carried text, the
newest results' length, the length of the user's message, and last the newest call itself.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from ...errors import WindowTooSmall
from ...wire.view import Role
from ..history import compaction
from ..history.carry.compose import Wishes
from ..history.intake import reread
from ..history.matching import HistoryDiff
from ..history.results.facts import Kind
from ..messages import Message, NoteKind
from ..state import Cause, Compaction, Part
from ..tokens import MEDIA_TOKENS, estimate
from ..window import calibration, prefix_cache
from ..window.budget import MIN_ANSWER_TOKENS
from . import explanations, notes, section_choice, tool_choice
from .draft import Draft
from .effects import Effects
from .shortening import Shortener

# Shares of the history's size at the threshold. Whatever stays is read again once, and whatever leaves is not paid
# for in the requests after; keeping more than this costs more than it saves.
_KEPT_SHARE = 0.45
_KEPT_SHARE_OF_LARGE = 0.4
_MIN_KEPT_SHARE = 0.35  # also where the results that are coming in are large
_WAITED_SHARE = 0.6  # of that, while a local server's user waits: what is needed stays, but spare room is not filled
_MIN_WAITED_TOKENS = 6_000  # a small window has no room to spare
_PAUSE_FACTOR = 1.25  # on what the parts of the carried text may take, where no user waits
_MIN_FREED_SHARE = 1 / 3  # a compaction that frees less would come again at once, so it waits until it must
_REREAD_SHARE = 0.6  # a longer history is compacted when a change of tools has a local server read it again anyway
_CROWDED_SHARE = 1 / 2  # from here on, waste is taken out of new results
_LARGE_HISTORY_TOKENS = 28_000  # beyond it a smaller share stays, and an expired cache never leaves less than at it
_MIN_COLD_HISTORY_TOKENS = 20_000  # a shorter history stays whole when the cache expires: little would be saved

# Shares of the window.
_MAX_TOOLS_SHARE = 1 / 3  # that tools are expected to have after a compaction
_SQUEEZED_SHARE = 1 / 12  # a result keeps this much, until the carried text has given up some too
_LONG_MESSAGE_SHARE = 1 / 6  # a shorter message of the user's is never cut
_PASTED_MESSAGE_SHARE = 1 / 3  # a longer one is cut before the carried text is, once the model has read it
_NEAR_LIMIT_SHARE = 1 / 3  # with less than this surely free, the server is asked for its own count
_CRAMPED_SHARE = 1 / 5  # with less for the history, the user is told

_MIN_SHORT_FORM_TOKENS = 150
_ROUNDS_AVERAGED = 3  # for the size of the next round
_NEXT_ROUND_MARGIN = 1.1


@dataclass
class Fitter:
    """Call `fit` once. The other fields then say what it did."""

    draft: Draft
    diff: HistoryDiff
    effects: Effects
    coming: int = 0  # in a pause: the tokens that the next turn is expected to add
    warnings: list[str] = field(default_factory=list)
    announcement: str = ""  # one line on the compaction, if there was one
    hid_text: bool = False

    def __post_init__(self) -> None:
        self._shortener = Shortener(self.draft, self.diff, self.effects)

    def fit(self) -> None:
        draft = self.draft
        if self.diff.edited_at is not None:
            self.diff.changed += compaction.restore_repeats(draft.visible())
        calibration.allow_for_non_latin(draft.state, [message.wire for message in draft.new_messages()])
        self._shorten_new_results()
        self._fit_media()
        if draft.state.learned.reported:
            draft.budget.unseen = sum(message.tokens for message in draft.new_messages())
        self._ask_for_count()
        if self._needs_room():
            self._drop_old_pictures()
        if self._needs_room():
            self._make_room()
            self._ask_for_count()
        self.hid_text = self.hid_text or bool(self._shortener.cut)

    def _shorten_new_results(self) -> None:
        draft = self.draft
        new = [message for message in draft.new_messages() if message.stored.role is Role.RESULT]
        if not new:
            return
        fixed = draft.fixed()
        crowded = draft.size() - fixed > draft.budget.history_share(fixed) * _CROWDED_SHARE
        # Of a history that is seen for the first time, most is about to leave anyway.
        room = draft.budget.window * 2
        first = len(new)
        while first and room > 0:
            first -= 1
            room -= min(new[first].tokens, draft.budget.share(_LONG_MESSAGE_SHARE))
        for message in new[first:]:
            self._shortener.shorten_new_result(message, crowded=crowded)

    def _fit_media(self) -> None:
        """Keep to the server's limits on the bytes and on the number of attachments."""
        learned = self.draft.state.learned
        if limit := learned.media_bytes:
            unseen = self._drop_media_beyond(limit, lambda message: message.wire.media_bytes)
            self.warnings += [explanations.attachment_too_large(message, limit) for message in unseen]
        if learned.refused_pictures:
            limit = learned.refused_pictures - 1
            unseen = self._drop_media_beyond(limit, lambda message: message.wire.media)
            self.warnings += [explanations.too_many_pictures(message, limit) for message in unseen]

    def _drop_media_beyond(self, limit: int, size_of: Callable[[Message], int]) -> list[Message]:
        """Drop the oldest attachments, down to half the limit so that the next one moves nothing.

        Those that no reply has followed yet go only where they must. Gives their messages.
        """
        with_media = self.draft.with_media()
        size = sum(map(size_of, with_media))
        if size <= limit:
            return []
        replies = (message.stored.number for message in self.draft.messages if message.stored.role is Role.ASSISTANT)
        last_reply = max(replies, default=0)
        unseen = []
        for message in with_media:
            is_unseen = message.stored.number > last_reply
            if size > (limit if is_unseen else limit // 2):
                self._shortener.drop_media(message)
                size -= size_of(message)
                unseen += [message] if is_unseen else []
        return unseen

    def _ask_for_count(self) -> None:
        """Near the limit, a margin would cost a compaction or a part of the answer that an exact count can spare."""
        budget = self.draft.budget
        size = self.draft.size()
        if self.draft.context.count_tokens and budget.ceiling(size) > budget.window * (1 - _NEAR_LIMIT_SHARE):
            budget.use_count(size, self.effects.count(self.draft))

    def _needs_room(self) -> bool:
        draft = self.draft
        size = draft.size()
        fixed = draft.fixed()
        if draft.state.compaction_due or not draft.budget.fits(size):
            return True
        size += self.coming
        if not self._is_good_time(size, fixed) and draft.budget.fits(size + notes.recall_room(draft)):
            return False
        visible = draft.visible()
        cuts = compaction.cut_points(visible)
        tail_start, turn_start = cuts[-1] if cuts else (0, 0)
        droppable = sum(message.tokens for place, message in enumerate(visible[:tail_start]) if place != turn_start)
        return droppable >= max(self._full_history(fixed) * _MIN_FREED_SHARE, draft.budget.share(1 / 16))

    def _is_good_time(self, size: int, fixed: int) -> bool:
        """Whether to compact a request that still fits: when that is free, or at the threshold once it pays."""
        draft = self.draft
        context = draft.context
        if draft.cold and size - fixed >= _MIN_COLD_HISTORY_TOKENS:
            return True
        cause = draft.state.break_due.cause if draft.state.break_due else None
        is_reread = context.local and cause in (Cause.TOOL_LOADED, Cause.SCHEMA_COMPLETED)
        if is_reread and not context.threshold and size - fixed >= self._full_history(fixed) * _REREAD_SHARE:
            return True
        if not draft.budget.is_full(size, fixed):
            return False
        prices = prefix_cache.prices(context)
        if draft.cold or context.threshold or not prices:
            return True
        return prefix_cache.compaction_pays(draft.visible(), _kept_of(self._full_history(fixed)), prices)

    def _full_history(self, fixed: int) -> int:
        """The size of history that a compaction keeps a share of: that at the threshold, or less after a pause."""
        at_threshold = self.draft.budget.history_share(fixed)
        if not self.draft.cold:
            return at_threshold
        return min(at_threshold, max(self.draft.size() - self.draft.fixed(), _LARGE_HISTORY_TOKENS))

    def _drop_old_pictures(self) -> None:
        """Pictures that the model has looked at go before any text does, if that frees enough to be worth a re-read."""
        draft = self.draft
        old = [message for message in draft.with_media()[:-1] if message.stored.number <= draft.state.sent_through]
        freed = sum(message.wire.media for message in old) * MEDIA_TOKENS
        if old and freed >= draft.budget.history_share(draft.fixed()) * _MIN_FREED_SHARE:
            for message in old:
                self._shortener.drop_media(message)
            self.announcement = explanations.pictures_dropped(sum(message.wire.media for message in old))

    def _make_room(self) -> None:
        draft = self.draft
        state = draft.state
        visible = draft.visible()
        size_before = draft.size()
        self._prepare(visible)
        wishes = self._wishes(visible)
        for fraction in (1, 1 / 2, 1 / 4):
            plan = self._compact(visible, wishes.scaled(fraction), tight=fraction < 1)
            min_tokens = max(draft.budget.share(_SQUEEZED_SHARE * fraction**2), _MIN_SHORT_FORM_TOKENS)
            self._squeeze(min_tokens, _LONG_MESSAGE_SHARE if fraction < 1 / 2 else _PASTED_MESSAGE_SHARE)
            if draft.budget.fits(draft.size()):
                break
        else:
            plan = self._last_resort(visible, wishes) or plan
        if left := len(visible) - len(plan.kept):
            state.record_compaction(Compaction(time.time(), left, size_before, draft.size()))
            self.announcement = explanations.compacted(draft, state.compactions[-1])
        self._warn(plan)

    def _prepare(self, visible: list[Message]) -> None:
        """What has to happen once, before any message leaves."""
        state = self.draft.state
        self.diff.changed += reread(state, self.draft.stored_messages, self.effects)
        cuts = compaction.cut_points(visible)
        if cuts and cuts[-1].tail_start > 1:
            state.keep_provider_note(self.effects.before_compaction(visible))
        self.diff.changed += compaction.restore_repeats(visible)
        self._drop_recalled_passages()
        self.diff.changed += section_choice.keep_at_compaction(self.draft)
        room = self.draft.budget.window
        for message in reversed(visible):  # only the latest can stay
            if room > 0 and cuts and cuts[-1].tail_start > 1:
                self._shortener.tidy(message)
            room -= message.tokens

    def _drop_recalled_passages(self) -> None:
        """What was recalled unasked for the live request has done its job once files are being changed."""
        live = self.draft.latest_message()
        since = self.draft.stored_messages[live.stored.number :] if live else []
        if live and any(fact.kind == Kind.CHANGED for stored in since for fact in stored.facts):
            live.stored.drop_notes(NoteKind.PASSAGES, NoteKind.EARLIER)
            self.diff.changed.append(live.stored)

    def _wishes(self, visible: list[Message]) -> Wishes:
        """How much history should stay, and how much may. The next round should fit without another compaction."""
        budget = self.draft.budget
        fixed = min(self.draft.fixed(), self.draft.parts()[Part.SYSTEM] + budget.share(_MAX_TOOLS_SHARE))
        share = self._full_history(fixed)
        starts = [cut.tail_start for cut in compaction.cut_points(visible)][-_ROUNDS_AVERAGED:]
        round_tokens = sum(message.tokens for message in visible[starts[0] :]) / len(starts) if starts else 0
        beside_next_round = share - round_tokens * _NEXT_ROUND_MARGIN
        limit = budget.history_limit(fixed)
        target = max(min(_kept_of(share), beside_next_round), share * _MIN_KEPT_SHARE)
        context = self.draft.context
        if context.local and not (self.coming or context.protect_first or context.protect_last):
            target = min(target, max(target * _WAITED_SHARE, _MIN_WAITED_TOKENS))
        is_early = share < budget.history_share(fixed)
        usual = _kept_of(share if is_early else int(budget.window * budget.threshold))
        if context.local and not context.threshold:  # it compacts late, so more files than at the threshold are in use
            usual = max(usual, int(_kept_of(limit) * (_PAUSE_FACTOR if self.coming else 1)))
        # What bears on the new message comes before what is merely recent.
        if recalled := notes.recall_room(self.draft):
            usual = min(usual, max(limit - recalled, limit // 2))
        state = self.draft.state
        files = self.effects.known_files()
        cached = state.carry if context.local else None
        return Wishes(min(int(target), limit), limit, usual, "", state.summaries, state.provider_note, files, cached)

    def _compact(
        self, visible: list[Message], wishes: Wishes, *, tight: bool, keep_last_round: bool = True
    ) -> compaction.CompactionPlan:
        draft = self.draft
        state = draft.state
        context = draft.context
        rules = compaction.Rules(wishes, context.wording, context.protect_first, context.protect_last, keep_last_round)
        plan = compaction.plan(visible, draft.stored_messages, self.effects, rules)
        before = (state.carry, dict(state.offered))
        changed = compaction.apply(plan, visible, state)
        self.diff.changed += changed
        tool_choice.keep_tools_at_compaction(draft, visible, plan.kept, tight=tight)
        if changed or (state.carry, state.offered) != before:
            state.break_prefix(Cause.COMPACTION)
            draft.budget.use_count(0, None)
            self.hid_text = True
        return plan

    def _squeeze(self, min_tokens: int, long_share: float) -> None:
        """Cut results. The user's messages follow only where that is not enough, and never for the margin's sake."""
        draft = self.draft
        budget = draft.budget
        self._shortener.level(
            [message for message in draft.visible() if message.stored.role is Role.RESULT], min_tokens
        )
        long = []
        probably_fits = budget.expected(draft.size()) + 2 * MIN_ANSWER_TOKENS <= budget.window
        for message in draft.visible():
            read_once = message.stored.number <= draft.state.sent_through
            is_long = message.stored.role is Role.USER and estimate(message.wire.text) > budget.share(long_share)
            if is_long and (read_once or not probably_fits):
                long.append(message)
        self._shortener.level(long, min_tokens)

    def _last_resort(self, visible: list[Message], wishes: Wishes) -> compaction.CompactionPlan | None:
        """The latest call's own arguments may be what does not fit. They are whole or absent, so it leaves."""
        draft = self.draft
        budget = draft.budget
        plan = None
        calls = sum(message.tokens for message in draft.visible() if message.wire.role in (Role.ASSISTANT, Role.RESULT))
        if calls > budget.share(_LONG_MESSAGE_SHARE):
            plan = self._compact(visible, wishes.scaled(1 / 2), tight=True, keep_last_round=False)
            self._squeeze(_MIN_SHORT_FORM_TOKENS, _LONG_MESSAGE_SHARE)
        if not budget.fits(draft.size()):
            self.diff.changed += section_choice.keep_at_compaction(draft, has_room=False)
        if budget.expected(draft.size()) + MIN_ANSWER_TOKENS > budget.window:
            raise WindowTooSmall(explanations.does_not_fit(draft))
        return plan

    def _warn(self, plan: compaction.CompactionPlan) -> None:
        draft = self.draft
        for message in self._shortener.cut:
            if message.stored.role is Role.USER:
                self.warnings.append(explanations.message_cut(draft, message))
        if plan.cut_answered:
            self.warnings.append(explanations.answered_reply_cut(draft, plan.cut_answered))
        if plan.lacks_short_words:
            self.warnings.append(explanations.early_words_left(draft))
        if plan.cut_instructions:
            self.warnings.append(explanations.instructions_cut(draft, plan.cut_instructions))
        if (
            draft.budget.history_share(draft.fixed()) < draft.budget.share(_CRAMPED_SHARE)
            and draft.state.learned.fixed_scale
        ):
            self.warnings.append(explanations.little_room(draft))


def _kept_of(history_tokens: int) -> int:
    return int(max(min(history_tokens, _LARGE_HISTORY_TOKENS) * _KEPT_SHARE, history_tokens * _KEPT_SHARE_OF_LARGE))
