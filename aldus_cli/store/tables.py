"""The tables as peewee models. The schema itself, with its constraints, is in migrations/.

No model is bound to a database: `Vault` runs the queries, so one process can hold several vaults.
"""

from typing import Any

from peewee import AutoField, BlobField, BooleanField, Column, IntegerField, Model, TextField

from aldus_cli.model import records as r
from aldus_cli.store.columns import DayField, EnumField, InstantField, JsonField, WhenField, column_for


def rowid(table: type[Model]) -> Column:
    """To order rows as they were written."""
    return Column(table._meta.table, "rowid")


class Table(Model):
    id = TextField(primary_key=True)


class Removable(Table):
    deleted_at = InstantField(null=True)


class Keyless(Model):
    class Meta:
        primary_key = False


class Input(Table):
    number = IntegerField()
    text = TextField()
    captured_at = InstantField()
    zone = TextField(null=True)
    actor = EnumField(r.Actor)
    stated_type = EnumField(r.RecordType, null=True)
    literal = BooleanField()
    private = BooleanField()
    filed = BooleanField()


class Project(Removable):
    name = TextField()
    brief = TextField(null=True)
    archived = BooleanField()
    twin = IntegerField()
    created_at = InstantField()


class Alias(Removable):
    project = TextField()
    name = TextField()


class Folder(Removable):
    project = TextField()
    device = TextField()
    path = TextField()


class Record(Removable):
    number = IntegerField()
    type = EnumField(r.RecordType)
    text = TextField()
    input = TextField(null=True)
    project = TextField(null=True)
    private = BooleanField()
    created_at = InstantField()


def _own_table(kind: type[r.Record]) -> type[Table]:
    """A type's table has a column for each of its own declared fields."""
    return type(kind.__name__, (Table,), {field.column: column_for(field) for field in r.own_fields(kind).values()})


Commitment: Any = _own_table(r.Commitment)
Thought: Any = _own_table(r.Thought)
Decision: Any = _own_table(r.Decision)
Memory: Any = _own_table(r.Memory)
Question: Any = _own_table(r.Question)


class Evidence(Removable):
    record = TextField()
    input = TextField()
    role = TextField()
    quote = TextField()
    position = IntegerField()


class Tag(Removable):
    record = TextField()
    name = TextField()


class Note(Removable):
    record = TextField()
    text = TextField()
    created_at = InstantField()


class Work(Removable):
    record = TextField()
    started_at = InstantField()
    stopped_at = InstantField(null=True)


class Link(Removable):
    record = TextField()
    kind = EnumField(r.LinkKind)
    target = TextField()


class Correction(Removable):
    record = TextField()
    text = TextField()
    read_as = EnumField(r.RecordType)
    meant = EnumField(r.RecordType)
    created_at = InstantField()


class Calendar(Removable):
    name = TextField()
    me = TextField(null=True)
    all_day_busy = BooleanField()
    encoding = TextField(null=True)
    created_at = InstantField()


class Source(Table):
    address = TextField()
    is_feed = BooleanField()
    shown = TextField()
    signature = TextField(null=True)
    tried_at = InstantField()
    refreshed_at = InstantField()
    error = TextField(null=True)
    skipped = JsonField()
    read_as = TextField(null=True)
    first = DayField()
    last = DayField()
    zone = TextField()


class Document(Keyless):
    calendar = TextField()
    name = TextField()
    content = BlobField()


class Event(Keyless):
    calendar = TextField()
    title = TextField()
    start = WhenField()
    stop = WhenField()
    busy = BooleanField()
    uid = TextField()


class Slot(Keyless):
    record = TextField()
    start = InstantField()
    stop = InstantField()
    reason = TextField()


class Risk(Keyless):
    record = TextField()


class Use(Keyless):
    memory = TextField()
    day = DayField()
    purpose = TextField()
    record = TextField()


class State(Keyless):
    name = TextField()
    value = JsonField()


class Action(Table):
    serial = IntegerField()
    number = IntegerField(null=True)
    type = TextField()
    risk = TextField()
    status = TextField()
    actor = EnumField(r.Actor)
    client = TextField(null=True)
    reason = TextField(null=True)
    targets = JsonField()
    details = JsonField()
    seen = IntegerField()
    key = TextField(null=True)
    approvals = IntegerField()
    created_at = InstantField()
    decision = TextField(null=True)
    decided_at = InstantField(null=True)
    lease = TextField(null=True)
    changeset = IntegerField(null=True)
    error = TextField(null=True)
    untold = BooleanField()


class Permission(Removable):
    value = IntegerField()


class Origin(Removable):
    address = TextField()
    name = TextField()
    kind = TextField()
    project = TextField(null=True)
    private = BooleanField()


class Pass(Removable):
    origin = TextField()
    made_at = InstantField()
    digest = TextField()
    sentences = JsonField()
    input = TextField(null=True)


class Finding(Removable):
    origin = TextField()
    record = TextField()
    input = TextField(null=True)
    quote = TextField()
    sentences = JsonField()
    stamp = TextField(null=True)
    has_left = BooleanField()


class Changeset(Table):
    number = IntegerField()
    kind = TextField()
    actor = EnumField(r.Actor)
    device = TextField()
    made_at = InstantField()
    verb = TextField()
    reason = TextField(null=True)
    subjects = JsonField()
    target = TextField(null=True)
    undone = BooleanField()
    client = TextField(null=True)


class Change(Keyless):
    changeset = IntegerField()
    position = IntegerField()
    table_name = TextField()
    row_id = TextField()
    owner = TextField()
    old = JsonField(null=True)
    new = JsonField()


class RetryKey(Keyless):
    hash = TextField()
    input = TextField()

    class Meta:
        table_name = "retry_key"


class Policy(Keyless):
    name = TextField()
    value = JsonField()


class Call(Model):
    id = AutoField()
    at = InstantField()
    day = DayField()
    purpose = TextField()
    provider = TextField()
    model = TextField()
    level = IntegerField()
    outcome = TextField()
    charged = IntegerField()
    input_tokens = IntegerField(null=True)
    output_tokens = IntegerField(null=True)


class Enrichment(Keyless):
    input = TextField()
    status = TextField()
    generation = TextField(null=True)
    not_before = InstantField()
    attempts = IntegerField()
    outcome = TextField(null=True)
    provider = TextField(null=True)
    model = TextField(null=True)
    changeset = IntegerField(null=True)
    follows = IntegerField(null=True)


class Withheld(Model):
    id = AutoField()
    input = TextField()
    at = InstantField()
    text = TextField()
    quote = TextField()
    why = TextField()


class Name(Keyless):
    record = TextField()
    type = TextField()
    value = TextField()


class Erased(Keyless):
    digest = TextField()


class Mirror(Keyless):
    device = TextField()
    folder = JsonField()


class Mirrored(Keyless):
    device = TextField()
    record = TextField()
    place = TextField()
    stamp = TextField()
    asked = IntegerField(null=True)


class Counter(Keyless):
    name = TextField()
    value = IntegerField()


# The tables whose every write is in the change log, by name.
LOGGED: dict[str, type[Table]] = {
    model.__name__.lower(): model
    for model in (
        *(Project, Alias, Record, Commitment, Thought, Decision, Memory, Question),
        *(Evidence, Tag, Note, Work, Link, Correction, Calendar, Folder, Permission),
        *(Origin, Pass, Finding),
    )
}
