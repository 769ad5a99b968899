"""The audit as one self-contained HTML file."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from ..errors import LeanError
from ..wire.values import Json

_PARTS = Path(__file__).with_name("page")


def write_page(report: Json, path: Path) -> None:
    """Writes the page. Its content security policy lets only our own script run, by its digest."""
    import jinja2

    template = (_PARTS / "audit.html").read_text("utf-8")
    style = (_PARTS / "audit.css").read_text("utf-8")
    script = (_PARTS / "audit.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    skills = [{**skill, "path": ""} for skill in report["skills_breakdown"]]  # pages get shared
    page = jinja2.Template(template, autoescape=True).render(
        report=report | {"skills_breakdown": skills}, style=style, script=script, script_digest=digest
    )
    try:
        path.expanduser().write_text(page, "utf-8", "replace", newline="\n")
    except OSError as error:
        raise LeanError(f"cannot write {path}: {error.strerror}") from error
