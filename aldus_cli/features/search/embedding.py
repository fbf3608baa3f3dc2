"""Running an ONNX sentence model: a text in, a vector out."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations
from typing import Any

from aldus_cli.features.search import extra
from aldus_cli.features.search.extra import ModelUnusable
from aldus_cli.features.search.model_files import Files
from aldus_cli.model.text import excerpt

_MOST_TOKENS = 256
_MOST_CHARACTERS = 4000
_UNKNOWN = ("[UNK]", "<unk>")
_MOST_UNKNOWN = 0.25
_UNRELATED = ("Buy milk and eggs", "The server crashed again", "She plays the violin", "Taxes are due in April")
_FATAL_ONLY = 4


class Embedder:
    def __init__(self, files: Files, name: str) -> None:
        runtime, tokenizers = extra.library("onnxruntime"), extra.library("tokenizers")
        self._np = extra.library("numpy")
        # The E5 family was trained with these marks, and ranks poorly without them.
        self._asking, self._telling = ("query: ", "passage: ") if re.search(r"\be5\b", name) else ("", "")
        runtime.disable_telemetry_events()
        runtime.set_default_logger_severity(_FATAL_ONLY)
        with _explained():
            tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer))
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(_MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = runtime.InferenceSession(str(files.graph), _options(runtime), ["CPUExecutionProvider"])
        self._unrelated = self._usual_cosine()

    def embed(self, text: str) -> bytes:
        """A byte for each dimension, which ranks as well as four."""
        vector = self._vector(self._telling + text)
        return bytes(self._np.rint(vector * 127 / (abs(vector).max() or 1)).astype("int8").tobytes())

    def closeness(self, query: str, embeddings: Sequence[bytes]) -> list[float]:
        """Each one's: 0 is as near as unrelated texts are by this model, and 1 is the same meaning."""
        asked = self._vector(self._asking + query)
        matrix = self._np.frombuffer(b"".join(embeddings), "int8").reshape(-1, len(asked)).astype("float32")
        cosines = matrix @ asked / self._np.maximum(self._np.linalg.norm(matrix, axis=1), 1)
        return list(((cosines - self._unrelated) / (1 - self._unrelated)).clip(0, 1).tolist())

    def can_read(self, text: str) -> bool:
        """An English model takes all Chinese for much the same thing."""
        with _explained():
            ids = self._tokenizer.encode(_encodable(text), add_special_tokens=False).ids
        unknown = {self._tokenizer.token_to_id(token) for token in _UNKNOWN}
        return sum(token in unknown for token in ids) < _MOST_UNKNOWN * len(ids)

    def _usual_cosine(self) -> float:
        cosines = [float(one @ other) for one, other in combinations(map(self._vector, _UNRELATED), 2)]
        return min(sum(cosines) / len(cosines), 0.9)

    def _vector(self, text: str) -> Any:
        # One text at a time: a quantised model gives another vector for the same text in another batch.
        with _explained():
            ids = self._np.array([self._tokenizer.encode(_encodable(text)).ids or [0]], "int64")
            given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            output = self._session.run(None, {wanted.name: given[wanted.name] for wanted in self._session.get_inputs()})
            vector = self._np.nan_to_num(output[0].reshape(-1, output[0].shape[-1]).astype("float32").mean(axis=0))
        return vector / (self._np.linalg.norm(vector) or 1)


def _options(runtime: Any) -> Any:
    options = runtime.SessionOptions()
    # On one short text, more threads spend longer waiting for each other than they save.
    options.intra_op_num_threads = 1
    return options


def _encodable(text: str) -> str:
    return text[:_MOST_CHARACTERS].encode(errors="replace").decode()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001 (onnxruntime's errors share no other base)
        raise ModelUnusable(f"The model cannot be run ({excerpt(str(error), 100)}).") from None
