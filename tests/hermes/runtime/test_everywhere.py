"""Subagents, background review, cron and the gateway, with no state crossing between them."""

import re

from rig import Call, Python, Say

from hermes_lean.archive.tables import Archive

GATEWAY = """
    import asyncio
    from gateway.config import GatewayConfig, Platform
    from gateway.platforms.base import MessageEvent
    from gateway.run import GatewayRunner
    from gateway.session import SessionSource

    runner = GatewayRunner(GatewayConfig())

    async def send(chat_id, text):
        source = SessionSource(platform=Platform.TELEGRAM, chat_id=chat_id, user_id=chat_id, chat_type="dm")
        return await asyncio.create_task(runner._handle_message(MessageEvent(text=text, source=source)))

    async def talk():
        replies = [await send("ann", "/lean pin Ann likes tea.")]
        await asyncio.gather(send("ann", "hello, I am Ann"), send("bob", "run the tests in this repo, says Bob"))
        for chat_id, text in [("ann", "/lean off"), ("bob", "/lean status"), ("ann", "hi"), ("bob", "thanks")]:
            replies.append(await send(chat_id, text))
        await send("ann", "/new")
        await send("ann", "hello")
        return replies

    result = asyncio.run(talk())
"""
SABOTAGE = """
    import sys
    from unittest import mock
    tool_choice = next(module for name, module in sys.modules.items() if name.endswith("core.planning.tool_choice"))
    broken = mock.patch.object(tool_choice, "choose_tools", side_effect=KeyError("sabotage"))
    broken.start()
"""


def test_gateway_chats_keep_their_own_tools_archive_and_switch(model, make_home):
    home = make_home(model, config={"approvals": {"destructive_slash_confirm": False}})
    recall = Call("recall", {"query": "Ann Bob"})
    model.play(Say(), Say(), Say(), recall, Say())
    chat = home.chat([Python(GATEWAY)], env={"GATEWAY_ALLOW_ALL_USERS": "true"})
    pinned, switched, status, *_ = chat.outputs[0]
    ann_off, bob, _, ann_new = chat.requests[2:]

    assert "Pinned as 1" in pinned
    assert [("likes tea" in request.text) for request in (ann_off, bob, ann_new)] == [True, False, False]
    assert "Off in this conversation" in switched and "is on in this conversation" in status
    assert "delegate_task" in ann_off.tools
    assert "terminal" in bob.tools and "delegate_task" not in bob.tools
    assert "says Bob" in model.result(recall) and "I am Ann" not in model.result(recall)
    assert "terminal" not in ann_new.tools


def test_a_subagent_has_its_own_tools_and_recall(model, make_home):
    goal = "Read the file notes.txt and report the password hint"
    read, recall = Call("read_file", {"path": "notes.txt"}), Call("recall", {"query": "walrus morning"})
    home = make_home(model)
    (home.work / "notes.txt").write_text("The hint is walrus.")
    model.play(Say(), read, recall, Say("walrus"), Say())
    run_child = f"from tools.delegate_tool import delegate_task; delegate_task({goal!r}, parent_agent=agent)"
    chat = home.chat(["good morning", Python(run_child), "thanks", "/lean status"])
    child, parent = chat.requests[1], chat.requests[-1]

    assert "read_file" in child.tools and "read_file" not in parent.tools
    assert "hint is walrus" in model.result(recall) and "good morning" not in model.result(recall)
    assert "read_file" not in chat.outputs[-1]


def test_background_review_can_save_and_leaves_no_trace(model, make_home):
    review = """
        import threading
        before = set(threading.enumerate())
        agent._spawn_background_review(list(chat.history), review_memory=True, review_skills=True)
        [thread.join(60) for thread in set(threading.enumerate()) - before if "review" in thread.name]
    """
    save = Call("memory", {"action": "add", "target": "user", "content": "Is called Ann."})
    home = make_home(model)
    model.play(Say(), save, Say("Saved."), Say())
    chat = home.chat(["hello", Python(review), "thanks"])
    hello, reviewing, _, thanks = chat.requests

    assert {"memory", "skill_manage"} <= set(reviewing.tools) and len(reviewing.tools) < 15
    assert "Ann" in (home.path / "memories/USER.md").read_text()
    assert thanks.extends(hello) and thanks.tool_names == hello.tool_names
    archive = Archive(home.path / "hermes-lean/private.sock/archive.db")
    assert archive.size(archive.find("rig").id)[0] == 4


def test_a_cron_job_is_routed_by_its_prompt(model, make_home):
    job = """
        from cron.jobs import create_job
        from cron.scheduler import run_job
        result = run_job(create_job("Check the free disk space with df", "every 1h"))[0]
    """
    chat = make_home(model).chat([Python(job)])

    assert chat.outputs == [True]
    assert "terminal" in chat.requests[0].tools and chat.requests[0].tokens < 3_500


