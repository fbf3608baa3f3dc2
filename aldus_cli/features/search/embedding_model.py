"""An ONNX sentence model: finding or downloading its two files, and running it.

Nothing else in search uses the network. The libraries of the `semantic` extra load with their telemetry off.
"""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from aldus_cli.model.errors import InvalidInput, Refused
from aldus_cli.model.text import excerpt

HOW_TO_INSTALL = "Search by meaning needs the `semantic` extra. In Aldus's source folder: pip install '.[semantic]'"
_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub", "numpy")
# onnxruntime reports to its maker as it loads, before any call could stop it. Only this variable does.
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

# What is being done, how much of it is, and out of how much.
Progress = Callable[[str, int, int], None]

_TOKENIZER = "tokenizer.json"
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # smallest first
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,95}/[A-Za-z0-9][\w.-]{0,95}", re.ASCII)

_MOST_TOKENS = 256
_MOST_CHARACTERS = 4000
_UNKNOWN = ("[UNK]", "<unk>")
_MOST_UNKNOWN = 0.25
_UNRELATED = ("Buy milk and eggs", "The server crashed again", "She plays the violin", "Taxes are due in April")
_FATAL_ONLY = 4


class ModelUnusable(Refused):
    pass


def is_installed() -> bool:
    return all(find_spec(name) for name in _LIBRARIES)


def require() -> None:
    if not is_installed():
        raise ModelUnusable(HOW_TO_INSTALL)


def library(name: str) -> Any:
    require()
    os.environ.update(_NO_TELEMETRY)
    try:
        return import_module(name)
    except ImportError as error:
        raise ModelUnusable(f"Cannot load {name} ({error}). Install the `semantic` extra again.") from None


class Files(NamedTuple):
    tokenizer: Path
    graph: Path

    @property
    def stamp(self) -> list[int]:
        """Changes when either file is replaced."""
        return [number for path in self for number in (path.stat().st_size, path.stat().st_mtime_ns)]


def unreported(what: str, done: int, total: int) -> None:
    return None


def find(folder: Path) -> Files | None:
    try:
        graph = next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)
        return Files(folder / _TOKENIZER, graph) if graph and (folder / _TOKENIZER).is_file() else None
    except OSError:
        return None


def folder_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InvalidInput(f"“{excerpt(name)}” is not a model's name, which is OWNER/NAME. For a folder, use --from.")
    return name.replace("/", "--")


def download(name: str, folder: Path, progress: Progress) -> None:
    hub, failures = library("huggingface_hub"), (OSError, ValueError, RuntimeError)
    try:
        listed = {file.rfilename for file in hub.model_info(name, token=False, timeout=30).siblings or ()}
        graph = next((graph for graph in _GRAPHS if graph in listed), None)
        if graph is None or _TOKENIZER not in listed:
            raise ModelUnusable(f"{name} has no ONNX model with a {_TOKENIZER}. Choose another with --model.")
        for file in (_TOKENIZER, graph):
            hub.hf_hub_download(name, file, local_dir=folder, token=False, tqdm_class=_bar(file, progress))
    except (*failures, hub.errors.HTTPError, hub.errors.EntryNotFoundError) as error:
        cause = excerpt(str(error).strip().partition("\n")[0], 100).rstrip(".")
        raise ModelUnusable(
            f"Cannot download {name} ({cause}). Check the name and the network, or use --from."
        ) from None


def _bar(file: str, progress: Progress) -> type:
    """The hub's client takes progress only as a tqdm class. This one draws nothing and passes it on."""

    class Bar(library("tqdm").tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def update(self, amount: float = 1) -> None:
            super().update(amount)
            progress(f"Downloading {Path(file).name}", int(self.n), int(self.total or 0))

    return Bar


class Embedder:
    def __init__(self, files: Files, name: str) -> None:
        runtime, tokenizers = library("onnxruntime"), library("tokenizers")
        self._np = library("numpy")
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
