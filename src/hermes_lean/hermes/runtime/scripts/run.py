"""One call of `execute_code`: what its script may use, the answers to its calls, and the account of a failure."""

from __future__ import annotations

import base64
import hashlib
import itertools
import json
import re
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ....core.conventions import HOST_CALL_TOOL, SKILL_TOOL, UNTRUSTED_RESULT
from ....core.tools.signatures import exported_names
from ....scripts import child
from ....scripts.failures import missing_tool, remedy, short_traceback
from ....scripts.result import CallRecord, list_calls
from ....scripts.rpc import CallRefused, LoadResult, ToolCall, encode, error_reply, parsed, read_request
from ....scripts.stubs import module_source
from ....wire.values import Json
from ....wire.view import Tool
from ...redaction import as_stored
from ..internals import forget_reads
from . import internals
from .bootstrap import bootstrap, inject, without

# Those that change nothing come first, since other plugins' hooks see the tunnel tool's name.
_TUNNEL_TOOLS = ("read_file", "search_files", "web_search", "web_extract", "terminal", "write_file", "patch")
_STOCK_HELPERS = {"json_parse", "shell_quote", "retry"}  # in Hermes' `hermes_tools`, beside its tools
_DEDUPLICATED = {"read_file", "search_files", SKILL_TOOL}  # Hermes answers a repeated call with "unchanged"
# A remote backend gets each reply in Base64 inside one shell argument, which Linux limits to 128 KiB.
_PAGE_CHARS = 80_000
_TRACEBACK = re.compile(r'^(?:Traceback \(most recent call last\):$|  File ".*script\.py", line \d+$)', re.MULTILINE)


@dataclass(frozen=True)
class ScriptScope:
    """What a conversation lets its scripts use."""

    tools: Mapping[str, Tool]  # those of the conversation's own request, loaded or not
    load_archived: Callable[[str], str | None]
    report: Callable[[str], None]  # a notice for the user


