"""The notes of some records as text, for an export."""

from collections.abc import Sequence

from aldus_cli.core.domain.records import Record
from aldus_cli.core.mirror.layout import Layout
from aldus_cli.core.mirror.library import Library
from aldus_cli.core.mirror.survey import Survey
from aldus_cli.core.workspace import Workspace


def notes(ws: Workspace, records: Sequence[Record]) -> dict[str, str]:
    """Relative POSIX paths to the notes and indexes of the memories, decisions and thoughts among the records."""
    library = Library(ws, records)
    layout = Layout(library, Survey())
    return {one.path: one.text or "" for one in (*layout.notes(), *layout.indexes())} if library.records else {}
