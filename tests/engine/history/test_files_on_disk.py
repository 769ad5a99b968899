"""Random work on a real folder: what a compaction shows as a file's text is what the file holds, or says otherwise."""

import difflib
import json
import random
import re
import subprocess
from collections import Counter
from unittest import mock

import pytest
from engine.simulated import Agent, prose, tool
from rig import Call

from hermes_lean.core.wording import split_quotes
from hermes_lean.engine.host import Host
from hermes_lean.wire import view

SEEDS = 5
NAMES = ["shop.py", "api/shop.py", "api/rates.py", "notes.txt"]


def read_page(file, offset=1, limit=500):
    """In the form of Hermes' reader, which also numbers the nothing after the last line break."""
    if not file.exists():
        return json.dumps({"error": "File not found"})
    lines = file.read_text().splitlines(keepends=True)
    page = "".join(lines[offset - 1 : offset - 1 + limit]).split("\n")
    content = "\n".join(f"{number}|{line}" for number, line in enumerate(page, offset))
    return json.dumps({"content": content, "total_lines": len(lines)})


class Folder(Host):
    """The files, the tools that work on them, and a host that may see them."""

    def __init__(self, root, chance, sees_disk):
        self.root, self.chance, self.sees_disk = root, chance, sees_disk
        self.written = 0
        self.changed_unnamed = False  # a command has changed files that it does not name
        (root / "api").mkdir()
        for name in NAMES:
            (root / name).write_text(self.new_lines(40))
        self.shell("git init -q && git add . && git -c user.name=A -c user.email=a@example.com commit -qm start")

    def folder_of(self, result):
        return str(self.root) if self.sees_disk else ""

    def read_file(self, path, first_line):
        if not self.sees_disk:
            return None
        call = view.Call("own", "read_file", json.dumps({"path": path, "offset": first_line}))
        return call, read_page(self.root / path, first_line)

    def new_lines(self, count):
        self.written += count
        numbers = range(self.written - count, self.written)
        return "".join(f"    price_{number} = rate * {number}\n" if number % 7 else "\n" for number in numbers)

    def shell(self, command):
        variables = {"PATH": "/usr/bin:/bin:/usr/local/bin", "HOME": str(self.root)}
        done = subprocess.run(command, shell=True, cwd=self.root, env=variables, capture_output=True, text=True)
        result = {"output": (done.stdout + done.stderr).strip(), "exit_code": done.returncode}
        return Call("terminal", {"command": command}), json.dumps(result)

    def step(self):
        """Do one random thing, and give its call and result."""
        chance = self.chance
        name = chance.choice(NAMES)
        path = chance.choice([name, name, name, f"./{name}", str(self.root / name)])
        file = self.root / name
        what = chance.choices(["read", "page", "edit", "write", "shell", "noise"], [5, 3, 6, 1, 3, 4])[0]
        if what == "edit" and file.exists() and file.read_text().count("price") > 3:
            return self.edit(path, file)
        if what == "write":
            file.write_text(content := self.new_lines(chance.randint(0, 20)))
            return Call("write_file", {"path": path, "content": content}), '{"bytes_written": 1}'
        if what == "shell":
            command = chance.choice(self.commands(path))
            self.changed_unnamed = self.changed_unnamed or command.startswith("find")
            return self.shell(command)
        if what == "noise":
            return Call("fetch", {"url": "example.com"}), prose(900, f"page{chance.random()}")
        page = {"offset": chance.randint(1, 40), "limit": chance.randint(1, 15)} if what == "page" else {}
        return Call("read_file", {"path": path, **page}), read_page(file, **page)

    def commands(self, path):
        return [
            f"sed -i.old 's/rate/tax/' {path}",
            f"sed -i.old '20,$d' {path}",
            f"rm {path}",
            f"cat {path}",
            f"sed -n 5,15p {path}",
            f"grep -c price {path}",
            "git reset -q --hard",
            "find . -type f -path './api/*' | xargs sed -i.old 's/ = / += /'; rm -f api/*.old",
        ]

    def edit(self, path, file):
        """An exact edit, or one that a lenient tool makes although it quotes its lines badly."""
        before = file.read_text().splitlines(keepends=True)
        start = self.chance.choice([place for place, line in enumerate(before) if line.strip()])
        old = before[start : start + self.chance.randint(1, 3)]
        new = self.new_lines(self.chance.randint(0, 4))
        after = [*before[:start], *new.splitlines(keepends=True), *before[start + len(old) :]]
        file.write_text("".join(after))
        quoted = "".join(old).replace("price", self.chance.choice(["price", "price", "prize"]))
        diff = {"diff": "".join(difflib.unified_diff(before, after, "a", "b"))} if self.chance.random() < 0.5 else {}
        return Call("patch", {"path": path, "old_string": quoted, "new_string": new}), json.dumps(
            {"success": True} | diff
        )


def excerpts(request):
    """Each stretch of a file in a request: its path, its fence's label, its heading and its lines."""
    for label, text in (piece for message in request.user_texts for piece in split_quotes(message)):
        if label.startswith("excerpts of "):
            _, *pieces = re.split(r"^\[(.*)\](?:\n|$)", f"{text}\n", flags=re.MULTILINE)
            for heading, lines in zip(pieces[::2], pieces[1::2], strict=True):
                yield label.split()[2], label, heading, lines.splitlines()


def play(root, seed, sees_disk):
    """Checks each excerpt in the request in which it is new, and counts the lines that were checked."""
    folder = Folder(root, random.Random(seed), sees_disk)
    agent = Agent(host=folder)
    agent.tools.append(tool("patch", "Edit a file.", "path", "old_string", "new_string"))
    agent.tools.append(tool("fetch", "Fetch a page.", "url"))
    agent.history.append(("user", "Work on the prices."))
    counts = Counter()
    for _ in range(90):
        compactions = agent.conversation.state.compaction_count
        held = {name: (root / name).read_text().splitlines() for name in NAMES if (root / name).exists()}
        request = agent.prepare()
        is_new = agent.conversation.state.compaction_count > compactions
        for path, label, heading, lines in excerpts(request) if is_new else ():
            file = held.get(path.removeprefix(f"{root}/"), [])
            if folder.changed_unnamed and "may have changed it" in label:
                continue
            if first := re.match(r"lines (\d+)-", heading):
                assert file[int(first[1]) - 1 :][: len(lines)] == lines, (seed, label, heading)
            assert "\n".join(lines) in "\n".join(file), (seed, label, heading)
            counts["from disk" if "on disk" in label else "from calls"] += len(lines)
        with mock.patch.object(agent, "prepare", return_value=request):  # the step changes the disk after its request
            agent.round(*folder.step())
    return counts


@pytest.mark.parametrize("sees_disk", [True, False])
def test_no_line_is_shown_that_the_file_does_not_hold_unless_its_label_says_so(tmp_path, sees_disk):
    counts = Counter()
    for seed in range(SEEDS):
        (tmp_path / str(seed)).mkdir()
        counts += play(tmp_path / str(seed), seed, sees_disk)
    assert counts["from disk" if sees_disk else "from calls"] > 100, counts