class ScriptRun:
    """One script, from its code to its result.

    The tunnel calls `extend`, then `answer` or `call` for each of the script's calls, then `explain` and `close`.
    Hermes serves a script's calls one at a time, so nothing here needs a lock.
    """

    def __init__(self, scope: ScriptScope, call_info: Mapping[str, Any]) -> None:
        self._scope = scope
        self._call_info = call_info
        self._tools = dict(scope.tools)
        self._tunnel_tool = ""  # the one of Hermes' seven tools whose calls hold ours
        self._marker = ""  # the attribute by which `hermes_tools` shows that it has these stubs
        self._stubs = ""
        self._bootstrap = ""
        self._calls: list[CallRecord] = []
        self._pages: dict[int, Json] = {}
        self._page_numbers = itertools.count(1)
        self._fetched = False  # whether the script has got the stubs
        self._ended = False

    def extend(self, code: str) -> str:
        """The script, changed so that it can import every tool of the conversation."""
        if HOST_CALL_TOOL in self._tools:
            deferred = internals.deferred_tools(self._call_info.get("session_id") or "")
            if deferred is None:
                self._scope.report(
                    "Scripts cannot reach the tools behind Tool Search. Set tools.tool_search.enabled: off."
                )
            self._tools = {tool.name: tool for tool in deferred or ()} | self._tools
        stock = internals.stock_tools() & self._tools.keys()
        # With none of its seven enabled Hermes accepts them all, so a name can carry calls while its tool is refused.
        self._tunnel_tool = next((name for name in _TUNNEL_TOOLS if name in stock), _TUNNEL_TOOLS[0])
        added = [tool for name, tool in self._tools.items() if name not in stock]
        direct = {tool.name for tool in added if not internals.works_from_a_script(tool.name)}
        self._stubs = module_source(added, refused=direct)
        self._marker = f"_lean_{hashlib.sha256(encode({self._tunnel_tool: self._stubs})).hexdigest()[:8]}"
        self._bootstrap = bootstrap(self._tunnel_tool, self._marker)
        extended = inject(code, self._bootstrap, stock | _STOCK_HELPERS)
        if extended != code and not stock:
            self._scope.report(
                "None of the tools that Hermes offers to scripts is enabled. Their calls travel under the name "
                f"{self._tunnel_tool}, as hooks will see; that tool itself stays refused."
            )
        return extended

    def answer(self, message: object) -> Json:
        """The reply to a request that came through the tunnel tool: for the stubs, a page, a result or a call."""
        match message:
            case "tools":
                self._fetched = True
                page = self._pack({"result": self._stubs}, paged=True)
                install = f"install({self._tunnel_tool!r}, {self._marker!r}, {page!r}, ToolError)"
                return {"source": f"{child.source('tunnel')}\n{child.TOOL_ERROR}{install}"}
            case {"page": int(number)} if number in self._pages:
                return self._pages.pop(number)
        try:
            request = read_request(message)
            if isinstance(request, LoadResult):
                reply = {"result": self._load(request.id)}
            else:
                reply = {"result": self._dispatch(request)}
        except Exception as error:  # noqa: BLE001  # whatever a tool raised is the script's to handle
            reply = error_reply(error)
        return self._pack(reply, paged=isinstance(message, dict) and bool(message.get("paged")))

    def call(self, name: str, arguments: Json, execute: Callable[[], Any]) -> Any:
        """Check, record and execute a tool call. Each one passes here, whichever way it left the script."""
        if self._ended or name not in self._tools:
            raise CallRefused.because("unknown", name=name)
        if name in _DEDUPLICATED:
            forget_reads(self._call_info.get("task_id", ""))
        record = CallRecord.of(name, arguments)
        number = len(self._calls)
        self._calls.append(record)
        result = None
        try:
            result = execute()
            return result
        finally:
            failed = result is None or (isinstance(result, str) and result.startswith('{"error":'))
            self._calls[number] = replace(record, outcome="failed" if failed else "ok")

    def explain(self, result: Any) -> Any:
        """Hermes' result; after a failure, with a short traceback, a remedy and the calls that had run."""
        report = parsed(result)
        if not isinstance(report, dict) or not isinstance(report.get("output"), str):
            return result
        report["output"] = without(report["output"], self._bootstrap)
        if report.get("status") != "success":
            error = without(str(report.get("error") or ""), self._bootstrap)
            if start := _TRACEBACK.search(error):  # Hermes repeats it at the end of the output
                short = error[: start.start()] + short_traceback(error[start.start() :])
                report.update(error=short, output=report["output"].replace(error, short))
            if hint := self._hint(f"{report['output']}\n{error}"):
                report["hint"] = hint
            if self._calls:
                report["calls_already_run"] = [as_stored(line) for line in list_calls(self._calls)]
        return json.dumps(report, ensure_ascii=False)

    def close(self) -> None:
        """Refuse any further call, such as one from a thread that outlives the script."""
        self._ended = True
        self._pages.clear()
        if any(call.name in _DEDUPLICATED for call in self._calls):  # the model has not seen what the script read
            forget_reads(self._call_info.get("task_id", ""))

    def _dispatch(self, call: ToolCall) -> Any:
        """Have Hermes carry out a call that came through the tunnel tool."""
        name = call.name
        arguments = call.arguments
        if name in self._tools and not internals.works_from_a_script(name):
            raise CallRefused.because("direct", name=name)
        for option in internals.barred_options(name):
            if arguments.get(option):
                raise CallRefused.because("direct_option", name=name, option=option)
        result = parsed(self.call(name, arguments, lambda: internals.dispatch(name, arguments, self._call_info)))
        return _with_parsed_text(result) if internals.is_mcp(name) else result

    def _load(self, result_id: str) -> Any:
        """An archived result, in the shape that the call would have had in a script."""
        text = self._scope.load_archived(result_id)
        if text is None:
            raise CallRefused.because("no_result", id=result_id)
        if wrapped := UNTRUSTED_RESULT.fullmatch(text):  # Hermes adds this wrapper only for the model
            text = wrapped[1]
        return _with_parsed_text(parsed(text))

    def _pack(self, reply: Json, *, paged: bool) -> Json:
        """The first page of a reply. The others wait to be asked for."""
        data = base64.b64encode(zlib.compress(encode(reply), 6 if paged else 1)).decode()
        size = _PAGE_CHARS if paged else len(data)
        following = None
        for start in reversed(range(size, len(data), size)):
            number = next(self._page_numbers)
            self._pages[number] = {"data": data[start : start + size], "next": following}
            following = number
        return {"data": data[:size], "next": following}

    def _hint(self, failure: str) -> str:
        """Advice for the model on a missing module or tool; empty for any other failure."""
        functions = list(exported_names(self._tools).values())
        if missing_tool(failure) in functions and not self._fetched:
            self._scope.report(
                f"Scripts reach only Hermes' own tools: something blocks their {self._tunnel_tool} calls."
            )
            functions = []
        return remedy(failure, internals.execution_mode(), functions)


def _with_parsed_text(result: Any) -> Any:
    """An MCP result with its JSON parsed. Hermes puts the server's answer under `result`, always as text."""
    if isinstance(result, dict) and "result" in result:
        return {**result, "result": parsed(result["result"])}
    return result
