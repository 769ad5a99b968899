from types import SimpleNamespace

import pytest
from rig import Request

from hermes_lean.backends import windows as windows_module
from hermes_lean.backends.probes import ServerInfo
from hermes_lean.backends.windows import HostWindow, Windows, with_window
from hermes_lean.core.request_context import RequestContext
from hermes_lean.core.settings import Settings


def test_an_unloaded_model_is_unknown_and_is_asked_about_again(make_model):
    listed = {"key": "m", "loaded_instances": []}
    server, windows = make_model(props=False, routes={"/api/v1/models": {"models": [listed]}}), Windows()

    def context():
        return with_window(
            RequestContext(0), windows.server_info(server.url, "m", "", local=True), HostWindow(131_072, "model data")
        )

    assert "unknown until LM Studio has loaded" in context().window_source and context().window < 131_072
    listed["loaded_instances"].append({"config": {"context_length": 24_000}})
    assert context().window == 24_000


def test_mlx_lm_is_not_asked_with_each_request_for_a_window_that_it_never_states(make_model):
    asked = []
    routes = {"/v1/models": {"data": [{"id": "m", "object": "model", "created": 1}]}}
    server = make_model(props=False, routes=routes | {"/health": lambda _: asked.append(1) or {"status": "ok"}})
    windows = Windows()
    for _ in range(2):
        context = with_window(RequestContext(0), windows.server_info(server.url, "m", "", local=True), HostWindow())
    assert len(asked) == 1 and "mlx_lm" in context.window_source and "set `window`" in context.window_source


@pytest.mark.parametrize(
    ("setting", "server_info", "host_window", "window"),
    [
        (16_384, 8_192, HostWindow(64_000), 16_384),
        (None, 8_192, HostWindow(131_072, configured=True), 8_192),
        (None, 131_072, HostWindow(32_768, configured=True), 32_768),
        (None, 131_072, HostWindow(64_000), 131_072),
        (None, None, HostWindow(200_000), 200_000),
    ],
)
def test_which_window_counts(setting, server_info, host_window, window):
    context = RequestContext(0, settings=Settings(window=setting))
    assert with_window(context, server_info and ServerInfo(server_info, "llama.cpp"), host_window).window == window


@pytest.mark.parametrize(
    ("server_info", "host_window", "window", "stated"),
    [
        (ServerInfo(32_768, "Ollama"), HostWindow(), 32_768, True),
        (ServerInfo(None, "Ollama"), HostWindow(131_072), 8_192, False),
        (ServerInfo(None, "Ollama"), HostWindow(4_096), 4_096, False),
        (ServerInfo(None, "Ollama"), HostWindow(32_768, configured=True), 32_768, True),
        (ServerInfo(None, "llama-swap"), HostWindow(131_072), 131_072, False),
        (None, HostWindow(), 65_536, False),
    ],
)
def test_a_guess_is_cautious_only_where_the_server_would_drop_text(server_info, host_window, window, stated):
    context = with_window(RequestContext(0), server_info, host_window)
    assert (context.window, context.window_stated) == (window, stated)


@pytest.fixture
def probed(monkeypatch):
    """The keys that probes were made with, and a clock. Only the key "good" gets an answer."""
    seen = SimpleNamespace(keys=[], now=1_000.0)

    def probe(base_url, model, api_key):
        seen.keys.append(api_key)
        return ServerInfo(200_000, "Anthropic") if api_key == "good" else None

    monkeypatch.setattr(windows_module, "probe_server", probe)
    monkeypatch.setattr(windows_module, "time", SimpleNamespace(monotonic=lambda: seen.now))
    return seen


def test_one_clients_bad_key_does_not_hide_the_window_from_the_others(probed):
    windows = Windows()
    found = [windows.server_info("url", "m", key, local=False) for key in ("bad", "bad", "good", "other")]
    assert [info and info.window for info in found] == [None, None, 200_000, 200_000]
    probed.now += 4_000
    assert [windows.server_info("url", "m", key, local=False).window for key in ("bad", "good")] == [200_000] * 2
    assert probed.keys == ["bad", "good", "bad", "good"]


def test_a_silent_server_is_soon_asked_again_and_then_ever_less_often(probed):
    windows = Windows()
    for _ in range(100):
        windows.server_info("url", "m", "bad", local=False)
        probed.now += 10
    assert len(probed.keys) == 6  # after 0, 30, 90, 210, 450 and 930 seconds


def test_a_server_that_can_count_tokens_is_asked_to(model):
    context = with_window(RequestContext(0), Windows().server_info(model.url, "m", "", local=True), HostWindow())
    request = {"messages": [{"role": "user", "content": "How long is this?"}]}
    assert context.count_tokens(request) == Request(request).tokens
