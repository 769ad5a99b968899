import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core.prompt.sections import split
from hermes_lean.core.tokens import estimate

SENTENCE = "All is quiet on this side of the project today. "


def headings(text, max_tokens=500):
    return [section.headings for section in split(text, max_tokens)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "form", ["## {}", "#\u00a0{}", "  ## {} ##", "##\t{}  ", "{}\n---", "{}\n======", "**{}**", "**{}:**"]
)
def test_headings_are_found_however_they_are_written(form, line_end):
    text = f"Be kind.\n\n{form.format('Builds')}\nUse make.\n\n{form.format('Café')}\n\nBuy beans."
    assert headings(text.replace("\n", line_end)) == [(), ("Builds",), ("Café",)]


@pytest.mark.parametrize(
    ("opening", "closing"), [("```sh", "```"), ("~~~", "~~~"), ("  ```", "  ```"), ("````", "````")]
)
def test_a_comment_in_a_block_of_code_is_no_heading(opening, closing):
    inner = "```\n## nested\n```\n" if opening == "````" else ""
    text = f"Hi.\n## Builds\n{opening}\n# clean first\n{inner}make\n{closing}\nThen test.\n## Logs\nShort."
    assert headings(text) == [(), ("Builds",), ("Logs",)]


def test_a_fence_that_is_never_closed_hides_no_heading():
    assert headings("Hi.\n## Builds\n```\nmake\n## Logs\nShort.") == [(), ("Builds",), ("Logs",)]


def test_a_title_alone_is_no_opening():
    opening, _ = split("# Shop\n\n## Rules\nNever push.\n\n## Logs\nShort.", 500)
    assert "Never push." in opening.text and not opening.headings


def test_a_section_keeps_its_subsections_unless_it_is_too_large():
    text = f"Hi.\n## Data\nIntro.\n### Tables\n{SENTENCE * 20}\n### Views\n{SENTENCE * 20}"
    assert headings(text, 1_000) == [(), ("Data",)]
    assert headings(text, 300) == [(), ("Data",), ("Data", "Tables"), ("Data", "Views")]


@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
def test_text_without_headings_is_cut_between_its_items(gap):
    items = [f"- Rule {number} says that all is quiet on this side today." for number in range(100)]
    parts = split(gap.join(items), 500)
    assert len(parts) > 3 and all(any(item in part.text for part in parts) for item in items)


@given(
    st.lists(st.sampled_from(["# A\n", "### B\n", "```\n", "\n", "C\n---\n", SENTENCE * 9, "字" * 500]), max_size=25)
)
def test_the_sections_are_the_whole_text_and_none_is_too_large(pieces):
    sections = split("".join(pieces), 300)
    assert "".join(section.text for section in sections) == "".join(pieces)
    assert all(estimate(section.text) <= 300 for section in sections)
