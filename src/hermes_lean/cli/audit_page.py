"""The audit as one self-contained HTML file."""

from __future__ import annotations

from pathlib import Path

from ..wire.values import Json
from .html_page import write_html


def write_page(report: Json, path: Path) -> None:
    skills = [{**skill, "path": ""} for skill in report["skills_breakdown"]]  # pages get shared
    write_html("audit", "Token audit", report | {"skills_breakdown": skills}, path)
