"""Help for small models, on the way back: mends a reply, and holds back the changes that need the user's yes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..core.language.thoughts import after_thinking
from ..core.loading import consent, mending, written_calls
from ..core.loading.reading import just_reads
from ..core.loading.written_calls import Shape
from ..core.messages import Message, NoteKind
from ..core.planning.draft import Draft
from ..core.planning.tool_choice import current_turn
from ..core.request_context import RequestContext
from ..core.state import Conduct, Lapse, Question, State
from ..core.tools.catalog import Catalog
from ..core.wording import paragraphs
from ..wire import Format
from ..wire.options import wants_json
from ..wire.values import Json, get
from ..wire.view import Call, Reply
from .holder import Holder
from .host import Host

_GRANTED_ID_PREFIX = "ly"


def allows_calls(request: Json) -> bool:
    """Whether a reply to this request may be made into calls. Not where the client asked for none, or for JSON."""
    choice = request.get("tool_choice")
    return not (wants_json(request) or "none" in (choice, get(choice, "type")))


@dataclass
class Assistance:
    """What is done to the reply to one request: `mend`, then `withhold`, and last `store`."""

    catalog: Catalog
    context: RequestContext
    wire_format: Format
    host: Host
    guarded: bool  # a change in this reply needs a yes that it has not had
    granted: Sequence[Call] = ()  # the user has just said yes to these, so they are the reply
    question: str = ""  # that was added to the reply
    _draft: Draft | None = None  # the request, where its reply may be mended; until that has come
    _streamed: bool = False
    _conduct: Conduct | None = None
    _asked: Question | None = None

    def expect_reply(self, request: Json, draft: Draft) -> None:
        """Take what the planner has decided for this request."""
        state = draft.state
        self.guarded = state.guarded
        self._streamed = bool(request.get("stream"))
        if not allows_calls(request):
            return
        if state.question:
            self.granted = [Call(written_calls.new_id(_GRANTED_ID_PREFIX), *call) for call in state.question.calls]
        elif draft.context.assists and draft.view.tools and not state.off:
            self._draft = draft

    def holder(self) -> Holder | None:
        """What tells a stream how much of the reply to hold back, where `mend` may take some away."""
        return Holder(self._draft) if self._draft else None

    def needs_yes(self, call: Call) -> bool:
        """Whether this call must not run without the user's word. A call of `use_tool` has been unwrapped by now."""
        if not self.guarded or self.granted or call.name in self.context.wording.own_tools:
            return False
        return not (just_reads(call, self.catalog.tools.get(call.name)) or self.host.is_read_only(call.name))

    def mend(self, response: Any, reply: Reply) -> bool:
        """Put into the response the calls that the user granted, that its text holds, or that have it asked again.

        Gives whether there were any.
        """
        draft = self._draft
        self._draft = None
        if self.granted:
            self.wire_format.put_calls(response, "", self.granted)
            return True
        if draft:
            text, calls = self._mended(reply, draft)
            allowed = draft.view.forced_tools
            if calls and all(call.name in allowed or not allowed for call in calls):
                self.wire_format.put_calls(response, text, calls)
                return True
        return False

    def withhold(self, response: Any, reply: Reply, history: Sequence[Message]) -> bool:
        """Where a call needs a yes that the host cannot ask for, put a question in the place of all the calls."""
        if not any(map(self.needs_yes, reply.calls)) or self.host.has_approval_gate():
            return False
        wording = self.context.wording
        calls = [consent.exact(call) for call in reply.calls if call.name not in wording.own_tools]
        erased = {path: count for call in calls for path, count in self.host.erased_lines(call).items()}
        self.question = consent.question_about(calls, erased, wording)
        self.wire_format.put_calls(response, paragraphs(reply.text, self.question), [])
        speaker = next((message.stored.speaker for message in reversed(history) if message.stored.opens_turn), "")
        named = [[call.name, call.arguments] for call in calls]
        self._asked = Question(self.host.stored_reply(self.question), named, speaker)
        return True

    def store(self, state: State) -> None:
        """Keep what the reply has shown of the model, and the question that it ends in."""
        if self.guarded:
            state.guarded = True
        if self._conduct:
            state.note_conduct(self.context.model, self._conduct)
        state.question = self._asked

    def _mended(self, reply: Reply, draft: Draft) -> tuple[str, list[Call]]:
        """The text and calls that a reply stands for. There are no calls where it stands for itself."""
        if reply.calls:
            self._note_own_call(draft)
            return reply.text, []
        skills = {skill.name for prompt in draft.prompts for skill in prompt.skills}
        written = written_calls.judge(reply, draft.messages, draft.loader, skills)
        if written.shape is Shape.NONE:
            return self._second_try(reply.text, draft)
        request = draft.latest_message()
        is_asked_for = request and mending.wants_words(request.stored.words)  # the user may want to see the call
        if written.shape is Shape.OWN and not is_asked_for:
            self._note_own_call(draft)
        elif written.shape is not Shape.DAMAGED:
            made = [(call.name, call.parsed()) for step in current_turn(draft.messages) for call in step.wire.calls]
            if all((call.name, call.parsed()) in made for call in written.calls):
                return reply.text, []  # the model is telling what it did
            self.guarded = True
            if any(map(self.needs_yes, written.calls)):
                return reply.text, written.calls  # the user decides with all of the model's words before them
        return written.text, written.calls

    def _second_try(self, text: str, draft: Draft) -> tuple[str, list[Call]]:
        request = draft.latest_message()
        turn = current_turn(draft.messages)
        fault = mending.find_fault(text, request, turn, self.catalog) if request else None
        if fault and fault.lapse:
            self._conduct = Conduct(fault.lapse, self.context.clock())
        if not fault or (self._streamed and not mending.is_held(text, turn)):  # the client has had it
            return text, []
        self.guarded = True
        # A model that sees its own denial repeats it.
        return text[: after_thinking(text)], [mending.retry(fault, self.context.wording)]

    def _note_own_call(self, draft: Draft) -> None:
        """A model that opens a turn with a call, and was not pushed to, needs no more pushes."""
        request = draft.latest_message()
        is_first = not any(step.wire.calls for step in current_turn(draft.messages))
        if draft.needs_pushes() and request and not request.stored.has_note(NoteKind.PUSH) and is_first:
            self._conduct = Conduct(Lapse.NONE, self.context.clock())
