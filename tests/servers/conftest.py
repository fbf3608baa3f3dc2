import pytest

from tests.support.serving import Place


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    flags = ("--allow-origin", "https://app.example/", "--allow-host", "Vault.example")
    with Place(tmp_path_factory.mktemp("shared"), *flags) as started:
        yield started


@pytest.fixture
def place(shared):
    """Servers are slow to start, so tests share them. Each finds no open record, no waiting action and no grant."""
    owner = shared.owner
    for action in owner.gate.waiting():
        owner.gate.revoke(action.ref)
    kinds = ("commitment", "thought", "decision", "memory")
    if ids := [one.id for kind in kinds for one in owner.records.find(type=kind, all=True, replan=False)]:
        owner.records.delete(*ids)
    shared.allow()
    return shared
