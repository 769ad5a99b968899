"""Generates the `hermes_tools` module. Hosts differ only in how a request leaves the script."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..core.tools.signatures import Parameter, exported_names, function
from ..wire.view import Tool

_MAX_SUMMARY_CHARS = 200  # of a function's docstring: the module is sent to every script

# Uses no built-in at run time, since a tool may be named `list` or `dict`.
_MODULE = '''\
"""The tools of this conversation."""
from __future__ import annotations

from typing import Any, Literal
{preamble}

__all__ = {exports!r}


def _given(value: Any) -> Any:
    return ... if value is None else value


def _invoke(name: str, arguments: dict[str, Any]) -> Any:
    return _send({{"tool": name, "arguments": {{key: value for key, value in arguments.items() if value is not ...}}}})


def call_tool(name: str, /, **arguments: Any) -> Any:
    """Call a tool by the name, and with the keys, that its schema uses."""
    return _invoke(name, arguments)


def load_result(id: str) -> Any:
    """The whole of an archived result, parsed where it is JSON."""
    return _send({{"load": id}})
'''


def module_source(tools: Iterable[Tool], preamble: str = "", refused: Collection[str] = ()) -> str:
    """The source of `hermes_tools`, with one function for each tool.

    The module needs `ToolError` and `_send(request)`, from `preamble` or from the namespace that it runs in.
    A tool in `refused` takes any arguments, so that the script hears why it is refused and not of a wrong argument.
    """
    by_name = {tool.name: tool for tool in tools}
    names = exported_names(by_name)
    head = _MODULE.format(preamble=preamble, exports=["ToolError", "call_tool", "load_result", *names.values()])
    stubs = []
    for tool_name, name in names.items():
        if tool_name in refused:
            stubs.append(f"def {name}(*_: Any, **__: Any) -> Any:\n    return _invoke({tool_name!r}, {{}})\n")
        else:
            stubs.append(_stub(by_name[tool_name], name))
    return "\n\n".join([head, *stubs])


def _stub(tool: Tool, name: str) -> str:
    stub = function(tool, name)
    entries = [f"{parameter.key!r}: {_value(parameter)}" for parameter in stub.parameters]
    if stub.rest:
        entries.append(f"**{stub.rest}")
    arguments = ", ".join(entries)
    summary = tool.description.strip().partition("\n")[0][:_MAX_SUMMARY_CHARS].encode("utf-8", "replace").decode()
    return f"def {stub}:\n    {summary!r}\n    return _invoke({tool.name!r}, {{{arguments}}})\n"


def _value(parameter: Parameter) -> str:
    """The expression that passes a parameter on. None means "not given", unless the schema gives null a meaning."""
    if parameter.required or "None" in parameter.types:
        return parameter.name
    return f"_given({parameter.name})"
