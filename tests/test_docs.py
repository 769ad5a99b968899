"""The manual's links lead somewhere, and it names every command and setting."""

import re
from dataclasses import fields
from pathlib import Path

import pytest

from hermes_lean import __version__
from hermes_lean.cli import COMMANDS
from hermes_lean.core.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/*.md")])


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_and_their_anchors_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_pages_that_the_source_names_exist():
    sources = [*ROOT.glob("src/**/*.py"), *ROOT.glob("benchmarks/**/*.py"), ROOT / "plugin.yaml"]
    named = {name for file in sources for name in re.findall(r"\bdocs/\w+\.md", file.read_text(encoding="utf-8"))}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_the_readme_links_to_every_page():
    readme = prose(ROOT / "README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize(
    ("page", "names"), [("commands", COMMANDS), ("configuration", [setting.name for setting in fields(Settings)])]
)
def test_every_command_and_setting_is_named(page, names):
    text = prose(ROOT / f"docs/{page}.md")
    assert [name for name in names if f"`{name}`" not in text] == []


def test_the_changelog_opens_with_this_version():
    assert re.findall(r"(?m)^## (.+)", prose(ROOT / "CHANGELOG.md"))[0] == __version__
