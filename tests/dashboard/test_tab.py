"""The tab in Chromium, in Hermes' real dashboard, after `setup` as a user runs it."""

import httpx
from rig import Call, Say
from rig.browser import browser, needs_chromium
from rig.dashboard import dashboard
from rig.waiting import wait_for

from hermes_lean.dashboard.api import router

MARKUP = '<b id="made">walrus</b></script></head> $& 😀'
PAPER = "getComputedStyle(document.body).backgroundColor"


def assert_needs_sign_in(url):
    for route in router.routes:
        (method,) = route.methods
        address = f"{url}/api/plugins/hermes-lean{route.path.format(word='pin')}"
        assert httpx.request(method, address, trust_env=False).status_code == 401


@needs_chromium
def test_from_an_empty_tab_to_a_deleted_conversation(make_model, make_home, tmp_path):
    model = make_model(16_384)
    home = make_home(model, plugin=False)
    home.run("hermes-lean", "setup", "--yes")
    (home.work / "notes.txt").write_text("The walrus sleeps at noon.")

    with dashboard(home) as url, browser(tmp_path) as window:
        assert_needs_sign_in(url)
        window.send("Page.navigate", url=f"{url}/lean")
        window.read("Send a message")
        assert window.value("document.querySelector('nav a[href=\"/lean\"]').textContent") == "Lean"
        assert not list(home.path.rglob("archive.db"))

        model.play(Call("read_file", {"path": "notes.txt"}), Say("At noon."))
        home.chat([f"Read notes.txt about {MARKUP}"])
        assert MARKUP in window.read("of 16,384 tokens")
        window.read("Tokens saved")

        window.click("Archive")
        window.enter("walrus")
        assert MARKUP in window.read("sleeps at noon")
        offers = "[...document.querySelectorAll('.lean-passage')].map((one) => one.textContent)"
        assert {text.split()[0]: "Pin…" in text for text in window.value(offers)} == {"user": True, "read_file": False}

        window.click("Pin…")
        assert MARKUP in window.read("Asked (m1)", "main", in_frame=True)
        window.enter(f"Keep {MARKUP}")
        window.read("Unpin")
        for in_frame in (False, True):
            assert window.value("!document.getElementById('made')", in_frame=in_frame)
        assert window.value("origin", in_frame=True) == "null"
        assert f"Keep {MARKUP}" in home.chat(["thanks"]).requests[0].system

        window.value("document.documentElement.style.setProperty('--background-base', 'rgb(250, 240, 230)')")
        wait_for(lambda: window.value(PAPER, in_frame=True) == "rgb(250, 240, 230)", "the new theme")

        window.click("Delete")
        window.click("Yes, delete")
        window.read("Nothing matches")
        assert "empty" in home.run("hermes-lean", "archive", "list").stdout

        window.click("Audit")
        window.click("Run the audit")
        window.read("% of the window", "#lean", in_frame=True)

    assert window.errors == []
    assert [asked for asked in window.urls if not asked.startswith((url, "data:", "about:"))] == []
