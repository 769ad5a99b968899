"""Finding Hermes' internals under either name, and the table against the real Hermes."""

import importlib
import re
import sys
from pathlib import Path

import pytest
from rig import Python

from hermes_lean.hermes import internals_table
from hermes_lean.hermes.lookups import Internal, Member

PACKAGE = Path(internals_table.__file__).parents[1]
SHELF = """
place = __name__
class Shelf:
    def __init__(self):
        self.books = 3
"""


@pytest.fixture
def write_module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def write(name):
        file = tmp_path / f"{name.replace('.', '/')}.py"
        file.parent.mkdir(exist_ok=True)
        file.write_text(SHELF)
        importlib.invalidate_caches()

    yield write
    for name in [name for name in sys.modules if name.startswith(("hermes_agent", "shelving"))]:
        del sys.modules[name]


@pytest.mark.parametrize("modules", [["shelving"], ["hermes_agent.shelving"], ["hermes_agent.shelving", "shelving"]])
def test_the_new_name_is_found_and_outranks_the_old(write_module, modules):
    for module in modules:
        write_module(module)
    internal = Internal("place", "shelving_before", "shelving", lost="")
    assert internal.find() == modules[0]
    assert internal.place() == f"{modules[0]}.place"


def test_state_is_found_under_the_new_name_without_an_import_of_ours(write_module):
    write_module("hermes_agent.shelving")
    internal = Internal("place", "shelving", lost="")
    assert internal.if_loaded() is None
    importlib.import_module("hermes_agent.shelving")
    assert internal.if_loaded() == "hermes_agent.shelving"


def test_a_miss_is_logged_once_with_what_is_lost(caplog):
    internal = Internal("ladder", "shelving", lost="the top row is out of reach")
    assert internal.find() is None
    with pytest.raises(LookupError, match=r"no shelving\.ladder"):
        internal.require()
    assert caplog.messages == ["hermes-lean: this Hermes has no shelving.ladder, so the top row is out of reach"]


def test_an_attribute_of_instances_is_found_on_the_class(write_module):
    write_module("shelving")
    shelf = Internal("Shelf", "shelving", lost="")
    assert Member(shelf, "books", lost="").place() == "shelving.Shelf.books"
    assert Member(shelf, "plates", lost="").place() is None


def test_the_table_is_the_only_way_to_hermes_and_has_no_idle_entry():
    sources = {file.name: "" for file in PACKAGE.rglob("*.py")}
    for file in PACKAGE.rglob("*.py"):
        sources[file.name] += file.read_text()
    assert [name for name, source in sources.items() if re.search(r"\bInternal\(", source)] == ["internals_table.py"]
    everything = "\n".join(sources.values())
    for name, entry in vars(internals_table).items():
        if isinstance(entry, Internal | Member):
            assert len(re.findall(rf"\b{name}\b", everything)) > 1, name


def test_doctor_finds_every_internal_but_one_that_is_taken_away(model, make_home, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nsys.modules.update(dict.fromkeys(['tui_gateway', 'hermes_agent.tui_gateway']))"
    )
    printed = make_home(model).run("hermes-lean", "doctor", "--internals", env={"PYTHONPATH": str(tmp_path)}).stdout

    rows = re.findall(r"^  (found|missing|not needed) +(\S+)$", printed, re.MULTILINE)
    assert len(rows) == len(internals_table.all_internals())
    assert [name for state, name in rows if state == "missing"] == ["tui_gateway.server._sessions"]
    said = " ".join(printed.split())
    assert "has no tui_gateway.server._sessions, so /lean may pick the wrong chat in the TUI." in said
    assert "OK: Trimming works" in said


ASK_DURING_A_REQUEST = """
import sys
from agent.memory_manager import MemoryManager
from hermes_cli import plugins
internals = next(module for name, module in sys.modules.items() if name.endswith("hermes.runtime.internals"))
seen = {"status": []}
context = plugins.PluginContext(plugins.PluginManifest("probe"), plugins.get_plugin_manager())
def probe(request, next_call, session_id, **_):
    seen["limits"] = [internals.iteration_limit(session_id), internals.iteration_limit("another")]
    seen["memory"] = internals.memory_before_compaction(session_id, lambda: [{"role": "user", "content": "tea"}])
    seen["has client"] = internals.chat_client(session_id) is agent.client is not None
    for agent.platform in ("telegram", "tui", "cli"):
        internals.show_status(session_id, f"on {agent.platform}")
    return next_call(request)
context.register_middleware("llm_execution", probe)
agent.max_iterations = 37
agent.status_callback = lambda kind, text: seen["status"].append(text)
agent._memory_manager = MemoryManager()
agent._memory_manager.on_pre_compress = lambda messages: f"{messages[0]['content']}, key sk-{'a1' * 20}"
"""


def test_middleware_learns_what_only_the_running_agent_knows(model, make_home):
    home = make_home(model, config={"agent": {"max_turns": 12}})
    seen = home.chat([Python(ASK_DURING_A_REQUEST), "hello", Python("result = seen")]).outputs[-1]
    assert seen["limits"] == [37, None]
    assert seen["memory"].startswith("tea, key ")
    assert "a1" * 20 not in seen["memory"]
    assert seen["has client"]
    assert [text for text in seen["status"] if text.startswith("on ")] == ["on tui"]
