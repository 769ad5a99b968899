import pytest

from hermes_lean.core.settings import Settings, is_local, read_settings


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"detail": "tiny"}, "detail is 'tiny'; allowed: auto | compact | full"),
        ({"confidence_threshold": 90}, "confidence_threshold is 90; allowed: a number from 0 to 1"),
        ({"confidence_threshold": "nan"}, "confidence_threshold is 'nan'; allowed: a number from 0 to 1"),
        ({"window": True}, "window is True; allowed: a whole number of at least 2048"),
        ({"floor_toolsets": [1]}, "floor_toolsets is [1]; allowed: a list of toolset names"),
        ({"floor_toolset": ["web"]}, "floor_toolset is not a setting; did you mean floor_toolsets?"),
        (
            {"summary": {"base_url": "localhost"}},
            "summary.base_url is 'localhost'; allowed: an http:// or https:// URL",
        ),
        ({"classifier": {"enabled": True}}, "classifier.enabled needs classifier.base_url and classifier.model"),
        ({"semantic": True}, "semantic is True; allowed: a mapping of enabled, model"),
    ],
)
def test_a_wrong_setting_is_named_with_what_is_allowed_and_the_default_serves(values, message):
    assert read_settings(values) == (Settings(), [message])


def test_settings_are_read_as_people_type_them():
    values = {
        " Loading ": "Bridge ",
        "window": "8192",
        "floor_toolsets": "web, file",
        "auto_recall": "No",
        "detail": None,
    }
    expected = Settings(loading="bridge", window=8_192, floor_toolsets=("web", "file"), auto_recall=False)
    assert read_settings(values) == (expected, [])


@pytest.mark.parametrize("host", ["localhost:8080", "127.0.0.1", "[::1]:1234", "192.168.1.4", "gpu-box", "nas.local"])
def test_local_servers_are_told_from_hosted_ones(host):
    assert is_local(f"http://{host}/v1") and not is_local("https://openrouter.ai/api/v1")
