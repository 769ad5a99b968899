"""Reads what a server's refusal says about its limits.

Every server words this differently, so no sentence is matched. The error is split into clauses. It is an overflow if
one of them says that the input is too much, or states how much input there may be. Each number then gets its meaning
from the words around it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

_MAX_ERROR_CHARACTERS = 20_000  # an error may quote the whole request after its reason
# A small limit is a round one. Any other small number is about something else, such as MiniMax's error code 2013.
_MIN_ODD_LIMIT_TOKENS = 2_100
_SMALL_LIMITS = (256, 512, 1_000, 1_024, 1_536, 2_000, 2_048)

# Spellings are made uniform first: the output cap gets one name, and a range becomes its upper end.
_CAP_NAME = re.compile(r"max_?(?:completion|output|new)_?tokens|max_tokens|maximum tokens you requested")
_RANGE_START = re.compile(r"(?:\[|between |from )[01](?: \(inclusive\))?(?:, ?| and | to )")
_FIELD_PATH = re.compile(r"(?:messages|input)(?:\.\d|\[\d)")
_CLAUSE_END = re.compile(r"[.,;](?:\s|[\"'\\])|[\n。，]")
_NUMBER = re.compile(r"(?<![a-z0-9.-])(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(k?)(?![a-z0-9-]|\.\d)", re.ASCII)

# What an error is about.
_OTHER_TROUBLE = re.compile(
    r"rate.?limit|too many requests|throttl|per[ -](?:min|hour|day|sec)|\b[tr]p[md]\b|quota|credits|daily|monthly"
    r"|your plan|concurren|max retries|timed out|deadline|grammar|batch size|(?:string|array) too long"
)
_BODY_TOO_LARGE = re.compile(
    r"(?:^|http |status\W{0,3}|code\W{1,4}|error \(?)413\b|(?:entity|payload|body|content|request) (?:is )?too large"
    r"|(?:payload|body|request) size"
)
_SERVER_ERROR = re.compile(r"(?:http |status\W{0,3}|code\W{1,4})500\b")
_MEDIA = re.compile(r"image|pixel|audio|\bpdf\b")
_INPUT = re.compile(
    r"context|\bn ctx|model len|prompt|\binputs?\b(?! validation| should)|messages|conversation|sequence length"
    r"|(?:total|many|request|length of) tokens|tokens? (?:limit|count|in request)|上下文|长度"
    r"|request (?:body )?too large"
)
_OUTPUT = re.compile(r"outputcap|(?:output|completion) tokens")
_LENGTH = re.compile(r"context|\bn ctx|\blen|token|长度")
_EXCESS = re.compile(
    r"exceed|overflow|too (?:long|large|big|many tokens)|(?:longer|larger|greater|more) than|(?:not|n't) fit"
    r"|reduce the length|limit reached|\bis full|超[过出长]|过长"
)
_PICTURES = re.compile(r"image|picture|photo|\bmedia\b|图[片像]")
_OF_ONE_PICTURE = re.compile(r"byte|[km]i?b\b|pixel|\bpx\b|dimension|resolution|width|height|size|large|ratio\b")
_TOO_MANY = re.compile(r"too m(?:any|uch)|number of|\bcount|multiple|\b(?:one|single) (?:image|picture)|过多|数量")
_AT_MOST_BEFORE = re.compile(r"(?:more than|only) $|最多")

# What a number is, by the words before and after it.
_LIMIT_BEFORE = re.compile(
    r"\bmax|limit|allowed|at most|up to|less than|<|>|\bn ctx|context (?:length|size|window)|model len|最大|上限"
    r"|(?:exceeds?|context:) $"
)
_SIZE_BEFORE = re.compile(r"requested|given|\bgot\b|provided|received|contains|\bhas\b|resulted|current")
_NOT_TOKENS_BEFORE = re.compile(r"(?:at least|code|status|http|error|available tokens)\W{0,4}$")
_NOT_TOKENS_AFTER = re.compile(r"\W{0,2}(?:char|byte|[km]i?b\b|image|item|page|tool)")
_LIMIT_AFTER = re.compile(r"[ -](?:tokens? )?(?:max(?!\w* new)|limit|context)")
_COMPARED_AFTER = re.compile(r" ?(?:tokens)?\)? ?[+>]")
_PROMPT_AFTER = re.compile(r"\W{0,2}(?:tokens )?(?:(?:in|from) (?:the |your )?)?(?:messages|prompt|input)")
_PROMPT_PART_AFTER = re.compile(r" (?:of \w+ input|in the functions)")
_PROMPT_BEFORE = re.compile(r"prompt|input|messages|request\b|resulted|current length")


@dataclass(frozen=True)
class Overflow:
    """A refusal for size. 0 stands for what the server did not say."""

    window: int = 0
    prompt: int = 0
    cap: int = 0  # the model's own limit on output, which has nothing to do with the input's length
    too_many_bytes: bool = False  # the body was too large, whatever its tokens
    too_many_pictures: bool = False
    pictures: int | None = None  # how many it takes, which may be none; None where it did not say
    excess: int = 0  # by how many tokens the request was too long
    blames_server: bool = field(default=False, compare=False)  # its status is 500, where a client's fault has 400


class _Meaning(Enum):
    LIMIT = auto()
    PROMPT = auto()
    PROMPT_PART = auto()
    EXCESS = auto()


def read_overflow(error: str) -> Overflow | None:
    """What an error says of the limits, or None where it is about something else.

    `error` is a response body or an exception's text.
    """
    text = _uniform(error[:_MAX_ERROR_CHARACTERS])
    if _OTHER_TROUBLE.search(text):
        return None
    if not _LENGTH.search(text):
        if overflow := _read_picture_limit(text):
            return overflow
        if _BODY_TOO_LARGE.search(text):
            return Overflow(too_many_bytes=True)
        if _MEDIA.search(text):
            return None
    only_output = bool(_OUTPUT.search(text)) and not _INPUT.search(text)
    is_overflow = False
    stated: dict[_Meaning, list[int]] = {meaning: [] for meaning in _Meaning}
    for clause in _CLAUSE_END.split(text):
        figures = list(_figures(clause))
        limits = [number for meaning, number in figures if meaning is _Meaning.LIMIT]
        if _INPUT.search(clause):
            is_overflow |= bool(_EXCESS.search(clause) or (limits and _LENGTH.search(clause)))
        elif limits and (only_output or _OUTPUT.search(clause)):
            return Overflow(cap=min(limits))
        for meaning, number in figures:
            stated[meaning].append(number)
    if not is_overflow:
        return None
    # A host may quote an error twice, so each part counts once.
    prompt = next(iter(stated[_Meaning.PROMPT]), 0) + sum(set(stated[_Meaning.PROMPT_PART]))
    window = min(stated[_Meaning.LIMIT], default=0)
    excess = max(stated[_Meaning.EXCESS], default=0)
    return Overflow(window, prompt, excess=excess, blames_server=bool(_SERVER_ERROR.search(text)))


def _read_picture_limit(text: str) -> Overflow | None:
    """A refusal for the number of pictures. One for a single picture's size is none: fewer would not help."""
    if not _PICTURES.search(text) or _OF_ONE_PICTURE.search(text):
        return None
    limits = []
    for clause in _CLAUSE_END.split(text):
        pieces = _NUMBER.split(clause)
        for before, digits in zip(pieces[::3], pieces[1::3], strict=False):
            if _LIMIT_BEFORE.search(_SIZE_BEFORE.split(before)[-1]) or _AT_MOST_BEFORE.search(before):
                limits.append(int(digits.replace(",", "")))
    if not (limits or _TOO_MANY.search(text)):
        return None
    return Overflow(too_many_pictures=True, pictures=min(limits, default=None))


