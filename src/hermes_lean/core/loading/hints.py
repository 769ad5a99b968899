"""What the model is told beside a message that needs tools, and beside a call that failed."""

from __future__ import annotations

import re

from ...wire.values import as_list, as_object
from ...wire.view import Call
from .. import data
from ..language.needs import HINT
from ..tools.routing import Route
from ..tools.short_schema import SchemaForm
from ..tools.validation import problems
from ..wording import one_line
from .loader import Loader

_MAX_PROBLEM_CHARS = 300  # an enum's values can make one problem very long


def urging(route: Route, loader: Loader) -> str:
    """One sentence that has a small model use its tools for this message. It invites a call, and never demands one."""
    routed = [name for name in route.tools if name in loader.known()]
    if not (loader.context.assists and route.is_task and route.confidence > HINT and routed):
        return ""
    shells = [name for name in loader.tool_forms.catalog.of_kind("terminal") if _takes_command(name, loader)]
    shell = next((name for name in shells if name in routed), "")
    return loader.context.wording.say("assist.shell" if shell else "assist.tools", name=shell)


def after_failure(call: Call, error: str, loader: Loader) -> str:
    """A hint about why a call failed with `error`. Only where its arguments were at fault does it bring the schema."""
    offer = loader.known().get(call.name)
    if call.name not in loader.tool_forms or not offer:
        return ""
    wording = loader.context.wording
    arguments = call.parsed()
    shown = loader.form(call.name, offer.detail).tool
    causes = data.load("assist")["failures"]
    cause = next((name for name, pattern in causes.items() if re.search(pattern, error, re.IGNORECASE)), "")
    # A model that is shown more parameters tries those, so one that broke the schema it has is told only that.
    if cause in ("arguments", "") and (wrong := problems(shown, arguments)):
        listed = one_line("; ".join(wrong), _MAX_PROBLEM_CHARS)
        required = ", ".join(as_list(shown.parameters.get("required"))) or "none"
        hint = wording.say("failure.broke_schema", name=call.name, problems=listed, required=required)
    elif cause == "arguments":
        return loader.show_parameters(call.name) if offer.detail == SchemaForm.SHORT else ""
    else:
        hint = wording.say(f"failure.{cause}") if cause else ""
    return hint if loader.context.assists else ""


def _takes_command(name: str, loader: Loader) -> bool:
    """Whether a tool of the terminal is the shell, and not one that looks after its processes."""
    parameters = as_object(loader.tool_forms.catalog.tools[name].parameters.get("properties"))
    return not parameters.keys().isdisjoint(data.load("calls")["arguments"]["command"])
