"""Plays a chat in Hermes' own interpreter, as its CLI would. Arguments: the job's file, the outcome's file."""

import importlib
import json
import os
import sys
from pathlib import Path

from hermes_cli import plugins
from hermes_cli.config import load_config
from hermes_cli.tools_config import _get_platform_tools
from hermes_state import SessionDB
from run_agent import AIAgent
from tools.terminal_tool import set_approval_callback


class Driver:
    """Python snippets see this object as `chat`, and its agent as `agent`."""

    def __init__(self, job):
        self.job, self.config, self.db = job, load_config(), SessionDB()
        self.approvals = []
        self.scope = {"chat": self}
        set_approval_callback(self.deny)
        plugins.discover_plugins()
        if self.config.get("mcp_servers"):
            moved = importlib.util.find_spec("tools.mcp_tool_discovery")
            importlib.import_module(moved.name if moved else "tools.mcp_tool").discover_mcp_tools()
        self.open(job["session"])

    def open(self, session, platform=None):
        """Start or resume a session with an agent of its own."""
        model, platform = self.config["model"], platform or self.job["platform"]
        toolsets = self.job["toolsets"]
        self.agent = self.scope["agent"] = AIAgent(
            model=model["default"],
            provider=model["provider"],
            base_url=model["base_url"],
            api_key=model["api_key"],
            api_mode=model["api_mode"],
            platform=platform,
            enabled_toolsets=sorted(_get_platform_tools(self.config, platform)) if toolsets is None else toolsets,
            disabled_toolsets=self.config["agent"].get("disabled_toolsets") or None,
            session_id=session,
            session_db=self.db,
            quiet_mode=True,
        )
        self.history = self.db.get_messages_as_conversation(session)

    def deny(self, command, description="", **_):
        self.approvals.append(command)
        return "deny"

    def turn(self, message, steer=None, may_fail=False):
        pending = [steer] if steer else []
        self.agent.tool_start_callback = lambda *_: pending and self.agent.steer(pending.pop())
        outcome = self.agent.run_conversation(message, conversation_history=self.history)
        problem = outcome.get("error") or (outcome.get("failed") and outcome.get("final_response"))
        if problem and not may_fail:
            raise RuntimeError(f"the turn {str(message)[:60]!r} failed: {problem}")
        self.history = outcome.get("messages", self.history)
        return outcome.get("final_response") or problem

    def slash(self, line):
        name, _, arguments = line[1:].partition(" ")
        if name == "compress":
            focus, session = arguments or None, self.agent.session_id
            self.history, _ = self.agent._compress_context(self.history, None, focus_topic=focus, force=True)
            if self.agent.session_id != session:
                self.agent._flush_messages_to_session_db(self.history, None)
            return len(self.history)
        if name == "undo":
            return self.undo()
        handler = plugins.get_plugin_command_handler(name)
        if not handler:
            raise LookupError(f"no plugin has registered /{name}")
        return plugins.resolve_plugin_command_result(handler(arguments.strip()))

    def undo(self):
        last = max(index for index, message in enumerate(self.history) if message["role"] == "user")
        self.history = self.history[:last]
        session = self.agent.session_id
        self.db.rewind_to_message(session, self.db.list_recent_user_messages(session, limit=1)[0]["id"])
        self.agent._invalidate_system_prompt()
        self.agent._last_flushed_db_idx = last
        return last

    def python(self, code):
        exec(code, self.scope)
        return self.scope.pop("result", None)


if __name__ == "__main__":
    job = json.loads(Path(sys.argv[1]).read_text())
    driver = Driver(job)
    outputs = [getattr(driver, action)(**arguments) for action, arguments in job["steps"]]
    outcome = {"outputs": outputs, "approvals": driver.approvals, "history": driver.history}
    Path(sys.argv[2]).write_text(json.dumps(outcome | {"session": driver.agent.session_id}, default=repr))
    sys.stdout.flush()
    os._exit(0)  # nothing may depend on a clean shutdown, and Hermes' takes seconds
