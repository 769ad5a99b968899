"""A report as one self-contained HTML page, from the parts in `page/`."""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path

from ..errors import LeanError
from ..wire.values import Json

_PARTS = Path(__file__).with_name("page")


def render(name: str, title: str, report: Json) -> str:
    """The page that has this name.

    Its content security policy lets nothing be fetched, and only our own script run, by its digest.
    """
    import jinja2

    style = "".join((_PARTS / part).read_text("utf-8") for part in ("page.css", f"{name}.css"))
    script = (_PARTS / f"{name}.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_PARTS), autoescape=True)
    return templates.get_template(f"{name}.html").render(
        title=title, report=report, style=style, script=script, script_digest=digest
    )


def write_html(page: str, path: Path, *, private: bool = False) -> None:
    """Writes a page. Only its owner can read a `private` one."""
    target = path.expanduser()
    try:
        if private and (target.is_file() or not target.exists()):
            target.touch(0o600)
            target.chmod(0o600)
        target.write_text(page, "utf-8", "replace", newline="\n")
    except OSError as error:
        raise LeanError(f"cannot write {path}: {error.strerror}") from error
