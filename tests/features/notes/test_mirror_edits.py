import shutil

import pytest
import yaml

BOTH = ["Dana is our lawyer", "I prefer aisle seats"]


def test_an_edit_is_the_users_own_and_can_be_undone(aldus, folder, seats, cli):
    folder.change(1, "aisle", "window")
    folder.change(1, "pinned:", "colour: red\npinned:")
    before = folder.files()
    assert folder.deeds(dry_run=True) == ["edited"]
    assert (folder.files(), folder.active()) == (before, BOTH)
    assert folder.deeds() == ["edited"]
    assert folder.active() == ["Dana is our lawyer", "I prefer window seats"]
    assert (folder.note(3).name, folder.front(3)["colour"]) == ("I prefer window seats.md", "red")
    assert "You edited 3" in cli("log").out
    cli("undo")
    assert (folder.deeds(), folder.active(), folder.mentions("window")) == ([], BOTH, [])
    assert (folder.note(1).parent.name, folder.front(1)["colour"]) == ("Preferences", "red")


def test_an_edit_that_contradicts_another_memory_waits(folder, seats):
    folder.change(2, "Dana is our lawyer", "I prefer window seats")
    assert (folder.deeds(), folder.active()) == (["waiting"], BOTH)
    assert (folder.deeds(), folder.front(2)["state"], folder.front(3)["state"]) == ([], "active", "candidate")


def test_a_pin_takes_hold_and_evidence_is_put_back(aldus, folder, seats):
    folder.change(1, "pinned: false", "pinned: true")
    folder.change(1, 'evidence: "I prefer', 'evidence: "I hate')
    assert folder.deeds() == ["put_back", "pinned"]
    assert (aldus.records.get(1).pinned, folder.front(1)["evidence"]) == (True, "I prefer aisle seats")
    aldus.memories.pin(1, pinned=False)
    assert (folder.deeds(), folder.front(1)["pinned"]) == ([], False)


def test_what_an_editor_does_is_no_edit(aldus, folder, seats):
    text = f"---\n{yaml.safe_dump(folder.front(1) | {'tags': ['a', 'b']})}---\n\nI prefer aisle seats\n\n"
    folder.note(1).unlink()
    mine = folder.put("Travel/Seats.md", "")
    mine.write_bytes(content := ("\ufeff" + text.replace("\n", "\r\n")).encode())
    assert (folder.deeds(), mine.read_bytes()) == ([], content)
    assert "[[Seats]]" in (folder.root / "Global/Preferences/Index.md").read_text()
    aldus.memories.pin(1)
    folder.sync()
    assert (folder.note(1), folder.front(1)["tags"], folder.front(1)["pinned"]) == (mine, ["a", "b"], True)
    assert mine.read_bytes().startswith(b"\xef\xbb\xbf---\r\n")


def test_a_note_written_over_whole_is_an_edit(folder, seats):
    folder.note(1).write_text("I prefer window seats")
    assert (folder.deeds(), folder.active()) == (["edited"], ["Dana is our lawyer", "I prefer window seats"])


@pytest.mark.parametrize(("choice", "names"), [("1", ["Lee"]), ("2", ["Kim"]), ("both", ["Kim", "Lee"])])
def test_when_both_changed_both_are_kept(aldus, folder, seats, choice, names):
    folder.change(2, "Dana", "Lee")
    aldus.records.edit(2, title="Kim is our lawyer")
    assert (folder.deeds(), folder.deeds()) == (["conflict"], [])
    assert folder.mentions("lee") and folder.mentions("kim")
    [question] = aldus.inbox.waiting().questions
    aldus.inbox.answer(question.id, choice)
    assert folder.deeds() == []
    assert [text[:3] for text in folder.active() if "lawyer" in text] == names


