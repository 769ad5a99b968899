"""Plays sessions through both arms, one after the other, and keeps only their figures."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from ..archive.conversation_store import ConversationStore
from ..archive.tables import Archive
from ..archive.tool_usage import MAX_CONVERSATIONS
from ..core.request_context import RequestContext
from ..core.settings import Endpoint, Semantic
from ..core.tools.catalog import Catalog
from ..core.window import prefix_cache
from ..engine.conversation import Conversation
from ..wire import read_tools
from ..wire.values import Json
from ..wire.view import WireMessage
from .lean import LeanArm, RecordedHost
from .meter import Measurements, Meter, is_shown, replaced_lines
from .stock import MIN_WINDOW_TOKENS, StockArm
from .transcript import CHAT, Transcript

USUAL_SPEED = 200  # tokens that a server reads in a second, where that is not known: a laptop with a middling model

_FLOOR_SHARE = 0.2  # of the sessions; a toolset that so many had to load costs less to carry in all of them
_MIN_FLOOR_SESSIONS = 2  # one is no habit
_MIN_PAUSE_SECONDS = 1.0  # after a shorter one, no reading would have begun
_FIRST_SECOND = 1.0  # is added to every time, since a state takes the time 0 for unknown


@dataclass(frozen=True)
class Agent:
    """What a transcript may lack. With the defaults, only the tools that it calls are known, by name."""

    system: Sequence[str] = ()
    tools: Sequence[Json] = ()  # all that it has
    stock_tools: Sequence[Json] = ()  # as it sends them without us
    toolsets: Mapping[str, str] = field(default_factory=dict)


class Comparison(NamedTuple):
    """The figures of one session."""

    name: str
    stock: Measurements
    lean: Measurements


class Player:
    """Call `play` for each session, oldest first: as in real use, the engine learns habits from the earlier ones."""

    def __init__(
        self, context: RequestContext, agent: Agent, speed: float = USUAL_SPEED, meter_type: type[Meter] = Meter
    ) -> None:
        offline = replace(context.settings, classifier=Endpoint(), summary=Endpoint(), semantic=Semantic())
        self.outcomes: list[Comparison] = []
        self.context = replace(context, settings=offline, count_tokens=None, truncates_silently=False)
        self.speed = speed
        self._agent = agent
        self._meter_type = meter_type
        self._archive = Archive(None)
        self._archived: deque[str] = deque()
        self._missed_toolsets: Counter[str] = Counter()  # in how many sessions

    @property
    def stock_window(self) -> int:
        return max(self.context.window, MIN_WINDOW_TOKENS)

    def total(self) -> Comparison:
        stock = sum((outcome.stock for outcome in self.outcomes), Measurements())
        lean = sum((outcome.lean for outcome in self.outcomes), Measurements())
        return Comparison("", stock, lean)

    def suggested_floor(self) -> list[str]:
        """The toolsets that many sessions spent a request on loading."""
        least = max(len(self.outcomes) * _FLOOR_SHARE, _MIN_FLOOR_SESSIONS)
        return [toolset for toolset, count in self._missed_toolsets.most_common() if count >= least]

    def play(self, transcript: Transcript) -> None:
        """Add a session's outcome, unless the model never spoke in it."""
        replies = set(transcript.replies())
        if not replies:
            return
        # The empty message in front keeps a leading system message from being read as the prompt.
        messages = CHAT.read({"messages": [{}, *transcript.messages]}).messages[1:]
        stock, lean = self._arms(transcript, messages)
        for place, wire in enumerate(messages):
            if place in replies:
                time = transcript.times[place - 1] + _FIRST_SECOND
                stock.request(time)
                lean.request(wire, time)
                lines = [line for line in replaced_lines(wire.calls) if is_shown(line, reversed(messages[:place]))]
                for meter, shown in ((stock.meter, stock.history), (lean.meter, lean.shown)):
                    meter.check_edits(lines, shown)
                    meter.tally.calls += len(wire.calls)
            elif place and messages[place - 1].ends_turn and self.context.reads_ahead:
                start, stop = transcript.times[place - 1 : place + 1]
                if stop - start >= _MIN_PAUSE_SECONDS:
                    lean.pause(start + _FIRST_SECOND, int((stop - start) * self.speed))
            stock.add(wire)
            lean.add(wire)
        self.outcomes.append(Comparison(transcript.name, stock.meter.tally, lean.meter.tally))
        if lean.missed:
            catalog = Catalog(read_tools(list(lean.tools)), self._agent.toolsets)
            self._missed_toolsets.update({catalog.toolset_of(name) for name in lean.missed})
        self._forget_old_sessions()

    def _arms(self, transcript: Transcript, messages: Sequence[WireMessage]) -> tuple[StockArm, LeanArm]:
        agent = self._agent
        context = replace(self.context, model=self.context.model or transcript.model)
        system = transcript.system or [{"role": "system", "content": text} for text in agent.system]
        tools = transcript.tools or agent.tools
        unknown = _tools_by_their_calls(messages, {tool.name for tool in read_tools(list(tools))})
        meter = partial(self._meter_type, cache_seconds=prefix_cache.lifetime({}, context), local=context.local)
        stock_tools = [*(transcript.tools or agent.stock_tools), *unknown]
        stock = StockArm(CHAT.read({"messages": system}), stock_tools, meter(self.stock_window))
        self._archived.append(str(len(self.outcomes)))
        conversation = Conversation(ConversationStore(self._archive, self._archived[-1]))
        host = RecordedHost(agent.toolsets)
        return stock, LeanArm(conversation, context, host, system, [*tools, *unknown], meter(context.window))

    def _forget_old_sessions(self) -> None:
        """The archive is in memory, and habits need only the latest sessions."""
        if len(self._archived) > MAX_CONVERSATIONS and (row := self._archive.find(self._archived.popleft())):
            self._archive.delete([row.id])


def _tools_by_their_calls(messages: Sequence[WireMessage], known: set[str]) -> list[Json]:
    """A schema for each called tool that is not `known`, with the arguments that it was given."""
    arguments: dict[str, Json] = {}
    for call in (call for wire in messages for call in wire.calls if call.name and call.name not in known):
        arguments.setdefault(call.name, {}).update({name: {} for name in call.parsed()})
    return [
        {"type": "function", "function": {"name": name, "parameters": {"type": "object", "properties": properties}}}
        for name, properties in arguments.items()
    ]
