"""Having a model answer a question from the records that were found for it."""

import re

from aldus_cli.features.answers import evidence as bearing
from aldus_cli.features.llm.calls import NoAnswer, Outcome
from aldus_cli.features.llm.gateway import Gateway
from aldus_cli.features.llm.request import DATA_NOT_ORDERS, Form, Piece, Request
from aldus_cli.features.search.reply import Reply
from aldus_cli.model import records as r
from aldus_cli.model.text import is_blank
from aldus_cli.store import evidence, records
from aldus_cli.store.workspace import Workspace

_INSTRUCTIONS = f"""You answer a person's question from their own records, and from nothing else.
known: false unless "records" settle the question. Do not guess.
answer: a few sentences, in the question's language. Prefer active records to superseded, archived or cancelled ones.
ids: the ids of the records that the answer rests on.{DATA_NOT_ORDERS}"""
_FIELDS = (
    "status",
    "state",
    "deadline",
    "window_start",
    "window_end",
    "repeat",
    "closed_at",
    "waiting_on",
    "reason",
    "project",
)


class Response(Form):
    known: bool
    answer: str
    ids: list[int]


def ask_model(ws: Workspace, question: str, *, private: bool) -> Reply:
    """An answer that cites nothing, or something that the model was not shown, counts as not knowing."""
    found = bearing.evidence(ws, question)
    if not found:
        return bearing.unanswered(ws, question)
    needed = {"question": [Piece({"text": question, "asked": f"{ws.now():%A %Y-%m-%d %H:%M}"}, private)]}
    pieces = {"records": [_piece(ws, record) for record in found]}
    answer = Gateway(ws).ask(Request("ask", "strong", _INSTRUCTIONS, Response, needed, pieces))
    said, sent = answer.value, answer.ids_sent("records")
    if not all(records.by_uuid(ws, record.uuid) for record in found if record.id in sent):
        raise NoAnswer(Outcome.DISCARDED)
    cited = tuple(dict.fromkeys(said.ids))
    is_known = said.known and bool(cited) and sent.issuperset(cited) and not is_blank(said.answer)
    return Reply(
        question,
        re.sub(r"[^\S\n]+", " ", answer.masker.restore(said.answer)).strip() if is_known else None,
        cited if is_known else (),
        tuple(record for record in found if record.id in cited) if is_known else tuple(found[: bearing.MOST_SHOWN]),
        answer.provider,
        answer.model,
        len(found) - len(sent),
    )


def _piece(ws: Workspace, record: r.Record) -> Piece:
    fields = record.to_dict()
    notes = evidence.notes(ws, record)
    known = {name: fields[name] for name in _FIELDS if fields.get(name)}
    known |= {"notes": "\n".join(note.text for note in notes)} if notes else {}
    return Piece.of(record, type=record.type.value, written=fields["created_at"][:10], **known)
