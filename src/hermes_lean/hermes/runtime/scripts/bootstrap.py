"""Adds to a script the one statement that extends Hermes' `hermes_tools`, without moving a line."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Collection

from ....scripts.child.tunnel import ENVELOPE

_MODULE = "hermes_tools"


def bootstrap(tunnel_tool: str, marker: str) -> str:
    """The statement that extends `hermes_tools`. It is short, because the user reads it when approving the script.

    It fetches the real code through `tunnel_tool`, unless the module has `marker` already. If a hook blocks that call,
    the script goes on with Hermes' own module.
    """
    fetch = f'm._call("{tunnel_tool}", {{"{ENVELOPE}": "tools"}}).get("source", "")'
    return f'(lambda m: hasattr(m, "{marker}") or exec({fetch}, {{}}))(__import__("{_MODULE}")); '


def inject(code: str, statement: str, stock_names: Collection[str]) -> str:
    """Put `statement` on the line of each import that needs more than `stock_names`, just before that import.

    An import is a simple statement, so another may always precede it, and it never precedes a docstring or a
    `from __future__`. A script that does not parse is left for Python to report.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # they would appear on the user's terminal
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return code
    lines = code.encode().splitlines(keepends=True)  # as bytes, whose line ends and offsets are the parser's
    for line, column in sorted(_places(tree, stock_names), reverse=True):
        lines[line - 1] = lines[line - 1][:column] + statement.encode() + lines[line - 1][column:]
    return b"".join(lines).decode()


def without(text: str, statement: str) -> str:
    """A traceback without the injected `statement`, and without the `^^^` below it, which would point astray."""
    if not statement:
        return text
    pattern = re.compile(rf"{re.escape(statement)}(.*)(?:\n +[~^]+$)?", re.MULTILINE)
    return pattern.sub(r"\1", text).replace(statement, "")


def _places(tree: ast.Module, stock_names: Collection[str]) -> set[tuple[int, int]]:
    """The line and column of each statement that needs our functions."""
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    return {(node.lineno, node.col_offset) for node in statements if _needs_more(node, stock_names)}


def _needs_more(statement: ast.stmt, stock_names: Collection[str]) -> bool:
    """Whether `statement` imports the whole module, or a name from it that Hermes does not provide."""
    match statement:
        case ast.ImportFrom(module=module, names=names):
            return module == _MODULE and any(alias.name not in stock_names for alias in names)
        case ast.Import(names=names):
            return any(alias.name == _MODULE for alias in names)
        case ast.Assign() | ast.AnnAssign() | ast.Expr() | ast.Return():
            return any(map(_imports_by_name, ast.walk(statement)))
    return False


def _imports_by_name(node: ast.AST) -> bool:
    """Whether `node` is a call such as `import_module("hermes_tools")`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[ast.Constant(value=module), *_]):
            return name in ("__import__", "import_module") and module == _MODULE
    return False
