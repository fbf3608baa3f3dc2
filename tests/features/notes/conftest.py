import pytest
import yaml


class Folder:
    """The mirror's folder, as a user meets it."""

    def __init__(self, aldus, root):
        self.aldus, self.root = aldus, root

    def sync(self, **options):
        return self.aldus.mirror.sync(self.root, **options)

    def deeds(self, **options):
        return [taken.what for taken in self.sync(**options).taken]

    def note(self, id):
        [path] = [path for path in self.root.rglob("*.md") if f"\nid: {id}\n" in path.read_text(errors="replace")]
        return path

    def front(self, id):
        return yaml.safe_load(self.note(id).read_text(encoding="utf-8-sig").split("\n---\n")[0])

    def change(self, id, old, new):
        """The last place where it stands, which for a statement is the body."""
        path = self.note(id)
        before, found, after = path.read_text().rpartition(old)
        assert found
        path.write_text(before + new + after)

    def put(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)
        return self.root / path

    def files(self):
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return {str(path.relative_to(self.root)): (path.read_bytes(), path.stat().st_ino) for path in paths}

    def mentions(self, word):
        named = [path.name for path in self.root.rglob("*") if word in path.name.lower()]
        return named + [path for path, (content, _) in self.files().items() if word.encode() in content.lower()]

    def active(self):
        return sorted(memory.text for memory in self.aldus.memories.find("active"))


@pytest.fixture
def folder(aldus, tmp_path):
    return Folder(aldus, tmp_path / "notes")


@pytest.fixture
def seats(aldus, folder):
    """A mirror of two memories, of which this is 1."""
    memory = aldus.memories.add("I prefer aisle seats")
    aldus.memories.add("Dana is our lawyer")
    folder.sync()
    return memory
