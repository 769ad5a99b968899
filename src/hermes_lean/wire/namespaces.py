"""Names for the tools in a namespace. The core knows such a tool as `namespace::name`, so two never collide."""

from __future__ import annotations

_SEPARATOR = "::"
DEFAULT = "functions"  # its tools are the ones outside any namespace, and calls may name it or not


def qualified(namespace: str, name: str) -> str:
    """The core's name for a tool. `split` undoes it, also where the name has the separator in it."""
    if namespace == DEFAULT:
        namespace = ""
    return f"{namespace}{_SEPARATOR}{name}" if namespace or _SEPARATOR in name else name


def split(name: str) -> tuple[str, str]:
    """The namespace and the tool's own name. The namespace is empty for a tool outside any."""
    namespace, separator, own_name = name.partition(_SEPARATOR)
    return (namespace, own_name) if separator else ("", name)


def is_usable(namespace: object) -> bool:
    """Whether the tools of a namespace of this name can be told from all others."""
    return isinstance(namespace, str) and bool(namespace) and ":" not in namespace
