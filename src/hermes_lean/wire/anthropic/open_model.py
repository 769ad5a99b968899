"""A format as a local model needs it, where the client wrote its request for Anthropic's own server."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ..format import Layer
from ..memo import Memo
from ..parts import as_parts, texts_of
from ..values import Json, get
from ..view import Edits, View
from . import FORMAT as ANTHROPIC

# Claude Code's opens the system prompt, and Anthropic's server takes it out. Any other shows it to the model, and reads
# the whole conversation again whenever its nonce changes. A gateway may have joined it to the prompt without a break.
_BILLING_LINE = re.compile(r"\Ax-anthropic-[\w-]+:(?: *[\w-]+=[^;\s]*;)+\s*")


class OpenModel(Layer):
    """Leaves out the billing line, and has no system message inside an Anthropic history."""

    def read(self, request: Json, memo: Memo | None = None) -> View:
        return without_billing_line(self._inner.read(request, memo))

    def write(self, request: Json, view: View, edits: Edits) -> Json:
        written = self._inner.write(request, view, edits)
        return _without_system_messages(written) if self._inner.name == ANTHROPIC.name else written


def without_billing_line(view: View) -> View:
    """The view with a system prompt that is the same in each request."""
    return replace(view, system=[_BILLING_LINE.sub("", text) for text in view.system])


def _without_system_messages(request: Json) -> Json:
    """Many chat templates refuse them. Those before the first reply join the system prompt.

    A later one joins the user's message that it follows, so that the request still extends the one before.
    """
    opening: list[Any] = []
    messages: list[Any] = []
    has_replied = False
    for message in request["messages"]:
        has_replied = has_replied or get(message, "role") == "assistant"
        blocks = as_parts(get(message, "content"))
        if get(message, "role") != "system" or len(texts_of(blocks)) < len(blocks):
            messages.append(message)
        elif not has_replied:
            opening += blocks
        else:
            is_after_user = get(messages[-1], "role") == "user"
            before = messages.pop() if is_after_user else {"role": "user"}
            notes = [{**block, "text": f"\n<system-reminder>\n{block['text']}\n</system-reminder>"} for block in blocks]
            messages.append({**before, "content": [*as_parts(before.get("content")), *notes]})
    # Servers join the blocks of a system prompt with nothing between them.
    added = [{**block, "text": f"\n\n{block['text']}"} for block in opening]
    system = {"system": [*as_parts(request.get("system")), *added]} if added else {}
    return {**request, **system, "messages": messages}
