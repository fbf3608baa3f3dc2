"""The notes of some records as text, for an export."""

from collections.abc import Iterator, Sequence
from itertools import chain

from aldus_cli.features.notes.layout import Layout
from aldus_cli.features.notes.library import Library
from aldus_cli.features.notes.survey import Survey
from aldus_cli.model.records import Record
from aldus_cli.store.workspace import Workspace


def notes(ws: Workspace, records: Sequence[Record]) -> Iterator[tuple[str, str]]:
    """The relative POSIX path and the text of each note and index, for the memories, decisions and thoughts."""
    library = Library(ws, records)
    layout = Layout(library, Survey())
    wanted = chain(layout.notes(), layout.indexes()) if library.records else ()
    return ((one.path, one.text or "") for one in wanted)
