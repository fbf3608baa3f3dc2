"""The tables as peewee models. The schema itself, with its constraints, is in migrations/.

Each is declared here once, with the facts that catalog.py explains, and after the tables that it refers to.
No model is bound to a database: `Vault` runs the queries, so one process can hold several vaults.
"""

from typing import Any

from peewee import AutoField, BlobField, BooleanField, Column, IntegerField, Model, TextField

from aldus_cli.model import records as r
from aldus_cli.store.catalog import Catalog, Treatment
from aldus_cli.store.columns import DayField, EnumField, InstantField, JsonField, WhenField, column_for


def rowid(table: type[Model]) -> Column:
    """To order rows as they were written."""
    return Column(table._meta.table, "rowid")


TABLES = Catalog()
shared, union = TABLES.decorator(Treatment.SHARED, logged=True), TABLES.decorator(Treatment.UNION)
local, rebuilt = TABLES.decorator(Treatment.LOCAL), TABLES.decorator(Treatment.REBUILT)


class Table(Model):
    id = TextField(primary_key=True)


class Removable(Table):
    deleted_at = InstantField(null=True)


class Keyless(Model):
    class Meta:
        primary_key = False


@shared(logged=False, exported=True, root=True)
class Input(Table):
    number = IntegerField()
    text = TextField()
    captured_at = InstantField()
    zone = TextField(null=True)
    actor = EnumField(r.Actor)
    stated_type = EnumField(r.RecordType, null=True)
    stated_kind = EnumField(r.CommitmentKind, null=True)
    literal = BooleanField()
    private = BooleanField()
    filed = BooleanField()


@shared(project="id", searched=True, root=True)
class Project(Removable):
    name = TextField()
    brief = TextField(null=True)
    archived = BooleanField()
    twin = IntegerField()
    created_at = InstantField()


@shared(project="project")
class Alias(Removable):
    project = TextField()
    name = TextField()


@shared(project="project")
class Folder(Removable):
    project = TextField()
    device = TextField()
    path = TextField()


@shared(record=("id",), searched=True, words="text", root=True)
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


Commitment: Any = shared(record=("id",), searched=True, words="waiting_on")(_own_table(r.Commitment))
Thought: Any = shared(record=("id",), searched=True)(_own_table(r.Thought))
Decision: Any = shared(record=("id",), searched=True, words="reason")(_own_table(r.Decision))
Memory: Any = shared(record=("id",), searched=True, words="retired")(_own_table(r.Memory))
Question: Any = shared(record=("id",))(_own_table(r.Question))


@shared(root=True)
class Person(Removable):
    name = TextField()
    private = BooleanField()
    added = BooleanField()
    birthday = TextField(null=True)
    anniversary = TextField(null=True)


@shared()
class Nickname(Removable):
    person = TextField()
    name = TextField()


@shared(record=("record",))
class Tie(Removable):
    record = TextField()
    person = TextField()
    role = TextField()


@shared(record=("record",), bookkeeping=True)
class Evidence(Removable):
    record = TextField()
    input = TextField()
    role = TextField()
    quote = TextField()
    position = IntegerField()


@shared(record=("record",), searched=True, words="name")
class Tag(Removable):
    record = TextField()
    name = TextField()


@shared(record=("record",), searched=True, words="text")
class Note(Removable):
    record = TextField()
    text = TextField()
    created_at = InstantField()


@shared(record=("record",))
class Work(Removable):
    record = TextField()
    started_at = InstantField()
    stopped_at = InstantField(null=True)
    number = IntegerField()
    guessed = BooleanField()


@shared(record=("record",))
class Placement(Removable):
    record = TextField()
    start = InstantField()
    stop = InstantField()


@shared(record=("record", "target"))
class Link(Removable):
    record = TextField()
    kind = EnumField(r.LinkKind)
    target = TextField()


@shared(record=("record",), bookkeeping=True)
class Correction(Removable):
    record = TextField()
    text = TextField()
    read_as = EnumField(r.RecordType)
    meant = EnumField(r.RecordType)
    created_at = InstantField()


@local(logged=True, root=True)
class Calendar(Removable):
    name = TextField()
    me = TextField(null=True)
    all_day_busy = BooleanField()
    encoding = TextField(null=True)
    created_at = InstantField()


@local()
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


