"""Headless Chromium, with no network, for the pages that the commands write."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

needs_chromium = pytest.mark.skipif(not (shutil.which("chromium") or os.environ.get("CI")), reason="needs chromium")


def chromium(page, *options):
    """Opens a file, with a profile beside it. Gives what the browser printed."""
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]
    flags += ["--allow-file-access-from-files", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += [f"--user-data-dir={page.with_name('browser')}", *["--no-sandbox"] * (os.geteuid() == 0)]
    return subprocess.run(["chromium", *flags, *options, page], capture_output=True, text=True, timeout=120).stdout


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
