import pytest

from aldus_cli.cli.completion import sources


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine must not pass for a locked vault."""
    monkeypatch.setattr(sources, "DEADLINE_SECONDS", 60)
