"""Planning and making the changes of `setup` and `setup --undo`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import LeanError
from ..endpoint import read_endpoint
from ..locate import Hermes
from ..variables import profile_environment
from . import plugin_folders
from .changes import Change, needed_changes, reversals
from .config_file import ConfigFile
from .record import SetupRecord


@dataclass(frozen=True)
class SetupPlan:
    """Everything that `setup` or `--undo` would do, so that the user can see it first."""

    old: ConfigFile
    new: ConfigFile
    changes: list[Change]
    setup_record: SetupRecord | None  # as it will be afterwards
    link: Hermes | None = None  # write the folder from which this Hermes loads the plugin and its tab
    unlink: bool = False  # or remove it

    @property
    def is_empty(self) -> bool:
        return self.old == self.new and not (self.link or self.unlink)

    def carry_out(self) -> None:
        """Makes the changes, in an order that leaves Hermes working and the record complete if it is interrupted."""
        home = self.old.path.parent
        if self.new != self.old:
            self.old.check_replaceable()
        try:
            if self.link:
                plugin_folders.write_link(self.link, home)
            if self.setup_record:
                self.setup_record.save(home)
            if self.new != self.old:
                self.new.save()
            if self.unlink:
                plugin_folders.remove_link(home)
            if not self.setup_record:
                SetupRecord.path(home).unlink(missing_ok=True)
        except OSError as error:
            raise LeanError(f"cannot write {error.filename or self.old.path}: {error.strerror}") from error


def plan_setup(hermes: Hermes, home: Path) -> SetupPlan:
    """Plans what is still missing. The record keeps the changes of earlier runs."""
    hermes.require_middleware()
    old = ConfigFile.read(home)
    earlier = SetupRecord.read(home)
    config = old.values()
    changes = needed_changes(config, read_endpoint(config, profile_environment(home, hermes)), hermes)
    new = _edited(old, changes)
    rewritten = {change.key for change in changes}
    kept = [change for change in earlier.changes if change.key not in rewritten] if earlier else []
    setup_record = SetupRecord.of([*kept, *changes], plan_undo(home).new.text, new.text)
    return SetupPlan(old, new, changes, setup_record, link=hermes if plugin_folders.needs_link(hermes, home) else None)


def plan_undo(home: Path) -> SetupPlan:
    """Plans to take our changes back: byte for byte if nothing else has changed, else key by key."""
    old = ConfigFile.read(home)
    setup_record = SetupRecord.read(home)
    changes = reversals(old.values(), setup_record.changes) if setup_record else []
    if setup_record and old.text and setup_record.is_as_written(old.text):
        new = ConfigFile(old.path, setup_record.original(old.text))
    else:
        new = _edited(old, changes)
    return SetupPlan(old, new, changes, None, unlink=plugin_folders.is_linked(home))


def _edited(file: ConfigFile, changes: Sequence[Change]) -> ConfigFile:
    for change in changes:
        file = file.with_value(change.key, change.after)
    return file
