"""Reads what a server's refusal says about its limits."""

from __future__ import annotations

import re
from dataclasses import dataclass

_N = r"(\d[\d,]{0,11})"
_WINDOW = (
    rf"n_ctx\W{{1,6}}{_N}",
    rf"available context size \({_N}",
    rf"maximum context length is {_N}",
    rf"configured limit of {_N}",
    rf"tokens > {_N} maximum",
    rf"context limit: [\d,]+ \+ [\d,]+ > {_N}",
    rf"maximum allowed input length of {_N}",
    rf"max_model_len\W(?:max_total_tokens=)?{_N}",
    rf"context length of only {_N}",
    rf"maximum (?:number of tokens allowed|prompt length is|context length) \(?{_N}",
)
# vLLM's "at least N input tokens" is derived from the cap and says nothing about the prompt, so it is not here.
_PROMPT = (
    rf"n_prompt_tokens\W{{1,6}}{_N}",
    rf"request \({_N} tokens\)",
    rf"{_N} in (?:the|your) messages",
    rf"resulted in {_N} tokens",
    rf"prompt is too long: {_N}",
    rf"context limit: {_N} \+",
    rf"input length {_N} exceeds",
    rf"request has {_N} input tokens",
    rf"input token count \({_N}\)",
)
_PROMPT_PARTS = rf"{_N} of (?:text|tool|image) input"
_CAP = (
    rf"max_tokens: [\d,]+ > {_N}",
    rf"at most {_N} completion tokens",
    rf"max_(?:completion_|output_)?tokens\W{{0,3}} must be (?:less than or equal to|at most|<=) \W?{_N}",
    rf"range of max_tokens (?:is|should be) \[1, {_N}\]",
)
_OVERFLOW = (
    r"exceed_context_size|context_length_exceeded|exceeds the (?:available )?context (?:size|window)"
    r"|(?:greater|longer) than the context length|prompt is too long|maximum context length|context limit:"
    r"|maximum allowed input length|cannot be greater than max_model_len|context length of only"
    r"|exceeds the maximum number of tokens allowed|maximum prompt length"
)
_LONGEST = 20_000
_SMALLEST_WINDOW = 256


@dataclass(frozen=True)
class Overflow:
    """0 stands for what the server did not say."""

    window: int = 0
    prompt: int = 0
    cap: int = 0  # the model's own limit on output, which has nothing to do with the input's length
    too_many_bytes: bool = False  # the body was too large, whatever its tokens


def read_overflow(error: str) -> Overflow | None:
    """`error` is a response body or an exception's text. None where it is about something else."""
    error = error[:_LONGEST].lower()
    if cap := _first_number(_CAP, error):
        return Overflow(cap=cap)
    if not re.search(_OVERFLOW, error):
        return None
    window = _first_number(_WINDOW, error)
    prompt = _first_number(_PROMPT, error) or sum(map(_number, re.findall(_PROMPT_PARTS, error)))
    return Overflow(window if window >= _SMALLEST_WINDOW else 0, prompt)


def _first_number(patterns: tuple[str, ...], text: str) -> int:
    return next((_number(found[1]) for pattern in patterns if (found := re.search(pattern, text))), 0)


def _number(digits: str) -> int:
    return int(digits.replace(",", ""))
