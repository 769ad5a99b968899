"""Asks the user in words before a change, and tells when they have said yes."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from ...wire.values import try_json
from ...wire.view import Call, Role
from .. import data
from ..language.words import fold
from ..messages import Author, Message
from ..state import Question
from ..wording import Wording

_MAX_YES_CHARS = 60
_TAG_START = re.compile(r"<(?=[\w/|])")  # hosts hide what looks like a model's markup
_PUNCTUATION = re.compile(r"(?:[\s,!。，！]|\.(?!\.))+")  # "yes?" asks, and "yes..." hesitates


def exact(call: Call) -> Call:
    """The call with its arguments in the one spelling in which it is shown and made. The shortest come first."""
    arguments = try_json(call.arguments or "{}")
    if not isinstance(arguments, dict):
        return call
    ordered = dict(sorted(arguments.items(), key=lambda item: len(str(item[1]))))
    return Call(call.id, call.name, json.dumps(ordered, ensure_ascii=False))


def shown(call: Call) -> str:
    """A call on one line, with an escape for each character that a screen would obey or hide."""
    return _escaped(f"{call.name} {exact(call).arguments}")


def losses(erased: Mapping[str, int], wording: Wording) -> str:
    """A warning for each file that would lose lines. A call that replaces a file looks like one that adds to it."""
    return " ".join(wording.say("consent.erases", count=count, path=_escaped(path)) for path, count in erased.items())


def question_about(calls: Sequence[Call], erased: Mapping[str, int], wording: Wording) -> str:
    """The words that show the user these calls and ask."""
    listed = "\n".join(filter(None, [*map(shown, calls), losses(erased, wording)]))
    return wording.say("consent.question", calls=listed)


def is_granted(question: Question, history: Sequence[Message], *, continuing: bool) -> bool:
    """Whether the history ends in this question and a plain yes, from the user whose message led to it.

    A `continuing` history follows the conversation's last reply, which the server keeps.
    """
    said = (
        message
        for message in reversed(history)
        if message.stored.opens_turn or message.stored.role in (Role.ASSISTANT, Role.RESULT)
    )
    answer = next(said, None)
    before = next(said, None)
    if not answer or not _is_plain_yes(answer) or answer.stored.speaker != question.speaker:
        return False
    if before and before.stored.role is Role.ASSISTANT:
        return question.text in before.wire.text
    return continuing and not (before and before.stored.opens_turn)


def _escaped(text: str) -> str:
    line = _TAG_START.sub(r"\\u003c", text)
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in line)


def _is_plain_yes(message: Message) -> bool:
    """Whether a message says yes and nothing else. One that quotes or attaches something may be about that."""
    stored = message.stored
    if not stored.opens_turn or message.wire.media or any(span.author is Author.QUOTED for span in stored.spans):
        return False
    if len(stored.words) > _MAX_YES_CHARS:
        return False
    plain = _plain(stored.words)
    is_repeated = any(word == after for word, after in pairwise(plain.split()))  # "ja ja" is laughter in Spanish
    return not is_repeated and bool(_yes().fullmatch(plain))


def _plain(text: str) -> str:
    return _PUNCTUATION.sub(" ", fold(text)).strip()


@cache
def _yes() -> re.Pattern[str]:
    lists = data.load("assist")
    yes, polite = ("|".join(re.escape(_plain(one)) for one in lists[name].split(",")) for name in ("yes", "polite"))
    return re.compile(rf"(?:(?:{polite}) )?(?:{yes})(?: (?:{yes}|{polite}))*")
