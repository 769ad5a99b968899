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
        ("Input is too long for requested model.", Overflow()),
        ("The input (9100 tokens) is longer than the model's context length (8192 tokens).", Overflow(8_192, 9_100)),
        ("The decoder prompt (length 9100) is longer than the maximum model length of 8192.", Overflow(8_192, 9_100)),
        ("Your request exceeded model token limit: 262144 (requested: 291351)", Overflow(262_144)),
        ('{"error":{"code":"1261","message":"Prompt too long"}}', Overflow()),
        ("prompt too long; exceeded max context length by 1234 tokens", Overflow(excess=1_234)),
        ("Context size has been exceeded.", Overflow()),
        (
            "`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 3900 `inputs` tokens and 500 `max_new_tokens`",
            Overflow(4_096, 3_900),
        ),
        (
            "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)",
            Overflow(1_048_575, 1_196_265),
        ),
        (
            "This model's maximum prompt length is 131072 but the request contains 537812 tokens",
            Overflow(131_072, 537_812),
        ),
        ("Please reduce the length of the messages or completion.", Overflow()),
        ("prompt token count of 130500 exceeds the limit of 128000", Overflow(128_000, 130_500)),
        ("invalid params, context window exceeds limit (2013)", Overflow()),
        ("Prompt has 9,100 tokens, but the configured context size is 8,192 tokens", Overflow(8_192, 9_100)),
        (
            "Prompt contains 40100 tokens and 0 draft tokens, too large for model with 32768 maximum context length",
            Overflow(32_768, 40_100),
        ),
        ("Range of input length should be [1, 129024]", Overflow(129_024)),
        ("tokens in request more than max tokens allowed", Overflow()),
        ("total number of tokens in the prompt cannot exceed 4081 - received 5000", Overflow(4_081)),
        ("输入超过最大长度", Overflow()),
        (
            "max_tokens: 32768 > context_window: 200000 - input_tokens: 190000 = available_tokens: 10000",
            Overflow(200_000, 190_000),
        ),
        ("maximum context length is 65536 tokens, and your prompt contains 77409 characters", Overflow(65_536)),
        ("Error code: 413 - Request body too large for this model. Max size: 8000 tokens.", Overflow(8_000)),
        ("max_completion_tokens is limited to 16384 for glm-5.2", Overflow(cap=16_384)),
        ("Range of max_tokens should be [1, 65536]", Overflow(cap=65_536)),
        ("max_tokens is too large: 65536. This model supports at most 16384 completion tokens", Overflow(cap=16_384)),
        (
            "`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the "
            "`context_window` for this model",
            Overflow(cap=8_192),
        ),
        ("HTTP 413. <html><title>413 Request Entity Too Large</title>", Overflow(too_many_bytes=True)),
        ("{'type': 'request_too_large', 'message': 'Request exceeds the maximum size'}", Overflow(too_many_bytes=True)),
        ('Error code: 413 - {"message":"failed to parse request","code":""}', Overflow(too_many_bytes=True)),
    ],
)
def test_overflow_errors_are_read(error, overflow):
    assert read_overflow(error) == overflow


@pytest.mark.parametrize(
    "error",
    [
        "failed to parse grammar",
        "Failed to initialize samplers: grammar for the prompt's tools exceeds sane defaults",
        "Rate limit reached: 30000 tokens per minute",
        "Error code: 413 - Request too large on tokens per minute (TPM): Limit 6000, Requested 9100",
        "ThrottlingException: Too many tokens, please wait before trying again.",
        "This request requires more credits, or fewer max_tokens. You requested up to 65536 tokens",
        "Max retries exceeded with url: /v1/messages",
        "Token limit exceeded for your plan.",
        "Post /completion: context deadline exceeded",
        "Invalid 'messages[3].tool_calls[0].id': string too long. Expected a string with maximum length 400",
        "messages.0.content.1.image.source.base64: image exceeds 5 MB maximum: 6000000 bytes > 5242880 bytes",
        "At least one of the image dimensions exceed max allowed size: 8000 pixels",
        "HTTP 400. Invalid image: could not decode it",
        "`max_tokens` must be greater than `thinking.budget_tokens`",
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        "top_k: Input should be less than or equal to 1000",
        "HTTP 500. The server had an error while processing your request, id 413",
    ],
)
def test_other_errors_are_no_overflow(error):
    assert read_overflow(error) is None


@pytest.mark.parametrize(
    ("error", "limit"),
    [
        ("HTTP 400. At most 5 image(s) may be provided in one prompt. Set `--limit-mm-per-prompt`", 5),
        ("{'message': 'At most 0 image(s) may be provided in one request.', 'code': 400}", 0),
        ("request contains 52 images, exceeding the maximum of 50 allowed per request", 50),
        ('{"message":"Image count 5 exceeds limit 4 per request.","type":"BadRequestError","code":400}', 4),
        ("Too much media: 0 document pages + 107 images > 100", 100),
        ("error, status code: 400, message: Too many images in request. Max is 10.", 10),
        ("Error code: 413 - too many images: 11 images were provided, but the model supports a maximum of 10", 10),
        ("请求中的图像过多: 提供了 11 个图像，但模型最多支持 10 个图像。", 10),
        ("this model only supports one image while more than one image requested", None),
    ],
)
def test_a_limit_on_the_number_of_pictures_is_read(error, limit):
    assert read_overflow(error) == Overflow(too_many_pictures=True, pictures=limit)


def test_an_error_that_a_host_quotes_twice_reads_the_same():
    error = "maximum context length is 32768 tokens (30000 of text input, 2000 of tool input, 4000 in the output)"
    assert read_overflow(f"Error code: 400 - {error} {{'message': '{error}'}}") == read_overflow(error)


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
