"""Makes docs/dashboard.png: real Hermes holds three chats with a scripted model, and Chromium opens its dashboard.

Run it from the repository: PYTHONPATH=tests python tools/dashboard_picture.py
"""

import os.path
import time
from pathlib import Path

from rig import Call, Home, Model, Say
from rig.browser import browser
from rig.dashboard import dashboard

PICTURE = Path(__file__).parents[1] / "docs/dashboard.png"
TOKENS_A_SECOND = 400
MODULES = ("cart", "coupons", "invoices")


class SlowModel(Model):
    """Takes its time over what it has not read before, as a local server does."""

    name = "scripted-model"
    last_text = ""

    def complete(self, request):
        if request.tool_names:
            known = len(os.path.commonprefix([self.last_text, request.text])) / len(request.text)
            self.last_text = request.text
            time.sleep(request.tokens * (1 - known) / TOKENS_A_SECOND)
        return super().complete(request)


def converse(home):
    home.model.play(Say("Good morning."), Say("Lentil soup."))
    home.chat(["Good morning!", "What could I cook tonight?"], session="dinner")
    home.model.play(Call("terminal", {"command": "ls"}), Say("Nothing here is large."))
    home.chat(["Run a check of what takes up room in this folder."], session="disk")
    script = []
    for module in MODULES:
        functions = (f"def {module}_total_{number}(order):\n    return float(order.amount)\n" for number in range(60))
        (home.work / f"{module}.py").write_text("\n".join(functions))
        script += [Call("read_file", {"path": f"{module}.py"}), Say(f"{module}.py has 60 of them.")]
    home.model.play(*script)
    home.chat([f"Read {module}.py and find every amount that is still a float." for module in MODULES], session="cents")


if __name__ == "__main__":
    with SlowModel(16_384) as model:
        home = Home(model, plugin=False, skills=73)
        home.run("hermes-lean", "setup", "--yes")
        converse(home)
        with dashboard(home) as url, browser(home.root / "browser") as window:
            window.send("Page.navigate", url=f"{url}/lean")
            window.read("Good morning!")
            window.read("Tokens saved")
            window.value("document.querySelector('nav a[href=\"/lean\"]').scrollIntoView({ block: 'end' })")
            time.sleep(2)  # for the fonts
            window.photograph(PICTURE)
