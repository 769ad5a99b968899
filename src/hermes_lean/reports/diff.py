"""What grew and what shrank between two audits."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ..errors import LeanError
from ..invocation import command
from ..wire.values import Json

_KINDS = ("toolset", "tool", "block", "skill")


def difference(old: Any, new: Json) -> Json:
    """The change from a saved audit to a new one: in all, and for each row that differs, largest growth first."""
    try:
        counter = old["counter"]
        fixed = int(old["tokens"]["fixed"])
        before = _costs(old)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        audit = command("audit --json")
        raise LeanError(f"--diff needs the output of `{audit}`; this file has no token rows") from error
    if counter != new["counter"]:
        raise LeanError(f"the old audit was counted with {counter}, this one with {new['counter']}; see --tokenizer")
    after = _costs(new)
    rows: list[Json] = []
    for key in sorted({*before, *after}):
        kind, name = key
        change = after[key] - before[key]
        if change:
            rows.append(
                {"kind": kind, "name": name, "before": before.get(key), "after": after.get(key), "change": change}
            )
    rows.sort(key=lambda row: -row["change"])
    return {"before": fixed, "after": new["tokens"]["fixed"], "change": new["tokens"]["fixed"] - fixed, "rows": rows}


def _costs(report: Json) -> Counter[tuple[str, str]]:
    """The tokens of each row of an audit, by its kind and name."""
    costs: Counter[tuple[str, str]] = Counter()
    for kind in _KINDS:
        name_key = "toolset" if kind == "toolset" else "name"
        for row in report[f"{kind}s_breakdown"]:
            costs[kind, str(row[name_key])] += int(row["tokens"])
    return costs
