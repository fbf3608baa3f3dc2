import time

from tests.support.models import item, items

NOTE = "ugh, the boiler thing again, and the gutters too, all before friday"
READING = items(
    item("commitment", "the boiler thing again", "Fix the boiler", ["friday"]),
    item("commitment", "the gutters too", "Clear the gutters", ["before friday"]),
)
READ = ["Clear the gutters", "Fix the boiler"]


def titles(aldus):
    return sorted(record.text for record in aldus.records.find(all=True))


def contents(aldus):
    """Every record, and all of its history, but not the model's queue."""
    return {name: rows for name, rows in aldus.export().to_dict()["tables"].items() if name != "enrichment"}


def outcomes(aldus):
    return [call.outcome for call in reversed(aldus.models.usage(latest=100).calls)]


def backlog(aldus):
    return [(one.status, one.outcome, one.inputs) for one in aldus.models.status().backlog]


def texts(server):
    return [text for sent in server.sent for text in sent.document["text"]]


def carry_out(aldus, action):
    aldus.gate.approve(action.ref)
    aldus.gate.approve(action.ref)


def until(is_so):
    deadline = time.monotonic() + 90
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)
