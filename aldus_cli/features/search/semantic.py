"""Search by meaning: turning it on and off, and keeping a vector for each record."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aldus_cli.features.search import embedding_model
from aldus_cli.features.search.embedding_model import Embedder, ModelUnusable, Progress, unreported
from aldus_cli.model.errors import InvalidInput, StorageError
from aldus_cli.model.results import Result
from aldus_cli.store import state
from aldus_cli.store.files import storage_errors
from aldus_cli.store.index import upkeep, vectors
from aldus_cli.store.index.lookup import Scope
from aldus_cli.store.workspace import Feature, Workspace

_DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# The most vectors that one search or one tick makes: some seconds of work.
_AT_ONCE = 1000
_BATCH = 100
_STATE = "semantic"

Choice = dict[str, Any]  # `name`, `folder` for one of the user's own, and the `stamp` of its files


@dataclass(frozen=True)
class SemanticStatus(Result):
    on: bool
    installed: bool  # the extra
    model: str | None = None
    folder: str | None = None
    vectors: int = 0
    missing: int = 0
    problem: str | None = None


class Semantic(Feature):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._loaded: tuple[Choice, Embedder] | None = None

    def status(self) -> SemanticStatus:
        vault, choice = self._ws.vault, self._choice()
        if choice is None:
            return SemanticStatus(False, embedding_model.is_installed())
        counts = vectors.count(vault), len(vectors.missing(vault))
        folder = str(self._folder(choice))
        return SemanticStatus(
            True, embedding_model.is_installed(), choice["name"], folder, *counts, self._problem(choice)
        )

    def turn_on(
        self, model: str | None = None, *, folder: Path | str | None = None, progress: Progress = unreported
    ) -> SemanticStatus:
        """Download `model` unless it is here, or read one from `folder`. With neither, keep the one in use."""
        if model and folder:
            raise InvalidInput("Give --model or --from, not both.")
        embedding_model.require()
        choice = self._chosen(model, folder)
        if not choice["folder"] and self._problem(choice):
            self._download(choice, progress)
        self._choose(self._opened(choice)[0])
        self.catch_up(None, progress)
        return self.status()

    def turn_off(self) -> SemanticStatus:
        """Remove the vectors and whatever was downloaded. A folder of the user's own is left alone."""
        self._choose(None)
        with storage_errors(self._downloads):
            for folder in self._downloads.glob("*--*"):
                shutil.rmtree(folder)
        return self.status()

    def catch_up(self, most: int | None = _AT_ONCE, progress: Progress = unreported) -> int:
        """Make missing vectors, and say how many still are. While it is off, nothing is loaded or done."""
        if (choice := self._choice()) is None:
            return 0
        upkeep.ensure(self._ws.vault, self._ws.zone)
        stamped, embedder = self._opened(choice)
        if stamped != choice:
            self._choose(stamped)
        missing = vectors.missing(self._ws.vault)
        due = missing[:most]
        for start in range(0, len(due), _BATCH):
            self._embed(due[start : start + _BATCH], embedder, stamped)
            progress("Reading records", min(start + _BATCH, len(due)), len(due))
        return len(missing) - len(due)

    def ready_for(self, query: str) -> Embedder | None:
        """The model, with the vectors up to date. Where it is on and cannot help, the user is told."""
        try:
            left = self.catch_up()
            embedder = self._loaded[1] if self._loaded and self._choice() else None
            if embedder and not embedder.can_read(query):
                raise ModelUnusable("The model cannot read this query; a multilingual one may.")
        except (ModelUnusable, StorageError) as error:
            self._ws.prompts.notice(f"Searched by words alone. {error}")
            return None
        if left:
            self._ws.prompts.notice(f"Records searched by words alone: {left}. `aldus semantic on` reads them.")
        return embedder

    def closeness(self, embedder: Embedder, query: str, scope: Scope) -> dict[int, float]:
        found: dict[int, float] = {}
        for rows in vectors.batches(self._ws.vault, scope.members(self._ws.vault)):
            scores = embedder.closeness(query, [row["embedding"] for row in rows])
            found.update(zip((row["number"] for row in rows), scores, strict=True))
        return found

    @property
    def _downloads(self) -> Path:
        return self._ws.settings.data_dir / "models"

    def _choice(self) -> Choice | None:
        return state.get(self._ws.vault, _STATE) or None

    def _chosen(self, model: str | None, folder: Path | str | None) -> Choice:
        if folder:
            return {"name": Path(folder).resolve().name, "folder": str(Path(folder).resolve())}
        return (None if model else self._choice()) or {"name": model or _DEFAULT_MODEL, "folder": None}

    def _choose(self, choice: Choice | None) -> None:
        """One model's vectors mean nothing to another."""
        with self._ws.vault.transaction():
            if choice != self._choice():
                vectors.clear(self._ws.vault)
                state.put(self._ws.vault, _STATE, choice)

    def _folder(self, choice: Choice) -> Path:
        return (
            Path(choice["folder"])
            if choice["folder"]
            else self._downloads / embedding_model.folder_name(choice["name"])
        )

    def _download(self, choice: Choice, progress: Progress) -> None:
        shutil.rmtree(self._folder(choice), ignore_errors=True)
        embedding_model.download(choice["name"], self._folder(choice), progress)

    def _problem(self, choice: Choice) -> str | None:
        try:
            self._opened(choice)
        except ModelUnusable as error:
            return str(error)
        return None

    def _opened(self, choice: Choice) -> tuple[Choice, Embedder]:
        """The model, once it has shown that it runs, and the choice stamped with its files as they now are."""
        embedding_model.require()
        if (files := embedding_model.find(self._folder(choice))) is None:
            fix = (
                "Name another with `aldus semantic on --from`." if choice["folder"] else "`aldus semantic on` gets it."
            )
            raise ModelUnusable(f"{self._folder(choice)} lacks tokenizer.json or model.onnx. {fix}")
        stamped = choice | {"stamp": files.stamp}
        if self._loaded is None or self._loaded[0] != stamped:
            self._loaded = stamped, Embedder(files, choice["name"])
        return self._loaded

    def _embed(self, numbers: list[int], embedder: Embedder, choice: Choice) -> None:
        """The model runs outside the transaction, so no capture waits. What changed meanwhile is left for later."""
        vault = self._ws.vault
        texts = vectors.texts(vault, numbers)
        made = {number: embedder.embed(text) for number, text in texts.items()}
        with vault.transaction():
            for number, text in vectors.texts(vault, numbers).items() if self._choice() == choice else ():
                if text == texts.get(number):
                    vectors.put(vault, number, made[number])
