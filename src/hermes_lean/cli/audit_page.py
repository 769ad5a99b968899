"""The audit as one self-contained HTML file."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from ..errors import LeanError
from ..wire.values import Json

_PARTS = Path(__file__).with_name("page")


def write_page(report: Json, path: Path) -> None:
    import jinja2

    template, style, script = ((_PARTS / f"audit.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    skills = [{**skill, "path": ""} for skill in report["skills_breakdown"]]  # pages get shared
    page = jinja2.Template(template, autoescape=True).render(
        report=report | {"skills_breakdown": skills}, style=style, script=script, script_digest=digest
    )
    try:
        path.expanduser().write_text(page, "utf-8", "replace", newline="\n")
    except OSError as error:
        raise LeanError(f"cannot write {path}: {error.strerror}") from error
