import shutil

import pytest

from aldus_cli.store.note_files import NoteFiles


def approve(aldus, action):
    aldus.gate.approve(action.id)
    aldus.gate.approve(action.id)


def test_private_and_deleted_records_stay_out(aldus, folder, seats):
    aldus.memories.add("I prefer oolong", private=True, project="Oolong")
    aldus.records.delete(2)
    aldus._ws.vault.run("UPDATE record SET private = 1 WHERE number = 1")
    assert folder.sync().notes == 0
    assert [folder.mentions(word) for word in ("oolong", "dana", "aisle")] == [[], [], []]


@pytest.mark.parametrize("before", ["nothing", "rename", "remove", "break", "strip"])
def test_forget_removes_every_trace_at_once(aldus, folder, seats, before):
    aldus.memories.add("I keep a zeppelin", project="Zeppelin")
    [new] = aldus.records.edit(3, title="I keep a red zeppelin")
    folder.sync()
    path = folder.note(new.id)
    {
        "nothing": lambda: None,
        "rename": lambda: path.rename(folder.root / "Other.md"),
        "remove": path.unlink,
        "break": lambda: folder.change(new.id, "pinned: false", "pinned: ["),
        "strip": lambda: path.write_text("I keep a red zeppelin"),
    }[before]()
    approve(aldus, aldus.gate.forget(new.id))
    assert folder.mentions("zeppelin") == []
    assert (folder.deeds(), folder.sync().notes, folder.mentions("zeppelin")) == ([], 2, [])
    assert aldus._ws.vault.value("SELECT count(*) FROM mirrored") == 2


@pytest.mark.parametrize("erase", ["forget", "purge"])
def test_an_unreachable_folder_is_cleaned_at_the_next_run(aldus, folder, seats, erase):
    folder.change(1, "seats", "seats, always")
    away = folder.root.rename(folder.root.with_name("away"))
    approve(aldus, aldus.gate.forget(1) if erase == "forget" else aldus.gate.purge())
    aldus.tick()
    assert not folder.root.exists()
    away.rename(folder.root)
    assert (aldus.mirror.sync().taken, folder.mentions("aisle")) == ((), [])


def test_purge_leaves_only_the_users_own_files(aldus, folder, seats):
    folder.put("Journal/Mine.md", "Mine")
    approve(aldus, aldus.gate.purge())
    assert sorted(folder.files()) == ["Aldus.base", "Index.md", "Journal/Mine.md"]


def test_an_edit_made_during_a_run_is_not_overwritten(aldus, folder, seats, monkeypatch):
    aldus.memories.pin(1)
    listing = NoteFiles.listing

    def then_edit(self):
        found = listing(self)
        folder.change(1, "aisle", "window")
        return found

    with monkeypatch.context() as patch:
        patch.setattr(NoteFiles, "listing", then_edit)
        assert "changed just now" in folder.sync().problems[0].why
    assert folder.deeds() == ["edited"]


def test_a_run_killed_before_writing_takes_nothing_twice(aldus, folder, seats, monkeypatch):
    folder.change(1, "aisle", "window")
    folder.put("Tea.md", "I like tea")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(NoteFiles, "_draft", lambda *_, **__: 1 / 0)
        folder.sync()
    done = folder.sync()
    assert (done.taken, done.problems, done.notes) == ((), (), 4)


def test_no_link_is_followed(aldus, folder, seats, tmp_path):
    outside = (folder.root / "Global/Preferences").rename(tmp_path / "outside")
    (folder.root / "Global/Preferences").symlink_to(outside)
    (tmp_path / "secret.md").write_text("Not a memory")
    (folder.root / "Link.md").symlink_to(tmp_path / "secret.md")
    aldus.memories.add("I prefer green tea")
    done = folder.sync()
    assert (done.taken, [problem.path for problem in done.problems]) == ((), ["Global/Preferences"])
    assert sorted(path.name for path in outside.iterdir()) == ["I prefer aisle seats.md", "Index.md"]


def test_a_lost_table_changes_nothing(aldus, folder, seats):
    aldus._ws.vault.run("DELETE FROM mirrored")
    aldus._ws.vault.run("DELETE FROM mirror")
    assert (folder.sync().written, len(folder.active())) == (0, 2)


def test_a_restore_duplicates_and_archives_nothing(aldus, folder, seats, cli, tmp_path):
    cli.env["ALDUS_PASSPHRASE"] = "a long enough passphrase"
    cli("backup", tmp_path / "backup")
    aldus.records.edit(1, title="I prefer window seats")
    folder.sync()
    cli("restore", tmp_path / "backup", "--yes")
    done = cli.json("mirror")
    assert (done["taken"], done["notes"], len(done["problems"])) == ([], 2, 1)
    assert folder.active() == ["Dana is our lawyer", "I prefer aisle seats"]


def test_two_runs_at_once_take_an_edit_once(aldus, folder, seats, sh):
    folder.change(1, "aisle", "window")
    assert [outcome.code for outcome in sh.race(["mirror"], ["mirror"])] == [0, 0]
    assert len(aldus.memories.find("all")) == 3


def test_doctor_reports_broken_notes_and_duplicate_ids(folder, seats, cli):
    shutil.copy(folder.note(1), folder.root / "Copy.md")
    folder.change(2, "pinned: false", "pinned: [")
    [check] = [check for check in cli.json("doctor") if check["name"] == "mirror"]
    assert check["status"] == "warning"
    assert "Copy.md: It is a duplicate" in check["detail"] and "lawyer.md: Its front matter" in check["detail"]
    before = folder.files()
    assert (folder.deeds(), folder.files()) == ([], before)


def test_the_folder_is_remembered_until_it_is_stopped(aldus, folder, cli):
    assert "aldus mirror DIR" in cli.error("mirror", code=2)
    cli("mirror", folder.root, "--dry-run")
    assert (folder.root.exists(), aldus.mirror.folder()) == (False, None)
    assert "not encrypted" in cli("mirror", folder.root).err
    aldus.memories.add("I like tea")
    cli("tick")
    assert folder.note(1).name == "I like tea.md"
    shutil.rmtree(folder.root)
    folder.root.mkdir()
    assert "missing or empty" in cli.error("mirror")
    assert cli.json("mirror", "--stop") == {"folder": str(folder.root)}
    assert (aldus.mirror.folder(), folder.files()) == (None, {})
