import json

import pytest

from tests.support.serving import Place


@pytest.fixture
def place(tmp_path):
    with Place(tmp_path) as opened:
        opened.allow("memory.read")
        yield opened


@pytest.fixture
def exposed(place):
    """All that an assistant can read, and the mirror's names and contents, as one text."""

    def read():
        agent = place.owner.acting_as("assistant")
        records = [
            one
            for kind in ("commitment", "thought", "decision", "memory")
            for one in agent.records.find(type=kind, all=True)
        ]
        seen = [agent.context(), agent.today(), *agent.history.log(limit=None), *agent.projects.find()]
        seen += [*agent.gate.recent(), *(agent.records.show(one.id) for one in records)]
        notes = [
            f"{path.name} {path.read_text() if path.is_file() else ''}" for path in place.sh.root.glob("notes/**/*")
        ]
        return json.dumps([one.to_dict() for one in seen] + notes, ensure_ascii=False).lower()

    return read
