"""Headless Chromium, with no network beyond 127.0.0.1, for the pages that the commands write and for the dashboard."""

import base64
import html
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from websockets.sync.client import connect

from .waiting import wait_for

needs_chromium = pytest.mark.skipif(not (shutil.which("chromium") or os.environ.get("CI")), reason="needs chromium")


def _command(profile):
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--no-proxy-server"]
    flags += ["--allow-file-access-from-files", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    return ["chromium", *flags, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]


def chromium(page, *options):
    """Opens a file, with a profile beside it. Gives what the browser printed."""
    command = [*_command(page.with_name("browser")), *options, page]
    return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


def use_page(page, script):
    """What `script` returns. It is the body of a function that has the document as `page`, and `all(selector)`."""
    user = page.with_name("user.html")
    user.write_text(f"""<pre></pre><iframe src="{page.name}" width="1200" height="900"></iframe>
    <script>onload = () => {{
      const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
      const errors = [];
      frames[0].onerror = (message) => errors.push(message);
      let seen;
      try {{ seen = (() => {{ {script} }})(); }} catch (error) {{ errors.push(error.stack); }}
      document.querySelector("pre").textContent = JSON.stringify({{ seen, errors }});
    }}</script>""")
    outcome = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", chromium(user, "--dump-dom"), re.DOTALL)[1]))
    assert outcome["errors"] == []
    return outcome["seen"]


@contextmanager
def browser(profile):
    """A `Window` of a Chromium that stays open."""
    options = ["--remote-debugging-port=0", "--disable-features=IsolateSandboxedIframes", "--hide-scrollbars"]
    with subprocess.Popen([*_command(profile), *options], stderr=subprocess.DEVNULL) as process:
        try:
            address = profile / "DevToolsActivePort"
            port, path = wait_for(lambda: address.exists() and address.read_text().split(), "Chromium")
            with connect(f"ws://127.0.0.1:{port}{path}", max_size=None, proxy=None) as socket:
                yield Window(socket)
        finally:
            process.terminate()


class Window:
    """Driven over the DevTools protocol. It notes uncaught `errors` and the `urls` that it asks for."""

    def __init__(self, socket):
        self.errors, self.urls = [], []
        self._socket, self._session = socket, {}
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        self.send("Runtime.enable")
        self.send("Network.enable")
        self.send("Emulation.setDeviceMetricsOverride", width=1280, height=860, deviceScaleFactor=1, mobile=False)

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params, **self._session}))
        while "id" not in (message := json.loads(self._socket.recv(120))):
            if message["method"] == "Runtime.exceptionThrown":
                self.errors.append(message["params"]["exceptionDetails"])
            elif message["method"] == "Network.requestWillBeSent":
                self.urls.append(message["params"]["request"]["url"])
        return message.get("result", {})

    def value(self, script, *, in_frame=False):
        """What a script gives in the page, or in its frame. None where it fails, or there is no frame yet."""
        world = {}
        if in_frame:
            frames = self.send("Page.getFrameTree")["frameTree"].get("childFrames")
            made = frames and self.send("Page.createIsolatedWorld", frameId=frames[0]["frame"]["id"])
            if not made:
                return None
            world = {"contextId": made["executionContextId"]}
        outcome = self.send("Runtime.evaluate", expression=script, returnByValue=True, **world)
        return outcome.get("result", {}).get("value")

    def read(self, words, selector=".lean", *, in_frame=False):
        """An element's text, once it has these words."""
        script = f"document.querySelector({selector!r}).textContent"
        return wait_for(lambda: words in (text := self.value(script, in_frame=in_frame) or "") and text, repr(words))

    def click(self, words, within=".lean"):
        """Presses the first button whose text starts so, once there is one."""
        buttons = f"[...document.querySelectorAll('{within} button')]"
        script = f"{buttons}.find((one) => one.textContent.startsWith({json.dumps(words)})).click() ?? true"
        wait_for(lambda: self.value(script), f"the button {words!r}")

    def enter(self, text):
        """Types over what the tab's text box holds, and sends its form."""
        wait_for(lambda: self.value("box = document.querySelector('.lean input'); box.focus(); !box.select()"), "a box")
        self.send("Input.insertText", text=text)
        self.send("Input.dispatchKeyEvent", type="keyDown", key="Enter", text="\r", windowsVirtualKeyCode=13)

    def photograph(self, path):
        path.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))
