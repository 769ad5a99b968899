"""Finds the user's words in a tool's result: the answer to a question, or the reason for refusing a call.

Only results that the host writes itself count, so that no file, page or command can speak for the user. The tools and
the forms of their results are in `data/authors.toml`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from ...wire.values import Json, as_list, as_object, as_text
from ...wire.view import Call
from .. import data
from ..wording import one_line
from .authors import json_object_end

_MAX_QUESTION_CHARS = 200  # of the model's question, beside the answer
_ANSWER_END = re.compile(r"\. You can now continue[^\n]*\s*\Z|,\s*\Z")


def words_in(call: Call, result: str, *, is_error: bool = False) -> str:
    """What the user said in the result of this call, behind what it answers. Empty for nearly every result."""
    table = data.load("authors")["answers"]
    if not is_error and _asks_the_user(call):
        answered = [pair for pair in _answers(as_object(call.parsed()), result) if pair[1]]
        if answered or not _fields(result).keys().isdisjoint(("error", "responses")) or not result.strip():
            return "\n".join(
                table["asked"].format(question=one_line(question, _MAX_QUESTION_CHARS), words=words)
                for question, words in answered
                if not re.match(table["no_answer"], words)
            )
        return str(table["returned"].format(tool=call.name, words=result.strip()))
    for form in table["feedback"]:
        if call.name not in form["tools"] or (form.get("as_error") and not is_error):
            continue
        if "unless" in form and as_object(call.parsed()).get(form["unless"]):
            continue
        text = as_text(_fields(result).get(form["field"])) if "field" in form else result
        if found := re.match(form["words"], text, re.DOTALL):
            return str(table[form["label"]].format(tool=call.name, words=found[1].strip()))
    return ""


def _asks_the_user(call: Call) -> bool:
    """A tool that is only named `question` could ask anybody, unless it offers choices as the hosts' tools do."""
    if call.name == "question":
        return not as_object(call.parsed()).keys().isdisjoint(("questions", "options"))
    return call.name in data.load("authors")["answers"]["question_tools"]


def _answers(arguments: Json, result: str) -> Iterator[tuple[str, str]]:
    """Each question with its answer."""
    questions = [as_object(question) for question in as_list(arguments.get("questions"))] or [arguments]
    fields = _fields(result)
    if not fields:
        yield from _answers_in_text(questions, result)
    for row in map(as_object, as_list(fields.get("responses")) or [fields]):  # Hermes
        yield as_text(row.get("question")), _written(row.get("user_response"))
    answers = as_object(fields.get("answers"))  # Codex, Gemini CLI
    for place, question in enumerate(questions):
        answer = answers.get(as_text(question.get("id")) or str(place))
        yield as_text(question.get("question")), _written(as_object(answer).get("answers", answer))


def _answers_in_text(questions: list[Json], result: str) -> Iterator[tuple[str, str]]:
    """The host repeats each question, which the model wrote. The user's words are what stands between them."""
    table = data.load("authors")["answers"]
    if found := re.match(table["single_answer"], result, re.DOTALL):
        yield as_text(questions[0].get("question")), found[found.lastindex or 0].strip()
        return
    leads = []
    position = 0
    for question in questions:
        text = as_text(question.get("question"))
        for form in table["before_answer"]:
            lead = form.format(question=text, header=as_text(question.get("header")))
            if (start := result.find(lead, position)) >= 0:
                position = start + len(lead)
                leads.append((text, start, position))
                break
    stops = [*(start for _, start, _ in leads[1:]), len(result)]
    for (text, _, start), stop in zip(leads, stops, strict=False):
        yield text, _ANSWER_END.sub("", result[start:stop]).strip()


def _fields(result: str) -> Json:
    end = json_object_end(result)
    return as_object(json.loads(result[:end])) if end else {}


def _written(answer: object) -> str:
    """An answer as text. Where several options could be chosen, it is a list."""
    return "; ".join(map(str, answer)) if isinstance(answer, list) else str(answer or "")