def _uniform(error: str) -> str:
    text = _CAP_NAME.sub("outputcap", error.lower())
    text = _FIELD_PATH.sub("field", text)
    return _RANGE_START.sub("at most ", text).replace("_", " ")


def _figures(clause: str) -> Iterator[tuple[_Meaning, int]]:
    """The numbers of a clause that have a meaning for us."""
    pieces = _NUMBER.split(clause)  # words, digits, "k" or "", words, ...
    for place in range(1, len(pieces), 3):
        before, digits, thousands, after = pieces[place - 1 : place + 3]
        number = int(digits.replace(",", "")) * (1_000 if thousands else 1)
        if after.startswith(" (exclusive"):
            number -= 1
        meaning = _meaning(before, after)
        if meaning is _Meaning.LIMIT and number < _MIN_ODD_LIMIT_TOKENS and number not in _SMALL_LIMITS:
            continue
        if meaning and number:
            yield meaning, number


def _meaning(before: str, after: str) -> _Meaning | None:
    """`before` and `after` are the words between a number and its neighbours."""
    # vLLM's "at least N input tokens" is derived from the cap, and says nothing about the prompt.
    if _NOT_TOKENS_BEFORE.search(before) or _NOT_TOKENS_AFTER.match(after):
        return None
    if before.endswith(" by "):
        return _Meaning.EXCESS
    if _COMPARED_AFTER.match(after):  # as in "prompt + cap > limit"
        is_prompt = "+" in after or (_PROMPT_BEFORE.search(before) and not _OUTPUT.search(before))
        return _Meaning.PROMPT if is_prompt else None
    if _LIMIT_BEFORE.search(_SIZE_BEFORE.split(before)[-1]) or _LIMIT_AFTER.match(after):
        return _Meaning.LIMIT
    if _PROMPT_PART_AFTER.match(after):
        return _Meaning.PROMPT_PART
    if _PROMPT_AFTER.match(after) or (_PROMPT_BEFORE.search(before) and not _OUTPUT.search(before)):
        return _Meaning.PROMPT
    return None
