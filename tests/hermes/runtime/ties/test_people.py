"""In real Hermes: what follows a person from session to session, and that it reaches nobody else."""

from rig import RELEASE, Call, Python, Say

KEY = "sk-" + "proj-" + "Zx9cVb8nMa7sDf6gHj5kLq4wEr3tYu2i" * 2
GATEWAY = """
    import asyncio
    from cron.jobs import create_job
    from cron.scheduler import run_job
    from gateway.config import GatewayConfig, Platform, PlatformConfig
    from gateway.platforms.api_server import APIServerAdapter
    from gateway.platforms.base import MessageEvent
    from gateway.run import GatewayRunner
    from gateway.session import SessionSource

    runner = GatewayRunner(GatewayConfig())
    places = {"ann": ("1", "1", "dm"), "bob": ("2", "2", "dm"), "group": ("1", "-100", "group")}

    async def send(name, text):
        sender, chat_id, chat_type = places[name]
        source = SessionSource(platform=Platform.TELEGRAM, chat_id=chat_id, user_id=sender, chat_type=chat_type)
        return await asyncio.create_task(runner._handle_message(MessageEvent(text=text, source=source)))

    async def talk():
        replies = {}
        for name in places:
            replies[name] = await send(name, f"/lean pin --always Sign as {name}rule.")
            await send(name, f"My locker code is {name}code.")
            await send(name, "/new")
        for name in places:
            await send(name, f"What is my locker code? ({name} asks)")
        server = APIServerAdapter(PlatformConfig(enabled=True))
        await server._run_agent("What is my locker code? (api asks)", [], session_id="api")
        return replies

    result = asyncio.run(talk())
    run_job(create_job("What is my locker code? (cron asks)", "every 1h"))
"""


def test_through_a_gateway_each_sender_gets_their_own_past_and_pins_and_a_group_gets_none(model, make_home):
    def search_everywhere(request):
        return Say() if request.messages[-1].role == "tool" else Call("recall", {"query": "locker code"})

    home = make_home(model, config={"approvals": {"destructive_slash_confirm": False}})
    model.play(*[Say()] * 4, *[search_everywhere] * 10)
    owner = ["My locker code is ownercode.", "/lean pin --always Sign as ownerrule."]
    chat = home.chat([*owner, Python(GATEWAY)], env={"GATEWAY_ALLOW_ALL_USERS": "true"})
    model.play(*[search_everywhere] * 2)
    home.chat(["What is my locker code? (owner asks)"], session="later")
    marks = [f"{name}{kind}" for name in ("ann", "bob", "group", "owner") for kind in ("code", "rule")]

    for name in ("ann", "bob", "owner", "group", "api", "cron"):
        unasked, asked = (request.text for request in model.requests if f"({name} asks)" in request.text)
        own = {f"{name}code", f"{name}rule"} if name in ("ann", "bob", "owner") else set()
        if RELEASE < (0, 18):  # which does not store whether a chat was private
            own -= {"anncode", "bobcode"}
        assert {mark for mark in marks if mark in unasked} == {mark for mark in marks if mark in asked} == own, name
    assert "Nothing was changed" in chat.outputs[-1]["group"]


def test_sessions_from_before_the_plugin_are_recalled_masked_unless_that_is_switched_off(model, make_home):
    before = f"""
        chat.db.create_session("old", "cli")
        chat.db.append_message("old", "user", "My weather token is {KEY} at Meteora.")
    """
    asked = "What is my weather token?"
    without_search = "chat.config['agent']['disabled_toolsets'] = ['session_search']; chat.open('third')"
    switched_off = """
        from hermes_cli.config import set_config_value
        set_config_value("plugins.entries.hermes-lean.settings.earlier_sessions", "false")
        chat.config["agent"]["disabled_toolsets"] = None
        chat.open("fourth")
    """
    steps = [Python(before), asked, "/lean show", Python(without_search), asked, Python(switched_off), asked]
    by_id = Call("recall", {"id": "past1"})
    model.play(by_id)
    chat = make_home(model).chat(steps)
    reached, read, *others = chat.requests

    assert "at Meteora" in reached.text and "at Meteora" in model.result(by_id) and KEY not in read.text
    assert "session old]" in chat.outputs[2]
    assert len(others) == 2 and not any("Meteora" in request.text for request in others)


def test_rules_reach_a_subagent_and_later_sessions_until_they_are_unpinned(model, make_home):
    delegate = "from tools.delegate_tool import delegate_task; delegate_task('Tidy the attic.', parent_agent=agent)"
    pins = ["/lean pin —always Answer in Welsh.", "/lean pin Be brief.", "/lean pin --always " + "long " * 900]
    later = [Python("chat.open('later')"), "hello", "/lean pin --always", "/lean unpin 1 --always", "hi"]
    chat = make_home(model).chat([f"Never use rm. The key is {KEY}", *pins, "hi", Python(delegate), *later])
    *_, child, pinned, unpinned = chat.requests

    assert "Tidy the attic." in child.text and KEY not in child.text
    assert all(rule in child.system for rule in ("[user] Never use rm.", "Answer in Welsh.", "Be brief."))
    assert "Not pinned" in chat.outputs[3] and "Pin 1 for every session: Answer in Welsh." in chat.outputs[-3]
    assert "Answer in Welsh." in pinned.system and "Be brief." not in pinned.text
    assert "Welsh" not in unpinned.text