def test_profiles_in_one_process_keep_their_own_settings_and_archive(model, make_home):
    home, other = make_home(model), make_home(model, settings={"loading": "bridge"})
    switch = f"""
        from hermes_constants import set_hermes_home_override
        set_hermes_home_override({str(other.path)!r})
        chat.open("elsewhere")
    """
    first, second = home.chat(["hello", Python(switch), "hello"]).requests

    assert "use_tool" not in first.tools and "use_tool" in second.tools
    names = [
        [c.name for c in Archive(h.path / "hermes-lean/private.sock/archive.db").conversations()] for h in (home, other)
    ]
    assert names == [["rig"], ["elsewhere"]]


def test_an_internal_error_or_an_unknown_format_never_stops_the_agent(model, make_home):
    foreign = """
        broken.stop()
        from hermes_cli.middleware import run_llm_execution_middleware
        request = {"toolConfig": {"tools": []}, "messages": [{"role": "user", "content": [{"text": "hi"}]}]}
        sent = run_llm_execution_middleware(request, lambda sent: sent, session_id="rig", api_mode="bedrock_converse")
        result = sent == request
    """
    home = make_home(model)
    chat = home.chat(["hello", Python(SABOTAGE), "still there?", "and now?", Python(foreign), "/lean status"])

    assert chat.requests[2].extends(chat.requests[0]) and chat.requests[2].user_texts[-1] == "and now?"
    assert chat.outputs[-2] is True
    assert "KeyError: 'sabotage'" in chat.outputs[-1] and "bedrock_converse format pass untouched" in chat.outputs[-1]
    assert (home.path / "logs/errors.log").read_text().count("hermes-lean: internal error") == 1


def test_an_internal_error_that_leaves_a_request_too_large_is_explained(make_model, make_home):
    (answer,) = make_home(make_model(8_192)).chat([Python(SABOTAGE), "hello"]).outputs[1:]
    assert "does not fit the window" in answer and "sabotage" in answer


def test_twenty_chats_at_once_in_one_process_recall_only_their_own(model, make_home):
    crowd = """
        from concurrent.futures import ThreadPoolExecutor
        agents = [chat.open(f"chat{number}") or chat.agent for number in range(20)]

        def talk(number):
            first = agents[number].run_conversation(f"My locker is locker{number}x.")
            return agents[number].run_conversation("Look.", conversation_history=first["messages"])["final_response"]

        result = list(ThreadPoolExecutor(20).map(talk, range(20)))
    """

    def answer(request):
        last = request.messages[-1]
        return Call("recall", {"query": "My locker"}) if last.text.startswith("Look.") else Say(last.text)

    model.play(*[answer] * 60)
    (answers,) = make_home(model, settings={"earlier_sessions": False}).chat([Python(crowd)]).outputs

    assert [set(re.findall(r"locker(\d+)x", text)) for text in answers] == [{str(number)} for number in range(20)]


def test_chats_of_the_api_server_that_open_alike_share_a_session_id_and_nothing_else(model, make_home):
    clients = """
        import asyncio
        from gateway.config import PlatformConfig
        from gateway.platforms.api_server import APIServerAdapter, _derive_chat_session_id

        server = APIServerAdapter(PlatformConfig(enabled=True))
        chats = {"ann": [], "bob": []}

        async def talk():
            turns = [("ann", "hi"), ("bob", "hi"), ("bob", "My card is visa4111. Check it."), ("ann", "Any news?")]
            for name, text in [*turns, ("bob", "thanks"), ("ann", "thanks"), ("ann", "Look."), ("bob", "Look.")]:
                session_id = _derive_chat_session_id(None, "hi")
                outcome, _ = await server._run_agent(text, list(chats[name]), session_id=session_id)
                chats[name] += [{"role": "user", "content": text}]
                chats[name] += [{"role": "assistant", "content": outcome["final_response"]}]

        asyncio.run(talk())
    """
    check = Call("terminal", {"command": "echo the card has limit $((70+7))"})
    by_ann, by_bob = Call("recall", {"query": "card limit"}), Call("recall", {"query": "card limit"})
    greetings, thanks = [Say("Hello!"), Say("Hello!")], [Say("You're welcome!"), Say("You're welcome!")]
    model.play(*greetings, check, Say("It is fine."), Say("None."), *thanks, by_ann, Say(), by_bob, Say())
    home = make_home(model, config={"platform_toolsets": {"api_server": ["terminal"]}})  # 0.17 has none by default
    chat = home.chat([Python(clients)])

    to_ann = [request.text for request in chat.requests if "Any news?" in request.text]
    assert len(to_ann) == 4 and not any("visa4111" in text or "limit 77" in text for text in to_ann)
    assert "limit 77" in model.result(by_bob)  # which his client never had
    assert len(Archive(home.path / "hermes-lean/private.sock/archive.db").conversations()) == 2


def test_a_key_that_hermes_redacts_from_a_reply_is_not_archived(model, make_home):
    key = "sk-" + "proj-" + "Qw3eRt6yUi9oPa2sDf5gHj8kLz1xCv4b" * 2
    model.play(Say(f"Your key is {key} now."), Say())
    home = make_home(model)
    home.chat(["What is the key?", "thanks"])

    stored = b"".join(file.read_bytes() for file in (home.path / "hermes-lean").rglob("*.db*"))
    assert b"Your key is" in stored and key.encode() not in stored
