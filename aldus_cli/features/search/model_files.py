"""A model's two files: finding them in a folder, and downloading them. Nothing else in search uses the network."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from aldus_cli.features.search import extra
from aldus_cli.features.search.extra import ModelUnusable
from aldus_cli.model.errors import InvalidInput
from aldus_cli.model.text import excerpt

# What is being done, how much of it is, and out of how much.
Progress = Callable[[str, int, int], None]

_TOKENIZER = "tokenizer.json"
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # smallest first
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,95}/[A-Za-z0-9][\w.-]{0,95}", re.ASCII)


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
    hub, failures = extra.library("huggingface_hub"), (OSError, ValueError, RuntimeError)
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

    class Bar(extra.library("tqdm").tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def update(self, amount: float = 1) -> None:
            super().update(amount)
            progress(f"Downloading {Path(file).name}", int(self.n), int(self.total or 0))

    return Bar
