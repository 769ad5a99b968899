"""The planner's way to the archive, the helper models, the server and the host."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...archive import tool_usage
from ...archive.conversation_store import ConversationStore
from ...archive.tables import StoredText
from ...backends.classifier import classify
from ...core.history.carry.known_files import FileHistory, KnownFiles
from ...core.history.statements import Statements
from ...core.messages import Message, StoredMessage
from ...core.planning.draft import Draft
from ...core.request_context import RequestContext
from ...core.request_stats import RequestStats
from ...core.state import Conduct, ToolList
from ...core.tools.routing import Route, route
from ...wire import Format
from ...wire.values import Json
from ...wire.view import Call, Role
from .. import assist, earlier
from ..host import Host
from ..recall import Recall


@dataclass
class ArchivedOriginals:
    """Reads each message from the archive once, since a compaction may plan several times."""

    store: ConversationStore
    lasting: dict[object, Any]
    _read: dict[int, StoredText] = field(default_factory=dict, init=False)
    _statements: Statements = field(default_factory=Statements, init=False)

    def text(self, stored: StoredMessage) -> str:
        return self._original(stored).text

    def call(self, result: StoredMessage) -> Call | None:
        call_id = self._original(result).extra.get("call_id")
        for place in range(result.number - 2, -1, -1):
            stored = self.store.stored_messages[place]
            calls = self._original(stored).extra.get("calls") if stored.role is Role.ASSISTANT else None
            if calls:
                return next((Call(**call) for call in calls if call["id"] == call_id), None)
        return None

    def statements(self) -> Statements:
        return self._statements

    def _original(self, stored: StoredMessage) -> StoredText:
        if stored.number not in self._read:
            self._read[stored.number] = self.store.read(stored)
        return self._read[stored.number]


@dataclass
class RequestEffects(ArchivedOriginals):
    """`planning.effects.Effects` for one request."""

    recall: Recall
    host: Host
    request: Json
    wire_format: Format
    file_history: FileHistory

    def known_files(self) -> KnownFiles:
        return KnownFiles(self.file_history, self.host.read_file)

    def statements(self) -> Statements:
        return self.recall.statements

    def route(self, message: Message, draft: Draft) -> Route:
        settings = draft.context.settings
        catalog = draft.loader.tool_forms.catalog
        wire = message.wire
        found = route(wire.text, catalog, settings.confidence_threshold, media=wire.media, spans=message.stored.spans)
        if found.sure or not settings.classifier.enabled:
            return found
        key = self.host.secret(settings.classifier.api_key_env)
        words = self.host.without_secrets(message.stored.words, False)
        return classify(words, catalog, settings.classifier, key) or found

    def recent_calls(self, owner: str) -> list[list[str]]:
        return tool_usage.recent_calls(self.store.archive, owner, self.store.name)

    def latest_conduct(self, context: RequestContext) -> Conduct | None:
        return tool_usage.latest_conduct(self.store.archive, context.owner, context.model)

    def latest_tool_lists(self, context: RequestContext) -> list[ToolList]:
        return tool_usage.latest_tool_lists(self.store.archive, context.owner, context.model)

    def latest_records(self) -> list[RequestStats]:
        return tool_usage.latest_records(self.store.archive)

    def allows_calls(self) -> bool:
        return assist.allows_calls(self.request)

    def file_exists(self, path: str) -> bool | None:
        return self.host.file_exists(path)

    def count(self, draft: Draft) -> int | None:
        if not draft.context.count_tokens:
            return None
        edits = draft.edits(draft.view.output_cap)
        return draft.context.count_tokens(self.wire_format.write(self.request, draft.view, edits))

    def before_compaction(self, messages: Sequence[Message]) -> str:
        return self.host.before_compaction([message.wire for message in messages])

    def recall_unasked(self, draft: Draft) -> None:
        self.recall.offer_unasked(draft)
        earlier.offer_unasked(draft, self.host)
