import pytest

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
