import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core.window.overflow import Overflow, read_overflow

LLAMA_CPP = {"type": "exceed_context_size_error", "message": "too long", "n_prompt_tokens": 33056, "n_ctx": 32768}


@pytest.mark.parametrize(
    ("error", "overflow"),
    [
        (json.dumps({"error": LLAMA_CPP}), Overflow(32_768, 33_056)),
        (str({"error": LLAMA_CPP}), Overflow(32_768, 33_056)),
        (json.dumps({"error": {"message": json.dumps({"error": LLAMA_CPP})}}), Overflow(32_768, 33_056)),
        (
            "maximum context length is 8192 tokens. "
            "You requested 70000 tokens (4464 in the messages, 65536 in the completion)",
            Overflow(8_192, 4_464),
        ),
        (
            "maximum context length is 8192 tokens. "
            "You requested 4000 output tokens and your prompt contains at least 4193 input tokens",
            Overflow(8_192),
        ),
        ("max_tokens=65536 cannot be greater than max_model_len=max_total_tokens=32768", Overflow(32_768)),
        (
            "context_length_exceeded: the configured limit of 272,000 tokens. Your messages resulted in 280,011 tokens",
            Overflow(272_000, 280_011),
        ),
        ("prompt is too long: 213462 tokens > 200000 maximum", Overflow(200_000, 213_462)),
        ("input length and `max_tokens` exceed context limit: 190000 + 21333 > 200000", Overflow(200_000, 190_000)),
        (
            "maximum context length is 32768 tokens (30000 of text input, 2000 of tool input, 4000 in the output)",
            Overflow(32_768, 32_000),
        ),
        ("Input length 140000 exceeds the maximum allowed input length of 131072", Overflow(131_072, 140_000)),
        ("the prompt is longer than the context length", Overflow()),
        ("max_tokens: 65536 > 8192, which is the maximum allowed number of output tokens", Overflow(cap=8_192)),
        ("failed to parse grammar", None),
        ("Rate limit reached: 30000 tokens per minute", None),
    ],
)
def test_overflow_errors_are_read(error, overflow):
    assert read_overflow(error) == overflow


@given(
    st.lists(
        st.sampled_from(
            ["n_ctx", '": ', "maximum context length is ", "9" * 5_000, "0", ",", "٣", "prompt is too long: "]
        )
        | st.text()
    )
)
def test_any_error_text_gives_sane_numbers_or_nothing(pieces):
    overflow = read_overflow("".join(pieces))
    assert overflow is None or ((overflow.window == 0 or overflow.window >= 256) and overflow.prompt >= 0)
