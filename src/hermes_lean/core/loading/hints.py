"""What the model is told beside a message that needs tools, and beside a call that failed."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from ...wire.values import as_list, as_object
from ...wire.view import Call
from .. import data
from ..language.needs import HINT
from ..language.words import ends
from ..messages import Message
from ..tools.routing import Route
from ..tools.short_schema import SchemaForm
from ..tools.validation import problems
from ..wording import one_line
from .loader import Loader

_MAX_PROBLEM_CHARS = 300  # an enum's values can make one problem very long
_MAX_SEARCHED_CHARS = 2_000  # of a message, for the files that it names
_PATH_WORD = re.compile(r"[\w~./-]+")
_FILE_ENDING = re.compile(r"\w\w\.[A-Za-z]\w{0,7}\Z")
_SEARCHES_TEXT = re.compile("search|grep", re.IGNORECASE)


def urging(user_words: str, route: Route, loader: Loader) -> str:
    """A hint that has a small model use its tools for this message. It invites a call, and never demands one."""
    routed = [name for name in route.tools if name in loader.known()]
    if not (loader.context.assists and route.is_task and route.confidence > HINT and routed):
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


def was_urged(message: Message, loader: Loader) -> bool:
    """Whether this message of the user's went with the hint of `urging`."""
    return loader.context.wording.say("assist.invitation") in message.stored.note


def after_failure(call: Call, error: str, user_words: str, loader: Loader) -> str:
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
    elif cause == "no_command" and (missing := _renamed_program(error)):
        hint = wording.say("failure.other_command", missing=missing, other=data.load("assist")["other_names"][missing])
    elif cause == "no_file" and (path := _path_as_given(error, user_words)):
        hint = wording.say("failure.other_path", path=path)
    else:
        hint = wording.say(f"failure.{cause}") if cause else ""
    return hint if loader.context.assists else ""


def _renamed_program(error: str) -> str:
    """The program that a shell did not find, if it is one that often goes by another name."""
    words = error.replace(":", " ").split()
    return next((name for name in data.load("assist")["other_names"] if name in words), "")


def _path_as_given(error: str, user_words: str) -> str:
    """The path that the user wrote, where the error is about a file of that name in some other folder."""
    missing = _paths_in(error)
    given = {PurePosixPath(path).name: path for path in _paths_in(user_words) if path not in missing}
    return next((given[name] for path in missing if (name := PurePosixPath(path).name) in given), "")


def _paths_in(text: str) -> list[str]:
    """The words that end like a file's name."""
    words = (word.rstrip(".") for word in _PATH_WORD.findall(ends(text, _MAX_SEARCHED_CHARS)))
    return [word for word in words if _FILE_ENDING.search(word)]


def _takes_command(name: str, loader: Loader) -> bool:
    """Whether a tool of the terminal is the shell, and not one that looks after its processes."""
    parameters = as_object(loader.tool_forms.catalog.tools[name].parameters.get("properties"))
    return not parameters.keys().isdisjoint(data.load("calls")["arguments"]["command"])