@local()
class Document(Keyless):
    calendar = TextField()
    name = TextField()
    content = BlobField()


@rebuilt()
class Event(Keyless):
    calendar = TextField()
    title = TextField()
    start = WhenField()
    stop = WhenField()
    busy = BooleanField()
    uid = TextField()
    place = TextField(null=True)
    link = TextField(null=True)
    description = TextField(null=True)
    attendees = JsonField()


@rebuilt(record=("record",))
class Slot(Keyless):
    record = TextField()
    start = InstantField()
    stop = InstantField()
    reason = TextField()


@rebuilt(record=("record",))
class Risk(Keyless):
    record = TextField()


@union(record=("memory", "record"))
class Use(Keyless):
    memory = TextField()
    day = DayField()
    purpose = TextField()
    record = TextField()


# A restore takes all of it but the mark of an unfinished erasure.
@local(spared_by=("restore",))
class State(Keyless):
    name = TextField()
    value = JsonField()


# A purge is an action, and removes the others itself.
@local(exported=True, spared_by=("purge",))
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


# Neither a restore nor a purge may widen a permission.
@local(logged=True, spared_by=("restore", "purge"))
class Permission(Removable):
    value = IntegerField()


@shared(root=True)
class Origin(Removable):
    address = TextField()
    name = TextField()
    kind = TextField()
    project = TextField(null=True)
    private = BooleanField()


@shared()
class Pass(Removable):
    origin = TextField()
    made_at = InstantField()
    digest = TextField()
    sentences = JsonField()
    input = TextField(null=True)


@shared(record=("record",), bookkeeping=True, merged=False)
class Finding(Removable):
    origin = TextField()
    record = TextField()
    input = TextField(null=True)
    quote = TextField()
    sentences = JsonField()
    stamp = TextField(null=True)
    has_left = BooleanField()


@shared(logged=False, exported=True)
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


@shared(logged=False, exported=True)
class Change(Keyless):
    changeset = IntegerField()
    position = IntegerField()
    table_name = TextField()
    row_id = TextField()
    owner = TextField()
    old = JsonField(null=True)
    new = JsonField()


@local()
class RetryKey(Keyless):
    hash = TextField()
    input = TextField()

    class Meta:
        table_name = "retry_key"


# A restore turns no model on, and gives back no allowance.
@local(spared_by=("restore",))
class Policy(Keyless):
    name = TextField()
    value = JsonField()


@local(spared_by=("restore",))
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


@local(exported=True)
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


@local()
class Withheld(Model):
    id = AutoField()
    input = TextField()
    at = InstantField()
    text = TextField()
    quote = TextField()
    why = TextField()


@rebuilt(record=("record",))
class Name(Keyless):
    record = TextField()
    type = TextField()
    value = TextField()


# A restore adds the file's digests to these.
@union(exported=True, spared_by=("restore",))
class Erased(Keyless):
    digest = TextField()


# Without these two, the mirror's notes could not be found and removed.
@local(spared_by=("restore", "purge"))
class Mirror(Keyless):
    device = TextField()
    folder = JsonField()


@local(spared_by=("restore", "purge"))
class Mirrored(Keyless):
    device = TextField()
    record = TextField()
    place = TextField()
    stamp = TextField()
    asked = IntegerField(null=True)


# Counters only ever rise, so that no id is used twice.
@local(exported=True, spared_by=("restore", "purge"))
class Counter(Keyless):
    name = TextField()
    value = IntegerField()


@local(spared_by=("restore",))
class Token(Keyless):
    hash = TextField()
    name = TextField()
    role = TextField()
    created_at = InstantField()


# These are reached by plain SQL alone, and need no model.
TABLES.declare("imported", Treatment.UNION, exported=True)
# Triggers fill it.
TABLES.declare("agenda", Treatment.REBUILT, spared_by=("restore",))
# The search index is made anew after a restore or a purge.
TABLES.declare("entry", Treatment.REBUILT, spared_by=("restore", "purge"))
TABLES.declare("vocabulary", Treatment.REBUILT, spared_by=("restore", "purge"))
TABLES.declare("vector", Treatment.REBUILT, spared_by=("restore",))

# The models of the tables whose every write is in the change log, by name.
LOGGED: dict[str, type[Table]] = {name: TABLES.models[name] for name in TABLES.where(lambda table: table.logged)}
