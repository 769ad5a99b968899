"""Similarity of meaning, from a small ONNX sentence model. Loading and indexing happen off the request path."""

from __future__ import annotations

import atexit
import hashlib
import itertools
import logging
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ..errors import LeanError

log = logging.getLogger(__name__)

Vector = Any  # a numpy array; numpy comes with the `semantic` extra only

# Where a model's folder may keep its weights, the fastest first.
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 128  # of a text: the start says what it is about, and time grows with length
_MAX_TEXT_CHARACTERS = 2_000  # more than those tokens cover, so that a huge text is not tokenized whole
_MAX_VECTORS = 20_000  # in memory: 30 MB
_BATCH_PASSAGES = 32  # indexed and stored together
_STOP_SECONDS = 2  # that an exit waits for the text being encoded


class Encoder:
    """Turns a text into a vector. `model` is a folder or a Hugging Face repository with tokenizer.json and weights."""

    def __init__(self, model: str) -> None:
        try:
            import onnxruntime
            from tokenizers import Tokenizer

            weights, vocabulary = _model_files(model)
        except ImportError as error:
            raise LeanError(
                f"search by meaning needs {error.name} (the extra `semantic`): "
                "pip install onnxruntime tokenizers huggingface_hub"
            ) from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a local language model needs the other cores
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        tokenizer: Any = Tokenizer.from_file(str(vocabulary))
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer  # since tokenizers 1.0
        with weights.open("rb") as file:
            self.identity = hashlib.file_digest(file, "sha256").digest()

    def encode(self, text: str) -> Vector:
        """The unit vector of one text. In a batch, quantisation would make each depend on its neighbours."""
        import numpy

        encoding = self._tokenizer.encode(_utf8(text).decode())
        *start, closing_id = itertools.compress(encoding.ids, encoding.attention_mask)  # without any padding
        ids = numpy.array([[*start[: _MAX_TOKENS - 1], closing_id]], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        wanted = {given.name: inputs[given.name] for given in self._session.get_inputs()}
        mean = self._session.run(None, wanted)[0][0].mean(axis=0)
        return (mean / numpy.linalg.norm(mean)).astype(numpy.float32)


class Embeddings:
    """The core's `Embedder`: it indexes passages in a background thread, and scores those that are ready.

    Vectors are kept in the SQLite file `store`, or with None in memory only.
    """

    def __init__(self, model: str, store: Path | None = None) -> None:
        self.problem = ""  # why it will never be ready, for status
        self._model = model
        self._store = store
        self._encoder: Encoder | None = None
        self._vectors: OrderedDict[int, Vector] = OrderedDict()  # by the hash of the passage
        self._waiting: dict[str, None] = {}
        self._worker: threading.Thread | None = None
        self._lock = threading.Lock()
        self._stopped = False

    def prepare(self, passages: Sequence[str]) -> None:
        """Start to index the passages that are new, without waiting for them."""
        with self._lock:
            if self.problem or self._stopped:
                return
            self._waiting.update((passage, None) for passage in passages if hash(passage) not in self._vectors)
            if self._waiting and not self._worker:
                self._worker = threading.Thread(target=self._work, name="lean-embeddings", daemon=True)
                atexit.register(self._stop)
                self._worker.start()

    def similarities(self, query: str, passages: Sequence[str]) -> list[float | None]:
        """The cosine between the query and each passage; None for one that is not indexed yet."""
        self.prepare(passages)
        with self._lock:
            known = {row: self._recalled(key) for row, key in enumerate(map(hash, passages)) if key in self._vectors}
        if not (known and self._encoder):
            return [None] * len(passages)
        import numpy

        cosines = numpy.stack(list(known.values())) @ _query_vector(self._encoder, query)
        scores = dict(zip(known, cosines.tolist(), strict=True))
        return [scores.get(row) for row in range(len(passages))]

    def wait(self) -> None:
        """Block until all that was prepared is indexed. For commands; a request never waits."""
        if worker := self._worker:
            worker.join()
        if self.problem:
            raise LeanError(self.problem)

    def _recalled(self, key: int) -> Vector:
        self._vectors.move_to_end(key)
        return self._vectors[key]

    def _work(self) -> None:
        try:
            with _loading:
                encoder = _shared_encoder(self._model)
                self._encoder = encoder
            while batch := self._next_batch():
                vectors = self._index(encoder, batch)
                with self._lock:
                    for passage, vector in vectors.items():
                        self._vectors[hash(passage)] = vector
                        del self._waiting[passage]
                    while len(self._vectors) > _MAX_VECTORS:
                        self._vectors.popitem(last=False)
        except Exception as error:  # noqa: BLE001 - ONNX Runtime and tokenizers raise bare exceptions
            self.problem = str(error) if isinstance(error, LeanError) else f"cannot use {self._model}: {error}"
            log.warning("hermes-lean: %s; searching by words alone", self.problem)

    def _next_batch(self) -> list[str]:
        """The passages to index next. With none left, the worker signs off under the same lock."""
        with self._lock:
            batch = [] if self._stopped else list(self._waiting)[:_BATCH_PASSAGES]
            if not batch:
                self._worker = None
                atexit.unregister(self._stop)
            return batch

    def _index(self, encoder: Encoder, passages: list[str]) -> dict[str, Vector]:
        """The vectors of these passages, from the file where it has them."""
        import numpy

        keys = {passage: hashlib.sha256(encoder.identity + _utf8(passage)).digest() for passage in passages}
        marks = ", ".join("?" * len(keys))
        stored = dict(self._execute(f"SELECT key, vector FROM vectors WHERE key IN ({marks})", list(keys.values())))
        new = {}
        for text, key in keys.items():
            if key not in stored and not self._stopped:
                new[key] = encoder.encode(text).tobytes()
        if new:
            rows = ", ".join(["(?, ?)"] * len(new))
            cells = list(itertools.chain.from_iterable(new.items()))
            self._execute(f"INSERT OR REPLACE INTO vectors VALUES {rows}", cells)
        stored |= new
        return {text: numpy.frombuffer(stored[key], numpy.float32) for text, key in keys.items() if key in stored}

    def _execute(self, statement: str, values: list[bytes]) -> list[Any]:
        """Run a statement on the file. It only saves time, so indexing goes on without it when it fails."""
        if not self._store:
            return []
        try:
            self._store.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._store)) as db, db:
                db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
                return db.execute(statement, values).fetchall()
        except (OSError, sqlite3.Error) as error:
            log.warning("hermes-lean: vectors are not cached, since %s cannot be used: %s", self._store, error)
            self._store = None
            return []

    def _stop(self) -> None:
        """End the worker, since a thread that is inside ONNX Runtime when Python exits aborts the process."""
        self._stopped = True
        if worker := self._worker:
            worker.join(_STOP_SECONDS)


_loading = threading.Lock()
_shared_encoder = cache(Encoder)


@lru_cache(maxsize=16)
def _query_vector(encoder: Encoder, query: str) -> Vector:
    return encoder.encode(query)


def _utf8(text: str) -> bytes:
    return text[:_MAX_TEXT_CHARACTERS].encode("utf-8", "replace")


def _model_files(model: str) -> tuple[Path, Path]:
    """The weights and the tokenizer, downloaded first where `model` names a repository."""
    folder = Path(model).expanduser()
    if not (folder.is_dir() or folder.is_absolute() or model.startswith(".")):
        return _download(model, _WEIGHTS[0]), _download(model, "tokenizer.json")
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    if not (weights and (folder / "tokenizer.json").is_file()):
        raise LeanError(f"{folder} must hold tokenizer.json and one of {', '.join(_WEIGHTS)}")
    return weights, folder / "tokenizer.json"


def _download(repository: str, name: str) -> Path:
    """A repository's file. One that is already here is used without asking the hub."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(repository, name))
