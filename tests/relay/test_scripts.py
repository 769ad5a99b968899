"""A script's tool calls go to the client, and only what it prints reaches the model."""

from proxy.harness import TOOLS, AnthropicAgent, ChatAgent, ForgetfulAgent, assert_prefix_holds, assert_sound
from rig import Call, Parallel, Say
from rig.waiting import wait_for

LOOP = "from hermes_tools import fetch_sensor\nprint('sum', sum(fetch_sensor(str(n))['value'] for n in (1, 2, 3)))"


def reading(_, arguments):
    return f'{{"value": {arguments["key"]}, "noise": "static"}}'


def paused(model, proxy, agent_class=ChatAgent, code=LOOP):
    script = Call("execute_code", {"code": code})
    model.play(script)
    agent = agent_class(proxy, run=reading, history=[{"role": "user", "content": "hello"}])
    return script, agent, agent.step().calls[0][0]


def test_the_client_runs_the_calls_and_the_model_sees_the_output(model, start, make_agent):
    script, beside = Call("execute_code", {"code": LOOP}), Call("fetch_ticket", {"key": "9"})
    model.play(Parallel(script, beside, thinking="Loop."), Say(), Say())
    agent = make_agent(start(model, script_seconds=30), run=reading)
    agent.say("fetch_ticket 9")
    agent.say("thanks")

    assert [arguments["key"] for _, arguments in agent.calls] == ["1", "9", "2", "3"]
    assert "hermes_tools" in model.requests[0].tools["execute_code"]["description"]
    assert model.result(script) == "sum 6\n"
    assert model.requests[-1].text.count("static") == 1
    assert len(model.requests) == 3
    assert {answer.prompt_tokens for answer in agent.answers[:3]} == {model.requests[0].tokens}
    assert_prefix_holds(model.requests)


def test_scripts_are_off_by_default(model, start):
    ChatAgent(start(model)).say("run a python script")
    assert "execute_code" not in model.requests[0].prompt


def test_a_script_has_no_files_and_leaves_the_clients_tool_of_that_name_alone(model, start, tmp_path):
    (tmp_path / "note").write_text("private")
    script = Call("lean_execute_code", {"code": f"print(open({str(tmp_path / 'note')!r}).read())"})
    model.play(script, Call("execute_code", {"key": "theirs"}), Say())
    agent = ChatAgent(start(model, script_seconds=30), tools=TOOLS | {"execute_code": "The client's own."})
    agent.say("hello")

    assert "lean_execute_code" in model.requests[0].tool_names
    assert "Error" in model.result(script)
    assert "private" not in model.result(script)
    assert agent.calls == [("execute_code", {"key": "theirs"})]


def test_an_abandoned_script_ends_on_its_time_limit(model, start):
    proxy = start(model, script_seconds=4)
    script, agent, call_id = paused(model, proxy)
    (run,) = proxy.proxy.service.scripts._runs.values()
    assert wait_for(lambda: run.sandbox.result, "the time limit").stopped == "time"

    agent.add_results([(call_id, "late")])
    agent.step()
    assert "limit of 4 seconds" in model.result(script)


def test_the_user_can_interrupt_a_script(model, start):
    script, agent, call_id = paused(model, start(model, script_seconds=30))
    agent.add_results([(call_id, '{"value": 1}')])
    agent.say("stop that")

    assert len(agent.calls) == 1
    assert "cancelled" in model.result(script)
    assert_prefix_holds(model.requests)


def test_a_step_that_is_asked_again_gives_the_same_call(model, start):
    _, agent, call_id = paused(model, start(model, script_seconds=30))
    agent.add_results([(call_id, '{"value": 1}')])
    second = agent.step().calls
    agent.history.pop()
    assert agent.step().calls == second


def test_after_a_restart_the_model_hears_that_the_output_is_lost(model, start):
    script, agent, call_id = paused(model, start(model, script_seconds=30))
    agent.proxy.close()
    agent.proxy = start(model, script_seconds=30)
    agent.add_results([(call_id, '{"value": 1}')])
    agent.step()

    assert "output is lost" in model.result(script)
    assert_sound(model.requests)


def test_a_call_that_the_client_refuses_raises_in_the_script(model, start):
    code = (
        "from hermes_tools import *\ntry:\n    fetch_sensor('1')\nexcept ToolError as error:\n    print('no:', error)"
    )
    script, agent, call_id = paused(model, start(model, script_seconds=30), AnthropicAgent, code)
    agent.add_results([(call_id, "denied")])
    agent.history[-1]["content"][0]["is_error"] = True
    agent.step()
    assert model.result(script) == "no: denied\n"


def test_a_script_works_where_the_server_keeps_the_history(model, start):
    script = Call("execute_code", {"code": LOOP})
    model.play(script, Say())
    ForgetfulAgent(start(model, script_seconds=30), run=reading).say("hello")

    assert model.requests[1]["previous_response_id"] == "reply1"
    assert model.requests[1]["input"] == [{"type": "function_call_output", "call_id": script.id, "output": "sum 6\n"}]
