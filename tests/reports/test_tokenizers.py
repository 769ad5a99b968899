import json
import os

import httpx
import pytest
import tiktoken
from rig import Mcp

from hermes_lean.errors import LeanError
from hermes_lean.reports.audit import audit
from hermes_lean.reports.saved_requests import saved_request
from hermes_lean.reports.tokenizers import open_counter

MESSAGES = [{"role": "system", "content": "Be brief.\n\nSay größer, 你好."}, {"role": "user", "content": "hi there"}]
REQUEST = saved_request(Mcp(5).entries())[0] | {"messages": MESSAGES}


def rendered(body):
    return " ".join([*(f"<role> {m['content']}" for m in body["messages"]), json.dumps(body["tools"]), "<reply>"])


def llama_cpp():
    return {
        "/apply-template": lambda body: {"prompt": rendered(body)},
        "/tokenize": lambda body: {"tokens": ["<s>"] * body.get("add_special", False) + body["content"].split()},
    }


def vllm():
    def tokenize(body):
        tokens = ["<s>", *rendered(body).split()] if "messages" in body else body["prompt"].split()
        return {"count": len(tokens), "tokens": tokens}

    return {"/tokenize": tokenize}


@pytest.mark.parametrize(("routes", "name"), [(llama_cpp, "llama.cpp"), (vllm, "vLLM")])
def test_a_server_counts_the_whole_request_through_its_template(make_model, routes, name):
    counter = open_counter(make_model(routes=routes()).url)
    anthropic = {"system": MESSAGES[0]["content"], "messages": MESSAGES[1:], "tools": Mcp(5).entries()}
    for request in (REQUEST, anthropic):
        report = audit(request, counter)
        assert report["counter"].startswith(name)
        assert report["tokens"]["total"] == 1 + len(rendered(REQUEST).split())
    assert audit(REQUEST, counter)["tokens"]["template"] == 4


@pytest.mark.skipif(not os.environ.get("LLAMA_CPP_URL"), reason="set LLAMA_CPP_URL to a running llama-server")
def test_the_total_is_what_llama_cpp_reports():
    url = os.environ["LLAMA_CPP_URL"]
    reply = httpx.post(f"{url}/v1/chat/completions", json=REQUEST | {"max_tokens": 1}, timeout=300).json()
    assert audit(REQUEST, open_counter(url))["tokens"]["total"] == reply["usage"]["prompt_tokens"]


def test_a_tokenizer_file_counts_without_its_truncation(tmp_path):
    words = {"type": "WordLevel", "vocab": {"[UNK]": 0, "one": 1}, "unk_token": "[UNK]"}
    truncation = {"direction": "Right", "max_length": 2, "strategy": "LongestFirst", "stride": 0}
    saved = {"version": "1.0", "model": words, "pre_tokenizer": {"type": "WhitespaceSplit"}, "truncation": truncation}
    (tmp_path / "tokenizer.json").write_text(json.dumps(saved | {"added_tokens": []}))
    for choice in (tmp_path, tmp_path / "tokenizer.json"):
        assert open_counter(str(choice)).text("one two three \ud83d") == 4


def test_tiktoken_counts_special_tokens_as_text(monkeypatch):
    ranks = {bytes([byte]): byte for byte in range(256)}
    bytewise = tiktoken.Encoding("bytes", pat_str=r"[\s\S]", mergeable_ranks=ranks, special_tokens={"<|end|>": 256})
    monkeypatch.setitem(tiktoken.registry.ENCODINGS, "o200k_base", bytewise)  # the real one is a download
    assert open_counter("o200k_base").text("a<|end|>") == 8


def test_chars4_is_hermes_own_rule():
    assert open_counter("chars4").text("你好" * 5) == 3


def test_a_counter_that_cannot_be_had_gets_the_cause(model, tmp_path):
    model.props = False  # a server without a tokenizer
    causes = {
        "exact": "allowed: estimate, chars4",
        "o999k_base": "it has: ",
        str(tmp_path / "tokenizer.json"): "cannot read the tokenizer",
        model.url: "refused /tokenize",
    }
    for choice, cause in causes.items():
        with pytest.raises(LeanError, match=cause):
            open_counter(choice)
