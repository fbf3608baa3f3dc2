import pytest


@pytest.fixture
def learn(aldus, tmp_path):
    def write_and_learn(text, file="notes.md", **options):
        (tmp_path / file).write_bytes(text if isinstance(text, bytes) else text.encode())
        return aldus.learn(tmp_path / file, **options)

    return write_and_learn
