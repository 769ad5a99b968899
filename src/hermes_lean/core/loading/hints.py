"""What the model is told beside a message that needs tools, and beside a call that failed.

A model believes it, so a hint never guesses a cause from a program's output and never advises a retry.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from ...wire.view import Call
from .. import data
from ..language.needs import HINT
from ..language.words import ends
from ..tools.provider_schema import properties_of
from ..tools.routing import Route
from ..tools.short_schema import SchemaForm
from ..tools.validation import problems
from ..wording import one_line
from .loader import Loader
from .reading import just_reads

_MAX_PROBLEM_CHARS = 300  # an enum's values can make one problem very long
_MAX_SEARCHED_CHARS = 2_000  # of a message, for the files that it names
_PATH_WORD = re.compile(r"[\w~./-]+")
_FILE_ENDING = re.compile(r"\w\w\.[A-Za-z]\w{0,7}\Z")
_SEARCHES_TEXT = re.compile("search|grep", re.IGNORECASE)


def urging(user_words: str, route: Route, loader: Loader) -> str:
    """A hint that has a small model use its tools for this message. It invites a call, and never demands one."""
    routed = [name for name in route.tools if name in loader.known()]
    if not (route.is_task and route.confidence > HINT and routed):
        return ""
    say = loader.context.wording.say
    catalog = loader.tool_forms.catalog
    shells = [name for name in catalog.of_kind("terminal") if name in routed and _takes_command(name, loader)]
    searches = [name for name in catalog.of_kind("file") if name in routed and _SEARCHES_TEXT.search(name)]
    sentences = [say("assist.machine" if shells or searches else "assist.tools")]
    if searches and not _paths_in(user_words):
        sentences.append(say("assist.search", name=searches[0]))
    if shells:
        sentences.append(say("assist.shell", name=shells[0]))
    return " ".join([*sentences, say("assist.invitation")])


def missing_parameters(call: Call, error: str, loader: Loader) -> str:
    """The parameters that a short schema left out, for a call that kept to it and may have failed for lack of them."""
    offer = loader.known().get(call.name)
    if call.name not in loader.tool_forms or not offer or offer.detail != SchemaForm.SHORT:
        return ""
    # A model that is shown more parameters tries those, so one that broke the schema it has gets no more.
    if _breaches(call, loader) or not re.search(data.load("assist")["patterns"]["about_arguments"], error.lower()):
        return ""
    return loader.show_parameters(call.name)


def verified_facts(call: Call, user_words: str, loader: Loader, exists: Callable[[str], bool | None]) -> str:
    """What we can check about a call that failed. `exists` looks for a file, and gives None where it cannot."""
    if call.name not in loader.tool_forms or call.name not in loader.known():
        return ""
    say = loader.context.wording.say
    if wrong := _breaches(call, loader):
        return say("failure.broke_schema", name=call.name, problems=one_line("; ".join(wrong), _MAX_PROBLEM_CHARS))
    tried = call.parsed().get("path")
    written = _paths_in(user_words)
    if not isinstance(tried, str) or not just_reads(call, loader.tool_forms.catalog.tools[call.name]):
        return ""
    alike = {path for path in written if PurePosixPath(path).name == PurePosixPath(tried).name}
    if len(alike) == 1 and exists(tried) is False and exists(path := alike.pop()):
        return say("failure.users_path", path=path)
    return ""


def _breaches(call: Call, loader: Loader) -> list[str]:
    """How a call departs from the schema that the model was shown."""
    return problems(loader.form(call.name, loader.known()[call.name].detail).tool, call.parsed())


def _paths_in(text: str) -> list[str]:
    """The words that end like a file's name."""
    words = (word.rstrip(".") for word in _PATH_WORD.findall(ends(text, _MAX_SEARCHED_CHARS)))
    return [word for word in words if _FILE_ENDING.search(word)]


def _takes_command(name: str, loader: Loader) -> bool:
    """Whether a tool of the terminal is the shell, and not one that looks after its processes."""
    parameters = properties_of(loader.tool_forms.catalog.tools[name].parameters)
    return not parameters.keys().isdisjoint(data.load("calls")["arguments"]["command"])
