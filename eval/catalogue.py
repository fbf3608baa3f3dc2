"""The Chinese gettext catalogue: the .po file brought into step with the source, and compiled."""

import ast
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from aldus_cli.model import records
from aldus_cli.text import voice

ROOT = Path(__file__).parent.parent
SOURCE = voice.CATALOGUES / "zh/LC_MESSAGES/aldus.po"
# These are said by name, as in say(record.state.value).
_NAMED = (records.RecordType, records.ThoughtKind, records.MemoryState)
_STATES = (records.Status, records.ThoughtState)

Phrase = str | tuple[str, str]  # a pair is a singular and its plural


def files() -> dict[Path, bytes]:
    catalogue, source, compiled = updated(), BytesIO(), BytesIO()
    write_po(source, catalogue, width=120, no_location=True, sort_output=True, ignore_obsolete=True)
    write_mo(compiled, catalogue)
    return {SOURCE: source.getvalue(), SOURCE.with_suffix(".mo"): compiled.getvalue()}


def updated() -> Catalog:
    """A new phrase is added without a translation, a reworded one is marked fuzzy, and an unused one is dropped."""
    with SOURCE.open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    said, strings = _read_source()
    template = Catalog(creation_date=catalogue.creation_date)
    # A phrase that reaches `say` through a variable is added by hand, and stays while the source has its text.
    by_hand = [one.id for one in catalogue if one.id and {*(one.id if one.pluralizable else [one.id])} <= strings]
    for phrase in (*sorted(said, key=str), *by_hand):
        template.add(phrase)
    catalogue.update(template)
    return catalogue


@cache
def _read_source() -> tuple[set[Phrase], set[str]]:
    """The phrases that are plainly said, and every string that could be."""
    said: set[Phrase] = {name.replace("_", " ") for kind in _NAMED for name in kind}
    strings = {name.value for kind in _STATES for name in kind}
    for path in (*ROOT.glob("aldus_cli/**/*.py"), *ROOT.glob("tui/**/*.py")):
        speaker = "self" if path.samefile(voice.__file__) else "say"
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                strings.add(node.value)
            elif isinstance(node, ast.Call):
                said.update(_phrases(node, speaker))
    return said, strings


def _phrases(call: ast.Call, speaker: str) -> Iterator[Phrase]:
    match call:
        case ast.Call(ast.Name(name), [text, *_]) if name == speaker:
            yield from _literals(text)
        case ast.Call(ast.Attribute(_, "_say"), [text, *_]):
            yield from _literals(text)
        case ast.Call(ast.Attribute(ast.Name(name), "count"), [_, ast.Constant(one), ast.Constant(many)]):
            yield from [(str(one), str(many))] if name == speaker else []


def _literals(node: ast.expr) -> list[str]:
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    return [str(node.value)] if isinstance(node, ast.Constant) else []
