"""The tables as peewee models, for building queries. The schema itself, with its constraints, is in migrations/.

No model is bound to a database: `Vault` runs the queries, so one process can hold several vaults.
"""

from peewee import BlobField, FloatField, IntegerField, Model, TextField


class Table(Model):
    id = TextField(primary_key=True)


class Removable(Table):
    deleted_at = TextField(null=True)


class Keyless(Model):
    class Meta:
        primary_key = False


class Input(Table):
    number = IntegerField()
    text = TextField()
    captured_at = TextField()
    zone = TextField(null=True)
    actor = TextField()
    stated_type = TextField(null=True)
    literal = IntegerField()
    private = IntegerField()
    filed = IntegerField()


class Project(Removable):
    name = TextField()
    brief = TextField(null=True)
    archived = IntegerField()
    twin = IntegerField()
    created_at = TextField()


class Alias(Removable):
    project = TextField()
    name = TextField()


class Folder(Removable):
    project = TextField()
    device = TextField()
    path = TextField()


class Record(Removable):
    number = IntegerField()
    type = TextField()
    text = TextField()
    input = TextField(null=True)
    project = TextField(null=True)
    private = IntegerField()
    created_at = TextField()


class Commitment(Table):
    state = TextField()
    deadline = TextField(null=True)
    window_start = TextField(null=True)
    window_end = TextField(null=True)
    minutes = IntegerField(null=True)
    importance = IntegerField()
    repeat = TextField(null=True)
    closed_at = TextField(null=True)
    snoozed_until = TextField(null=True)
    waiting_on = TextField(null=True)
    follow_up = TextField(null=True)
    slips = IntegerField()
    misses = IntegerField()
    series = TextField(null=True)


class Thought(Table):
    kind = TextField()
    state = TextField()


class Decision(Table):
    reason = TextField(null=True)
    decided_at = TextField()
    state = TextField()


class Memory(Table):
    kind = TextField()
    state = TextField()
    confidence = FloatField()
    importance = FloatField()
    why = TextField()
    pinned = IntegerField()
    conflicts_with = TextField(null=True)
    repeats = TextField(null=True)
    retired = TextField(null=True)


class Question(Table):
    kind = TextField()
    about = TextField(null=True)
    options = TextField()
    answer = TextField(null=True)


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
    created_at = TextField()


class Work(Removable):
    record = TextField()
    started_at = TextField()
    stopped_at = TextField(null=True)


class Link(Removable):
    record = TextField()
    kind = TextField()
    target = TextField()


class Correction(Removable):
    record = TextField()
    text = TextField()
    read_as = TextField()
    meant = TextField()
    created_at = TextField()


class Calendar(Removable):
    name = TextField()
    me = TextField(null=True)
    all_day_busy = IntegerField()
    created_at = TextField()


class Source(Table):
    address = TextField()
    is_feed = IntegerField()
    shown = TextField()
    signature = TextField(null=True)
    tried_at = TextField()
    refreshed_at = TextField()
    error = TextField(null=True)
    skipped = TextField()
    first = TextField()
    last = TextField()
    zone = TextField()


class Document(Keyless):
    calendar = TextField()
    name = TextField()
    content = BlobField()


class Event(Keyless):
    calendar = TextField()
    title = TextField()
    start = TextField()
    stop = TextField()
    busy = IntegerField()
    uid = TextField()


class Slot(Keyless):
    record = TextField()
    start = TextField()
    stop = TextField()
    reason = TextField()


class Risk(Keyless):
    record = TextField()


class Use(Keyless):
    memory = TextField()
    day = TextField()
    purpose = TextField()
    record = TextField()


class State(Keyless):
    name = TextField()
    value = TextField()


class Action(Table):
    serial = IntegerField()
    number = IntegerField(null=True)
    type = TextField()
    risk = TextField()
    status = TextField()
    actor = TextField()
    client = TextField(null=True)
    reason = TextField(null=True)
    targets = TextField()
    details = TextField()
    seen = IntegerField()
    key = TextField(null=True)
    approvals = IntegerField()
    created_at = TextField()
    decision = TextField(null=True)
    decided_at = TextField(null=True)
    lease = TextField(null=True)
    changeset = IntegerField(null=True)
    error = TextField(null=True)
    untold = IntegerField()


class Permission(Removable):
    value = IntegerField()


class Origin(Removable):
    address = TextField()
    name = TextField()
    kind = TextField()
    project = TextField(null=True)
    private = IntegerField()


class Pass(Removable):
    origin = TextField()
    made_at = TextField()
    digest = TextField()
    sentences = TextField()
    input = TextField(null=True)


class Finding(Removable):
    origin = TextField()
    record = TextField()
    input = TextField(null=True)
    quote = TextField()
    sentences = TextField()
    stamp = TextField(null=True)
    has_left = IntegerField()


class Changeset(Table):
    number = IntegerField()
    kind = TextField()
    actor = TextField()
    device = TextField()
    made_at = TextField()
    verb = TextField()
    reason = TextField(null=True)
    subjects = TextField()
    target = TextField(null=True)
    undone = IntegerField()
    client = TextField(null=True)


class Change(Keyless):
    changeset = IntegerField()
    position = IntegerField()
    table_name = TextField()
    row_id = TextField()
    owner = TextField()
    old = TextField(null=True)
    new = TextField()


# The tables whose every write is in the change log, by name.
LOGGED: dict[str, type[Table]] = {
    model.__name__.lower(): model
    for model in (
        *(Project, Alias, Record, Commitment, Thought, Decision, Memory, Question),
        *(Evidence, Tag, Note, Work, Link, Correction, Calendar, Folder, Permission),
        *(Origin, Pass, Finding),
    )
}
