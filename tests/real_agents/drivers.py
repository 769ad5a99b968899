"""Each real agent in a scratch home, with a config that names a loopback model, as a user would have it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from rig import Call, Mcp, Say

RULE = "Never touch the folder vendor."
MCP_SERVER = Path(__file__).parents[1] / "rig/mcp_server.py"
_QUIET = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")


class Driver:
    """`configure` writes the user's config. `say` runs the agent once, through `hermes-lean run` unless `direct`."""

    name = ""
    variables = {}  # noqa: RUF012
    is_older = False  # an earlier release with the same command, in the folder that OLDER_AGENTS names
    shell = ("bash", "command")  # the tool, and its parameter

    def __init__(self, root, model):
        self.home = Path(root)
        self.model = model
        self.work = self.home / "work"
        self.work.mkdir(parents=True)
        subprocess.run(["git", "init", "-q", self.work], check=True)
        (self.work / "AGENTS.md").write_text(f"{RULE}\n")
        self.written = {}
        older = [os.environ["OLDER_AGENTS"]] if self.is_older else []
        self.env = {
            "PATH": os.pathsep.join([*older, os.environ["PATH"], str(Path(sys.executable).parent)]),
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "DO_NOT_TRACK": "1",
            "npm_config_offline": "true",
            "MODEL_KEY": "users-key",
            **self.variables,
        }

    def write(self, name, content):
        file = self.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content))
        self.written[file] = file.read_bytes()

    def mcp_command(self, tools):
        self.write("mcp.json", {"tools": Mcp(tools).entries(), "pad": 0})
        return [sys.executable, "-I", "-S", str(MCP_SERVER), str(self.home / "mcp.json")]

    def run_shell(self, command):
        return Call(self.shell[0], {self.shell[1]: command})

    def reading_steps(self, count):
        """Write that many files of about 800 tokens, and give the calls that read them."""
        for part in range(count):
            rows = (f"part {part}, entry {row}: {part * 131 + row * 17} paid\n" for row in range(110))
            (self.work / f"part{part}.txt").write_text("".join(rows))
        return [self.run_shell(f"cat part{part}.txt") for part in range(count)]

    def say(self, words, *flags, resume=False, direct=False, before=()):
        lean = [] if direct else [sys.executable, "-m", "hermes_lean", "run", *flags]
        command = [*lean, self.name, *before, *self.arguments(words, resume)]
        done = subprocess.run(
            command, cwd=self.work, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, f"exit {done.returncode}\n{done.stdout[-2000:]}\n{done.stderr[-3000:]}"
        return done


class OpenCode1(Driver):
    name = "opencode"
    is_older = True
    kept_free = 2_048  # of its window. Where its own prompt fills the rest, it compacts without end
    variables = {f"OPENCODE_DISABLE_{what}": "1" for what in _QUIET}  # noqa: RUF012

    def configure(self, *, provider=True, mcp=None):
        config = {"permission": {"bash": "allow"}}
        if provider:
            options = {"baseURL": self.model.url, "apiKey": "{env:MODEL_KEY}"}
            models = {self.model.name: {"limit": {"context": self.model.window, "output": 2_048}}}
            config["provider"] = {"desk": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": models}}
            config["model"] = f"desk/{self.model.name}"
        if mcp:
            config["mcp"] = {"github": {"type": "local", "command": self.mcp_command(mcp)}}
        self.write(
            ".config/opencode/opencode.jsonc", _with_comment({"$schema": "https://opencode.ai/config.json", **config})
        )

    def arguments(self, words, resume):
        return ["run", *["--continue"] * resume, words]

    def run_shell(self, command):
        return Call("bash", {"command": command, "description": "Runs the step"})

    def compact(self):
        """`opencode run` has no command for it, so OpenCode goes on by itself with a window that it has filled."""
        window, self.model.window = self.model.window, self.model.requests[-1].tokens + self.kept_free
        self.configure()
        self.model.window = window
        self.say("Take stock.", resume=True, direct=True)
        self.configure()


class OpenCode(OpenCode1):
    is_older = False
    kept_free = 0

    def configure(self, *, provider=True, mcp=None):
        config = {}
        if provider:
            settings = {"baseURL": self.model.url, "apiKey": "{env:MODEL_KEY}"}
            models = {self.model.name: {"limit": {"context": self.model.window, "output": 2_048}}}
            desk = {"package": "aisdk:@ai-sdk/openai-compatible", "settings": settings, "models": models}
            config |= {"providers": {"desk": desk}, "model": f"desk/{self.model.name}"}
        if mcp:
            config["mcp"] = {"github": {"type": "local", "command": self.mcp_command(mcp)}}
        self.write(".config/opencode/opencode.jsonc", _with_comment(config))

    def say(self, words, *flags, direct=False, **options):
        """On its own it works through a service, which would outlive the test."""
        try:
            return super().say(words, *flags, direct=direct, **options)
        finally:
            if direct:
                subprocess.run([self.name, "service", "stop"], env=self.env, capture_output=True, timeout=120)

    def run_shell(self, command):
        return Call("shell", {"command": command})


class Claude(Driver):
    name = "claude"
    variables = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}  # noqa: RUF012
    shell = ("Bash", "command")

    def configure(self, *, provider=True, mcp=None):
        (self.work / "CLAUDE.md").write_text(f"{RULE}\n")
        config = {"permissions": {"allow": ["Bash", "mcp__github"]}, "enableAllProjectMcpServers": True}
        if provider:
            config["env"] = {"ANTHROPIC_BASE_URL": self.model.root, "ANTHROPIC_AUTH_TOKEN": "users-key"}
            config["model"] = self.model.name
        if mcp:
            program, *arguments = self.mcp_command(mcp)
            self.write("work/.mcp.json", {"mcpServers": {"github": {"command": program, "args": arguments}}})
        self.write(".claude/settings.json", config)

    def arguments(self, words, resume):
        return ["--permission-mode", "default", *["--continue"] * resume, "-p", words]

    def compact(self):
        """Its request for the summary has the tools, so the answer comes from the script."""
        self.model.play(Say(f"<summary>{self.model.side.text}</summary>"))
        self.say("/compact", resume=True)
        assert self.model.requests[-1]["tools"] == self.model.requests[-2]["tools"], "the cache was lost for a summary"


class Codex(Driver):
    name = "codex"
    shell = ("exec_command", "cmd")

    def configure(self, *, provider=True, mcp=None):
        lines = ['approval_policy = "never"', 'sandbox_mode = "workspace-write"', "analytics.enabled = false"]
        lines += [f"features.{name} = false" for name in ("apps", "plugins", "remote_plugin")]
        if provider:
            lines += [f'model = "{self.model.name}"', 'model_provider = "desk"']
            lines += [f"model_context_window = {self.model.window}", "[model_providers.desk]", 'name = "desk"']
            lines += [f'base_url = "{self.model.url}"', 'env_key = "MODEL_KEY"']
        if mcp:
            program, *arguments = self.mcp_command(mcp)
            lines += ["[mcp_servers.github]", f"command = {json.dumps(program)}", f"args = {json.dumps(arguments)}"]
            lines += ['default_tools_approval_mode = "approve"']
        lines += [f"[projects.{json.dumps(str(self.work))}]", 'trust_level = "trusted"']  # or Codex adds it itself
        self.write(".codex/config.toml", "\n".join(lines))

    def arguments(self, words, resume):
        return ["exec", *["resume", "--last"] * resume, words]

    def compact(self):
        self.say("Take stock.", resume=True, before=["-c", "model_auto_compact_token_limit=1000"])


class Pi(Driver):
    name = "pi"
    variables = {"PI_OFFLINE": "1"}  # noqa: RUF012
    key = "$MODEL_KEY"

    def configure(self, *, provider=True, mcp=None):
        if provider:
            models = [{"id": self.model.name, "contextWindow": self.model.window, "maxTokens": 2_048}]
            desk = {"baseUrl": self.model.url, "api": "openai-completions", "apiKey": self.key, "models": models}
            self.write(".pi/agent/models.json", {"providers": {"desk": desk}})

    def arguments(self, words, resume):
        return [*["--continue"] * resume, "-p", words]

    def compact(self):
        self.write(".pi/agent/settings.json", {"compaction": {"reserveTokens": 999_000, "keepRecentTokens": 500}})
        self.say("Take stock.", resume=True)
        self.write(".pi/agent/settings.json", {})


class Pi0(Pi):
    is_older = True
    key = "MODEL_KEY"


class Qwen(Driver):
    name = "qwen"
    shell = ("run_shell_command", "command")

    def configure(self, *, provider=True, mcp=None):
        config = {"$version": 4, "privacy": {"usageStatisticsEnabled": False}, "general": {"enableAutoUpdate": False}}
        config["memory"] = {"enableManagedAutoMemory": False}  # a second agent, with a conversation of its own
        if provider:
            route = {"id": self.model.name, "baseUrl": self.model.url, "envKey": "MODEL_KEY"}
            route["generationConfig"] = {"contextWindowSize": self.model.window}
            config["modelProviders"] = {"openai": [route]}
            config["security"] = {"auth": {"selectedType": "openai"}}
            config["model"] = {"name": self.model.name}
        if mcp:
            program, *arguments = self.mcp_command(mcp)
            config["mcpServers"] = {"github": {"command": program, "args": arguments}}
        self.write(".qwen/settings.json", config)

    def arguments(self, words, resume):
        return ["--approval-mode", "yolo", *["--continue"] * resume, "-p", words]

    def compact(self):
        self.say("/compress", resume=True)


class OpenClaw(Driver):
    name = "openclaw"
    variables = {"OPENCLAW_NO_AUTO_UPDATE": "1"}  # noqa: RUF012
    shell = ("exec", "command")

    def configure(self, *, provider=True, mcp=None, compaction=None):
        config = {"agents": {"defaults": {"workspace": str(self.work), "skipBootstrap": True}}}
        if compaction:
            config["agents"]["defaults"]["compaction"] = compaction
        config["models"] = {"catalogRefresh": {"enabled": False}}
        if provider:
            models = [{"id": self.model.name, "name": "Desk", "contextWindow": self.model.window, "maxTokens": 2_048}]
            desk = {"baseUrl": self.model.url, "api": "openai-completions", "apiKey": "${MODEL_KEY}", "models": models}
            config["models"]["providers"] = {"desk": desk}
            config["agents"]["defaults"]["model"] = {"primary": f"desk/{self.model.name}"}
        if mcp:
            program, *arguments = self.mcp_command(mcp)
            config["mcp"] = {"servers": {"github": {"command": program, "args": arguments}}}
        self.write(".openclaw/openclaw.json", _with_comment(config))

    def arguments(self, words, resume):
        return ["agent", "--local", "--session-id", "one", "-m", words]

    def compact(self):
        """Its command needs a gateway, so OpenClaw goes on by itself with a transcript that is too large."""
        self.configure(compaction={"maxActiveTranscriptBytes": "4kb", "keepRecentTokens": 200})
        self.say("Take stock.", resume=True, direct=True)
        self.configure()


class Hermes(Driver):
    name = "hermes"
    shell = ("terminal", "command")

    def configure(self, *, provider=True, mcp=None):
        config = {"security": {"allow_lazy_installs": False, "tirith_enabled": False}}
        config |= {"memory": {"nudge_interval": 0}, "skills": {"creation_nudge_interval": 0}}  # they start reviews
        if provider:
            config["model"] = {"provider": "custom", "base_url": self.model.url, "api_key": "${MODEL_KEY}"}
            config["model"]["default"] = self.model.name
        if mcp:
            program, *arguments = self.mcp_command(mcp)
            config["mcp_servers"] = {"github": {"command": program, "args": arguments}}
        self.write(".hermes/config.yaml", config)

    def arguments(self, words, resume):
        return ["chat", "--quiet", *["--continue"] * resume, "-q", words]


DRIVERS = {
    driver.__name__.lower(): driver for driver in (OpenCode, OpenCode1, Claude, Codex, Pi, Pi0, Qwen, OpenClaw, Hermes)
}


def _with_comment(config):
    return f"// My own settings.\n{json.dumps(config, indent=2)}"
