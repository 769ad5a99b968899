"""A marked key in each place where a user can put one, and a search of every file and request for it."""

import json
import sqlite3
import sys
import tarfile
import zipfile
from contextlib import closing

import pytest
from rig import Call, Say

RUN = [sys.executable, "-m", "hermes_lean", "run"]
PLACES = ("config", "env_file", "shell", "mcp", "message", "argument", "reply", "aside")
KEYS = {place: f"sk-proj-Marked0{place}0{'Key9' * 5}" for place in PLACES}
PRIVATE = "my-diagnosis-is-confidential"


def places_in(content):
    return {place for place, key in KEYS.items() if key in content}


def files_of(folder):
    return {file: file.read_bytes().decode("latin-1") for file in folder.rglob("*") if file.is_file()}


def set_up(model, make_home, *, plugin):
    home = make_home(model, plugin=False, config={"model": {"api_key": KEYS["config"]}})
    unused = {"url": f"{model.root}/mcp?key={KEYS['mcp']}", "headers": {"X-Auth": KEYS["mcp"]}, "enabled": False}
    home.configure({"mcp_servers": {"unused": unused}})
    (home.path / ".env").write_text(f"SOME_SERVICE_TOKEN={KEYS['env_file']}\n")
    (home.root / "temporary").mkdir()
    home.env |= {"OPENAI_API_KEY": KEYS["shell"], "TMPDIR": str(home.root / "temporary")}
    if plugin:
        home.run("hermes-lean", "setup", "--yes")
    return home


@pytest.mark.parametrize("plugin", [True, False], ids=["plugin", "run"])
def test_a_key_is_only_where_stock_hermes_has_it_and_goes_with_its_session(make_model, make_home, plugin):
    model = make_model(16_384)
    home = set_up(model, make_home, plugin=plugin)
    for number in range(9):
        (home.work / f"{number}.txt").write_text("".join(f"Order {number}-{row} is packed.\n" for row in range(250)))
    hermes = ["hermes"] if plugin else [*RUN, "hermes"]

    def turn(steps, *arguments):
        model.play(*steps)
        home.run(*hermes, "chat", "-Q", *arguments)

    aside = Call("recall", {"query": "harbour"}, text=f"Perhaps {KEYS['aside']}")
    first = [aside, Call("terminal", {"command": f"test -n {KEYS['argument']}"}), Say(f"Its twin is {KEYS['reply']}")]
    turn(first, "-q", f"Run the check for harbour-two, whose key is {KEYS['message']}")
    reads = [Call("read_file", {"path": f"{number}.txt"}) for number in range(9)]
    # Hermes logs how each message starts, so this one has a long start.
    turn([*reads, Say()], "-c", "-q", f"Read the order files. {'Well. ' * 40}{PRIVATE}")
    turn([Say()], "-c", "-q", "What is the key of harbour-two, and its twin?")

    last = json.dumps(model.requests[-1])
    assert "whose key is" in last and not places_in(last)
    for request in (*model.requests, *model.side_requests):
        assert places_in(json.dumps(request.headers)) == {"config"}
        assert places_in(json.dumps(request)) <= {"message", "argument"}
    ours = files_of(home.path / "hermes-lean") | files_of(home.root / "temporary")
    found = {file.name: places for file, content in ours.items() if (places := places_in(content))}
    assert found.pop("archive.db") == {"message", "argument"} and not found  # as in Hermes' state.db
    if plugin:
        assert_only_a_backup_has_the_archive(home)

    with closing(sqlite3.connect(home.path / "state.db")) as state:
        ((session,),) = state.execute("SELECT id FROM sessions")
    home.run("hermes", "sessions", "delete", session, "--yes")
    turn([Say()], "-q", "hello")
    assert not places_in("".join(files_of(home.path / "hermes-lean").values()))


def assert_only_a_backup_has_the_archive(home):
    """A profile's clone and its export leave it behind."""
    home.run("hermes", "profile", "create", "work", "--clone-all", "--no-alias")
    assert PRIVATE not in "".join(files_of(home.path / "profiles/work").values())

    home.run("hermes", "profile", "export", "default", "-o", home.root / "export.tar.gz")
    with tarfile.open(home.root / "export.tar.gz") as export:
        assert not [name for name in export.getnames() if "archive.db" in name]

    home.run("hermes", "backup", "-o", home.root / "backup.zip")
    with zipfile.ZipFile(home.root / "backup.zip") as backup:
        assert PRIVATE.encode() in backup.read("hermes-lean/private.sock/archive.db")