@pytest.mark.parametrize("kind", ["thought", "decision"])
def test_thoughts_and_decisions_go_both_ways(aldus, folder, seats, kind):
    aldus.capture("Use Postgres", kind=kind)
    folder.sync()
    folder.change(3, "Postgres", "SQLite")
    assert (folder.deeds(), aldus.records.get(3).text) == (["edited"], "Use SQLite")
    folder.change(3, "SQLite", "files")
    aldus.records.edit(3, title="Use paper")
    aldus.inbox.answer(folder.sync().taken[0].asked, "1")
    folder.sync()
    [kept] = aldus.records.find(type=kind)
    assert kept.text == "Use files"
    folder.note(kept.id).unlink()
    aldus.inbox.answer(folder.sync().taken[0].asked, "archive")
    assert aldus.records.find(type=kind) == []


def test_a_new_note_becomes_a_memory_once(aldus, folder, seats):
    path = folder.put("Global/Preferences/Tea.md", "---\nid: zk-7\npinned: true\n---\nGreen tea, no sugar #1\n")
    assert (folder.deeds(), folder.deeds()) == (["added"], [])
    memory = aldus.records.get(3)
    assert (memory.text, memory.kind, memory.pinned) == ("Green tea, no sugar #1", "preference", True)
    assert (folder.note(3), folder.front(3)["my_id"]) == (path, "zk-7")


def test_an_existing_vault_is_not_swallowed(aldus, folder):
    aldus.memories.add("Dana is our lawyer", project="Atlas", kind="knowledge")
    for path in ("Index.md", "Ideas.md", "projects/Atlas/Plan.md", "Dana is our lawyer.md"):
        folder.put(path, "My own words")
    folder.sync()
    for path in ("Later.md", "Journal/Day.md", "Global/2026-03-11.md", "Global/Templates/A.md", "projects/Atlas/B.md"):
        folder.put(path, "My own words")
    assert folder.deeds() == []
    assert len([1 for content, _ in folder.files().values() if content == b"My own words"]) == 9
    assert folder.note(1) == folder.root / "projects/Atlas/Knowledge/Dana is our lawyer (1).md"
    folder.put("projects/Atlas/Knowledge/Host.md", "The servers are in Oslo")
    folder.put("Journal/Tea.md", "---\naldus: memory\n---\nI like tea")
    assert folder.deeds() == ["added", "added"]
    assert {one.text: one.project for one in aldus.memories.find()}["The servers are in Oslo"] == "Atlas"


def test_a_flood_of_new_notes_needs_a_flag(folder, seats):
    for number in range(26):
        folder.put(f"Global/Note {number}.md", f"Fact {'x' * number}y")
    assert "--all-new" in folder.sync().problems[0].why
    assert len(folder.deeds(all_new=True)) == 26


@pytest.mark.parametrize(("decide", "place"), [("approve", "archive"), ("reject", "Global")])
def test_a_removed_note_proposes_archiving_once(aldus, folder, seats, decide, place):
    folder.note(1).unlink()
    assert (folder.deeds(), folder.deeds(), folder.active(), folder.mentions("aisle")) == (["removed"], [], BOTH, [])
    [action] = aldus.gate.waiting()
    assert (action.type, action.targets) == ("archive_memory", (1,))
    getattr(aldus.gate, decide)(action.id)
    assert (folder.deeds(), folder.note(1).relative_to(folder.root).parts[0]) == ([], place)


def test_a_note_that_comes_back_withdraws_the_proposal(aldus, folder, seats):
    text = folder.note(1).read_text()
    folder.note(1).unlink()
    folder.sync()
    folder.put("Back.md", text)
    assert (folder.deeds(), aldus.gate.waiting()) == ([], [])


@pytest.mark.parametrize("gone", ["", "Global"])
def test_a_missing_or_emptied_folder_archives_nothing(aldus, folder, seats, gone):
    shutil.rmtree(folder.root / gone)
    done = folder.sync()
    assert (done.notes, done.restored, aldus.gate.waiting(), folder.active()) == (2, 2, [], BOTH)


def test_marking_a_note_private_makes_its_record_private_and_takes_the_note_away(aldus, folder, seats):
    folder.change(1, "pinned:", "private: true\npinned:")
    assert folder.deeds() == ["private"]
    assert aldus.records.get(1).private
    assert folder.mentions("aisle") == []
