"""What grew and what shrank between two audits."""

from __future__ import annotations

from collections import Counter
from typing import Any

from ..errors import LeanError
from ..wire.values import Json

_KINDS = ("toolset", "tool", "block", "skill")


def difference(old: Any, new: Json) -> Json:
    try:
        counter, fixed, before = old["counter"], int(old["tokens"]["fixed"]), _costs(old)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise LeanError("--diff needs the output of `hermes-lean audit --json`; this file has no token rows") from error
    if counter != new["counter"]:
        raise LeanError(f"the old audit was counted with {counter}, this one with {new['counter']}; see --tokenizer")
    after = _costs(new)
    rows: list[Json] = [
        {"kind": kind, "name": name, "before": before.get((kind, name)), "after": after.get((kind, name))}
        | {"change": after[kind, name] - before[kind, name]}
        for kind, name in sorted({*before, *after})
        if after[kind, name] != before[kind, name]
    ]
    rows.sort(key=lambda row: -row["change"])
    return {"before": fixed, "after": new["tokens"]["fixed"], "change": new["tokens"]["fixed"] - fixed, "rows": rows}


def _costs(report: Json) -> Counter[tuple[str, str]]:
    costs: Counter[tuple[str, str]] = Counter()
    for kind in _KINDS:
        for row in report[f"{kind}s_breakdown"]:
            costs[kind, str(row["toolset" if kind == "toolset" else "name"])] += int(row["tokens"])
    return costs
