import io
import json
import re
import stat

import pytest
from archive.test_formats import unpacked
from engine.simulated import Agent, prose, read, run, work
from rig import Call, Say
from rig.browser import needs_chromium, use_page

from hermes_lean.archive.tables import Archive
from hermes_lean.cli import main

HOSTILE = "</script><!--<script><img src=x onerror=\"document.title='taken'\">{{ 7 * 7 }} \x1b[2J[red]端口 \ud83d"
NAME = "<img src=x> chat"
QUESTION = "What is the depot's gate code?"
# For a script in the page: pick a request, and read the rows of a section with their bodies opened.
HELPERS = """
  const set = (id, value, event) => {
    page.getElementById(id).value = value;
    page.getElementById(id).dispatchEvent(new Event(event));
  };
  const pick = (number) => set("number", number, "change");
  const picked = () => Number(page.getElementById("number").value);
  const rows = (id) => all(`#${id}:not([hidden]) summary`).map((summary) => {
    summary.click();
    return summary.parentNode.textContent;
  });
"""


@pytest.fixture
def agent(tmp_path):
    return Agent(archive=Archive(tmp_path / "archive.db"), name=NAME, model="<b>model</b>")


@pytest.fixture
def show(tmp_path, capsys):
    def show(*arguments, status=0):
        assert main(["show", "--archive", str(tmp_path / "archive.db"), *map(str, arguments)]) == status
        return "".join(capsys.readouterr())

    return show


def converse(agent):
    """The 23rd request is the question, and has the answer from the archive."""
    agent.turn(
        f"Start it. {HOSTILE}", run("make", "The depot's gate code is walrus7."), run("log", prose(4_000, "log"))
    )
    work(agent, 9)
    agent.turn("Thanks.", answer=HOSTILE)
    agent.turn(QUESTION)
    agent.turn("Go on.", Call("request_toolset", {"tool_name": "mcp__shop__get_order"}))


def report_in(page):
    return json.loads(re.search(r'id="report">(.*?)</script>', page.read_text())[1])


