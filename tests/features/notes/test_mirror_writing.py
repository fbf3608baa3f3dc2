import re
import unicodedata

import pytest
import yaml

from aldus_cli.features.notes import file_names, layout, note

ODD = [
    "---\nid: 3\n---\n[[x]] #a: b",
    "key: &a *b !!python/object 'q' \"r\" \\",
    "CON",
    "con.",
    "nul.txt is a trap",
    "../../etc/passwd",
    "我喜欢早上喝咖啡" * 30,
    "😀" * 200,
    "one\r\ntwo\rthree\x85four\u2028five  \nsix\x1b[0m",
    "???",
    "Index",
    "Café",
    "CAFE\u0301",
    "2026-13-45",
    "no",
]


def test_a_note_holds_the_statement_and_its_facts(aldus, folder, seats):
    aldus.capture("We decided to use Postgres because it is boring +Atlas")
    folder.sync()
    path = folder.root / "Global/Preferences/I prefer aisle seats.md"
    assert path.read_text().endswith("\n---\nI prefer aisle seats\n")
    facts = {"id": 1, "kind": "preference", "state": "active", "pinned": False, "evidence": "I prefer aisle seats"}
    assert facts.items() <= folder.front(1).items()
    assert folder.note(3).parent == folder.root / "Projects/Atlas/Decisions"
    assert "- [[I prefer aisle seats]]" in (path.parent / "Index.md").read_text()
    assert all((one / "Index.md").exists() for one in folder.root.rglob("*") if one.is_dir())
    assert {(folder.root / one).stat().st_mode & 0o777 for one in folder.files()} == {0o600}


def test_odd_text_round_trips_under_safe_names(aldus, folder):
    thoughts = [aldus.capture(f"Thought {n}", kind="thought").thoughts[0] for n in range(len(ODD))]
    for thought, text in zip(thoughts, ODD, strict=True):
        aldus.records.edit(thought.id, title=text)
    assert folder.sync().notes == len(ODD)
    before = folder.files()
    again = folder.sync()
    assert (again.written, again.taken, again.problems, folder.files()) == (0, (), (), before)
    paths = [path for path in before if path.startswith("Global/Thoughts/")]
    assert len({unicodedata.normalize("NFC", path).casefold() for path in paths}) == len(ODD) + 1
    for name in (path.rpartition("/")[2] for path in before):
        assert len(name) <= 100 and len(name.encode()) <= 255
        assert not re.search(r'(?i)[<>:"\\|?*#^\[\]\x00-\x1f]|^\.|[. ]\.md|^(con|nul)\.', name)
    for text in ODD:
        assert any(content.endswith(f"\n---\n{text}\n".encode()) for content, _ in before.values())
        assert yaml.safe_load(note.render({"a": text}, "", "", note.Page()).removesuffix("---\n\n")) == {"a": text}


def test_a_long_name_ends_at_a_word():
    assert file_names.safe("word " * 40) == " ".join(["word"] * 19)


def test_versions_link_both_ways_and_the_old_one_is_archived(aldus, folder, seats):
    aldus.records.edit(1, title="I prefer window seats")
    folder.sync()
    assert folder.note(1) == folder.root / "archive/Global/Preferences/I prefer aisle seats.md"
    assert folder.front(1)["superseded_by"] == ["[[I prefer window seats]]"]
    assert folder.front(3)["supersedes"] == ["[[I prefer aisle seats]]"]
    assert "[[I prefer window seats]]" in (folder.root / "Concepts/seat.md").read_text()


def test_the_base_is_written_once(folder, seats):
    base = folder.root / "Aldus.base"
    parsed = yaml.safe_load(base.read_text())
    assert parsed["filters"] and {view["type"] for view in parsed["views"]} == {"table"}
    base.write_text("views: []\n")
    folder.sync()
    assert base.read_text() == "views: []\n"
    base.unlink()
    folder.sync()
    assert not base.exists()


def test_words_in_an_index_are_kept(aldus, folder, seats):
    index = folder.root / "Global/Preferences/Index.md"
    index.write_text(index.read_text().replace("- [[I", "mine inside\n- [[I") + "\nmine below\n")
    aldus.memories.add("I prefer green tea")
    folder.sync()
    assert all(words in index.read_text() for words in ("mine inside", "mine below", "[[I prefer green tea]]"))
    assert folder.sync().written == 0


def test_a_bundle_holds_exactly_the_records_given(aldus, seats):
    secret = aldus.memories.add("I prefer oolong", private=True)
    [new] = aldus.records.edit(1, title="I prefer window seats")
    notes = dict(layout.exported_notes(aldus._ws, [secret, new]))
    assert notes["Global/Preferences/I prefer oolong.md"].endswith("---\nI prefer oolong\n")
    assert not [text for text in notes.values() if "aisle" in text or "Dana" in text]


@pytest.mark.parametrize("text", ["a: [", "a: " + "[" * 100_000, "- a", "a: 1\na: 2", "a: " + "x" * 3_000_000], ids=len)
def test_bad_front_matter_is_refused(text):
    with pytest.raises(note.Broken):
        note.parse(f"---\n{text}\n---\nbody".encode())


def test_aliases_are_not_expanded():
    bomb = "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(40))
    assert "".join(note.parse(f"---\n{bomb}---\nbody".encode()).sources.values()) == bomb


def test_a_decision_has_one_note_and_its_memory_none(aldus, folder):
    [decision] = aldus.capture("We decided to use Postgres because we have two writers").decisions
    [twin] = aldus.memories.find("all")
    assert folder.sync().notes == 1
    aldus.memories.confirm(twin.id)
    assert (folder.sync().notes, folder.deeds()) == (1, [])
    assert folder.front(decision.id)["type"] == "decision"
    aldus.records.delete(decision.id)
    folder.sync()
    assert folder.front(twin.id)["type"] == "memory"
