"""Finds a piece of Hermes by name, wherever the running release keeps it. `internals_table.py` lists the pieces."""

from __future__ import annotations

import importlib
import logging
import sys
from collections.abc import Iterator
from functools import cached_property
from types import ModuleType
from typing import Any

log = logging.getLogger("hermes_lean")

# Hermes is moving its modules into this package. An old name then works only as an alias, which is in `sys.modules`
# only once something has imported it, and which a stranger's package of that name would hide.
_NEW_PACKAGE = "hermes_agent"


class Internal:
    """A name in one of Hermes' modules, or with an empty name the module itself.

    `modules` are the places that it has had, the newest first. `lost` says what stops working without it. `since` is
    the first release that is known to need it: on an older one, nothing is lost.
    """

    def __init__(self, name: str, *modules: str, lost: str, since: str = "") -> None:
        self.name = name
        self.lost = lost
        self.since = since
        self._modules = modules
        self._spellings = [spelling for module in modules for spelling in (f"{_NEW_PACKAGE}.{module}", module)]

    @property
    def label(self) -> str:
        """Its full name, in the newest of its places."""
        return _dotted(self._modules[0], self.name)

    def find(self) -> Any:
        """The thing itself, or None. Its module is imported if need be, and a miss is logged once."""
        return self._found

    def require(self) -> Any:
        """The thing itself, for a caller that cannot go on without it."""
        if self._found is None:
            raise LookupError(f"this Hermes has no {self.label}")
        return self._found

    def if_loaded(self) -> Any:
        """The thing itself where Hermes has imported its module, else None. Before that, a module has no state."""
        for spelling in self._spellings:
            module = sys.modules.get(spelling)
            if module is not None and self.name in vars(module):
                return vars(module)[self.name]
        return None

    def place(self) -> str | None:
        """Its full name in the running Hermes, or None where it is missing. This is what `doctor` shows."""
        module = self._module()
        return _dotted(module.__name__, self.name) if module else None

    @cached_property
    def _found(self) -> Any:
        module = self._module()
        if module is None:
            level = logging.DEBUG if self.since else logging.WARNING
            log.log(level, "hermes-lean: this Hermes has no %s, so %s", self.label, self.lost)
            return None
        return getattr(module, self.name) if self.name else module

    def _module(self) -> ModuleType | None:
        for spelling in self._spellings:
            try:
                module = importlib.import_module(spelling)
            except ImportError:
                continue
            if not self.name or hasattr(module, self.name):
                return module
        return None


class Member:
    """An attribute of the objects of one of Hermes' classes. `lost` and `since` are as for `Internal`.

    `argument` is for one that the class itself never names: the argument of its constructor that it is set from.
    """

    def __init__(self, owner: Internal, name: str, *, lost: str, since: str = "", argument: str = "") -> None:
        self.name = name
        self._argument = argument
        self.lost = lost
        self.since = since
        self._owner = owner

    @property
    def label(self) -> str:
        return f"{self._owner.label}.{self.name}"

    def of(self, instance: object) -> Any:
        """Its value on this object, or None."""
        return getattr(instance, self.name, None)

    def place(self) -> str | None:
        """Its full name in the running Hermes, or None where the class neither defines nor uses it."""
        owner = self._owner.place()
        if owner and (self._argument or self.name) in _names_in(self._owner.find()):
            return f"{owner}.{self.name}"
        return None


def _names_in(cls: type) -> Iterator[str]:
    """What a class defines, and what its methods name or take. An instance's own attributes show nowhere else."""
    for base in cls.__mro__:
        for name, value in vars(base).items():
            yield name
            if hasattr(value, "__code__"):
                yield from value.__code__.co_names
                yield from value.__code__.co_varnames


def _dotted(module: str, name: str) -> str:
    return f"{module}.{name}" if name else module