def test_the_terminal_draws_the_parts_and_marks_each_request_below_its_bar(agent, show):
    converse(agent)

    output = show("--all")

    lanes = {line[:14].strip(): line[15:] for line in output.splitlines()}
    breaks = [place for place, stats in enumerate(agent.records) if stats.cache_break]
    assert [found.start() // 2 for found in re.finditer(r"\^", lanes["cache break"])] == breaks
    assert {"compaction", "tools loaded", "recall", "8,192"} <= lanes.keys()
    chart = [line[15:].ljust(50) for line in output.splitlines()[4:16]]
    heights = [sum(row[2 * place] != " " for row in chart) for place in range(25)]
    assert heights == [round(12 * stats.sent / 8_192) for stats in agent.records]
    assert re.search(rf"23  asked m45 +{QUESTION}", output) and "\x1b" not in output
    assert max(map(len, output.splitlines())) <= 80


def test_the_terminal_shows_what_one_request_carried_had_lost_and_recalled(agent, show):
    converse(agent)

    output = show("<img", "--request", 23)

    _, carried, recalled, left, in_view = re.split(r"\n(?:Carried\n|Recalled\n|Had left: |In view: )", output)
    assert "Start it. </script>" in carried and "?[2J[red]端口" in carried and "\x1b" not in output
    assert "in m45, added unasked" in recalled and "walrus7" in recalled
    assert "Compacted: m1-" in left and "m45 " not in left and "m45 " in in_view
    assert "walrus7" not in show("--request", 22).partition("Recalled")[2].partition("Had left")[0]


def test_a_terminal_without_unicode_gets_a_chart_too(agent, tmp_path, monkeypatch):
    converse(agent)
    monkeypatch.setattr("sys.stdout", stdout := io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert main(["show", "--archive", str(tmp_path / "archive.db")]) == 0
    assert b":::" in stdout.buffer.getvalue()


def test_each_error_names_its_cause_and_harms_no_file(agent, show, tmp_path, capsys):
    assert main(["show"]) == 2 and "the archive is empty" in capsys.readouterr().err
    agent.conversation.control("pin", "Be brief.")
    assert "no request of" in show(status=2)
    agent.turn("hello")
    assert "no archived conversation is named 'other'" in show("other", status=2)
    assert "has requests 1 to 1" in show("--request", 2, status=2)
    assert "cannot write" in show("--html", tmp_path / "none/page.html", status=2)
    assert "cannot write" in show("--html", tmp_path, status=2)
    assert "is the archive itself" in show("--html", tmp_path / "archive.db", status=2)
    assert "1 request," in show()


def test_the_page_is_private_says_what_it_holds_and_has_a_changing_prompt_only_once(agent, show, tmp_path):
    for minute in range(20):
        agent.system = f"{prose(600, 'rule')}\n\nIt is 12:{minute:02}."
        agent.turn("hello")
    (page := tmp_path / "page.html").write_text("an older page")

    assert "holds the conversation's text" in show("--html", page)

    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    assert page.read_text().count("rule line 3 says") == 1


@needs_chromium
def test_the_page_draws_1000_requests_and_shows_the_one_that_is_picked(agent, show, tmp_path):
    agent.archive = Archive(None)  # which is quicker to write
    agent.restart()
    converse(agent)
    for turn in range(65):  # of 15 requests each
        agent.turn(f"Check batch {turn}.", *(read(f"{turn}_{step}", 30) for step in range(14)))
        del agent.history[:-30]  # a host that drops old turns keeps this test quick
    agent.archive.database.maintain(f"VACUUM INTO '{tmp_path / 'archive.db'}'")
    show("--html", page := tmp_path / "page.html")
    script = """
      const chart = page.getElementById("whole"), ground = chart.querySelector(".ground").getBoundingClientRect();
      const bars = (key) => chart.querySelector(`.${key}`).getAttribute("d").match(/(?<=v)[^h]+/g).map(Number);
      const drawn = Object.fromEntries(["messages", "cache_break", "ground"].map((key) => [key, bars(key)]));
      const picks = [picked()];
      const clientX = ground.left + ground.width * 0.6005;
      chart.dispatchEvent(new PointerEvent("pointerdown", { buttons: 1, clientX }));
      picks.push(picked());
      frames[0].dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
      picks.push(picked());
      pick(5000);
      picks.push(picked());
      const listed = [all("#left details").length];
      page.querySelector("#left button").click();
      listed.push(all("#left details").length);
      set("turn", 23, "change");
      const question = Object.fromEntries(["carried", "recalled", "left", "sent"].map((id) => [id, rows(id)]));
      question.total = page.getElementById("total").textContent;
      set("find", "WALRUS7", "input");
      const found = ["carried", "recalled", "left", "sent"].map((id) => rows(id).length);
      pick(3);
      set("find", "log line 170 ", "input");
      const cut = ["sent", "shortened"].map((id) => rows(id).length);
      const markup = all("img, body b:not(summary b), script:not(body > script)").length;
      return { drawn, picks, listed, question, found, cut, markup, title: page.title };
    """

    seen = use_page(page, HELPERS + script)

    report = report_in(page)
    drawn = seen["drawn"]
    message_tokens = [request["contents"]["parts"][3] for request in report["requests"]]
    assert [8_192 * height / drawn["ground"][0] for height in drawn["messages"]] == pytest.approx(message_tokens)
    assert len(drawn["messages"]) == 1_000
    assert len(drawn["cache_break"]) == sum(bool(stats.cache_break) for stats in agent.records)
    assert (seen["picks"], seen["listed"]) == ([1_000, 601, 600, 1_000], [30, 60])
    question = seen["question"]
    assert question["total"] == f"{agent.records[22].sent:,}"
    assert HOSTILE[:-1] in question["carried"][0] and HOSTILE in question["sent"][1]
    assert "walrus7" in question["recalled"][0] and QUESTION in question["sent"][0]
    assert question["left"] and all("compacted at" in row for row in question["left"])
    assert (seen["found"], seen["cut"]) == ([1, 1, 1, 1], [0, 1])
    assert (seen["markup"], seen["title"]) == (0, f"Conversation {NAME}")


@needs_chromium
def test_both_forms_say_what_is_not_known_of_a_conversation_of_format_1(show, tmp_path):
    unpacked(1, tmp_path)
    assert "· not known" in show() and "earlier release" in show("--request", 3, "--html", tmp_path / "page.html")
    script = """
      const unknown = page.getElementById("unknown");
      const look = () => ({ isUnknown: !unknown.hidden, new: rows("new"), carried: rows("carried") });
      const early = look();
      pick(999);
      return [early, look()];
    """

    early, last = use_page(tmp_path / "page.html", HELPERS + script)

    assert early["isUnknown"] and not early["carried"] and "Read src/part0.py." in early["new"][-1]
    assert not last["isUnknown"] and "Never touch vendor/." in last["carried"][0]


def test_a_session_of_real_hermes_is_shown_with_the_tools_and_the_prompt_that_were_sent(model, make_home):
    home = make_home(model)
    model.play(Call("terminal", {"command": "echo walrus7"}), Say("It says walrus7."))
    chat = home.chat(["Run echo <script>alert(1)</script>"])

    home.run("hermes-lean", "show", chat.session, "--html", "page.html")

    assert "<script>alert(1)" not in (home.work / "page.html").read_text()
    report = report_in(home.work / "page.html")
    shared = report["shared"]
    for shown, sent in zip(report["requests"], chat.requests, strict=True):
        assert [shared[place][0] for place in shared[shown["contents"]["tools"]]] == sent.tool_names
        assert "\n\n".join(shared[place] for place in shared[shown["contents"]["system"]]) == sent.system
    assert [message["author"] for message in report["messages"]] == ["user", "assistant", "terminal", "assistant"]
