import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hermes_lean.core.language.words import fts_query, indexable, phrases, query_parts, stems, terms

ANY_TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from('"*():^-\0\ud83d 图'))


def finds(query, text):
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(x, tokenize='porter unicode61 remove_diacritics 2')")
        db.execute("INSERT INTO t VALUES (?)", (indexable(text),))
        return bool(query and db.execute("SELECT 1 FROM t WHERE t MATCH ?", (query,)).fetchall())


def test_names_are_split_and_stop_words_dropped():
    assert terms("Where is the read_file of myHTTPStatus?") == ["read", "file", "myhttpstatus", "http", "status"]
    assert terms("生成图片") == ["生成", "成图", "图片"]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("what was the shipment code?", "shipments cleared"),
        ("getUserName", "call getUserName() first"),
        ("图片", "请生成图片给我"),
        ("猫", "我有一只猫"),
        ("S003", "货物S003已清关"),
        ("서버", "서버를 재시작"),
        ("cafe", "au cafe\u0301"),
        ("الكتاب", "وهذا كِتَابٌ آخر"),
        ("كِتَاب", "وبالكتاب بدأنا"),
        ("احمد", "اتصل أحمد أمس"),
        ("الإدارة", "قرار اداره الشركة"),
        ("مستشفي", "ذهبت للمستشفى"),
        ("ألمانية", "الشركة الألمانية"),
        ("450", "السعر ٤٥٠"),
        ("שלום", "שָׁלוֹם"),
        ("अनुबंध", "यह अनुबंध नया है"),
        ("after nul", "before\0nul \ud83d"),
        ('NEAR(a b) OR "x" col:value*', "a value"),
    ],
)
def test_a_query_finds_the_text(query, text):
    assert finds(fts_query(query), text)


def test_a_word_with_vowel_signs_is_not_found_by_one_of_its_consonants():
    assert not finds(fts_query("अनुबंध"), "धूप बहुत है")


def test_neighbouring_words_are_a_phrase_and_a_label_is_also_asked_for_as_one():
    assert phrases("Take option 2 of plan A") == ["take option", "option 2", "plan a"]
    assert [part for part in query_parts("Take option 2 of plan A", 8) if " " in part] == ['"option 2"', '"plan a"']
    assert phrases("buy a car, which I like") == []


def test_stems_ignore_endings_case_and_accents():
    assert stems("Deploying the Keys") == stems("key deploys") and stems("Verträge") == stems("vertragen")


def test_a_query_without_terms_is_empty():
    assert fts_query("what is it? ***") == ""


def test_a_long_query_keeps_both_ends():
    query = fts_query("opening " + " ".join(f"w{number}" for number in range(100_000)) + " closing", limit=10)
    assert query.count(" OR ") == 9
    assert query.startswith('"opening"') and query.endswith('"closing"')


@given(ANY_TEXT, ANY_TEXT)
def test_any_text_can_be_indexed_and_asked_for(query, text):
    assert finds(fts_query(f"needle {query}"), f"{text} needle")
    assert finds(" OR ".join(query_parts(f"needle {query}", 32)), f"{text} needle")
