"""Sends a request through a format with the edits that a test names."""

from hermes_lean.wire import detect
from hermes_lean.wire.view import Edit, Edits

SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}, "required": ["path"]}
USER = {"role": "user", "content": "Go on."}


def view_of(request):
    return detect(request).read(request)


def edited(request, *, tools=None, keep=None, cap=None, **edit):
    """`edit` applies to the last message. `keep` has the places of the messages that go out; by default all do."""
    view = view_of(request)
    history = [*map(Edit, view.messages[:-1]), Edit(view.messages[-1], **edit)]
    history = history if keep is None else [history[place] for place in keep]
    edits = Edits(view.system, view.tools if tools is None else tools, history, cap or view.output_cap)
    return detect(request).write(request, view, edits)
