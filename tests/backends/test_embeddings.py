"""With the real model, which is downloaded once."""

import os
import shutil
import subprocess
import sys

import pytest

from hermes_lean.backends.embeddings import Embeddings, Encoder
from hermes_lean.core.prompt.skills import Skill, SkillIndex
from hermes_lean.core.settings import Semantic
from hermes_lean.core.tools.catalog import Catalog
from hermes_lean.core.tools.routing import route
from hermes_lean.errors import LeanError
from hermes_lean.wire.view import Tool

PASSAGES = ["The physician prescribed antibiotics.", "Freight trains run at night. \ud83d"]
TOOLS = [
    Tool("mcp__a__lodging", "Reserve accommodation for a trip.", {}),
    Tool("mcp__a__chords", "Guitar fingerings.", {}),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    hub = pytest.importorskip("huggingface_hub")
    folder = tmp_path_factory.mktemp("model")
    try:
        for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
            shutil.copy(hub.hf_hub_download(Semantic().model, name), folder)
    except OSError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"the model cannot be downloaded: {error}")
    return str(folder)


def indexed(model, store=None):
    embedder = Embeddings(model, store)
    assert embedder.similarities("doctor", PASSAGES) == [None, None]
    embedder.wait()
    return embedder


def test_passages_are_scored_once_indexed_and_new_ones_are_not_waited_for(folder, monkeypatch):
    embedder = indexed(folder)
    monkeypatch.setattr(embedder, "prepare", lambda passages: None)
    medical, trains, new = embedder.similarities("doctor", [*PASSAGES, "Not seen before."])
    assert medical > trains + 0.2 and new is None


def test_vectors_come_from_the_disk_after_a_restart(folder, tmp_path, monkeypatch):
    before = indexed(folder, tmp_path / "vectors.db").similarities("doctor", PASSAGES)
    with monkeypatch.context() as patch:
        patch.delattr(Encoder, "encode")
        restarted = indexed(folder, tmp_path / "vectors.db")
    assert restarted.similarities("doctor", PASSAGES) == before


def test_a_corrupt_cache_is_done_without(folder, tmp_path):
    (tmp_path / "vectors.db").write_text("not a database" * 100)
    assert None not in indexed(folder, tmp_path / "vectors.db").similarities("doctor", PASSAGES)


def test_tools_and_skills_are_found_with_no_word_in_common(folder):
    embedder = Embeddings(folder)
    catalog, skills = Catalog(TOOLS, embedder=embedder), SkillIndex([Skill("lodging", TOOLS[0].description)], embedder)
    skills.match("start indexing")
    embedder.wait()
    query = "book a hotel room"
    assert Catalog(TOOLS).search(query) == []
    assert catalog.find([], "", query).tools == route(query, catalog).tools == ("mcp__a__lodging",)
    assert [skill.name for skill in skills.match(query)] == ["lodging"]


def test_a_missing_model_is_named_and_words_go_on_serving(tmp_path):
    embedder = Embeddings(str(tmp_path))
    catalog = Catalog(TOOLS, embedder=embedder)
    with pytest.raises(LeanError, match=r"must hold tokenizer\.json"):
        embedder.wait()
    assert [hit.name for hit in catalog.search("guitar")] == ["mcp__a__chords"]


@pytest.mark.parametrize("seconds", [0.1, 1.5])
def test_a_process_exits_cleanly_in_the_middle_of_indexing(folder, seconds):
    code = f"""
import time
from hermes_lean.backends.embeddings import Embeddings
Embeddings({folder!r}).prepare([f"passage {{number}} " * 50 for number in range(5000)])
time.sleep({seconds})
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
